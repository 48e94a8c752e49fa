//! Reads and makes machine instructions on physical registers.

use gcn_isa::hazards::hardware_register;
use gcn_isa::{Notation, Opcode, Reg, Target};
use gcn_mir::{Function, Head, Inst, InstFlags, Operand};

/// What is issued in one step: an instruction, or the two halves of a VOPD pair. Nothing goes between those.
#[derive(Clone, Copy)]
pub(crate) struct Packet<'a> {
    /// Where it starts in its block.
    pub position: usize,
    pub insts: &'a [Inst],
}

impl Packet<'_> {
    /// Visits the registers among some operands of each instruction.
    #[inline]
    pub fn for_each_register<'f>(self, operands: impl Fn(Inst) -> &'f [Operand], mut visit: impl FnMut(Reg)) {
        for &inst in self.insts.iter() {
            registers(operands(inst)).for_each(&mut visit);
        }
    }
}

/// The packets that a list of instructions consists of.
#[inline]
pub(crate) fn packets<'a>(func: &'a Function, insts: &'a [Inst]) -> impl Iterator<Item = Packet<'a>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let position = next;
        next = insts.len().min(next + 1 + usize::from(func[*insts.get(position)?].flags.contains(InstFlags::DUAL)));
        Some(Packet { position, insts: &insts[position..next] })
    })
}

/// The registers among some operands, with halves widened to whole ones.
#[inline]
pub(crate) fn registers(operands: &[Operand]) -> impl Iterator<Item = Reg> + Clone {
    operands.iter().filter_map(|operand| operand.as_reg().map(Reg::whole))
}

/// How many 32-bit registers all files have together.
pub(crate) const DWORDS: usize = Reg::UNITS / 2;

/// The places of a register's dwords in a table of [`DWORDS`] entries.
#[inline]
pub(crate) fn dwords(reg: Reg) -> std::ops::Range<usize> {
    let first = usize::from(reg.first_unit() / 2);
    first..first + usize::from(reg.dwords())
}

/// A table by dword. It reaches only as far as it has been written, since most functions use few of the registers.
pub(crate) struct DwordTable<T>(Vec<T>);

impl<T: Copy + Default> DwordTable<T> {
    /// How many entries are added at a time.
    const STEP: usize = 32;

    pub fn new() -> Self {
        Self(Vec::with_capacity(DWORDS))
    }

    #[inline]
    pub fn get(&self, dword: usize) -> T {
        self.0.get(dword).copied().unwrap_or_default()
    }

    #[inline]
    pub fn entry(&mut self, dword: usize) -> &mut T {
        if dword >= self.0.len() {
            self.grow(dword);
        }
        &mut self.0[dword]
    }

    #[cold]
    fn grow(&mut self, dword: usize) {
        self.0.resize((dword + 1).next_multiple_of(Self::STEP), T::default());
    }

    /// Visits the entries of a register, which nearly always has one.
    #[inline]
    pub fn for_each(&mut self, reg: Reg, mut visit: impl FnMut(&mut T)) {
        visit(self.entry(dwords(reg).start));
        if reg.unit_count() > 2 {
            for dword in dwords(reg).skip(1) {
                visit(self.entry(dword));
            }
        }
    }
}

/// The last constant among the sources, which is what a wait or an `s_nop` is about.
#[inline]
pub(crate) fn immediate(func: &Function, inst: Inst) -> u32 {
    func.uses(inst).iter().rev().find_map(|operand| operand.as_imm()).unwrap_or(0) as u32
}

/// Makes an instruction whose last source is an immediate. Any other operand is the null register.
pub(crate) fn with_immediate(func: &mut Function, opcode: Opcode, value: u32, source: u32) -> Inst {
    let nulls = opcode.operands().iter().skip(1).map(|_| Operand::from(Reg::NULL));
    func.new_inst(Head::new(opcode, source), None::<Operand>, nulls.chain([Operand::imm(value)]))
}

/// The name of MODE from gfx12 on.
pub(crate) const MODE: &str = "HW_REG_WAVE_MODE";

/// Whether an instruction reads or writes the hardware register with this name.
pub(crate) fn names_hardware_register(func: &Function, target: Target, inst: Inst, name: &str) -> bool {
    let id = hardware_register(func.opcode(inst), |index| func.operands(inst)[index].as_imm());
    id == Notation::HardwareRegister.value(target, name).map(|id| id as u64)
}
