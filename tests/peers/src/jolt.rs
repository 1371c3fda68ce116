//! Jolt's `CharacterVirtual`, through the driver in `jolt.cpp`.

use std::ffi::c_void;

use crate::level::Level;
use crate::room_geometry::RoomGeometry;
use crate::walk::{Crowd, block_numbers, rules};

unsafe extern "C" {
    fn jolt_new(rules: *const [f32; 7]) -> *mut c_void;
    fn jolt_add_mesh(
        crowd: *mut c_void,
        points: *const [f32; 3],
        point_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
    );
    fn jolt_add_block(crowd: *mut c_void, block: *const [f32; 7]);
    fn jolt_add_hull(crowd: *mut c_void, points: *const [f32; 3], count: usize);
    fn jolt_finish_level(crowd: *mut c_void);
    fn jolt_spawn(crowd: *mut c_void, feet: *const [f32; 3]);
    fn jolt_tick(crowd: *mut c_void, directions: *const [f32; 3]);
    fn jolt_feet(crowd: *const c_void, index: usize, feet: *mut [f32; 3]);
    fn jolt_free(crowd: *mut c_void);
}

pub struct Jolt {
    crowd: *mut c_void,
    directions: Vec<[f32; 3]>,
}

impl Jolt {
    pub fn new(level: &Level) -> Jolt {
        Jolt::build(&level.points, &level.triangles, &block_numbers(level), &[], &level.starts)
    }

    pub fn in_room(room: &RoomGeometry, starts: &[[f32; 3]]) -> Jolt {
        let hulls = Vec::from_iter(room.hulls.iter().map(|hull| &hull.points[..]));
        Jolt::build(&room.mesh.points, &room.mesh.triangles, &[], &hulls, starts)
    }

    fn build(
        points: &[[f32; 3]],
        triangles: &[[u32; 3]],
        blocks: &[[f32; 7]],
        hulls: &[&[[f32; 3]]],
        starts: &[[f32; 3]],
    ) -> Jolt {
        // SAFETY: each pointer comes with its length, and the driver copies what it keeps.
        let crowd = unsafe {
            let crowd = jolt_new(&rules());
            if !triangles.is_empty() {
                jolt_add_mesh(crowd, points.as_ptr(), points.len(), triangles.as_ptr(), triangles.len());
            }
            blocks.iter().for_each(|block| jolt_add_block(crowd, block));
            hulls.iter().for_each(|hull| jolt_add_hull(crowd, hull.as_ptr(), hull.len()));
            jolt_finish_level(crowd);
            starts.iter().for_each(|feet| jolt_spawn(crowd, feet));
            crowd
        };
        Jolt { crowd, directions: vec![[0.0; 3]; starts.len()] }
    }
}

impl Crowd for Jolt {
    fn steer(&mut self, walker: usize, direction: [f32; 3]) {
        self.directions[walker] = direction;
    }

    fn tick(&mut self) {
        // SAFETY: there is a direction for each walker.
        unsafe { jolt_tick(self.crowd, self.directions.as_ptr()) }
    }

    fn feet(&self, walker: usize) -> [f64; 3] {
        let mut feet = [0.0; 3];
        // SAFETY: the driver checks the index.
        unsafe { jolt_feet(self.crowd, walker, &mut feet) };
        feet.map(f64::from)
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the pointer.
        unsafe { jolt_free(self.crowd) }
    }
}
