//! Runs a vector kernel: gathers its inputs, calls it on all lanes, and writes the results of the active ones.

use gcn_isa::{Feature, Flags, Modifier, Reg, Target, Type};
use gcn_mc::Inst;

use super::destination::Destination;
use super::dpp::Gather;
use super::floats::{self, Adjustment};
use super::kernel::{Input, Inputs, MAX_INPUT_WORDS, Outputs, Roundings, VectorKernels};
use super::source::{self, Word};
use super::{directed, simd};
use crate::wave::{Lanes, Mode, Wave};

/// Room for the inputs that no register holds as they are needed, and for the results of two instructions.
#[derive(Clone)]
#[repr(align(64))]
pub struct Workspace {
    inputs: [Lanes; MAX_INPUT_WORDS],
    outputs: [Outputs; 2],
}

impl Default for Workspace {
    fn default() -> Self {
        Self { inputs: [[0; _]; _], outputs: [[[0; _]; _]; _] }
    }
}

/// A prepared vector instruction.
#[derive(Clone)]
pub struct VectorOp {
    run: Roundings,
    /// Each word of the inputs, and the row where it can be read in place.
    words: Vec<(Word, Option<usize>)>,
    /// Each word of the results, by its position.
    destinations: Vec<(usize, Destination)>,
    /// The pattern of DPP, and the words that it moves.
    gather: Option<(Box<Gather>, std::ops::Range<usize>)>,
    floats: Floats,
}

/// The floating-point operands of an instruction, and what it asks to be done to them.
#[derive(Clone)]
struct Floats {
    /// The first word and the type of each source that the mode applies to.
    sources: Vec<(usize, Type)>,
    /// The type of the first result.
    result: Option<Type>,
    scale: Option<f64>,
    clamps: bool,
    propagates_signalling: bool,
    /// Whether the mode has the bits IEEE and DX10_CLAMP.
    has_ieee_mode: bool,
    /// Whether it drops all denormals, whatever the mode.
    always_flushes: bool,
}

impl Floats {
    fn is_ieee(&self, mode: Mode) -> bool {
        self.has_ieee_mode && mode.ieee()
    }

    #[inline(always)]
    fn adjusts_sources(&self, mode: Mode) -> bool {
        !self.sources.is_empty()
            && (!floats::keeps_denormals(mode) || (self.propagates_signalling && !self.is_ieee(mode)))
    }

    fn adjust_sources(&self, mode: Mode, words: &mut [Lanes], lanes: usize) {
        let quiets = self.propagates_signalling && !self.is_ieee(mode);
        for &(first, ty) in &self.sources {
            let flushes = mode.flushes_sources(ty.scalar_bits());
            Adjustment { quiets, flushes, ..Adjustment::default() }.apply(ty, &mut words[first..], lanes);
        }
    }

    fn adjust_result(&self, ty: Type, mode: Mode, words: &mut [Lanes], lanes: usize) {
        let flushes = floats::follows_mode(ty) && mode.flushes_results(ty.scalar_bits());
        // Where there is an IEEE mode, `omod` works only outside it, and only without denormals.
        let scale = self.scale.filter(|_| !self.has_ieee_mode || (flushes && !mode.ieee()));
        let clamps_nan = self.clamps && (!self.has_ieee_mode || mode.dx10_clamp());
        Adjustment { quiets: false, scale, flushes, clamps: self.clamps, clamps_nan }.apply(ty, words, lanes);
    }
}

