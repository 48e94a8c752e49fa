//! The time that each step of a compilation takes.

use std::fmt;
use std::time::{Duration, Instant};

/// Times by step, summed over all functions and threads, in the order in which the steps first ran.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    steps: Vec<(&'static str, Duration)>,
    is_enabled: bool,
}

impl Timings {
    pub(crate) fn new(is_enabled: bool) -> Self {
        Self { steps: Vec::new(), is_enabled }
    }

    pub(crate) fn measure<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let start = self.is_enabled.then(Instant::now);
        let result = work();
        if let Some(start) = &start {
            self.add(step, start.elapsed());
        }
        result
    }

    fn add(&mut self, step: &'static str, time: Duration) {
        match self.steps.iter_mut().find(|known| known.0 == step) {
            Some(known) => known.1 += time,
            None => self.steps.push((step, time)),
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for &(step, time) in other.steps.iter() {
            self.add(step, time);
        }
    }

    /// Each step with its time. There are none unless [`Options::time_passes`](crate::Options) is set.
    pub fn steps(&self) -> &[(&'static str, Duration)] {
        &self.steps
    }
}

/// A table with a line for each step, and the total.
impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: Duration = self.steps.iter().map(|step| step.1).sum();
        self.steps.iter().chain([&("total", total)]).try_for_each(|(step, time)| {
            writeln!(f, "{step:18} {:9.3} ms {:5.1}%", time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total))
        })
    }
}
