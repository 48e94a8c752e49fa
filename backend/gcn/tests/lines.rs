//! Line tables: they name the user's source, and change no code.

use gcn::mc::object::Image;
use gcn::{Compiler, FileType, Options};

const PROGRAM: &str = r#"
define internal i32 @square(i32 %x) !dbg !5 {
  %y = mul i32 %x, %x, !dbg !7
  ret i32 %y, !dbg !7
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) !dbg !6 {
  %x = load volatile i32, ptr addrspace(1) %p, !dbg !8
  %y = call i32 @square(i32 %x), !dbg !8
  store i32 %y, ptr addrspace(1) %p, !dbg !9
  ret void, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "größe.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!5 = distinct !DISubprogram(name: "square", file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "k", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 4, column: 12, scope: !5)
!8 = !DILocation(line: 11, column: 3, scope: !6)
!9 = !DILocation(line: 12, column: 3, scope: !6)
"#;

fn options() -> Options {
    Options { optimize_ir: true, ..Options::for_cpu("gfx942") }
}

fn compile(options: Options) -> Vec<u8> {
    Compiler::new(options).compile(PROGRAM.as_bytes()).unwrap().bytes
}

fn code(object: &[u8]) -> Vec<u8> {
    Image::load(object, 0).unwrap().segments.into_iter().find(|segment| segment.executable).unwrap().data
}

fn has_line_table(object: &[u8]) -> bool {
    object.windows(11).any(|bytes| bytes == b".debug_line")
}

#[test]
fn the_code_is_the_same_without_them() {
    let with = compile(options());
    let without = compile(Options { line_tables: false, ..options() });
    assert!(has_line_table(&with) && !has_line_table(&without));
    assert_eq!(code(&with), code(&without));
}

#[test]
fn assembly_has_them_both_ways() {
    let text = String::from_utf8(compile(Options { file_type: FileType::Asm, ..options() })).unwrap();
    let before_product = text.split("_mul_").next().unwrap();
    let location = before_product.lines().rfind(|line| line.trim().starts_with(".loc")).unwrap();
    assert_eq!(location.split_whitespace().collect::<Vec<_>>()[2..4], ["4", "12"]);
    let assembled = gcn::assemble(&text, &options()).unwrap();
    assert!(has_line_table(&assembled));
    assert_eq!(code(&assembled), code(&compile(options())));
}

#[test]
fn an_error_names_the_source_line() {
    let program = PROGRAM.replace("mul i32 %x, %x", "call i32 @llvm.amdgcn.permlane64.i32(i32 %x)");
    let error = Compiler::new(options()).compile(program.as_bytes()).unwrap_err();
    assert!(error.render("k.ll", program.as_bytes()).contains("größe.c:4:12"));
}
