//! Drives a module through the pipeline.

use std::sync::Arc;

use gcn_isa::Target;
use gcn_isa::rules::{Patterns, RuleSet};
use gcn_lower::Linkage;
use gcn_mir::{Function, InstFlags, Module, Stress, Workers};

use crate::emit::{self, Encoded};
use crate::pipeline::{Context, PASSES};
use crate::{Contraction, Error, KernelReport, Options, Timings, targets};

/// Fewer instructions take less time than it does to start a thread for them.
const LEAST_SHARE: usize = 300;

/// Compiles modules with one set of options. It has no other state, so threads can share it.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) patterns: Vec<&'static Patterns>,
    /// The same patterns, by root operation.
    rules: Option<Arc<RuleSet>>,
}

/// What a compilation gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The file that was asked for, or MIR text if the pipeline stopped early.
    pub bytes: Vec<u8>,
    /// What each kernel takes.
    pub kernels: Vec<KernelReport>,
    /// How long the steps took.
    pub timings: Timings,
}

impl Compiler {
    /// A compiler with these options.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Adds patterns from [`gcn_pattern`](crate::gcn_pattern). They are tried before the built-in ones: by priority, and
    /// then in the order in which they were added.
    ///
    /// ```
    /// use gcn::{Compiler, FileType, Options, gcn_pattern};
    ///
    /// /// A product with one more than a power of two is a shift and an addition.
    /// #[gcn_pattern(VectorPat<(mul i32:$x, $k), (V_LSHL_ADD_U32 $x, (shift $k), $x)>)]
    /// fn shift(k: u32) -> Option<u32> {
    ///     k.checked_sub(1).filter(|power| power.is_power_of_two()).map(u32::ilog2)
    /// }
    ///
    /// let options = Options { file_type: FileType::Asm, ..Options::for_cpu("gfx942") };
    /// let source = "define i32 @f(i32 %x) {\n %y = mul i32 %x, 65537\n ret i32 %y\n}";
    /// let compiled = Compiler::new(options).with_patterns(&[&SHIFT]).compile(source.as_bytes())?;
    /// assert!(String::from_utf8_lossy(&compiled.bytes).contains("v_lshl_add_u32 v0, v0, 16, v0"));
    /// # Ok::<(), gcn::Error>(())
    /// ```
    #[must_use]
    pub fn with_patterns(mut self, patterns: &[&'static Patterns]) -> Self {
        self.patterns.extend(patterns);
        self.rules = Some(Arc::new(RuleSet::new(&[&self.patterns, &gcn_isel::PATTERNS])));
        self
    }

    /// Compiles LLVM IR, as text or bitcode, or MIR text.
    pub fn compile(&self, source: &[u8]) -> Result<Compiled, Error> {
        let mut timings = Timings::new(self.options.time_passes);
        let workers = Workers::new(self.options.threads);
        let mut module = self.read(source, &workers, &mut timings)?;
        if self.options.stress {
            let stress = Stress::of(source);
            module.functions.iter_mut().for_each(|func| func.stress = stress);
        }
        self.run(module, &workers, timings, self.options.verify || gcn_mir::text::is_mir(source))
    }

    pub(crate) fn read(&self, source: &[u8], workers: &Workers, timings: &mut Timings) -> Result<Module, Error> {
        if gcn_mir::text::is_mir(source) {
            let target = self.options.cpu.as_ref().map(|cpu| Target::new(cpu, &self.options.features)).transpose()?;
            let text =
                str::from_utf8(source).map_err(|error| gcn_mir::Error::invalid(error.valid_up_to() as u32, error))?;
            return Ok(timings.measure("read", || gcn_mir::text::parse(text, target))?);
        }
        Ok(timings.measure("read", || gcn_reader::read_with(source, workers))?)
    }

    /// Compiles a module that was made with the [`Builder`](gcn_mir::Builder), with no LLVM IR.
    ///
    /// ```
    #[doc = include_str!("../examples/build_a_kernel.rs")]
    /// ```
    pub fn compile_module(&self, module: Module) -> Result<Compiled, Error> {
        self.run(module, &Workers::new(self.options.threads), Timings::new(self.options.time_passes), true)
    }

    fn run(
        &self,
        mut module: Module,
        workers: &Workers,
        mut timings: Timings,
        verifies_input: bool,
    ) -> Result<Compiled, Error> {
        let (options, rules) = (&self.options, self.rules.as_deref());
        let module_target = targets::of_module(&module, options)?;
        if verifies_input {
            let verify = |func| Ok::<_, Error>(gcn_mir::verify(func, targets::of_function(func, &module, options)?)?);
            module.functions.iter().try_for_each(verify)?;
        }
        if options.start_before.is_none() {
            timings.measure("inline", || gcn_lower::inline_calls(&mut module));
        }
        let targets = module
            .functions
            .iter()
            .map(|func| targets::of_function(func, &module, options))
            .collect::<Result<Vec<_>, _>>()?;

        let linkage = Linkage::new(&mut module, module_target);
        let jobs = module.functions.iter_mut().zip(targets).collect();
        let size = |(func, _): &(&mut Function, _)| func.inst_count();
        let outcomes = workers.map(jobs, size, LEAST_SHARE, |(func, target)| {
            compile_function(func, &Context { target, symbols: &module.symbols, linkage: &linkage, options, rules })
        });
        let mut codes = Vec::with_capacity(outcomes.len());
        for outcome in outcomes {
            let (code, own_timings) = outcome?;
            timings.merge(&own_timings);
            codes.extend(code);
        }

        let (bytes, kernels) = match options.stop_after {
            Some(_) => (gcn_mir::text::print(&module, module_target).into_bytes(), Vec::new()),
            None => timings.measure("write", || emit::write(&module, module_target, codes, options.file_type))?,
        };
        Ok(Compiled { bytes, kernels, timings })
    }
}

/// Runs the passes on one function, and encodes it unless they stop early.
pub(crate) fn compile_function(
    func: &mut Function,
    context: &Context<'_>,
) -> gcn_mir::Result<(Option<Encoded>, Timings)> {
    let Context { target, symbols, options, .. } = *context;
    let mut timings = Timings::new(options.time_passes);
    if options.contraction == Contraction::Fast {
        func.all_insts().collect::<Vec<_>>().into_iter().for_each(|inst| func[inst].flags |= InstFlags::CONTRACT);
    }

    let first = options
        .start_before
        .map_or_else(|| PASSES.partition_point(|pass| pass.phase < func.phase), |pass| pass.position());
    let end = options.stop_after.map_or(PASSES.len(), |pass| pass.position() + 1);
    for pass in PASSES[..end].iter().skip(first).filter(|pass| options.optimize || !pass.is_optional) {
        if pass.phase != func.phase {
            let message = format!(
                "`{}` needs a function in the phase {:?}, and this one is {:?}",
                pass.name, pass.phase, func.phase
            );
            return Err(gcn_mir::Error::invalid(func.source, message));
        }
        timings.measure(pass.name, || (pass.run)(func, context))?;
        if options.verify {
            gcn_mir::verify(func, target)
                .map_err(|error| error.with_help(format!("this is a fault of the pass `{}`", pass.name)))?;
        }
    }
    let encode = || timings.measure("encode", || emit::encode(func, symbols, target));
    let code = options.stop_after.is_none().then(encode).transpose()?;
    if code.is_some() {
        // The next function finds this memory in the cache.
        func.discard_code();
    }
    Ok((code, timings))
}
