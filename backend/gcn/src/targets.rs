//! Decides which GPU a module and each of its functions is compiled for.

use gcn_isa::{Feature, Target};
use gcn_mir::{Function, Module};

use crate::{Error, Options};

/// Features that ask for other code when they are on.
const REFUSED_WHEN_ON: [&str; 3] = ["precise-memory", "dynamic-vgpr", "dynamic-vgpr-block-size-32"];

/// Features whose being off changes nothing for gcn: switches of LLVM's passes, and names that it no longer knows.
const HINTS_WHEN_OFF: [&str; 16] = [
    "code-object-v3",
    "dumpcode",
    "enable-ds128",
    "enable-flat-scratch",
    "enable-prt-strict-null",
    "flat-for-global",
    "fp16-denormals",
    "fp32-denormals",
    "fp64-denormals",
    "fp64-fp16-denormals",
    "load-store-opt",
    "precise-memory",
    "promote-alloca",
    "si-scheduler",
    "unsafe-ds-offset-folding",
    "wavefrontsize16",
];

/// The target of the code object: that of its first function.
pub(crate) fn of_module(module: &Module, options: &Options) -> Result<Target, Error> {
    match module.functions.first() {
        Some(first) => of_function(first, module, options),
        None => Ok(Target::new(options.cpu.as_deref().ok_or(Error::NoProcessor)?, &options.features)?),
    }
}

/// The target of each function.
pub(crate) fn of_functions(module: &Module, options: &Options) -> Result<Vec<Target>, Error> {
    let mut targets = Vec::with_capacity(module.functions.len());
    let asks_the_same = |a: &Function, b: &Function| {
        a.attributes.cpu == b.attributes.cpu && a.attributes.features == b.attributes.features
    };
    for run in module.functions.chunk_by(asks_the_same) {
        targets.resize(targets.len() + run.len(), of_function(&run[0], module, options)?);
    }
    Ok(targets)
}

/// A function's own features apply first, then the caller's.
fn of_function(func: &Function, module: &Module, options: &Options) -> Result<Target, Error> {
    let stated = || module.functions.iter().map(|each| &each.attributes.cpu).find(|cpu| !cpu.is_empty());
    let cpu = options.cpu.as_ref().or_else(stated).ok_or(Error::NoProcessor)?;
    if options.cpu.is_some() {
        Target::new(cpu, &options.features)?;
    } else if !["", cpu].contains(&func.attributes.cpu.as_str()) {
        let message = format!("this function is for {}, and an earlier one for {cpu}", func.attributes.cpu);
        return Err(gcn_mir::Error::invalid(func.source, message).into());
    }
    let mut features: Vec<&str> = module.features.iter().map(String::as_str).collect();
    for feature in func.attributes.features.split(',').map(str::trim) {
        if is_applied(feature)
            .map_err(|()| gcn_mir::Error::unsupported(func.source, format_args!("the feature `{feature}`")))?
        {
            features.push(feature);
        }
    }
    features.push(&options.features);
    Target::new(cpu, &features.join(",")).map_err(|error| gcn_mir::Error::invalid(func.source, error).into())
}

/// Whether an entry of a function's `target-features` goes to the target. It fails if gcn cannot honour it.
fn is_applied(entry: &str) -> Result<bool, ()> {
    match entry.split_at_checked(1) {
        Some(("+" | "-", name)) if Feature::from_attribute(name).is_some() => Ok(true),
        Some(("-", name)) if Feature::removable(name).is_some() => Ok(true),
        Some(("-", name)) if !HINTS_WHEN_OFF.contains(&name) => Err(()),
        Some(("+", name)) if REFUSED_WHEN_ON.contains(&name) => Err(()),
        // Front ends also list which instructions the processor has, and its name says that already.
        _ => Ok(false),
    }
}
