//! Runs the integer instructions of the scalar ALU.

use gcn_isa::{Flags, Reg, RegFile};
use gcn_mc::{Inst, OperandKind};

use super::kernel::{Control, Input, Kernel, MAX_VALUES, ScalarFn};
use super::source::constant;
use crate::wave::Wave;

/// A prepared scalar instruction.
#[derive(Clone)]
pub struct ScalarOp {
    run: ScalarFn,
    sources: [Source; MAX_VALUES],
    source_count: u8,
    /// `None` where the result is dropped.
    results: [Option<Reg>; MAX_VALUES],
}

#[derive(Clone, Copy)]
enum Source {
    Constant(u64),
    /// A kernel ignores the bits beyond its operand's type, so every register is read as a pair.
    Register(Reg),
}

impl ScalarOp {
    pub fn new(inst: &Inst, kernel: &Kernel<ScalarFn>) -> Option<Self> {
        let mut sources = [Source::Constant(0); MAX_VALUES];
        for (source, &input) in sources.iter_mut().zip(kernel.inputs) {
            *source = match input {
                Input::Operand(index) => match inst.operands[usize::from(index)].kind {
                    OperandKind::Reg(reg) if reg.file() == RegFile::Scalar && reg.index() != Reg::NULL.index() => {
                        Source::Register(reg)
                    }
                    _ => Source::Constant(constant(inst, index.into())?),
                },
                Input::Control(Control::Exec32 | Control::Exec64) => Source::Register(Reg::EXEC),
                Input::Control(_) => return None,
            };
        }
        let mut results = [None; MAX_VALUES];
        for (result, operand) in results.iter_mut().zip(inst.results()) {
            *result = operand.as_reg().filter(|reg| reg.index() != Reg::NULL.index());
        }
        if inst.opcode.flags().contains(Flags::WRITES_EXEC) {
            let is_pair = inst.opcode.operands()[0].ty.bits() == 64;
            results[inst.results().len()] = Some(if is_pair { Reg::EXEC } else { Reg::EXEC_LO });
        }
        Some(Self { run: kernel.run, sources, source_count: kernel.inputs.len() as u8, results })
    }

    #[inline]
    pub fn execute(&self, wave: &mut Wave) {
        let mut values = [0; MAX_VALUES];
        for (value, source) in values.iter_mut().zip(&self.sources).take(self.source_count.into()) {
            *value = match *source {
                Source::Constant(bits) => bits,
                Source::Register(reg) => wave.pair(reg),
            };
        }
        for (result, value) in self.results.iter().zip((self.run)(&values)) {
            match *result {
                Some(reg) if reg.unit_count() > 2 => wave.set_pair(reg, value),
                Some(reg) => wave.set_scalar(reg, value as u32),
                None => {}
            }
        }
    }
}
