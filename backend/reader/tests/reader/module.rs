//! Globals, attributes and the metadata of a module.

use gcn_isa::Inputs;
use gcn_mir::{Access, Denormals, Global, Linkage, Module, Passing, Space, Symbol, SymbolKind, Visibility};

use crate::{SAMPLER_TEXT, module};

fn symbol(module: &Module, name: &str) -> Symbol {
    module.symbols.iter().find(|(_, data)| data.name == name).unwrap().0
}

fn global<'a>(module: &'a Module, name: &str) -> &'a Global {
    let SymbolKind::Global(global) = &module.symbols[symbol(module, name)].kind else { panic!("{name} is a function") };
    global
}

#[test]
fn variables_come_before_functions_and_llvm_s_own_names_are_dropped() {
    let module = module("declare void @f()\n@g = global i8 0\ndeclare void @llvm.donothing()\n@0 = global i8 0");
    let names: Vec<_> = module.symbols.values().map(|data| &*data.name).collect();
    assert_eq!(names, ["g", "__unnamed_2", "f"]);
}

#[test]
fn initializers_become_bytes_and_relocations() {
    let module = module(SAMPLER_TEXT);
    let (mixed, table) = (global(&module, "mixed"), global(&module, "table"));
    assert_eq!((mixed.bytes, mixed.contents.as_deref()), (11, Some(&[0xff, 2, 0, 0, 0, 0x80, 0x3f][..])));
    assert_eq!(global(&module, "text").contents.as_deref(), Some(&b"a\nb"[..]));
    assert_eq!(table.pointers, [(0, symbol(&module, "helper"), 0), (8, symbol(&module, "text"), 2)]);
    assert_eq!(global(&module, "tile").contents, None);
    let wide = global(&module, "wide");
    assert_eq!(wide.contents.as_deref(), Some(&[&[0xfe][..], &[0xff; 15], &[1, 0, 0, 0, 3]].concat()[..]));
    assert!(table.is_constant && !wide.is_constant);
}

#[test]
fn a_segment_s_null_is_all_ones() {
    let module = module("@p = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))");
    assert_eq!(global(&module, "p").contents, Some(vec![0xff; 4]));
}

#[test]
fn a_number_may_be_cast_in_an_initializer() {
    let module = module("@x = addrspace(1) global float bitcast (i32 258 to float)");
    assert_eq!(global(&module, "x").contents, Some(vec![2, 1]));
}

#[test]
fn a_huge_array_of_zeros_takes_no_memory() {
    let module = module("@big = addrspace(1) global [1099511627776 x i32] zeroinitializer");
    assert_eq!((global(&module, "big").bytes, &global(&module, "big").contents), (1 << 42, &Some(Vec::new())));
}

#[test]
fn linkage_visibility_and_aliases_are_kept() {
    let module = module(SAMPLER_TEXT);
    let data = |name| &module.symbols[symbol(&module, name)];
    assert_eq!((data("text").linkage, data("table").linkage), (Linkage::Internal, Linkage::Weak));
    assert_eq!(data("mixed").visibility, Visibility::Protected);
    assert!(data("tile").is_defined && !data("dynamic").is_defined && !data("elsewhere").is_defined);
    let [alias] = &module.aliases[..] else { panic!("{:?}", module.aliases) };
    assert_eq!((&*alias.name, alias.symbol), ("other_name", symbol(&module, "helper")));
}

#[test]
fn a_copy_of_a_definition_is_marked() {
    let module = module("define available_externally void @f() { ret void }");
    assert!(module.functions.len() == 1 && module.symbols[symbol(&module, "f")].is_copy);
}

#[test]
fn a_kernel_gets_its_attributes_and_metadata() {
    let module = module(SAMPLER_TEXT);
    assert_eq!((module.code_object_version, module.opencl_version), (Some(6), Some((2, 0))));
    assert_eq!(module.printf_formats, [r"1:1:4:%d\n"]);
    let kernel = &module.functions[1].attributes;
    assert!(kernel.is_kernel && kernel.has_uniform_workgroups);
    assert_eq!((kernel.workgroup_size, kernel.required_workgroup_size), (Some((1, 128)), Some([64, 2, 1])));
    assert_eq!((&*kernel.cpu, kernel.unused_inputs), ("gfx1100", Inputs::QUEUE_PTR));
    assert_eq!(kernel.denormals_f32, Denormals { flush_results: true, flush_sources: false, is_dynamic: false });
    assert_eq!(kernel.denormals_f16_f64, Denormals::default());

    let [input, output, record, count] = &kernel.parameters[..] else { panic!("{:?}", kernel.parameters) };
    assert_eq!((input.passing, input.access), (Passing::Pointer(Space::Global), Access::ReadOnly));
    assert!(input.no_alias && input.pointee_align_log2 == 4 && output.in_register);
    assert_eq!((record.passing, record.bytes, record.align_log2), (Passing::InMemory, 11, 3));
    assert_eq!((&*count.name, &*count.opencl.as_ref().unwrap().type_name), ("count", "int"));
}

#[test]
fn types_have_the_layout_of_the_target() {
    let module =
        module("define amdgpu_kernel void @k(<3 x i8> %a, <5 x i32> %b, i128 %c, i24 %d, { i8, i64 } %e) { ret void }");
    let parameters = module.functions[0].attributes.parameters.iter();
    let layouts: Vec<_> = parameters.map(|parameter| (parameter.bytes, 1 << parameter.align_log2)).collect();
    assert_eq!(layouts, [(4, 4), (32, 32), (16, 8), (4, 4), (16, 8)]);
}
