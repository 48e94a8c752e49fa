//! The kernels that a runtime launches to run a program's global constructors and destructors.
//!
//! Each walks a table of pointers, whose bounds the linker defines. So it is the same in every object, and weak.

use gcn_isa::{Opcode, Type};
use gcn_mir::{
    Attributes, Builder, Function, Global, KernelKind, Linkage, Memory, Module, Result, Space, SymbolData, SymbolKind,
    Value, Visibility,
};

const POINTER_BYTES: u64 = 8;

/// Adds the kernel for each of the two tables that has entries.
pub fn add_constructor_kernels(module: &mut Module) -> Result<()> {
    for (kind, word) in [(KernelKind::Init, "init"), (KernelKind::Fini, "fini")] {
        let section = format!(".{word}_array");
        let Some(entry) = module.symbols.values().find(|data| data.section.starts_with(&section)) else { continue };
        let source = entry.source;
        let name = format!("amdgcn.device.{word}");
        if module.symbols.values().any(|data| data.name == name) {
            continue;
        }
        let symbol = module.symbols.push(SymbolData {
            name,
            is_defined: true,
            linkage: Linkage::Weak,
            is_equivalent: true,
            source,
            ..SymbolData::default()
        });
        let model = module.functions.first().map(|func| func.attributes.clone()).unwrap_or_default();
        let attributes = Attributes {
            is_kernel: true,
            kind,
            workgroup_size: Some((1, 1)),
            cpu: model.cpu,
            features: model.features,
            denormals_f32: model.denormals_f32,
            denormals_f16_f64: model.denormals_f16_f64,
            ..Attributes::default()
        };
        let mut func = Function::new(symbol, attributes);
        func.source = source;
        let bounds = ["start", "end"].map(|side| bound(module, &mut func, format!("__{word}_array_{side}")));
        module.functions.push(call_each(func, bounds, kind == KernelKind::Fini)?);
    }
    Ok(())
}

/// The address of a symbol that the linker defines.
fn bound(module: &mut Module, func: &mut Function, name: String) -> Value {
    let known = module.symbols.iter().find(|(_, data)| data.name == name).map(|(symbol, _)| symbol);
    let kind = SymbolKind::Global(Global { space: Space::Global, align_log2: 3, ..Global::default() });
    let data = SymbolData { name, kind, visibility: Visibility::Hidden, source: func.source, ..SymbolData::default() };
    func.address(Type::I64, known.unwrap_or_else(|| module.symbols.push(data)), 0)
}

/// Gives a kernel the loop that calls each entry of a table that is not empty.
fn call_each(func: Function, [start, end]: [Value; 2], is_backwards: bool) -> Result<Function> {
    let mut b = Builder::new(func);
    let entry = b.block;
    let body = b.func.new_block();
    let exit = b.func.new_block();
    let zero = b.func.constant(Type::I64, 0);
    let step = b.func.constant(Type::I64, POINTER_BYTES);
    let size = b.op(Opcode::G_SUB, Type::I64, &[end, start]);
    b.jump(body);

    b.block = body;
    let done = b.func.new_value(Type::I64);
    let next = b.func.new_value(Type::I64);
    b.phi(done, [(entry, zero), (body, next)]);
    b.push(b.head(Opcode::G_ADD, Type::I64), &[next], &[done, step]);
    let offset = if is_backwards { b.op(Opcode::G_SUB, Type::I64, &[size, next]) } else { done };
    let place = b.op(Opcode::G_PTRADD, Type::I64, &[start, offset]);
    let callee = b.load(Type::I64, Memory::plain(Space::Global, 3), place);
    b.push(b.head(Opcode::G_CALL, Type::I64), &[], &[callee]);
    let goes_on = b.op(Opcode::G_ULT, Type::I1, &[next, size]);
    b.branch(goes_on, body, exit);

    b.block = exit;
    b.ret(&[]);
    b.finish()
}
