//! The library's entry point: what to run, with which arguments, and what comes of it.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use gcn_isa::Processor;
use gcn_mc::metadata::KernelKind;

use crate::dispatch::{self, Dispatch};
use crate::error::Error;
use crate::threads;
use crate::timing::Stats;

/// An explicit argument of a kernel.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Argument {
    /// A pointer to global memory that holds these bytes. After the run they are what the kernel left there.
    Buffer(Vec<u8>),
    /// A pointer into one of [`Launch::memory`]. Several arguments may point into the same.
    Pointer {
        /// Its index there.
        memory: usize,
        /// The distance from its start, in bytes.
        offset: u64,
    },
    /// A value, as little-endian bytes.
    Value(Vec<u8>),
    /// A null pointer.
    Null,
    /// A pointer to this many bytes of LDS, as for OpenCL's `__local` arguments.
    Lds(u32),
}

impl Argument {
    /// The bytes of a buffer.
    pub fn as_buffer(&self) -> Option<&[u8]> {
        if let Self::Buffer(bytes) = self { Some(bytes) } else { None }
    }
}

/// One launch of a kernel.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The kernel's name. `None` is the only kernel of the code object.
    pub kernel: Option<String>,
    /// The number of work-items in each of one to three dimensions.
    pub global: Vec<u32>,
    /// The size of a work-group in each dimension; 1 where it is left out.
    pub local: Vec<u32>,
    /// OpenCL's global offset in each dimension; 0 where it is left out.
    pub offset: Vec<u64>,
    /// Bytes of LDS after those that the kernel declares.
    pub dynamic_lds: u32,
    /// The explicit arguments. The hidden ones are filled in as a runtime would.
    pub arguments: Vec<Argument>,
    /// The buffers that an [`Argument::Pointer`] points into. They change as an [`Argument::Buffer`] does.
    pub memory: Vec<Vec<u8>>,
    /// The wave that [`Observer::trace`] follows. Waves count from 0, group by group, with X running fastest.
    pub trace: Option<u64>,
    /// The most instructions that all waves together may run. Without it, each work-group may run
    /// [`Self::DEFAULT_GROUP_STEPS`].
    pub max_steps: Option<u64>,
    /// Also checks the rules that LLVM 22 does not keep: later errata, overlapping matrix operands, and the calling
    /// convention in every function. Code that gcn compiled is always held to them.
    pub pedantic: bool,
    /// The most threads to run work-groups on, or else one for each core. No result depends on it.
    pub threads: Option<NonZeroUsize>,
    /// The processor to run on, which for generic code may be any member. `None` is the code object's own.
    pub processor: Option<&'static Processor>,
}

impl Launch {
    /// Ends an endless loop within seconds, and leaves the size of the launch free.
    pub const DEFAULT_GROUP_STEPS: u64 = 100_000_000;

    /// A launch of the only kernel, of `global` work-items in groups of `local`.
    pub fn new(global: &[u32], local: &[u32], arguments: Vec<Argument>) -> Self {
        Self {
            kernel: None,
            global: global.into(),
            local: local.into(),
            offset: Vec::new(),
            dynamic_lds: 0,
            arguments,
            memory: Vec::new(),
            trace: None,
            max_steps: None,
            pedantic: false,
            threads: None,
            processor: None,
        }
    }

    /// Runs the kernel of a code object, linked or relocatable, between the object's constructors and destructors.
    ///
    /// The buffers among [`Self::arguments`] change in place, also if the kernel is stopped.
    pub fn run(&mut self, code_object: &[u8]) -> Result<Stats, Error> {
        self.run_observed(code_object, &mut Unobserved)
    }

    /// Like [`Self::run`], and tells `observer` how it goes.
    pub fn run_observed(&mut self, code_object: &[u8], observer: &mut dyn Observer) -> Result<Stats, Error> {
        let (image, image_base, mut global) = dispatch::load(code_object)?;
        let mut prepare_all = |kind| {
            let kernels = image.kernels.iter().filter(|kernel| kernel.interface.kind == kind);
            let prepare = |name: &String| {
                let alone = Self::new(&[1], &[1], Vec::new());
                let max_steps = self.max_steps;
                let pedantic = self.pedantic;
                let processor = self.processor;
                let mut launch = Self { kernel: Some(name.clone()), max_steps, pedantic, processor, ..alone };
                Dispatch::new(&mut launch, &image, image_base, &mut global)
            };
            kernels.map(|kernel| &kernel.name).map(prepare).collect::<Result<Vec<_>, _>>().map_err(Error::Launch)
        };
        let constructors = prepare_all(KernelKind::Init)?;
        let destructors = prepare_all(KernelKind::Fini)?;
        let dispatch = Dispatch::new(self, &image, image_base, &mut global).map_err(Error::Launch)?;

        let mut run = |dispatch: &Dispatch| threads::run_all(dispatch, &mut global, observer);
        let mut run_in_order = || {
            constructors.iter().try_for_each(|it| run(it).map(drop))?;
            let stats = run(&dispatch)?;
            destructors.iter().try_for_each(|it| run(it).map(drop))?;
            Ok(stats)
        };
        let outcome = run_in_order();
        for &(index, address) in &dispatch.buffers {
            self.arguments[index] = Argument::Buffer(global.release(address));
        }
        self.memory = dispatch.memory.iter().map(|&address| global.release(address)).collect();
        outcome.map_err(Error::Stopped)
    }
}

/// How far a launch has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The work-groups that have ended.
    pub groups_done: u64,
    /// The work-groups of the launch; at least 1.
    pub groups: u64,
    /// The instructions run so far, as [`Launch::max_steps`] counts them.
    pub steps: u64,
}

/// Where a kernel prints.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stream {
    /// Standard output, as `printf` does.
    Output,
    /// Standard error, as a failed `assert` does.
    Error,
}

pub(crate) struct Unobserved;

impl Observer for Unobserved {}

/// Follows a running kernel.
pub trait Observer {
    /// Called every few thousand instructions and after each work-group. While threads share the work, it is called
    /// after each batch of groups.
    fn progress(&mut self, _progress: Progress) {}

    /// Called with a line for each instruction of the wave [`Launch::trace`]: its address, text and results.
    fn trace(&mut self, _line: &str) {}

    /// Called with what one lane prints. By default it goes to the streams of the process, as on a GPU.
    fn print(&mut self, stream: Stream, text: &str) {
        // The kernel's results count even if nobody listens.
        let _ = match stream {
            Stream::Output => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(text.as_bytes()),
        };
    }
}
