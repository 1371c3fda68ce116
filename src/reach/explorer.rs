//! A traveller in a course, which any thread can move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bodyc_sim::{BodyState, Error};

use super::course::Course;
use super::driver::{Driver, Saved};
use super::simulations::Simulations;
use super::traveller::Entry;

pub struct Explorer<'a> {
    pub course: &'a Course,
    pub entry: Entry,
    /// The body as it starts.
    pub start: Saved,
    /// Explorers that differ only in their body's state share these.
    pub simulations: Arc<Simulations>,
    ticks_run: AtomicU64,
    was_harmed: AtomicBool,
}

impl<'a> Explorer<'a> {
    /// `simulations` must hold the body of `entry`, which starts in the state `body`.
    pub fn new(
        course: &'a Course,
        entry: Entry,
        body: &BodyState,
        simulations: Arc<Simulations>,
    ) -> Result<Explorer<'a>, Error> {
        let start = simulations.lend(|simulation| {
            simulation
                .set_body_state(entry.body, body)
                .map(|()| Driver::new(simulation, course, &entry).save())
        })?;
        Ok(Explorer {
            course,
            entry,
            start,
            simulations,
            ticks_run: AtomicU64::new(0),
            was_harmed: AtomicBool::new(false),
        })
    }

    /// Lends `work` a driver, whose body is as it starts.
    pub fn drive<T>(&self, work: impl FnOnce(&mut Driver<'_>) -> T) -> T {
        self.simulations.lend(|simulation| {
            let mut driver = Driver::new(simulation, self.course, &self.entry);
            driver.restore(&self.start);
            driver.was_harmed = false;
            let result = work(&mut driver);
            self.ticks_run.fetch_add(driver.ticks_run, Ordering::Relaxed);
            self.was_harmed.fetch_or(driver.was_harmed, Ordering::Relaxed);
            result
        })
    }

    /// How many ticks all its drivers have run.
    pub fn ticks_run(&self) -> u64 {
        self.ticks_run.load(Ordering::Relaxed)
    }

    /// Whether the body has lost health or breath in any of those.
    pub fn was_harmed(&self) -> bool {
        self.was_harmed.load(Ordering::Relaxed)
    }
}