impl VectorOp {
    pub fn new(target: Target, inst: &Inst, kernels: &VectorKernels) -> Option<Self> {
        let operands = inst.opcode.operands();
        let flags = inst.opcode.flags();
        let clamps = inst.modifier(Modifier::Clamp) != 0;
        let kernel = kernels.saturated.as_ref().filter(|_| clamps).unwrap_or(&kernels.plain);
        let result = operands.first().map(|result| result.ty).filter(|ty| ty.is_float());
        let scale = [None, Some(2.0), Some(4.0), Some(0.5)][inst.modifier(Modifier::Omod) as usize % 4];
        let floats = Floats {
            sources: Vec::new(),
            result,
            scale: scale.filter(|_| result.is_some_and(|ty| !ty.is_vector())),
            clamps,
            propagates_signalling: kernels.propagates_signalling,
            has_ieee_mode: !target.has(Feature::NoIeeeMode),
            always_flushes: flags.contains(Flags::DOT) && target.has(Feature::FlushesFactors),
        };
        let mut op = Self { run: kernel.run, words: Vec::new(), destinations: Vec::new(), gather: None, floats };
        for &input in kernel.inputs {
            match input {
                Input::Operand(index) => op.add_source(target, inst, index.into())?,
                Input::Control(control) => op.words.push((Word::of_control(inst, control)?, None)),
            }
        }
        for index in 0..inst.results().len() {
            for destination in Destination::of_result(target, inst, index)? {
                op.destinations.push((op.destinations.len(), destination));
            }
        }
        if flags.contains(Flags::WRITES_EXEC) {
            op.destinations.push((0, Destination::Mask(Reg::EXEC)));
        }
        Some(op)
    }

    fn add_source(&mut self, target: Target, inst: &Inst, index: usize) -> Option<()> {
        let info = &inst.opcode.operands()[index];
        let first = self.words.len();
        let is_gathered = info.name() == "a" && Gather::is_in(inst);
        let words = source::words(target, inst, index)?;
        self.words.extend(words.into_iter().map(|word| (word, word.plain_row().filter(|_| !is_gathered))));
        if is_gathered {
            self.gather = Some((Box::new(Gather::new(inst)?), first..self.words.len()));
        }
        if floats::follows_mode(info.ty) && !inst.opcode.flags().contains(Flags::READS_DENORMALS) {
            self.floats.sources.push((first, info.ty));
        }
        Some(())
    }

    /// Computes the results of all lanes, and returns the lanes that write theirs.
    #[inline(always)]
    fn compute(&self, wave: &Wave, room: &mut [Lanes; MAX_INPUT_WORDS], outputs: &mut Outputs) -> u64 {
        let lanes = wave.lanes();
        let exec = wave.exec();
        let mode = if self.floats.always_flushes { wave.mode.without_denormals() } else { wave.mode };
        let adjusts = self.floats.adjusts_sources(mode);
        let mut enabled = exec;
        for (index, ((word, row), into)) in self.words.iter().zip(room.iter_mut()).enumerate() {
            if row.is_none() || adjusts {
                word.fetch(wave, into);
                if let Some((gather, _)) = self.gather.as_ref().filter(|(_, moved)| moved.contains(&index)) {
                    enabled = gather.apply(into, lanes, exec);
                }
                word.modify(lanes, into);
            }
        }
        if adjusts {
            self.floats.adjust_sources(mode, room, lanes);
        }

        let mut inputs = Inputs { words: std::array::from_fn(|index| &room[index]), lanes, mode };
        for (input, (_, row)) in inputs.words.iter_mut().zip(&self.words) {
            if let Some(row) = row.filter(|_| !adjusts) {
                *input = &wave.vectors[row];
            }
        }
        (if directed::is_needed(mode) { self.run.any } else { self.run.nearest })(&inputs, outputs);

        if let Some(ty) = self.floats.result
            && (self.floats.clamps || self.floats.scale.is_some() || !floats::keeps_denormals(mode))
        {
            self.floats.adjust_result(ty, mode, outputs, lanes);
        }
        enabled
    }
}

/// Runs one instruction, or two that both read their sources before either writes.
pub fn execute<const COUNT: usize>(ops: &[VectorOp; COUNT], wave: &mut Wave) {
    simd::wide(
        ops,
        wave,
        #[inline(always)]
        |ops, wave| {
            let mut workspace = wave.workspace.take().unwrap_or_default();
            let Workspace { inputs, outputs } = &mut *workspace;
            let mut enabled = [0; COUNT];
            for index in 0..COUNT {
                enabled[index] = ops[index].compute(wave, inputs, &mut outputs[index]);
            }
            for index in 0..COUNT {
                for (word, destination) in &ops[index].destinations {
                    destination.write(wave, &outputs[index][*word], enabled[index]);
                }
            }
            wave.workspace = Some(workspace);
        },
    );
}
