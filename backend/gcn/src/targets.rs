//! Decides which GPU a module and each of its functions is compiled for.

use gcn_isa::{Feature, Target};
use gcn_mir::{Function, Module};

use crate::{Error, Options};

/// The target of the code object: that of its first function.
pub(crate) fn of_module(module: &Module, options: &Options) -> Result<Target, Error> {
    match module.functions.first() {
        Some(first) => of_function(first, module, options),
        None => Ok(Target::new(options.cpu.as_deref().ok_or(Error::NoProcessor)?, &options.features)?),
    }
}

/// A function's own features apply first, then the caller's.
pub(crate) fn of_function(func: &Function, module: &Module, options: &Options) -> Result<Target, Error> {
    let stated = || module.functions.iter().map(|each| &each.attributes.cpu).find(|cpu| !cpu.is_empty());
    let cpu = options.cpu.as_ref().or_else(stated).ok_or(Error::NoProcessor)?;
    if options.cpu.is_some() {
        Target::new(cpu, &options.features)?;
    } else if !["", cpu].contains(&func.attributes.cpu.as_str()) {
        let message = format!("this function is for {}, and an earlier one for {cpu}", func.attributes.cpu);
        return Err(gcn_mir::Error::invalid(func.source, message).into());
    }
    // Front ends also list which instructions the processor has, and its name says that already.
    let is_option = |feature: &&str| feature.get(1..).and_then(Feature::from_attribute).is_some();
    let features: Vec<&str> =
        func.attributes.features.split([',']).filter(is_option).chain([&*options.features]).collect();
    Target::new(cpu, &features.join(",")).map_err(|error| gcn_mir::Error::invalid(func.source, error).into())
}
