//! `gcn asm`, `gcn disasm` and `gcn explain`, as a user calls them.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const KERNEL: &str = include_str!("../../../examples/add_one.s");

/// A folder with these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The exit status, standard output and standard error of a command.
fn gcn(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gcn"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn the_example_assembles_runs_and_disassembles() {
    let folder = folder(&[("add_one.s", KERNEL)]);
    for (filetype, file) in [("hsaco", "add_one.hsaco"), ("obj", "add_one.o")] {
        assert_eq!(gcn(&folder, &format!("asm add_one.s -filetype={filetype}")), (0, String::new(), String::new()));
        let (_, result, _) = gcn(&folder, &format!("run {file} --global 4 --local 4 f32[]:1,2,3,4"));
        assert!(result.contains("2,3,4,5"), "{result}");
        assert!(gcn(&folder, &format!("disasm {file}")).1.contains("\tv_add_f32_e32 v1, 1.0, v1\n"));
    }
    let (status, _, errors) = gcn(&folder, "disasm add_one.o --mcpu gfx900");
    assert_eq!((status, errors.trim()), (1, "error: add_one.o is for gfx942; leave --mcpu out"));
}

#[test]
fn bad_lines_are_all_reported_and_leave_the_output_alone() {
    let folder = folder(&[("bad.s", "s_nop\ns_nop 1\n.oops\n"), ("bad.hsaco", "old")]);
    let (status, listing, errors) = gcn(&folder, "asm bad.s --mcpu gfx900 --show-encoding -o bad.hsaco");
    assert_eq!((status, &*listing), (1, "s_nop 1 ; encoding: [0x01,0x00,0x80,0xbf]\n"));
    assert!(errors.contains("bad.s:1:") && errors.contains("bad.s:3:1"), "{errors}");
    assert_eq!(fs::read_to_string(folder.path().join("bad.hsaco")).unwrap(), "old");
    assert_eq!((gcn(&folder, "asm bad.s").0, gcn(&folder, "disasm bad.s").0), (2, 1));
}

#[test]
fn includes_are_found_beside_the_file_and_through_a_flag() {
    let main = ".include \"near.s\"\n.include \"far.s\"";
    let folder = folder(&[("src/main.s", main), ("src/near.s", "s_nop 1"), ("lib/far.s", "s_nop 2")]);
    assert_eq!(gcn(&folder, "asm src/main.s --mcpu gfx900 --show-encoding -I lib").1.lines().count(), 2);
    assert!(gcn(&folder, "asm src/main.s --mcpu gfx900").2.contains("cannot include far.s"));
}

#[test]
fn explain_takes_any_spelling() {
    let folder = folder(&[]);
    for name in ["v_add_u32", "V_ADD_NC_U32", "v_add_nc_u32_e64"] {
        let (_, text, _) = gcn(&folder, &format!("explain {name}"));
        for part in ["defs/instructions/", "`v_add_u32` on gfx900", "`(add $a, $b)`", "opcode 0x25 in [30:25]"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
    assert!(gcn(&folder, "explain v_ad_f32").2.contains("did you mean `v_add_f32`?"));
    assert!(gcn(&folder, "explain s_code_end --mcpu gfx900").2.contains("it is on gfx1010"));
}

#[test]
fn the_reference_has_the_instructions_of_its_processor() {
    let (_, text, _) = gcn(&folder(&[]), "explain --reference --mcpu gfx942");
    assert!(text.contains("\n### global_load_dword\n") && !text.contains("### v_wmma"));
    assert!(text.matches("\n### ").count() > 1000);
}
