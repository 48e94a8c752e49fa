//! Decides which GPU a module and each of its functions is compiled for.

use gcn_isa::{Feature, Target};
use gcn_mir::{Attributes, Function, Module};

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

/// The targets of one compilation. Nearly all of its functions ask for the same, which is worked out once.
pub(crate) struct Targets<'a> {
    options: &'a Options,
    /// The processor that the module names, unless the options name one.
    cpu: String,
    /// The features that the whole module asks for.
    features: Vec<String>,
    /// The processor and the features that the last function asked for, and what it got.
    last: Option<(String, String, Target)>,
}

impl<'a> Targets<'a> {
    pub fn new(module: &Module, options: &'a Options) -> Result<Self, Error> {
        let stated = || module.functions.iter().map(|func| &func.attributes.cpu).find(|cpu| !cpu.is_empty());
        let cpu = options.cpu.as_ref().or_else(stated).ok_or(Error::NoProcessor)?;
        Ok(Self { options, cpu: cpu.clone(), features: module.features.clone(), last: None })
    }

    /// The target of the code object: that of its first function.
    pub fn of_module(&mut self, module: &Module) -> Result<Target, Error> {
        match module.functions.first() {
            Some(first) => self.of_function(first),
            None => Ok(Target::new(&self.cpu, &self.options.features)?),
        }
    }

    /// The target of each function.
    pub fn of_functions(&mut self, module: &Module) -> Result<Vec<Target>, Error> {
        module.functions.iter().map(|func| self.of_function(func)).collect()
    }

    fn of_function(&mut self, func: &Function) -> Result<Target, Error> {
        let Attributes { cpu, features, .. } = &func.attributes;
        if let Some((_, _, target)) = self.last.as_ref().filter(|last| last.0 == *cpu && last.1 == *features) {
            return Ok(*target);
        }
        let target = choose(func, self)?;
        self.last = Some((cpu.clone(), features.clone(), target));
        Ok(target)
    }
}

/// The module's features apply first, then the function's own, then the caller's.
fn choose(func: &Function, Targets { options, cpu, features, .. }: &Targets<'_>) -> Result<Target, Error> {
    if options.cpu.is_some() {
        Target::new(cpu, &options.features)?;
    } else if !["", cpu].contains(&func.attributes.cpu.as_str()) {
        let message = format!("this function is for {}, and an earlier one for {cpu}", func.attributes.cpu);
        return Err(gcn_mir::Error::invalid(func.source, message).into());
    }
    let mut features: Vec<&str> = features.iter().map(String::as_str).collect();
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
