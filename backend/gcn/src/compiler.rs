//! Drives a module through the pipeline.

use std::sync::{Arc, Once};

use gcn_isa::Target;
use gcn_isa::rules::{Patterns, RuleSet, Term};
use gcn_lower::Linkage;
use gcn_mir::{Function, InstFlags, Module};

use crate::emit::{self, Encoded};
use crate::front::{Front, Program};
use crate::pipeline::{AddedPass, Context, PASSES, Pass};
use crate::{Contraction, Error, KernelReport, Options, Timings};

/// Fewer instructions take less time than it does to start a thread for them.
const LEAST_SHARE: usize = 300;
/// More than any one table of a small module takes.
const KEPT_BYTES: usize = 2 << 20;

/// Compiles modules with one set of options. Threads can share it, and what it has read of its libraries.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) patterns: Vec<&'static Patterns>,
    /// The same patterns, by root operation.
    pub(crate) rules: Option<Arc<RuleSet>>,
    /// The calls that they match.
    pub(crate) calls: Vec<Term>,
    pub(crate) passes: Vec<AddedPass>,
    pub(crate) libraries: Vec<gcn_link::Library>,
}

/// LLVM IR, as text or bitcode, or MIR text.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Its contents.
    pub bytes: &'a [u8],
}

/// LLVM IR from which a compilation takes only what its inputs need, such as one of ROCm's device libraries.
///
/// Each part of it is read once, when it is first needed. Its clones share that, so several compilers can.
#[derive(Clone, Debug)]
pub struct Library(gcn_link::Library);

impl Library {
    /// Reads the declarations of text or of bitcode, which messages call `name`.
    ///
    /// `bytes` may be a file that is mapped, since few of them are read.
    pub fn new(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        gcn_link::Library::open(name, Box::new(bytes))
            .map(Self)
            .map_err(|(bytes, error)| Error::in_file(error, name, (*bytes).as_ref()))
    }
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

    /// Adds patterns from [`gcn_pattern`](crate::gcn_pattern) or from [files](crate::PatternFiles). They are tried before the
    /// built-in ones: by priority, and then in the order in which they were added.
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
        self.calls.extend(crate::named_calls::calls_in(patterns));
        self.rules = Some(Arc::new(RuleSet::new(&[&self.patterns, &gcn_isel::PATTERNS])));
        self
    }

    /// Adds a pass, which runs on each function after one of [`PASSES`], whether the level skips that or not.
    ///
    /// It must keep what the function's [phase](gcn_mir::Phase) promises. That is always verified.
    ///
    /// ```
    /// use gcn::mir::InstFlags;
    /// use gcn::{Compiler, FileType, Options, Pass};
    ///
    /// let options = Options { file_type: FileType::Asm, ..Options::for_cpu("gfx942") };
    /// let compiler = Compiler::new(options).with_pass("approximate", Pass::named("optimize").unwrap(), |func, _| {
    ///     for inst in func.all_insts().collect::<Vec<_>>() {
    ///         func[inst].flags |= InstFlags::AFN;
    ///     }
    ///     Ok(())
    /// });
    /// let source = "define float @f(float %x, float %y) {\n %z = fdiv float %x, %y\n ret float %z\n}";
    /// assert!(!String::from_utf8_lossy(&compiler.compile(source.as_bytes())?.bytes).contains("v_div_fixup"));
    /// # Ok::<(), gcn::Error>(())
    /// ```
    #[must_use]
    pub fn with_pass(
        mut self,
        name: &'static str,
        after: &'static Pass,
        run: impl Fn(&mut Function, Target) -> gcn_mir::Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.passes.push(AddedPass { name, after, run: Arc::new(run) });
        self
    }

    /// Adds a library. A name that the inputs use and do not define goes to the first library that defines it.
    ///
    /// ```
    /// use gcn::{Compiler, Library, Options};
    ///
    /// let library = Library::new("lib.ll", b"define i32 @twice(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}")?;
    /// let compiler = Compiler::new(Options { optimize_ir: true, ..Options::for_cpu("gfx942") }).with_library(&library);
    /// let source = "declare i32 @twice(i32)
    ///     define amdgpu_kernel void @k(ptr %out) {\n %y = call i32 @twice(i32 21)\n store i32 %y, ptr %out\n ret void\n}";
    /// assert_eq!(compiler.compile(source.as_bytes())?.kernels.len(), 1);
    /// # Ok::<(), gcn::Error>(())
    /// ```
    #[must_use]
    pub fn with_library(mut self, library: &Library) -> Self {
        self.libraries.push(library.0.clone());
        self
    }

    /// Compiles LLVM IR, as text or bitcode, or MIR text.
    pub fn compile(&self, source: &[u8]) -> Result<Compiled, Error> {
        self.compile_all(&[Input { name: "", bytes: source }])
    }

    /// Links several inputs whole, as `llvm-link` does, and compiles them to one file.
    pub fn compile_all(&self, inputs: &[Input<'_>]) -> Result<Compiled, Error> {
        self.compile_all_releasing(inputs, || ())
    }

    /// The same, with a call of `release` each time that some megabytes of the inputs have been read. Few of those bytes
    /// are looked at again, so a caller who has mapped a large file can give up its pages.
    pub fn compile_all_releasing(&self, inputs: &[Input<'_>], release: impl Fn() + Sync) -> Result<Compiled, Error> {
        if inputs.iter().all(|input| input.bytes.len() < KEPT_BYTES / 4) {
            keep_freed_memory();
        }
        let mut front = Front::new(self, inputs)?;
        let to_verify = self.options.verify || inputs.iter().any(|input| gcn_mir::text::is_mir(input.bytes));
        let compiled = front.read(&release).and_then(|module| self.run(&mut front, module, to_verify));
        compiled.map_err(|error| front.place(error))
    }

    /// Compiles a module that was made with the [`Builder`](gcn_mir::Builder), with no LLVM IR.
    ///
    /// ```
    #[doc = include_str!("../examples/build_a_kernel.rs")]
    /// ```
    pub fn compile_module(&self, module: Module) -> Result<Compiled, Error> {
        // Its source offsets are its maker's own, so those of the libraries must come after any.
        let mut front = Front::new(self, &[])?;
        for library in front.files.iter_mut() {
            library.start = library.start.saturating_add(1 << 31);
        }
        self.run(&mut front, module, true).map_err(|error| front.place(error))
    }

    fn run(&self, front: &mut Front<'_>, module: Module, to_verify: bool) -> Result<Compiled, Error> {
        let options = &self.options;
        let rules = front.rules;
        let Program { mut module, target: module_target, targets, .. } = front.prepare(module, to_verify)?;
        let mut timings = std::mem::take(&mut front.timings);
        let linkage = Linkage::new(&mut module, module_target);
        let jobs = module.functions.iter_mut().zip(targets).collect();
        let size = |(func, _): &(&mut Function, _)| func.inst_count();
        let lines = front.lines_to_write();
        let outcomes = front.workers.map(jobs, size, LEAST_SHARE, |(func, target)| {
            let context = Context {
                target,
                symbols: &module.symbols,
                linkage: &linkage,
                options,
                rules,
                added: &self.passes,
                has_lines: lines.is_some(),
                analysis: Default::default(),
            };
            compile_function(func, &context).map_err(|error| func.inlined.place(error))
        });
        let mut codes = Vec::with_capacity(outcomes.len());
        for outcome in outcomes {
            let (code, own_timings) = outcome?;
            timings.merge(&own_timings);
            codes.extend(code);
        }

        let (bytes, kernels) = match options.stop_after {
            Some(_) => (gcn_mir::text::print(&module, module_target).into_bytes(), Vec::new()),
            None => {
                let callees = &linkage.indirect_callees;
                timings.measure("write", || {
                    emit::write(&module, module_target, codes, callees, lines, options.file_type)
                })?
            }
        };
        Ok(Compiled { bytes, kernels, timings })
    }
}

/// glibc hands freed memory back to the kernel, at a page fault for each page that the next pass takes again. It stops
/// doing so below the size of the largest block that it has seen freed, which a large input soon shows it anyway.
// Measured: this takes 4% off the first compilation of a Triton kernel.
fn keep_freed_memory() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(KEPT_BYTES))));
}

