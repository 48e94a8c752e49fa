//! How the command fails: a message for standard error, and an exit status.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

/// Why a subcommand stopped.
pub struct Failure {
    status: u8,
    text: String,
}

impl Failure {
    /// Bad input, described by a diagnostic that is already rendered.
    pub fn rendered(text: impl Display) -> Self {
        Self { status: 1, text: text.to_string() }
    }

    /// Bad input that has no place in a source file.
    pub fn input(cause: impl Display) -> Self {
        Self::rendered(format_args!("error: {cause}"))
    }

    /// A wrong call of the command.
    pub fn usage(cause: impl Display) -> Self {
        Self { status: 2, ..Self::input(cause) }
    }

    /// The emulator stopped a kernel.
    pub fn stopped(cause: impl Display) -> Self {
        Self { status: 3, ..Self::input(cause) }
    }

    /// Another program has failed with this status, and has said why.
    pub fn passed_on(status: i32) -> Self {
        Self { status: u8::try_from(status).unwrap_or(1), text: String::new() }
    }

    /// Whoever read the output has had enough. That is no fault.
    pub fn unread() -> Self {
        Self { status: 0, text: String::new() }
    }

    /// Prints the message, in colour at a terminal, and returns the exit status.
    pub fn report(self) -> ExitCode {
        if self.text.is_empty() {
            return ExitCode::from(self.status);
        }
        let is_coloured = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
        let text = self.text.trim_end();
        let text = if is_coloured { text.lines().map(coloured).collect() } else { format!("{text}\n") };
        // With standard error closed there is nowhere left to complain.
        let _ = std::io::stderr().write_all(text.as_bytes());
        ExitCode::from(self.status)
    }
}

/// Highlights the line of a diagnostic that states an error, or that points at its place.
fn coloured(line: &str) -> String {
    let red = AnsiColor::Red.on_default().bold();
    let bold = Style::new().bold();
    match (line.strip_prefix("error:"), line.split_once('^')) {
        (Some(cause), _) => format!("{red}error:{red:#}{bold}{cause}{bold:#}\n"),
        (_, Some((margin, rest))) if margin.trim_matches([' ', '-']) == "|" => format!("{margin}{red}^{rest}{red:#}\n"),
        _ => format!("{line}\n"),
    }
}
