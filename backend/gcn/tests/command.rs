//! What every subcommand owes its user: any file that an editor saves, clean failures, and limits that hold.

use std::fs;
use std::num::NonZeroUsize;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

const IR: &str = "; A kernel.\ndefine amdgpu_kernel void @fill(ptr addrspace(1) %out) {\n  store i32 7, ptr addrspace(1) %out\n  ret void\n}\n";
const ASSEMBLY: &str = "; A function.\nf:\n  v_mov_b32 v0, 7 ; Seven.\n  s_endpgm\n";
const RECORDS: &str = "// A record.\ndef Seven {\n  int Value = 7;\n}\n";

/// A folder with one file, and a command that reads it.
fn with_file(name: &str, text: impl AsRef<[u8]>, arguments: &str) -> (TempDir, Command) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gcn"));
    command.current_dir(&folder).args(arguments.split(' ').map(|word| word.replace("FILE", name)));
    (folder, command)
}

fn output_of(name: &str, text: impl AsRef<[u8]>, arguments: &str) -> Output {
    let (_folder, mut command) = with_file(name, text, arguments);
    command.output().unwrap()
}

/// The message of a command that must fail with this status.
fn refusal(output: Output, status: i32) -> String {
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{message}");
    message
}

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let jobs =
        [(IR, "compile FILE --mcpu gfx942 -o -"), (ASSEMBLY, "asm FILE --mcpu gfx942 -o -"), (RECORDS, "tblgen FILE")];
    for (text, arguments) in jobs {
        let clean = output_of("plain", text, arguments);
        assert!(clean.status.success() && !clean.stdout.is_empty(), "{arguments}");
        let accented = text.replace("A ", "Un café, 一 ");
        let latin1: Vec<u8> =
            text.replace("A ", "\x01 ").bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }).collect();
        let variants = [
            text.replace('\n', "\r\n"),
            text.replace("  ", "\t"),
            text.trim_end().into(),
            format!("\u{feff}{text}"),
            accented,
        ];
        for variant in variants.map(String::into_bytes).into_iter().chain([latin1]) {
            let saved = output_of("été à Zürich", &variant, arguments);
            assert_eq!(saved, clean, "{arguments} on {:?}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn a_misspelt_processor_or_kernel_gets_a_suggestion() {
    assert!(refusal(output_of("k.ll", IR, "compile FILE --mcpu gfx1110"), 2).contains("did you mean `gfx1"));
    let run = output_of("k.ll", IR, "run FILE --mcpu gfx942 --kernel fil --global 1 --local 1 i32[1]:0");
    assert!(String::from_utf8_lossy(&run.stderr).contains("did you mean `fill`"), "{run:?}");
}

#[test]
fn the_command_describes_itself() {
    let version = format!("gcn {}", gcn::VERSION);
    for (arguments, wanted) in
        [("--version", &*version), ("--help", "Examples:"), ("processors", "gfx1201"), ("completions bash", "--mcpu")]
    {
        assert!(String::from_utf8_lossy(&output_of("none", "", arguments).stdout).contains(wanted), "{arguments}");
    }
}

#[test]
fn the_report_has_each_kernel_and_an_error_in_a_pipe_has_no_colour() {
    let report = refusal(output_of("k.ll", IR, "compile FILE --mcpu gfx942 --report"), 0);
    assert!(report.contains("fill") && report.contains("VGPRs"), "{report}");
    let error = refusal(output_of("k.ll", IR.replace("i32 7", "i32 %none"), "compile FILE --mcpu gfx942"), 1);
    assert!(error.contains("k.ll:3:") && !error.contains('\x1b'), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_a_closed_pipe_ends_the_command_quietly() {
    for arguments in ["compile FILE --mcpu gfx942 -o -", "explain FILE --mcpu gfx942", "processors"] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let (_folder, mut command) = with_file("k.ll", IR, arguments);
        let quiet = command.stdout(closed).output().unwrap();
        assert!(quiet.status.success() && quiet.stderr.is_empty(), "{arguments}");
        let full = Stdio::from(fs::File::create("/dev/full").unwrap());
        assert!(refusal(command.stdout(full).output().unwrap(), 1).contains("cannot write"), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_in_little_time_and_memory() {
    let nested =
        |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(100_000), close.repeat(100_000));
    let compile = "compile FILE --mcpu gfx942 --threads 1";
    let assemble = "asm FILE --mcpu gfx942 -o out";
    let cases = [
        (compile, format!("@g = global {} zeroinitializer", nested("[1 x ", "i8", "]"))),
        (compile, format!("@g = global i64 {}", nested("add (i64 1, i64 ", "1", ")"))),
        (compile, "@g = addrspace(1) global {[4000000000 x i8], i8} {[4000000000 x i8] zeroinitializer, i8 1}".into()),
        (compile, "define void @f(ptr %p) {\n %x = load [99999999 x i32], ptr %p\n ret void\n}".into()),
        (compile, "define i9999999 @f() {\n ret i9999999 1\n}".into()),
        (assemble, format!(".long {}", nested("(", "1", ")"))),
        (assemble, ".macro again\nagain\n.endm\nagain".into()),
        (assemble, ".rept 1000000000\n.rept 1000000000\ns_nop 0\n.endr\n.endr".into()),
        (assemble, ".fill 1000000000000, 8, 1".into()),
        ("tblgen FILE", format!("defvar x = {};", nested("[", "1", "]"))),
        ("tblgen FILE", "defvar x = !range(1000000000000);".into()),
    ];
    for (arguments, text) in cases {
        let (folder, gcn) = with_file("input", &text, arguments);
        let mut capped = Command::new("sh");
        capped.current_dir(&folder).args(["-c", "ulimit -v 1000000; ulimit -t 20; exec \"$@\"", "sh"]);
        let message = refusal(capped.arg(gcn.get_program()).args(gcn.get_args()).output().unwrap(), 1);
        assert!(message.contains("input:"), "{}: {message}", &text[..20]);
    }
}

#[test]
fn the_help_sums_up_each_subcommand_as_its_own_help_does() {
    let help = |arguments: &str| String::from_utf8(output_of("unread", "", arguments).stdout).unwrap();
    let overview = help("--help");
    for name in ["compile", "asm", "disasm", "explain", "run", "tblgen", "processors"] {
        let summary = overview.lines().find_map(|line| line.trim_start().strip_prefix(name)).unwrap().trim();
        assert!(!summary.is_empty() && help(&format!("{name} --help")).starts_with(summary), "{name}");
    }
}

#[test]
fn a_large_module_gives_the_same_on_any_threads_and_through_the_library() {
    let text: String = (0..600).map(|number| IR.replace("@fill", &format!("@fill{number}"))).collect();
    let expected = gcn::Compiler::new(gcn::Options::for_cpu("gfx942")).compile(text.as_bytes()).unwrap().bytes;
    for threads in [1, 3] {
        assert!(
            output_of("many", &text, &format!("compile FILE --mcpu gfx942 --threads {threads} -o -")).stdout
                == expected
        );
    }
}

#[test]
fn an_error_shows_its_line_after_a_large_input_has_been_released() {
    let padded = IR.replace("  ret void", &format!("{}  ret void", "; Padding.\n".repeat(100_000)));
    let kernels: String = (0..3).map(|number| padded.replace("@fill", &format!("@fill{number}"))).collect();
    let text = kernels.replacen("store i32 7, ptr addrspace(1) %out", "call void @llvm.amdgcn.unheard.of()", 1);

    let releases = AtomicUsize::new(0);
    let release = || _ = releases.fetch_add(1, Ordering::Relaxed);
    let options = gcn::Options { threads: Some(NonZeroUsize::MIN), ..gcn::Options::for_cpu("gfx942") };
    let input = gcn::Input { name: "large", bytes: kernels.as_bytes() };
    let compiled = gcn::Compiler::new(options).compile_all_releasing(&[input], release).unwrap();
    assert_eq!((compiled.kernels.len(), releases.into_inner()), (3, 1));

    let message = refusal(output_of("large", text, "compile FILE --mcpu gfx942 --threads 1 -o -"), 1);
    assert!(message.contains("large:3:") && message.contains("call void @llvm.amdgcn.unheard.of()"), "{message}");
}
