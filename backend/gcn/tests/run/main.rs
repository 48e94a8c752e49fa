//! `gcn run` as a user calls it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const SAXPY: &str = include_str!("saxpy.s");

/// A folder in which the assembly text is the code object `kernel`.
struct Folder(TempDir);

impl Folder {
    fn new(assembly: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join("kernel.s"), assembly).unwrap();
        assert_eq!(folder.gcn("asm kernel.s --mcpu gfx1100 -o kernel"), (0, String::new(), String::new()));
        folder
    }

    /// The exit status, standard output and standard error.
    fn gcn(&self, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gcn"));
        let output = command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        (output.status.code().unwrap(), stdout, stderr)
    }

    fn run(&self, arguments: &str) -> (i32, String, String) {
        self.gcn(&format!("run kernel --global 4 --local 4 {arguments}"))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn typed_buffers_that_changed_are_printed() {
    let printed = "argument 2 = f32[4]:12,14,16,18.5\n";
    assert_eq!(Folder::new(SAXPY).run("f32:2 f32[]:1,2,3,4.25 f32[4]:10"), (0, printed.into(), String::new()));
}

#[test]
fn a_saved_buffer_can_be_the_next_input_and_is_not_changed() {
    for name in ["y.bin", "y.npy"] {
        let folder = Folder::new(SAXPY);
        assert_eq!(folder.run(&format!("f32:1 f32[4]:1 f32[4]:2 --save 2={name}")).0, 0);
        let saved = folder.read(name);
        assert_eq!(saved.starts_with(b"\x93NUMPY"), name == "y.npy");
        assert_eq!(folder.run(&format!("hex:00000040 buf:{name} buf:{name} --save=2=out")).0, 0);
        assert_eq!((folder.read("out"), folder.read(name)), (9.0_f32.to_le_bytes().repeat(4), saved));
    }
}

#[test]
fn statistics_on_standard_output_are_json_alone() {
    let (_, stats, _) = Folder::new(SAXPY).run("f32:2 f32[4]:1 f32[4]:1 --stats -");
    assert!(stats.starts_with("{\n  \"instructions\": 8,\n  \"cycles\": 257,") && stats.ends_with("}\n"), "{stats}");
}

#[test]
fn a_trace_goes_to_standard_error() {
    let (_, _, trace) = Folder::new(SAXPY).run("--trace f32:2 f32[4]:1 f32[4]:1");
    assert!(trace.lines().count() == 10 && trace.contains("; v0 = [0 4 8 c]"), "{trace}");
}

#[test]
fn a_stop_has_status_3_and_saves_nothing() {
    let folder = Folder::new(&SAXPY.replace("s_waitcnt vmcnt(0)", ""));
    let (status, printed, error) = folder.run("f32:2 f32[4]:1 f32[4]:1 --save 2=out");
    assert_eq!((status, printed.as_str(), folder.0.path().join("out").exists()), (3, "", false));
    assert!(error.starts_with("error: missing wait") && error.contains("saxpy+0x28, in wave 0"), "{error}");
}

#[test]
fn bad_input_has_status_1_and_a_wrong_call_status_2() {
    let folder = Folder::new(SAXPY);
    let cases = [
        ("f32:2 null", 1, "takes 3 arguments, not 2"),
        ("f64:2 null null", 1, "argument 0 (`a`) of `saxpy` must be a value of 4 bytes"),
        ("f32:2 buf:absent null", 1, "cannot read absent"),
        ("f32:two null null", 2, "`two` is not a number"),
        ("f32:2 null null --save 1=out", 2, "cannot save argument 1"),
    ];
    for (arguments, status, message) in cases {
        let outcome = folder.run(arguments);
        assert!(outcome.0 == status && outcome.2.contains(message), "{arguments}: {outcome:?}");
    }
}
