//! The steps that work on the whole program, before each function goes through the pipeline: reading, linking and
//! optimizing.

use gcn_isa::Target;
use gcn_isa::rules::{BUILT_IN, RuleSet};
use gcn_link::{Exports, File};
use gcn_mir::{Inlined, Lines, Module, Phase, Stress, Workers};
use gcn_opt::{Level, Remark, Settings};
use gcn_reader::Reading;

use crate::targets::Targets;
use crate::{Compiler, Error, FileType, Input, Timings, named_calls};

/// A module whose functions are ready for the pipeline.
pub(crate) struct Program {
    pub module: Module,
    pub target: Target,
    /// That of each function.
    pub targets: Vec<Target>,
    pub remarks: Vec<Remark>,
}

/// One compilation, as far as the pipeline.
pub(crate) struct Front<'a> {
    pub compiler: &'a Compiler,
    /// The inputs, and then the libraries.
    pub files: Vec<File<'a>>,
    pub workers: Workers,
    pub timings: Timings,
    pub rules: Option<&'a RuleSet>,
    pub has_remarks: bool,
    /// Those of the inputs, if they have any.
    pub lines: Option<Lines>,
}

impl<'a> Front<'a> {
    pub fn new(compiler: &'a Compiler, inputs: &[Input<'a>]) -> Result<Self, Error> {
        let libraries = compiler.libraries.iter().map(|library| Input { name: library.name(), bytes: library.bytes() });
        let mut files = Vec::new();
        let mut start = 0u32;
        for Input { name, bytes } in inputs.iter().copied().chain(libraries) {
            files.push(File { name, bytes, start });
            // The end of a file is a place in it too.
            let end = u32::try_from(bytes.len()).ok().and_then(|size| start.checked_add(size)?.checked_add(1));
            start = end.ok_or_else(|| gcn_mir::Error::unsupported(0, "inputs and libraries of over 4 GiB in all"))?;
        }
        let options = &compiler.options;
        Ok(Self {
            compiler,
            files,
            workers: Workers::new(options.threads),
            timings: Timings::new(options.time_passes),
            rules: compiler.rules.as_deref(),
            has_remarks: false,
            lines: None,
        })
    }

    fn input_count(&self) -> usize {
        self.files.len() - self.compiler.libraries.len()
    }

    /// Reads the inputs, and makes one module of them. It calls `release` whenever it is done with many of their bytes.
    pub fn read(&mut self, release: &(dyn Fn() + Sync)) -> Result<Module, Error> {
        let reading = Reading { workers: &self.workers, release };
        let inputs = &self.files[..self.input_count()];
        let options = &self.compiler.options;
        let read = |file: &File<'_>| -> Result<Module, Error> {
            if !gcn_mir::text::is_mir(file.bytes) {
                return Ok(gcn_reader::read_with(file.bytes, reading).map_err(|error| file.shift(error))?);
            }
            let target = options.cpu.as_ref().map(|cpu| Target::new(cpu, &options.features)).transpose()?;
            let text =
                str::from_utf8(file.bytes).map_err(|error| gcn_mir::Error::invalid(error.valid_up_to() as u32, error));
            let module = text.and_then(|text| gcn_mir::text::parse(text, target)).map_err(|error| file.shift(error))?;
            if inputs.len() > 1 && module.functions.iter().any(|func| func.phase != Phase::Generic) {
                return Err(gcn_mir::Error::unsupported(file.start, "linking MIR that has been through passes").into());
            }
            Ok(module)
        };
        let modules = self.timings.measure("read", || inputs.iter().map(read).collect::<Result<Vec<_>, _>>())?;
        Ok(self.timings.measure("link", || gcn_link::merge(modules, inputs))?)
    }

    /// Links a module with the libraries, and optimizes it. One that a reader has not checked is `to_verify`.
    pub fn prepare(&mut self, mut module: Module, to_verify: bool) -> Result<Program, Error> {
        let options = &self.compiler.options;
        self.lines = std::mem::take(&mut module.lines).sorted();
        let mut targets = Targets::new(&module, options)?;
        let target = targets.of_module(&module)?;
        if to_verify {
            verify(&module, &mut targets)?;
        }
        let is_fresh = options.start_before.is_none_or(|pass| pass.position() == 0)
            && module.functions.iter().all(|func| func.phase == Phase::Generic);
        if is_fresh {
            let calls = [self.compiler.calls.clone(), named_calls::calls_in(&[&BUILT_IN])].concat();
            named_calls::replace_calls(&mut module, &calls);
            self.link(&mut module)?;
            named_calls::replace_calls(&mut module, &calls);
        }
        for func in module.functions.iter_mut().filter(|func| func.attributes.is_kernel && options.dynamic_lds > 0) {
            func.attributes.dynamic_lds_bytes = options.dynamic_lds;
        }
        if options.stress {
            let stress = Stress::of(self.files.first().map_or(&[], |file| file.bytes));
            for func in module.functions.iter_mut() {
                func.stress = stress;
            }
        }
        let remarks = if is_fresh { self.optimize(&mut module, &mut targets)? } else { Vec::new() };
        module.check_supported()?;
        crate::shaders::fit_to_system(&mut module, options.system)?;
        Ok(Program { targets: targets.of_functions(&module)?, module, target, remarks })
    }

    fn exports(&self) -> Exports {
        let options = &self.compiler.options;
        if options.exported_functions.is_some() || options.optimize_ir && options.file_type == FileType::Hsaco {
            Exports::ToLoader
        } else {
            Exports::ToLinker
        }
    }

    fn link(&mut self, module: &mut Module) -> Result<(), Error> {
        let libraries = &self.compiler.libraries;
        let files = &self.files[self.input_count()..];
        let exports = self.exports();
        let exported = self.compiler.options.exported_functions.as_ref();
        self.timings.measure("link", || {
            gcn_link::add_constructor_kernels(module)?;
            if let Some(names) = exported {
                gcn_link::internalize(module, names);
            }
            gcn_link::prune(module, exports);
            if !libraries.is_empty() {
                gcn_link::import(module, libraries, files)?;
            }
            Ok(())
        })
    }

    fn optimize(&mut self, module: &mut Module, targets: &mut Targets<'_>) -> Result<Vec<Remark>, Error> {
        let options = &self.compiler.options;
        let exports = self.exports();
        let level = match (options.optimize, options.optimize_ir) {
            (_, true) => Level::Full,
            (true, false) => Level::Light,
            (false, false) => Level::Least,
        };
        let first_library = self.files.get(self.input_count()).map_or(u32::MAX, |file| file.start);
        let has_room = self
            .files
            .last()
            .is_some_and(|file| file.start as usize + file.bytes.len() < Inlined::FIRST_SOURCE as usize);
        let tracks_inlining = has_room && self.lines_to_write().is_some() && !self.has_remarks;
        let settings = Settings {
            level,
            rules: self.rules,
            first_library,
            tracks_inlining,
            has_remarks: self.has_remarks,
            workers: &self.workers,
        };
        let remarks = self.timings.measure("optimize", || -> Result<_, Error> {
            let mut remarks = gcn_opt::simplify(module, &targets.of_functions(module)?, settings)?;
            gcn_link::drop_copies(module);
            gcn_link::prune(module, exports);
            if level == Level::Full {
                gcn_opt::finish(module, &targets.of_functions(module)?, settings)?;
                gcn_link::prune(module, exports);
            }
            remarks.retain(|remark| module.symbols.values().any(|data| data.name == remark.function));
            Ok(remarks)
        })?;
        if options.verify {
            verify(module, targets).map_err(|error| match error {
                Error::Input(error) => error.with_help("this is a fault of the optimizer").into(),
                other => other,
            })?;
        }
        Ok(remarks)
    }

    pub fn lines_to_write(&self) -> Option<&Lines> {
        let options = &self.compiler.options;
        self.lines.as_ref().filter(|_| options.line_tables && options.stop_after.is_none())
    }

    /// Says which file an error is in, unless that is the only input of a caller who has not named it.
    pub fn place(&self, error: Error) -> Error {
        let Error::Input(mut error) = error else { return error };
        if self.files.get(self.input_count()).is_none_or(|library| error.offset < library.start) {
            error.origin = self.lines.as_ref().and_then(|lines| lines.describe(error.offset));
        }
        let Some(file) = self.files.iter().rfind(|file| file.start <= error.offset) else { return error.into() };
        error.offset -= file.start;
        if file.start == 0 && file.name.is_empty() {
            error.into()
        } else {
            Error::in_file(error, file.name, file.bytes)
        }
    }
}

fn verify(module: &Module, targets: &mut Targets<'_>) -> Result<(), Error> {
    for (func, target) in module.functions.iter().zip(targets.of_functions(module)?) {
        gcn_mir::verify(func, target).map_err(|error| func.inlined.place(error))?;
    }
    Ok(())
}
