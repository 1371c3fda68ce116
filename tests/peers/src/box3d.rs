//! Box3D's character mover, through the driver in `box3d.c`.

use std::ffi::c_void;

use crate::level::Level;
use crate::walk::{Crowd, block_numbers, rules};

#[repr(C)]
struct Walker {
    feet: [f32; 3],
    fall_speed: f32,
}

unsafe extern "C" {
    fn box3d_new(
        rules: *const [f32; 7],
        points: *const [f32; 3],
        point_count: i32,
        triangles: *const [u32; 3],
        triangle_count: i32,
        blocks: *const [f32; 7],
        block_count: i32,
    ) -> *mut c_void;
    fn box3d_tick(level: *const c_void, walkers: *mut Walker, directions: *const [f32; 3], count: i32);
    fn box3d_free(level: *mut c_void);
}

pub struct Box3d {
    level: *mut c_void,
    walkers: Vec<Walker>,
    directions: Vec<[f32; 3]>,
}

impl Box3d {
    pub fn new(level: &Level) -> Box3d {
        let Level { points, triangles, starts, .. } = level;
        let blocks = block_numbers(level);
        let [point_count, triangle_count, block_count] =
            [points.len(), triangles.len(), blocks.len()].map(|count| count as i32);
        // SAFETY: each pointer comes with its length, and the driver copies what it keeps.
        let level = unsafe {
            box3d_new(
                &rules(),
                points.as_ptr(),
                point_count,
                triangles.as_ptr(),
                triangle_count,
                blocks.as_ptr(),
                block_count,
            )
        };
        let walkers = starts.iter().map(|&feet| Walker { feet, fall_speed: 0.0 }).collect();
        Box3d { level, walkers, directions: vec![[0.0; 3]; starts.len()] }
    }
}

impl Crowd for Box3d {
    fn steer(&mut self, walker: usize, direction: [f32; 3]) {
        self.directions[walker] = direction;
    }

    fn tick(&mut self) {
        let count = self.walkers.len() as i32;
        // SAFETY: there is a direction for each walker.
        unsafe { box3d_tick(self.level, self.walkers.as_mut_ptr(), self.directions.as_ptr(), count) }
    }

    fn feet(&self, walker: usize) -> [f64; 3] {
        self.walkers[walker].feet.map(f64::from)
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the pointer.
        unsafe { box3d_free(self.level) }
    }
}
