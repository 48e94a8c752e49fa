//! `gcn tblgen` as a user calls it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use tempfile::TempDir;

/// A folder with a file that includes another.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my lib")).unwrap();
    fs::write(folder.path().join("my lib/op.td"), "class Op { int Size = 4; }").unwrap();
    fs::write(folder.path().join("main.td"), "include \"op.td\"\n#ifdef ADD\ndef V_ADD : Op;\n#endif\n").unwrap();
    fs::write(folder.path().join("names.tera"), "{% for op in defs %}{{ op.NAME | snake_case }}{% endfor %}").unwrap();
    folder
}

/// The exit status, standard output and standard error.
fn tblgen(folder: &TempDir, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gcn"));
    command.current_dir(folder).args(["tblgen", "-Imy lib"]).args(arguments.split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn each_action_prints_its_form() {
    let printed = |action| tblgen(&project(), &format!("main.td -DADD {action}"), "").1;
    assert!(printed("--print-records").ends_with("def V_ADD {\t// Op\n  int Size = 4;\n}\n"));
    assert!(printed("--dump-json").contains(r#""!instanceof":{"Op":["V_ADD"]}"#));
    assert_eq!(printed("-dump-json"), printed("--dump-json"));
    assert_eq!(printed("--null-backend"), "");
    assert_eq!(printed("--template names.tera"), "v_add");
}

#[test]
fn the_dependency_file_lists_every_input() {
    let folder = project();
    assert_eq!(tblgen(&folder, "main.td --template names.tera -o out.txt -d out.d", "").0, 0);
    assert_eq!(
        fs::read_to_string(folder.path().join("out.d")).unwrap(),
        "out.txt: main.td my\\ lib/op.td names.tera\n"
    );
}

#[test]
fn bad_input_leaves_the_output_alone() {
    let folder = project();
    fs::write(folder.path().join("out.txt"), "old").unwrap();
    let (status, _, errors) = tblgen(&folder, "- -o out.txt", "def a : Missing;");
    assert!(status == 1 && errors.contains("<stdin>:1:9"), "{errors}");
    assert_eq!(fs::read_to_string(folder.path().join("out.txt")).unwrap(), "old");
}

#[test]
fn unchanged_output_can_keep_its_time() {
    let folder = project();
    let modified_by = |arguments| {
        let output = folder.path().join("out.txt");
        fs::File::options().write(true).open(&output).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        tblgen(&folder, arguments, "");
        fs::metadata(output).unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    };
    tblgen(&folder, "main.td -o out.txt", "");
    assert!(!modified_by("main.td -o out.txt --write-if-changed"));
    assert!(modified_by("main.td -o out.txt --write-if-changed -DADD"));
}

#[test]
fn wrong_calls_exit_with_2() {
    for arguments in ["main.td --dump-json --null-backend", "main.td -d out.d", "main.td -DSIZE=4"] {
        assert_eq!(tblgen(&project(), arguments, "").0, 2, "{arguments}");
    }
}
