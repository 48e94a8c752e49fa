//! Hands finalized MIR to `gcn-mc`, which knows nothing of MIR.

mod call_graph;
mod code;
mod kernel;
mod lines;
mod shader;

use gcn_isa::Target;
use gcn_mc::emit::{self, Code, Data, FileType};
use gcn_mc::object::{Binding, CodeObjectVersion, LinkError, Relocation, RelocationKind, SymbolId, Visibility};
use gcn_mir::{Error, Global, Linkage, Module, Result, Space, Symbol, SymbolKind};

pub(crate) use self::code::encode;
use crate::KernelReport;

/// The machine code of one function.
pub(crate) struct Encoded {
    code: Code,
    target: Target,
    uses_vcc: bool,
    /// The SGPRs that it takes, with those of any long branch.
    sgprs: u16,
    /// The symbols whose addresses it takes.
    symbols: Vec<Symbol>,
}

fn id(symbol: Symbol) -> SymbolId {
    SymbolId(symbol.as_u32())
}

/// Writes a module whose functions have these codes.
pub(crate) fn write(
    module: &Module,
    target: Target,
    codes: Vec<Encoded>,
    indirect_callees: &[usize],
    lines: Option<&gcn_mir::Lines>,
    file_type: FileType,
) -> Result<(Vec<u8>, Vec<KernelReport>)> {
    let version = module.code_object_version.map_or(Some(CodeObjectVersion::V6), CodeObjectVersion::from_number);
    let version = version.filter(|&version| version != CodeObjectVersion::V4);
    let version = version.ok_or_else(|| Error::unsupported(0, "a code object version other than 5 or 6"))?;
    version.check_for(target).map_err(|problem| {
        Error::invalid(0, problem).with_help("set the module flag `amdhsa_code_object_version` to 600")
    })?;
    let mut out = emit::Module::new(target, version);
    out.set_system(module.system.unwrap_or_default());
    for symbol in module.symbols.values() {
        let id = out.declare(&symbol.name, binding(symbol.linkage), visibility(symbol.visibility));
        if !symbol.section.is_empty() {
            out.set_section(id, &symbol.section);
        }
    }
    let mut reports = Vec::new();
    let mut collector = lines.map(lines::Collector::new);
    let usages = call_graph::sum_up(module, &codes, indirect_callees);
    for ((func, encoded), usage) in module.functions.iter().zip(codes).zip(usages) {
        if let Some(collector) = &mut collector {
            collector.add(func, encoded.code.marks());
        }
        out.align_code(id(func.symbol), 1 << func.attributes.align_log2.min(16));
        if func.attributes.is_kernel {
            let mut kernel = kernel::describe(func, module, usage, encoded.target);
            let stage = shader::adapt(func, &mut kernel, encoded.target);
            let room = encoded.target.vector_registers_for(func.attributes.waves_for_workgroup(encoded.target));
            let needed = kernel.resources.total_vgprs(encoded.target);
            if needed > room {
                let what =
                    format!("a kernel that needs {needed} vector registers, where its workgroups have room for {room}");
                return Err(
                    Error::unsupported(func.source, what).with_help("state a smaller `amdgpu-flat-work-group-size`")
                );
            }
            reports.push(KernelReport::new(
                &module.symbols[func.symbol].name,
                encoded.target,
                &kernel,
                func.attributes.dynamic_lds_bytes,
                encoded.code.bytes().len(),
            ));
            let defined = match stage {
                Some(stage) => out.define_shader(id(func.symbol), encoded.code, stage, &kernel),
                None => out.define_kernel(id(func.symbol), encoded.code, kernel).map_err(|error| error.to_string()),
            };
            defined.map_err(|error| Error::invalid(func.source, error))?;
        } else {
            out.define_function(id(func.symbol), encoded.code, 0);
        }
    }
    for (symbol, data) in module.symbols.iter().filter(|(_, data)| data.is_defined) {
        match &data.kind {
            SymbolKind::Global(global) if global.space != Space::Local => out.define_data(id(symbol), contents(global)),
            _ => {}
        }
    }
    for alias in &module.aliases {
        let name = out.declare(&alias.name, binding(alias.linkage), visibility(alias.visibility));
        out.define_alias(name, id(alias.symbol), alias.offset as u64);
    }
    for format in module.printf_formats.iter() {
        out.add_printf_format(format);
    }

    let finish = |mut object: gcn_mc::object::Object| {
        if let Some(collector) = collector {
            object.add_debug_info(&collector.info)?;
        }
        object.write(file_type)
    };
    let bytes = out.finish().and_then(finish).map_err(|error| {
        let culprit = match &error {
            LinkError::Undefined { symbol, .. } | LinkError::Unrelocatable { symbol, .. } => Some(symbol),
            _ => None,
        };
        let declaration = module.symbols.values().find(|data| Some(&data.name) == culprit);
        Error::invalid(declaration.map_or(0, |data| data.source), error)
    })?;
    Ok((bytes, reports))
}

fn binding(linkage: Linkage) -> Binding {
    match linkage {
        Linkage::External => Binding::Global,
        Linkage::Weak => Binding::Weak,
        Linkage::Internal => Binding::Local,
    }
}

fn visibility(visibility: gcn_mir::Visibility) -> Visibility {
    match visibility {
        gcn_mir::Visibility::Default => Visibility::Default,
        gcn_mir::Visibility::Hidden => Visibility::Hidden,
        gcn_mir::Visibility::Protected => Visibility::Protected,
    }
}

fn contents(global: &Global) -> Data {
    let pointer =
        |&(offset, symbol, addend)| Relocation { offset, kind: RelocationKind::Abs64, symbol: id(symbol), addend };
    Data {
        bytes: global.contents.clone().unwrap_or_default(),
        size: global.bytes,
        alignment: 1 << global.align_log2.min(32),
        is_constant: global.is_constant,
        relocations: global.pointers.iter().map(pointer).collect(),
    }
}
