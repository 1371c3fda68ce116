//! Jolt's `CharacterVirtual`, through the driver in `jolt.cpp`.

use std::ffi::c_void;

use bodyc_sim::TICK;

use crate::level::{HEIGHT, Level, MAX_SLOPE, RADIUS, SPEED, STEP_HEIGHT};
use crate::walk::{Crowd, gravity};

unsafe extern "C" {
    fn jolt_new(
        rules: *const [f32; 7],
        points: *const [f32; 3],
        point_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        blocks: *const [f32; 7],
        block_count: usize,
    ) -> *mut c_void;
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
        let Level { points, triangles, blocks, starts } = level;
        let rules = [HEIGHT, RADIUS, SPEED, STEP_HEIGHT, MAX_SLOPE, gravity(), TICK as f32];
        let blocks = Vec::from_iter(blocks.iter().map(|it| {
            let ([x, y, z], [width, height, depth]) = (it.centre, it.size);
            [x, y, z, width, height, depth, it.yaw]
        }));
        // SAFETY: each pointer comes with its length, and the driver copies what it keeps.
        let crowd = unsafe {
            let (point_count, count) = (points.len(), triangles.len());
            let crowd = jolt_new(
                &rules,
                points.as_ptr(),
                point_count,
                triangles.as_ptr(),
                count,
                blocks.as_ptr(),
                blocks.len(),
            );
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
