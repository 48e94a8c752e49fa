//! Follows `docs/adding-an-instruction.md`: adds its instruction to a copy of `defs/`, builds, and uses it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const GUIDE: &str = include_str!("../../../docs/adding-an-instruction.md");

/// The guide's code block in a language.
fn block(language: &str) -> &'static str {
    let (_, rest) = GUIDE.split_once(&format!("```{language}")).expect("the guide has such a block");
    rest.split_once("```").expect("the block ends").0.trim()
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
            copy(&from.join(&name), &to.join(&name));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// Builds `gcn` from a copy of the workspace that has the new line. Its build folder is kept for the next run.
fn build_with_new_instruction(folder: &Path) -> PathBuf {
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let workspace = folder.join("workspace");
    if workspace.exists() {
        fs::remove_dir_all(&workspace).unwrap();
    }
    fs::create_dir_all(&workspace).unwrap();
    for entry in fs::read_dir(&original).unwrap().map(Result::unwrap) {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && entry.file_name() != "target" && !folder.starts_with(entry.path().canonicalize().unwrap()) {
            copy(&entry.path(), &workspace.join(entry.file_name()));
        }
    }
    let family = workspace.join("defs/instructions/vector-integer.td");
    fs::write(&family, fs::read_to_string(&family).unwrap() + block("tablegen")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--bin", "gcn", "--target-dir"]).arg(folder.join("target"));
    output(cargo.current_dir(&workspace));
    folder.join("target/debug/gcn")
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "builds a copy of the workspace, which takes minutes"]
fn one_line_gives_assembler_disassembler_selector_and_emulator() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("adding-an-instruction");
    let binary = build_with_new_instruction(&folder);
    let gcn = |subcommand: &str, input: &str, text: &str, arguments: &str| {
        fs::write(folder.join(input), text).unwrap();
        let mut command = Command::new(&binary);
        output(command.current_dir(&folder).args([subcommand, input, "--mcpu=gfx1100"]).args(arguments.split(' ')))
    };

    let listing = gcn("asm", "line.s", block("asm"), "--show-encoding");
    let (_, bytes) = listing.split_once("; encoding: ").unwrap();
    assert!(bytes.starts_with("[0x00,0x00,0x7f,0xd6,"), "{listing}");
    assert_eq!(gcn("disasm", "line.hex", bytes, "--hex").trim(), block("asm"));

    let assembly = gcn("compile", "mix.ll", block("llvm"), "--filetype=asm -o -");
    assert!(assembly.contains("v_mul_xor_b32"), "{assembly}");
    let result = gcn("run", "mix.ll", block("llvm"), "--kernel=mix --global=4 --local=4 i32[]:1,2,3,4");
    assert!(result.replace(' ', "").contains("4,1,12,21"), "{result}");
}
