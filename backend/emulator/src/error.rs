//! Why a launch is refused, and why a kernel is stopped.

use std::fmt;

/// Why a kernel did not run to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are not a code object that can be loaded.
    #[error("{0}")]
    CodeObject(String),
    /// The launch does not suit the kernel: its name, its sizes or its arguments.
    #[error("{0}")]
    Launch(String),
    /// The kernel did something that is wrong on a GPU, or that is not emulated.
    #[error(transparent)]
    Stopped(Box<Stop>),
}

/// The kinds of thing that stop a kernel.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// A register, or LDS, was used while a load may not have written it yet.
    MissingWait,
    /// Instructions follow each other without the wait states or the fix that the hardware needs.
    Hazard,
    /// A register is beyond what the kernel's descriptor asks for, or a work-group has no room for all that it asks for.
    Register,
    /// A function returns with a register changed that it must preserve.
    Convention,
    /// An address is outside every buffer, beyond the LDS or scratch, or formed in a way that the hardware gets wrong.
    Address,
    /// Waves wait at a barrier that cannot complete.
    Barrier,
    /// The kernel trapped or halted.
    Trap,
    /// The program counter is at something that is no instruction.
    UnknownInstruction,
    /// The instruction belongs to images, ray tracing, graphics or the trap handler.
    NotEmulated,
    /// The two entries of a kernel with preloaded arguments do not agree.
    Preload,
    /// More instructions ran than [`Launch::max_steps`](crate::Launch::max_steps) allows.
    StepLimit,
}

/// Where a kernel was stopped, and why. It displays as a whole diagnostic.
#[derive(Clone, Debug)]
pub struct Stop {
    /// The kind of mistake.
    pub cause: Cause,
    /// The mistake, in a sentence.
    pub message: String,
    /// The id of the wave's work-group.
    pub group: [u32; 3],
    /// The number of the wave in the launch, as [`Launch::trace`](crate::Launch::trace) counts.
    pub wave: u64,
    /// The address of the instruction in the code object.
    pub address: u64,
    /// The same as a function and an offset into it.
    pub place: String,
    /// The disassembly around the instruction, and the earlier instruction at fault if there is one.
    pub listing: String,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.group;
        writeln!(f, "{}", self.message)?;
        writeln!(f, " --> {}, in wave {} (work-group {x},{y},{z})", self.place, self.wave)?;
        f.write_str(self.listing.trim_end())
    }
}

impl std::error::Error for Stop {}

/// A [`Stop`] that has no place yet: the instruction that raises it does not know where it is.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub message: String,
    /// The program counter of an earlier instruction that shares the blame, and its part in it.
    pub culprit: Option<(u64, &'static str)>,
}

/// The result of anything that can stop a kernel. The box keeps success as cheap as a word.
pub(crate) type Checked<T = ()> = Result<T, Box<Fault>>;

impl Cause {
    /// A fault of this kind.
    #[cold]
    pub(crate) fn fault(self, message: impl fmt::Display) -> Box<Fault> {
        Box::new(Fault { cause: self, message: message.to_string(), culprit: None })
    }
}

impl Fault {
    /// Points at the earlier instruction at `pc` too.
    pub fn blaming(mut self: Box<Self>, pc: u64, label: &'static str) -> Box<Self> {
        self.culprit = Some((pc, label));
        self
    }
}
