//! Reads the arguments of `ld.lld`, as far as clang and rustc use them for AMD GPUs.

use std::path::PathBuf;

/// How deep response files may name others.
const MOST_NESTED: u32 = 16;

/// Flags that change nothing for a code object made of bitcode, without their dashes.
const IGNORED: [&str; 22] = [
    "shared",
    "no-undefined",
    "no-undefined-version",
    "as-needed",
    "no-as-needed",
    "Bstatic",
    "Bdynamic",
    "Bsymbolic",
    "static",
    "gc-sections",
    "no-gc-sections",
    "start-group",
    "end-group",
    "eh-frame-hdr",
    "fatal-warnings",
    "color-diagnostics",
    "no-color-diagnostics",
    "lto-partitions",
    "lto",
    "threads",
    "hash-style",
    "nostdlib",
];
/// The same, with a value in the next word.
const IGNORED_WITH_VALUE: [&str; 4] = ["flavor", "z", "plugin", "soname"];

/// A file to link.
#[derive(Debug, PartialEq, Eq)]
pub enum Operand {
    File(PathBuf),
    /// What follows `-l`.
    Library(String),
}

/// What a call of the linker asks for.
#[derive(Default, Debug)]
pub struct Request {
    /// Each with whether an archive is taken whole.
    pub operands: Vec<(Operand, bool)>,
    pub folders: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub cpu: Option<String>,
    pub features: Vec<String>,
    pub is_unoptimized: bool,
    pub is_shared: bool,
    pub strips_lines: bool,
    pub internalizes: bool,
    pub version_script: Option<PathBuf>,
    /// The symbols of `-u`.
    pub wanted: Vec<String>,
    /// The first flag that gcn does not know.
    pub unknown: Option<String>,
}

/// Puts the words of response files in their place. One that cannot be read stays, as it does for `ld.lld`.
pub fn expand(words: Vec<String>, depth: u32) -> Vec<String> {
    let of_file = |word: &str| shlex::split(&std::fs::read_to_string(word.strip_prefix('@')?).ok()?.replace('\r', " "));
    let expand_word = |word: String| match of_file(&word) {
        Some(inner) if depth < MOST_NESTED => expand(inner, depth + 1),
        _ => vec![word],
    };
    words.into_iter().flat_map(expand_word).collect()
}

impl Request {
    pub fn parse(words: Vec<String>) -> Self {
        let mut request = Self::default();
        let mut is_whole = false;
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')) else {
                request.operands.push((Operand::File(word.into()), is_whole));
                continue;
            };
            let (name, joined) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || joined.map(str::to_owned).or_else(|| words.next()).unwrap_or_default();
            request.is_shared |= name == "shared";
            match name {
                "whole-archive" | "no-whole-archive" => is_whole = name == "whole-archive",
                "o" | "output" => request.output = Some(value().into()),
                "L" | "library-path" => request.folders.push(value().into()),
                "l" | "library" => request.operands.push((Operand::Library(value()), is_whole)),
                "u" | "undefined" => request.wanted.push(value()),
                "version-script" => request.version_script = Some(value().into()),
                "plugin-opt" | "mllvm" => request.add_llvm_option(&value()),
                "S" | "s" | "strip-debug" | "strip-all" => request.strips_lines = true,
                "m" => _ = value(),
                _ if IGNORED.contains(&name) => {}
                _ if IGNORED_WITH_VALUE.contains(&name) => _ = value(),
                _ if let Some(level) = name.strip_prefix("lto-O") => request.is_unoptimized = level == "0",
                _ if name.starts_with("lto-CGO") || matches!(name, "O0" | "O1" | "O2" | "O3") => {}
                _ if let Some(folder) = word.strip_prefix("-L") => request.folders.push(folder.into()),
                _ if let Some(name) = word.strip_prefix("-l") => {
                    request.operands.push((Operand::Library(name.into()), is_whole));
                }
                _ => _ = request.unknown.get_or_insert(word),
            }
        }
        request
    }

    fn add_llvm_option(&mut self, option: &str) {
        let option = option.trim_start_matches('-');
        match option.split_once('=') {
            Some(("mcpu", cpu)) => self.cpu = Some(cpu.into()),
            Some(("mattr", features)) => self.features.extend(features.split(',').map(str::to_owned)),
            None if option == "amdgpu-internalize-symbols" => self.internalizes = true,
            None if option.starts_with('O') => self.is_unoptimized = option == "O0",
            None if matches!(option, "emit-llvm" | "emit-asm" | "save-temps") => {
                self.unknown.get_or_insert(format!("-plugin-opt={option}"));
            }
            // The others tune LLVM's passes.
            _ => {}
        }
    }
}

/// The names that a version script exports, if it has the form `{ global: a; b; local: *; };`.
pub fn exported_names(script: &str) -> Option<Vec<String>> {
    let (global, local) = script.trim().strip_prefix('{')?.split_once("local:")?;
    let names = global.trim().trim_start_matches("global:").split(';').map(|name| name.trim().trim_matches('"'));
    let names: Vec<String> = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
    let hides_the_rest = local.split_whitespace().collect::<String>() == "*;};";
    (hides_the_rest && !names.iter().any(|name| name.contains(['*', '?', '[', '{', ' ']))).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Request {
        Request::parse(shlex::split(line).unwrap())
    }

    #[test]
    fn clangs_flags_are_all_known() {
        let request = parse(
            "-flavor gnu -m elf64_amdgpu --no-undefined -shared -plugin-opt=-amdgpu-internalize-symbols \
             --lto-partitions=8 -plugin-opt=mcpu=gfx942 -plugin-opt=O0 --lto-CGO0 -plugin-opt=-mattr=-xnack \
             --whole-archive -o k.out a.bc --no-whole-archive -Llibs -lm",
        );
        assert!(request.is_shared && request.internalizes && request.is_unoptimized && request.unknown.is_none());
        assert_eq!(request.operands, [(Operand::File("a.bc".into()), true), (Operand::Library("m".into()), false)]);
        assert_eq!(request.cpu.as_deref(), Some("gfx942"));
        assert_eq!(request.features, ["-xnack"]);
    }

    #[test]
    fn another_flag_is_noted() {
        assert_eq!(parse("a.bc --defsym=x=1").unknown.as_deref(), Some("--defsym=x=1"));
    }

    #[test]
    fn only_a_plain_version_script_is_understood() {
        assert_eq!(exported_names("{\n  global:\n    k;\n    k.kd;\n\n  local:\n    *;\n};\n").unwrap(), ["k", "k.kd"]);
        assert_eq!(exported_names("{ global: k*; local: *; };"), None);
    }
}
