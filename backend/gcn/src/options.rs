//! What a caller can choose about a compilation.

use std::num::NonZeroUsize;

use crate::{BankMode, FileType, Pass};

/// When a multiplication and an addition may become one instruction that rounds once.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Contraction {
    /// Always.
    Fast,
    /// Where both have LLVM's `contract` flag.
    #[default]
    Flagged,
}

/// The settings of a [`Compiler`](crate::Compiler).
#[derive(Clone, Debug)]
pub struct Options {
    /// The processor, such as `gfx942`. Without one, the module's `target-cpu` decides.
    pub cpu: Option<String>,
    /// Features to turn on or off, such as `+wavefrontsize64,-xnack`. They win over the module's.
    pub features: String,
    /// What loads the code, as the triple says. Without one, the module's own triple decides.
    pub system: Option<gcn_isa::System>,
    /// What to write.
    pub file_type: FileType,
    /// Whether to run the passes that only improve the code.
    pub optimize: bool,
    /// Whether to do the work of `opt -O3` first. That implies `optimize`.
    pub optimize_ir: bool,
    /// How banks are selected. Without a choice, greedily if the code is optimized.
    pub banks: Option<BankMode>,
    /// When to fuse floating-point operations.
    pub contraction: Contraction,
    /// Says that the inputs are the whole program. Of its functions, only the kernels and these are then exported.
    pub exported_functions: Option<Vec<String>>,
    /// Whether to write DWARF's lines and inlined frames, where the input has them. The code is the same either way.
    pub line_tables: bool,
    /// The bytes of LDS that launches will add, which limit occupancy. The code is right with any amount.
    pub dynamic_lds: u32,
    /// The most threads to compile functions on. Without a limit, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Whether to check the MIR after every pass, and the register assignment.
    pub verify: bool,
    /// For tests: lowers every limit, by amounts that depend on the input, so that small inputs take the rare paths.
    #[doc(hidden)]
    pub stress: bool,
    /// Whether to measure each step.
    pub time_passes: bool,
    /// The first pass to run on MIR text. Without one, the function's phase decides.
    pub start_before: Option<&'static Pass>,
    /// The last pass to run. The output is then MIR text.
    pub stop_after: Option<&'static Pass>,
}

impl Options {
    /// The default options for a processor.
    pub fn for_cpu(cpu: impl Into<String>) -> Self {
        Self { cpu: Some(cpu.into()), ..Self::default() }
    }

    pub(crate) fn optimizes(&self) -> bool {
        self.optimize || self.optimize_ir
    }

    pub(crate) fn bank_mode(&self) -> BankMode {
        self.banks.unwrap_or(if self.optimizes() { BankMode::Greedy } else { BankMode::Fast })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cpu: None,
            features: String::new(),
            system: None,
            file_type: FileType::Hsaco,
            optimize: true,
            optimize_ir: false,
            banks: None,
            contraction: Contraction::default(),
            exported_functions: None,
            line_tables: true,
            dynamic_lds: 0,
            threads: None,
            verify: false,
            stress: false,
            time_passes: false,
            start_before: None,
            stop_after: None,
        }
    }
}
