//! What the command shows while a kernel runs: what that prints, and a progress bar or the trace of a wave.

use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::time::{Duration, Instant};

use gcn_emulator::{Observer, Progress, Stream};

/// A run that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_WIDTH: u64 = 30;
const CLEAR_LINE: &str = "\r\x1b[K";

/// Writes to standard error. Failures to do so are ignored: the kernel's results still count.
pub struct Terminal {
    output: BufWriter<Stderr>,
    /// When to draw next, if there is to be a bar.
    next_draw: Option<Instant>,
    drawn: bool,
    /// Whether standard output is for a result, and not for the kernel's text.
    is_output_taken: bool,
}

impl Terminal {
    /// Draws a bar only at a terminal, and never through a trace.
    pub fn new(traces: bool, is_output_taken: bool) -> Self {
        let next_draw = (io::stderr().is_terminal() && !traces).then(|| Instant::now() + PATIENCE);
        Self { output: BufWriter::new(io::stderr()), next_draw, drawn: false, is_output_taken }
    }
}

impl Observer for Terminal {
    fn progress(&mut self, progress: Progress) {
        if self.next_draw.is_some_and(|next_draw| next_draw <= Instant::now()) {
            let _ = write!(self.output, "{CLEAR_LINE}{}", bar(progress)).and_then(|()| self.output.flush());
            self.next_draw = Some(Instant::now() + REDRAW);
            self.drawn = true;
        }
    }

    fn print(&mut self, stream: Stream, text: &str) {
        if std::mem::take(&mut self.drawn) {
            let _ = self.output.write_all(CLEAR_LINE.as_bytes());
        }
        let _ = self.output.flush();
        let _ = match stream {
            Stream::Output if !self.is_output_taken => io::stdout().write_all(text.as_bytes()),
            _ => io::stderr().write_all(text.as_bytes()),
        };
    }

    fn trace(&mut self, line: &str) {
        let _ = writeln!(self.output, "{line}");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.drawn {
            let _ = self.output.write_all(CLEAR_LINE.as_bytes());
        }
    }
}

fn bar(Progress { groups_done, groups, steps }: Progress) -> String {
    let filled = "=".repeat((groups_done.saturating_mul(BAR_WIDTH) / groups) as usize);
    let millions = steps / 1_000_000;
    format!("[{filled:width$}] {groups_done}/{groups} groups, {millions}M instructions", width = BAR_WIDTH as usize)
}

#[cfg(test)]
mod tests {
    use gcn_emulator::Progress;

    #[test]
    fn the_bar_fills_with_the_groups() {
        let bar = super::bar(Progress { groups_done: 1, groups: 3, steps: 2_500_000 });
        assert_eq!(bar, "[==========                    ] 1/3 groups, 2M instructions");
    }
}
