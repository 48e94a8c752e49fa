//! Invalid and unsupported input. In each case `^` marks where the error must point.

use crate::error;

#[track_caller]
fn check(marked: &str, message: &str, is_unsupported: bool) {
    let error = error(marked.replace('^', ""));
    assert!(error.message.contains(message), "{marked}: {}", error.message);
    assert_eq!((Some(error.offset as usize), error.is_unsupported), (marked.find('^'), is_unsupported), "{marked}");
}

fn in_body(statements: &str) -> String {
    format!("define void @f(i32 %a, float %x, ptr %p) {{\nentry:\n{statements}\nret void\n}}")
}

#[test]
fn invalid_instructions_are_pointed_at() {
    for (statements, message) in [
        ("^frob i32 %a", "expected an instruction, found `frob`"),
        ("add i32 %a ^1", "expected `,`, found `1`"),
        ("add i32 %a, ^%x", "`%x` has the type `float`, but is used as `i32`"),
        ("add i32 %a, ^%nothing", "`%nothing` is not defined"),
        ("add i32 %a, ^1.5", "expected a value of the type `i32`"),
        ("^add float %x, %x", "expected an integer type, found `float`"),
        ("^%a = add i32 1, 2", "`%a` is defined twice"),
        ("add i64 %b, 1\n^%b = add i32 %a, 1", "was used as `i64`"),
        ("^zext i32 %a to i16", "cannot convert `i32` to `i16`"),
        ("^load i32, i32 %a", "expected a pointer"),
        ("load i32, ptr %p, align ^3", "power of two"),
        ("^load atomic i32, ptr %p release, align 4", "cannot have that ordering"),
        ("load ^%t, ptr %p", "the type `%t` is not defined"),
        ("^%v = store i32 0, ptr %p", "no result to name"),
        ("^getelementptr { i8 }, ptr %p, i32 0, i32 1", "has no member 1"),
        ("^shufflevector <2 x i8> undef, <2 x i8> undef, <2 x i32> <i32 0, i32 4>", "picks elements"),
        ("^call void @g()", "the global `g` is not defined"),
        ("^ret i32 %a", "expected `void`, found `i32`"),
        ("br label ^%nowhere", "`%nowhere` is not defined"),
        ("br label ^%a", "`%a` is not a label"),
        ("^br label %entry", "entry block"),
        ("^next:", "no terminator"),
        ("br label %b\nb:\nfreeze i32 0\n^phi i32 [ 0, %entry ]", "phis must come first"),
        ("br label %b\nb:\n^phi i32 [ 0, %b ]", "one value for each edge"),
        ("^switch i32 %a, label %b [ i32 1, label %b i32 1, label %b ]\nb:", "two cases"),
        ("fdiv float %x, %x, !fpmath ^!9", "`!9` is not defined"),
    ] {
        check(&in_body(statements), message, false);
    }
}

#[test]
fn invalid_modules_are_pointed_at() {
    for (text, message) in [
        ("define void @f() ^{ ret void", "never closed"),
        ("source_filename = ^\"a", "never closed"),
        ("@g = global i8 0\n^@g = global i8 0", "defined twice"),
        ("^@g = global [2 x i8] [i8 1]", "cannot have 1 members"),
        ("@g = external global ^%t", "the type `%t` is not defined"),
        ("^define amdgpu_kernel i32 @k() { ret i32 0 }", "must return `void`"),
        ("define void @f() ^\"amdgpu-num-vgpr\"=\"many\" { ret void }", "not a valid value"),
        ("^\x7fELF", "found the byte 0x7f"),
    ] {
        check(text, message, false);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (statements, name) in [
        ("^call void @llvm.amdgcn.no.such.thing()", "`llvm.amdgcn.no.such.thing`"),
        ("^call i32 @llvm.fabs.i32(i32 %a)", "`llvm.fabs.i32` with these types"),
        ("^call float @llvm.fma.f32(float %x)", "`llvm.fma.f32` with these types"),
        ("^call void %p() [ \"deopt\"() ]", "operand bundles"),
        ("load ^fp128, ptr %p", "`fp128`"),
        ("load ^ptr addrspace(99), ptr %p", "address space 99"),
        ("^fence syncscope(\"planet\") acquire", "`planet`"),
    ] {
        check(&in_body(statements), name, true);
    }
    for (text, name) in [
        ("^target triple = \"x86_64-unknown-linux-gnu\"", "`x86_64-unknown-linux-gnu`"),
        ("^target triple = \"amdgcn-amd-amdpal\"", "`amdgcn-amd-amdpal`"),
        ("^define amdgpu_gs void @f() { ret void }", "`amdgpu_gs`"),
        ("define void @f() ^naked { ret void }", "`naked`"),
        ("define void @f() ^\"amdgpu-gds-size\"=\"4\" { ret void }", "`amdgpu-gds-size`"),
        ("^@g = thread_local global i8 0", "`thread_local`"),
        ("^@list = appending global [0 x i8] undef", "`list`"),
        ("^module asm \"s_nop 0\"", "`module asm`"),
        ("!llvm.module.flags = ^!{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}", "version 4"),
    ] {
        check(text, name, true);
    }
}

#[test]
fn nesting_and_expansion_have_limits() {
    const MANY: usize = 100_000;
    let chain: String = (0..MANY).map(|index| format!("%{index} = type {{ %{} }}\n", index + 1)).collect();
    let aggregate = "load [60000 x i8], ptr %p\n";
    for (text, message) in [
        (format!("@g = external global {}", "[1 x ".repeat(MANY)), "types nested over 128"),
        (format!("@g = external global {}", "void (".repeat(MANY)), "types nested over 128"),
        (format!("{chain}%{MANY} = type {{}}\n@g = external global %0"), "types nested over 128"),
        ("%t = type { %t }\n@g = external global %t".to_owned(), "types nested over 128"),
        (format!("@g = global i8 {}", "add (i8 ".repeat(MANY)), "constants nested over 128"),
        ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a".to_owned(), "constants nested over 128"),
        (in_body("load [70000 x i8], ptr %p"), "over 65536 parts"),
        (in_body(&format!("%v = {aggregate}{}", "insertvalue [60000 x i8] %v, i8 0, 0\n".repeat(100))), "expand"),
        ("@g = external global [9999999999 x [9999999999 x i8]]".to_owned(), "2^60 bytes"),
        ("@g = global { [999999999 x i8], i8 } { [999999999 x i8] undef, i8 1 }".to_owned(), "256 MiB"),
    ] {
        let error = error(&text);
        assert!(error.is_unsupported && error.message.contains(message), "{text:.60}: {}", error.message);
    }
}
