//! Progress on stderr: a bar on a terminal, and a plain line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::console;

const BEFORE_FIRST_LINE: Duration = Duration::from_secs(2);
const BETWEEN_LINES: Duration = Duration::from_secs(10);
/// The clock keeps running while one frame takes long.
const BETWEEN_TICKS: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    next_line: Instant,
}

impl Progress {
    /// Starts on `frames` frames of an `activity` such as "Simulating".
    pub fn new(activity: &str, frames: u64) -> Self {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] frame {pos}/{len}, {elapsed} gone, {eta} left")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::new(frames).with_style(style).with_message(activity.to_owned());
        if !bar.is_hidden() {
            bar.enable_steady_tick(BETWEEN_TICKS);
        }
        Self { bar, next_line: Instant::now() + BEFORE_FIRST_LINE }
    }

    /// Counts `frames` as done before, so that they say nothing about the time left.
    pub fn skip(&mut self, frames: u64) {
        self.bar.set_position(frames);
        self.bar.reset_eta();
    }

    /// Counts a frame as done.
    pub fn advance(&mut self) {
        let bar = &self.bar;
        bar.inc(1);
        if bar.is_hidden() && Instant::now() >= self.next_line {
            let (done, all, left) = (bar.position(), bar.length().unwrap_or_default(), HumanDuration(bar.eta()));
            console::note(format_args!("{}: frame {done}/{all}, about {left} left", bar.message()));
            self.next_line = Instant::now() + BETWEEN_LINES;
        }
    }

    /// Warns without breaking the bar.
    pub fn warn(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| console::warn(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
