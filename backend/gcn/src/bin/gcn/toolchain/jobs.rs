//! The commands that clang's driver would run, as `-###` prints them.

use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How the lines start in which the driver says what it is.
const HEADINGS: [&str; 7] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
];

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job(pub Vec<String>);

impl Job {
    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|word| word == flag)
    }

    /// The words that follow each use of a flag.
    pub fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.array_windows().filter(move |[word, _]| word == flag).map(|[_, value]| value.as_str())
    }

    pub fn value<'a>(&'a self, flag: &'a str) -> Option<&'a str> {
        self.values(flag).last()
    }

    pub fn set_value(&mut self, flag: &str, value: &str) {
        if let Some(at) = self.0.iter().rposition(|word| word == flag).filter(|at| at + 1 < self.0.len()) {
            self.0[at + 1] = value.into();
        }
    }

    /// Whether it is the compiler proper, for an AMD GPU.
    pub fn compiles_for_gpu(&self) -> bool {
        self.has("-cc1") && self.value("-triple").is_some_and(is_gpu_triple)
    }

    /// Whether it may link code for an AMD GPU.
    pub fn links_for_gpu(&self) -> bool {
        let program = Path::new(&self.0[0]).file_stem().unwrap_or_default().to_string_lossy();
        let names_gpu = |word: &String| word == "elf64_amdgpu" || word.starts_with("-plugin-opt=mcpu=gfx");
        program.starts_with("clang-linker-wrapper") || self.0.iter().any(names_gpu)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]);
        command
    }
}

fn is_gpu_triple(triple: &str) -> bool {
    triple.starts_with("amdgcn-") || triple.starts_with("amdgpu")
}

/// What the driver makes of a command.
#[derive(Default, Debug)]
pub struct Plan {
    pub jobs: Vec<Job>,
    /// Its warnings.
    pub diagnostics: String,
    /// The folder of its programs.
    pub installation: Option<PathBuf>,
}

impl Plan {
    /// None if the program is not clang, or refuses the command. The files between the jobs are named in `folder`.
    pub fn ask(driver: &OsStr, arguments: &[OsString], folder: &Path) -> Option<Self> {
        let mut command = Command::new(driver);
        // The driver looks at its own standard error to choose. Any flag of the user's comes later, and wins.
        if std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
            command.arg("-fcolor-diagnostics");
        }
        let output = command.arg("-###").args(arguments).env("TMPDIR", folder).stdin(Stdio::null()).output().ok()?;
        let plan = Self::parse(str::from_utf8(&output.stderr).ok()?)?;
        (output.status.success() && !plan.diagnostics.contains("error: ")).then_some(plan)
    }

    fn parse(text: &str) -> Option<Self> {
        let mut plan = Self::default();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if line.starts_with(" \"") {
                // An argument may have a line break in it.
                let mut job = line.to_owned();
                while shlex::split(&job).is_none() {
                    job = format!("{job}\n{}", lines.next()?);
                }
                plan.jobs.push(Job(shlex::split(&job)?));
            } else if let Some(folder) = line.strip_prefix("InstalledDir: ") {
                plan.installation = Some(folder.into());
            } else if !is_heading(line) {
                plan.diagnostics.extend([line, "\n"]);
            }
        }
        Some(plan)
    }
}

fn is_heading(line: &str) -> bool {
    line.contains("clang version ") || line == " (in-process)" || HEADINGS.iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_are_told_from_headings_and_warnings() {
        let text = "Debian clang version 22.1.8\nTarget: x86_64\nInstalledDir: /opt/bin\nclang: warning: unused\n \
                    (in-process)\n \"/opt/bin/clang\" \"-cc1\" \"-D\" \"A=\\\"\\$x\n\\\\\" \"-o\" \"ü b.o\"\n";
        let plan = Plan::parse(text).unwrap();
        assert_eq!(plan.diagnostics, "clang: warning: unused\n");
        assert_eq!(plan.installation.unwrap(), Path::new("/opt/bin"));
        assert_eq!(plan.jobs.len(), 1);
        assert_eq!(plan.jobs[0].value("-D"), Some("A=\"$x\n\\"));
        assert_eq!(plan.jobs[0].value("-o"), Some("ü b.o"));
    }
}
