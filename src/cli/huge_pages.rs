//! Chooses when Linux may give the process huge pages. They save page faults, but each takes 2 MiB however little of
//! it is used.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::compiler::{Progress, READING_TYPE_FILES};

/// The first files make each thread's scratch buffers, which are spread thinly through memory.
const FILES_ON_SMALL_PAGES: usize = 50;

pub fn allow(is_allowed: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
    #[cfg(not(target_os = "linux"))]
    let _ = is_allowed;
}

/// Passes a build's progress on, and allows huge pages only while it reads many type files. That stage fills its pages,
/// and the others leave many of them half empty.
pub struct WhileReading {
    progress: Box<dyn Progress>,
    /// How many type files there are to read. It is 0 in the later stages.
    file_count: AtomicUsize,
    files_read: AtomicUsize,
}

impl WhileReading {
    pub fn new(progress: Box<dyn Progress>) -> WhileReading {
        allow(false);
        WhileReading { progress, file_count: AtomicUsize::new(0), files_read: AtomicUsize::new(0) }
    }
}

impl Progress for WhileReading {
    fn begin(&self, stage: &'static str, steps: usize) {
        self.file_count.store(if stage == READING_TYPE_FILES { steps } else { 0 }, Ordering::Relaxed);
        self.progress.begin(stage, steps);
    }

    fn begin_slow(&self, stage: &'static str, steps: usize) {
        self.file_count.store(0, Ordering::Relaxed);
        self.progress.begin_slow(stage, steps);
    }

    fn advance(&self) {
        let file_count = self.file_count.load(Ordering::Relaxed);
        if file_count > FILES_ON_SMALL_PAGES {
            let files_read = self.files_read.fetch_add(1, Ordering::Relaxed) + 1;
            if files_read == FILES_ON_SMALL_PAGES || files_read == file_count {
                allow(files_read < file_count);
            }
        }
        self.progress.advance();
    }

    fn note(&self, detail: &dyn Fn() -> String) {
        self.progress.note(detail);
    }
}
