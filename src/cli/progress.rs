//! A progress bar that shows itself only once a build has turned out to be long.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::compiler::Progress;

const LONG: Duration = Duration::from_millis(200);

pub struct Bar {
    bar: ProgressBar,
    start: Instant,
    shown: Once,
}

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("{msg:18} [{bar:30}] {human_pos} of {human_len}");
        let bar = ProgressBar::hidden()
            .with_style(style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "));
        Bar { bar, start: Instant::now(), shown: Once::new() }
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &'static str, steps: usize) {
        self.bar.set_position(0);
        self.bar.set_length(steps as u64);
        self.bar.set_message(stage);
    }

    fn advance(&self) {
        if !self.shown.is_completed() && self.start.elapsed() > LONG {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
