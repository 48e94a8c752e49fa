//! Decides whether a module is for HSA or for Mesa, and prepares one that is for Mesa.

use gcn_isa::System;
use gcn_mir::{Error, Function, Module, Result, SymbolData, Visibility};

/// Leaves a module for HSA without a system. `chosen` wins over the module's own.
pub(crate) fn fit_to_system(module: &mut Module, chosen: Option<System>) -> Result<()> {
    let first =
        |is_wanted: fn(&Function) -> bool| module.functions.iter().find(|func| is_wanted(func)).map(|it| it.source);
    let system = chosen.or(module.system).unwrap_or(System::Unknown);
    match (system, first(|func| func.attributes.shader.is_some())) {
        (System::Hsa, Some(source)) => {
            return Err(Error::unsupported(source, "a shader for HSA")
                .with_help("give it the triple `amdgcn-mesa-mesa3d` or `amdgcn--`"));
        }
        (System::Hsa | System::Unknown, None) => {
            module.system = None;
            return Ok(());
        }
        _ => module.system = Some(system),
    }
    if let Some(source) = first(|func| func.attributes.is_kernel && func.attributes.shader.is_none()) {
        return Err(Error::unsupported(source, "a kernel for Mesa, or in one module with a shader"));
    }
    for shader in module.functions.iter_mut().filter_map(|func| func.attributes.shader.as_mut()) {
        shader.has_implicit_pointer = system == System::Mesa;
    }
    // Mesa's loader has no GOT.
    let shaders = module.functions.iter().filter(|func| func.attributes.shader.is_some());
    let shaders: std::collections::HashSet<_> = shaders.map(|func| func.symbol).collect();
    for (symbol, data) in module.symbols.iter_mut() {
        if data.is_preemptible() && !shaders.contains(&symbol) && !System::SCRATCH_SYMBOLS.contains(&&*data.name) {
            data.visibility = Visibility::Protected;
        }
    }
    for name in System::SCRATCH_SYMBOLS {
        if module.symbols.values().all(|data| data.name != name) {
            module.symbols.push(SymbolData { name: name.into(), ..SymbolData::default() });
        }
    }
    Ok(())
}
