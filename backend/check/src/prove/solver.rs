//! Runs a solver.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// A program that reads SMT-LIB on its standard input.
#[derive(Clone, Debug)]
pub struct Solver {
    /// The program and its arguments. By default, `z3 -in`.
    pub command: Vec<String>,
    /// How long it may take for one question.
    pub timeout: Duration,
}

impl Default for Solver {
    fn default() -> Self {
        Self { command: vec!["z3".into(), "-in".into()], timeout: Duration::from_secs(10) }
    }
}

pub enum Answer {
    Unsatisfiable,
    /// With the values that were asked for.
    Satisfiable(Vec<u128>),
    Unknown(String),
    /// The solver did not run, or did not understand.
    Broken(String),
}

impl Solver {
    /// Fails unless it answers a trivial question.
    pub fn try_out(&self) -> Result<(), String> {
        match self.ask("(set-logic QF_BV)\n(assert false)\n(check-sat)\n") {
            Answer::Unsatisfiable => Ok(()),
            Answer::Broken(why) | Answer::Unknown(why) => Err(why),
            Answer::Satisfiable(_) => Err("the solver gives wrong answers".into()),
        }
    }

    pub(crate) fn ask(&self, script: &str) -> Answer {
        let name = self.command.join(" ");
        let output = match self.output(script) {
            Ok(Some(output)) => output,
            Ok(None) => return Answer::Unknown("the solver ran out of time".into()),
            Err(error) => return Answer::Broken(format!("cannot run the solver `{name}`: {error}")),
        };
        let (verdict, rest) = output.trim_start().split_once('\n').unwrap_or((output.trim(), ""));
        match verdict.trim() {
            "unsat" => Answer::Unsatisfiable,
            "sat" => Answer::Satisfiable(rest.split(['(', ')', ' ', '\n']).filter_map(literal).collect()),
            "unknown" => Answer::Unknown("the solver gave up".into()),
            other => Answer::Broken(format!("the solver `{name}` says: {other}")),
        }
    }

    /// Whether it finds a question unsatisfiable.
    pub(crate) fn refutes(&self, question: &str) -> bool {
        matches!(self.ask(question), Answer::Unsatisfiable)
    }

    /// What it prints, unless it takes too long.
    fn output(&self, script: &str) -> std::io::Result<Option<String>> {
        let (program, arguments) = self.command.split_first().ok_or(std::io::ErrorKind::NotFound)?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, receiver) = mpsc::channel();
        let script = script.to_owned();
        // One that stops reading has something to say, or is stopped below.
        std::thread::spawn(move || input.write_all(script.as_bytes()));
        std::thread::spawn(move || {
            let mut text = String::new();
            sender.send(output.read_to_string(&mut text).map(|_| text))
        });
        let text = receiver.recv_timeout(self.timeout).ok();
        child.kill()?;
        child.wait()?;
        text.transpose()
    }
}

/// `#xff`, `#b101`, or the number in `(_ bv5 3)`.
fn literal(word: &str) -> Option<u128> {
    let (digits, radix) = [("#x", 16), ("#b", 2), ("bv", 10)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((word.strip_prefix(prefix)?, radix)))?;
    u128::from_str_radix(digits, radix).ok()
}
