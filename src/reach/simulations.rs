//! Copies of one simulation, so that each thread can move a body in its own.

use std::sync::{Mutex, MutexGuard};

use bodyc_runtime::Generation;
use bodyc_sim::{Error, Settings, Simulation};

use super::course::restore;

pub struct Simulations {
    pack: Generation,
    settings: Settings,
    snapshot: Vec<u8>,
    spares: Mutex<Vec<Simulation>>,
}

impl Simulations {
    /// `simulation` must run on `pack`.
    pub fn new(simulation: Simulation, pack: Generation) -> Simulations {
        Simulations {
            pack,
            settings: *simulation.settings(),
            snapshot: simulation.snapshot(),
            spares: Mutex::new(vec![simulation]),
        }
    }

    /// A new copy, as the first one was.
    pub fn load(&self) -> Result<Simulation, Error> {
        restore(&self.pack, self.settings, &self.snapshot)
    }

    /// Lends `work` a copy, in which it may change only the traveller.
    pub fn lend<T>(&self, work: impl FnOnce(&mut Simulation) -> T) -> T {
        let spare = self.spares().pop();
        let mut simulation =
            spare.unwrap_or_else(|| self.load().expect("a simulation takes its own snapshot"));
        let result = work(&mut simulation);
        self.spares().push(simulation);
        result
    }

    /// Frees the copies. They are made again when they are needed.
    pub fn free(&self) {
        self.spares().clear();
    }

    fn spares(&self) -> MutexGuard<'_, Vec<Simulation>> {
        self.spares.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
