//! Looking again and again, for drives that send no events.

use std::time::Duration;

use crate::compiler::Suspects;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// The pause is this many times a scan, which keeps idling to a fiftieth of a core.
const PAUSE_PER_SCAN: u32 = 50;
/// Such drives have coarse clocks, so every so often the type files are read whatever their stamps say.
const SCANS_PER_READING: u32 = 10;

#[derive(Default)]
pub struct Polling {
    scans: u32,
}

impl Polling {
    pub fn wait(&mut self, scan: Duration) -> Suspects {
        std::thread::sleep((scan * PAUSE_PER_SCAN).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        self.scans = (self.scans + 1) % SCANS_PER_READING;
        Suspects { every_type_file: self.scans == 0, ..Suspects::default() }
    }
}
