//! How the command fails: a message for standard error, and an exit status.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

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

    /// Prints the message and returns the exit status.
    pub fn report(self) -> ExitCode {
        // With standard error closed there is nowhere left to complain.
        let _ = writeln!(std::io::stderr(), "{}", self.text.trim_end());
        ExitCode::from(self.status)
    }
}