/// Runs the passes on one function, and encodes it unless they stop early.
pub(crate) fn compile_function(
    func: &mut Function,
    context: &Context<'_>,
) -> gcn_mir::Result<(Option<Encoded>, Timings)> {
    let Context { target, symbols, options, .. } = *context;
    let mut timings = Timings::new(options.time_passes);
    if options.contraction == Contraction::Fast {
        for inst in func.all_insts().collect::<Vec<_>>() {
            func[inst].flags |= InstFlags::CONTRACT;
        }
    }

    let first = options
        .start_before
        .map_or_else(|| PASSES.partition_point(|pass| pass.phase < func.phase), |pass| pass.position());
    let end = options.stop_after.map_or(PASSES.len(), |pass| pass.position() + 1);
    let verify = |func: &Function, pass: &str| {
        gcn_mir::verify(func, target).map_err(|error| error.with_help(format!("this is a fault of the pass `{pass}`")))
    };
    for (position, pass) in PASSES[..end].iter().enumerate().skip(first) {
        if position > 0 && (options.optimizes() || !pass.is_optional) {
            if pass.phase != func.phase {
                let message = format!(
                    "`{}` needs a function in the phase {:?}, and this one is {:?}",
                    pass.name, pass.phase, func.phase
                );
                return Err(gcn_mir::Error::invalid(func.source, message));
            }
            timings.measure(pass.name, || (pass.run)(func, context))?;
            if options.verify {
                verify(func, pass.name)?;
            }
        }
        for added in context.added.iter().filter(|added| added.after.name == pass.name) {
            context.analysis.set(None);
            timings.measure(added.name, || (added.run)(func, target))?;
            verify(func, added.name)?;
        }
    }
    let encode = || timings.measure("encode", || emit::encode(func, symbols, target, context.has_lines));
    let code = options.stop_after.is_none().then(encode).transpose()?;
    if code.is_some() {
        // The next function finds this memory in the cache.
        func.discard_code();
    }
    Ok((code, timings))
}
