//! Runs every file under `tests/passes/` and `tests/kernels/`. Adding a test takes no Rust.
//!
//! Each `; RUN: gcn ARGUMENTS` line is run, with the file as the subcommand's input. After `not`, it must refuse the
//! input. Its output must then have the `; CHECK:` lines in order. `CHECK-NEXT` is on the next line, and `CHECK-NOT` is
//! nowhere between its neighbours. In a pattern, any spaces match any, and `{{...}}` is a regular expression.
//!
//! A line with `%everywhere` is run at each level on a processor of each kind, in each wave size, and one with
//! `%graphics` on those that can export. `; NOT-ON:` names those that lack an instruction of the test. What
//! `passes/select/` compiles for RDNA must compile in wave64 too, unless it says `; WAVE32:` and why.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use regex_lite::Regex;

const TARGETS: [&str; 9] = [
    "gfx700",
    "gfx803",
    "gfx900",
    "gfx942",
    "gfx1030",
    "gfx1100",
    "gfx1100 --mattr +wavefrontsize64",
    "gfx1201",
    "gfx1250",
];
const WITHOUT_GRAPHICS: [&str; 2] = ["gfx942", "gfx1250"];

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let files = ["passes", "kernels"].into_iter().flat_map(|folder| files_under(&root.join(folder)));
    let trial =
        |path: PathBuf| Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || run(&path));
    libtest_mimic::run(&Arguments::from_args(), files.map(trial).collect()).exit();
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<PathBuf> = entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    files.sort();
    files
}

fn variants(command: &str) -> Vec<String> {
    let is_left_out = |target: &str| command.contains("%graphics") && WITHOUT_GRAPHICS.contains(&target);
    let command = command.replace("%graphics", "%everywhere");
    let mut variants = Vec::new();
    for level in [0, 2, 3] {
        let targets = TARGETS.into_iter().filter(|target| !is_left_out(target));
        variants.extend(targets.map(|target| command.replace("%everywhere", &format!("-O{level} --mcpu {target}"))));
    }
    variants.dedup();
    variants
}

fn run(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix("; ")?.split_once(':'));
    let commands: Vec<&str> =
        directives.clone().filter(|directive| directive.0 == "RUN").map(|directive| directive.1).collect();
    let lacking = directives.clone().find(|directive| directive.0 == "NOT-ON").map_or("", |directive| directive.1);
    let checks: Vec<(&str, &str)> = directives.filter(|directive| directive.0.starts_with("CHECK")).collect();
    if commands.is_empty() || checks.is_empty() {
        return Err("a test needs a RUN line and a CHECK line".into());
    }
    for command in commands.into_iter().flat_map(variants) {
        let words: Vec<&str> = command.split_whitespace().collect();
        if lacking.split_whitespace().any(|cpu| words.contains(&cpu)) {
            continue;
        }
        let (status, subcommand, arguments) = match &words[..] {
            ["not", "gcn", subcommand, arguments @ ..] => (1, subcommand, arguments),
            ["gcn", subcommand, arguments @ ..] => (0, subcommand, arguments),
            _ => return Err(format!("`{command}` does not call gcn").into()),
        };
        let mut gcn = Command::new(env!("CARGO_BIN_EXE_gcn"));
        gcn.arg(subcommand)
            .arg(path)
            .args(arguments)
            .args(matches!(*subcommand, "compile" | "run" | "shade").then_some("--verify"));
        let done = gcn.output()?;
        let is_row = path.parent().is_some_and(|folder| folder.ends_with("select")) && !text.contains("; WAVE32:");
        if is_row && status == 0 && command.contains("gfx1") && !command.contains("--mattr") {
            let wide = gcn.args(["--mattr", "+wavefrontsize64"]).output()?;
            wide.status
                .success()
                .then_some(())
                .ok_or(format!("in wave64: {}", String::from_utf8_lossy(&wide.stderr)))?;
        }
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let outcome =
            if done.status.code() == Some(status) { check(&output, &checks) } else { Err(done.status.to_string()) };
        outcome.map_err(|fault| format!("{fault}\nin the output of{command}:\n{output}"))?;
    }
    Ok(())
}

fn regex(pattern: &str) -> Regex {
    let literal = |text: &str| Regex::new(" +").unwrap().replace_all(&regex_lite::escape(text), " +").into_owned();
    let part = |part: &str| {
        part.split_once("}}").map_or_else(|| literal(part), |(raw, rest)| format!("(?:{raw}){}", literal(rest)))
    };
    Regex::new(&pattern.trim().split("{{").map(part).collect::<String>()).unwrap()
}

fn check(output: &str, checks: &[(&str, &str)]) -> Result<(), String> {
    let mut rest = output;
    let mut forbidden: Vec<&str> = Vec::new();
    let ensure_absent = |forbidden: &mut Vec<&str>, text: &str| {
        forbidden
            .drain(..)
            .try_for_each(|pattern| if regex(pattern).is_match(text) { Err(format!("found{pattern}")) } else { Ok(()) })
    };
    for &(directive, pattern) in checks {
        let found = match directive {
            "CHECK-NOT" => {
                forbidden.push(pattern);
                continue;
            }
            "CHECK" => regex(pattern).find(rest),
            "CHECK-NEXT" => regex(pattern).find(rest).filter(|found| rest[..found.start()].matches('\n').count() == 1),
            _ => return Err(format!("{directive} is not a directive")),
        };
        let found = found.ok_or_else(|| format!("no match for {directive}:{pattern}"))?;
        ensure_absent(&mut forbidden, &rest[..found.start()])?;
        rest = &rest[found.end()..];
    }
    ensure_absent(&mut forbidden, rest)
}
