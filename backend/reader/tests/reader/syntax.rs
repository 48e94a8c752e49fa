//! The spellings of other versions and other producers.

use gcn_mir::Denormals;

use crate::{SAMPLER_TEXT, mir, module};

#[test]
fn line_ends_tabs_and_comments_change_nothing() {
    let plain = mir(SAMPLER_TEXT);
    assert_eq!(mir(SAMPLER_TEXT.replace('\n', "\r\n")), plain);
    assert_eq!(mir(SAMPLER_TEXT.replace("  ", "\t").trim_end()), plain);
    assert_eq!(mir(SAMPLER_TEXT.replace('\n', " ; } \" é\n")), plain);
    assert_eq!(mir(SAMPLER_TEXT.replace(" = ", " /* { */ = ")), plain);
}

#[test]
fn typed_pointers_are_pointers() {
    let old = "define void @f(float addrspace(1)** %p, void (i32)* %g) {
        %q = load float addrspace(1)*, float addrspace(1)** %p
        %r = bitcast float addrspace(1)* %q to <2 x i16> addrspace(1)*
        store <2 x i16> zeroinitializer, <2 x i16> addrspace(1)* %r
        call void (i32) %g(i32 1)
        ret void
      }";
    let new = "define void @f(ptr %p, ptr %g) {
        %q = load ptr addrspace(1), ptr %p
        store <2 x i16> zeroinitializer, ptr addrspace(1) %q
        call void %g(i32 1)
        ret void
      }";
    assert_eq!(mir(old), mir(new));
}

#[test]
fn values_and_blocks_need_no_names() {
    let named = r#"define i32 @f(i32 %"é x") { a: %b = add i32 %"é x", 1 br label %"c" c: ret i32 %b }"#;
    assert_eq!(mir("define i32 @f(i32) { add i32 %0, 1 br label %3 ret i32 %2 }"), mir(named));
    assert_eq!(
        mir("define i32 @f(i32 %7) { %900000 = add i32 %7, 1 br label %900002 900002: ret i32 %900000 }"),
        mir(named)
    );
}

#[test]
fn a_type_may_be_defined_after_its_use() {
    assert_eq!(
        mir("@g = global %s { i8 1, i32 2 }\n%s = type { i8, i32 }"),
        mir("@g = global { i8, i32 } { i8 1, i32 2 }")
    );
}

#[test]
fn a_new_triple_names_the_processor() {
    let cpu = |triple: &str| {
        module(format!("target triple = \"{triple}\"\ndefine void @f() {{ ret void }}")).functions[0]
            .attributes
            .cpu
            .clone()
    };
    assert_eq!(
        ["amdgpu11.00-amd-amdhsa", "amdgpu9.0a-amd-amdhsa", "amdgpu-amd-amdhsa"].map(cpu),
        ["gfx1100", "gfx90a", ""]
    );
}

#[test]
fn the_denormal_environment_is_the_old_pair_of_strings() {
    let module = module("define void @f() denormal_fpenv(preservesign, float: ieee|preservesign) { ret void }");
    let attributes = &module.functions[0].attributes;
    assert_eq!(attributes.denormals_f16_f64, Denormals { flush_results: true, flush_sources: true, is_dynamic: false });
    assert_eq!(attributes.denormals_f32, Denormals { flush_results: false, flush_sources: true, is_dynamic: false });
}

#[test]
fn an_empty_file_is_an_empty_module() {
    assert!(module("").symbols.is_empty());
}

#[test]
fn what_starts_like_earlier_text_keeps_its_own_meaning() {
    let text = r#"declare float @g(float) declare float @gg(float)
      define void @a(ptr addrspace(1) %p, ptr addrspace(3) %q, <2 x float> %v, <2 x half> %w) #0 {
        %1 = load <2 x float>, <2 x float> addrspace(1)* %p
        %2 = load <2 x half>, ptr addrspace(3) %q
        %3 = call float @g(float 1.0)
        %4 = call float @gg(float %3)
        %5 = call float @g(float %4)
        %6 = call nnan float @llvm.sqrt.f32(float %5)
        %7 = call float @llvm.sqrt.f32(float %6)
        ret void
      }
      define void @b() #0 { ret void }
      define void @c() #0 "amdgpu-ieee"="false" { ret void }
      define void @d() #1 { ret void }
      define void @e() #0 { ret void }
      attributes #0 = { "amdgpu-num-vgpr"="32" }
      attributes #1 = { "amdgpu-num-vgpr"="64" }"#;
    // With a different run of spaces in each place, nothing repeats.
    let spread: String =
        text.split(' ').enumerate().map(|(index, word)| word.to_owned() + &" ".repeat(17 + index)).collect();
    assert_eq!(mir(text), mir(spread));
    let functions = module(text).functions;
    let limits: Vec<_> =
        functions.iter().map(|func| (func.attributes.max_vgprs, func.attributes.no_ieee_mode)).collect();
    assert_eq!(limits, [(Some(32), false), (Some(32), false), (Some(32), true), (Some(64), false), (Some(32), false)]);
}
