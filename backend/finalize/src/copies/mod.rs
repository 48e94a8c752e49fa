//! Turns the pseudo-instructions that have registers into machine instructions, and completes the frame.
//!
//! Requires assigned registers. Copies become [moves](moves), with spill slots wherever the [frame](frame) puts them.
//! Then the function gets its [prologue and epilogue](entry), and exec is widened around [whole-wave](whole_wave) code.

mod entry;
mod frame;
mod halves;
mod indexed;
mod m0;
mod moves;
mod shader;
mod spills;
mod whole_wave;

use gcn_isa::hazards::Special;
use gcn_isa::{Feature, Modifier, Opcode, Reg, RegFile, Target};
use gcn_mir::{Error, Function, Head, Inst, InstFlags, Memory, Operand, Result, Space, Symbol, Symbols};

use self::frame::{Frame, Temporary};
use self::moves::word;

/// Lowers the copies of a function.
pub fn lower_copies(func: &mut Function, symbols: &Symbols, target: Target) -> Result<()> {
    let mut lowering = Lowering {
        frame: Frame::new(func, target),
        frame_base: (!func.attributes.is_kernel).then(|| func.resources.frame_register()),
        far_offset: None,
        source: func.source,
        flags: InstFlags::empty(),
        has_whole_wave: false,
        out: Vec::with_capacity(func.listed_inst_count()),
        func,
        target,
    };
    if !lowering.func.attributes.is_kernel || lowering.func.attributes.shader.is_some() {
        lowering.full_frame();
    }
    for block in lowering.func.blocks() {
        for place in 0..lowering.func[block].insts.len() {
            lowering.lower(lowering.func[block].insts[place], symbols)?;
        }
        lowering.func.put_insts(block, &mut lowering.out);
    }
    if lowering.has_whole_wave {
        lowering.temporary(RegFile::Scalar, Temporary::Exec);
    }
    if lowering.frame.has_shared_temporary {
        let what = "inline assembly has operands in every register of a file, and spills need one more";
        return Err(Error::unsupported(lowering.func.source, what));
    }
    lowering.add_entry_and_exit(symbols)?;
    if lowering.func.attributes.shader.is_some() || target.has(Feature::LdsLimitInM0) {
        m0::keep_m0(lowering.func);
    }
    if lowering.has_whole_wave {
        lowering.full_frame();
        for block in lowering.func.blocks() {
            lowering.widen_exec(block);
        }
    }
    lowering.frame.choose_long_jump_pair(lowering.func);
    lowering.func.resources = lowering.frame.resources;
    Ok(())
}

struct Lowering<'a> {
    func: &'a mut Function,
    target: Target,
    frame: Frame,
    /// What scratch offsets count from. A kernel's frame is at zero.
    frame_base: Option<Reg>,
    /// How far into the frame the temporary for offsets points, if the current copy has set it.
    far_offset: Option<i32>,
    /// The source offset and the flags of new instructions.
    source: u32,
    flags: InstFlags,
    has_whole_wave: bool,
    out: Vec<Inst>,
}

impl Lowering<'_> {
    /// The frame, ready to hand out registers.
    fn full_frame(&mut self) -> &mut Frame {
        self.frame.see_code(self.func);
        &mut self.frame
    }

    /// A temporary for the instruction that is being lowered.
    fn temporary(&mut self, file: RegFile, purpose: Temporary) -> Operand {
        let reg = self.full_frame().temporary(file, purpose);
        if reg.file() == RegFile::Vector && self.flags.contains(InstFlags::WHOLE_WAVE) {
            self.frame.written_whole.insert(reg);
        }
        reg.into()
    }

    fn lower(&mut self, inst: Inst, symbols: &Symbols) -> Result<()> {
        self.far_offset = None;
        let Head { opcode, source, flags, .. } = self.func[inst];
        self.source = source;
        self.flags = flags & InstFlags::WHOLE_WAVE;
        self.has_whole_wave |= !self.flags.is_empty();
        match (opcode, self.func.operands(inst)) {
            _ if opcode.flags().contains(gcn_isa::Flags::VALU) => {
                self.name_whole_registers(inst);
                self.out.push(inst);
            }
            _ if opcode.is_instruction() || opcode == Opcode::INLINE_ASM => self.out.push(inst),
            (
                Opcode::COPY
                | Opcode::PARALLEL_COPY
                | Opcode::STRICT_WWM
                | Opcode::STRICT_WQM
                | Opcode::SET_INACTIVE
                | Opcode::GET_REGISTER
                | Opcode::SET_REGISTER,
                _,
            ) => self.copy(inst),
            (Opcode::LIVE_IN | Opcode::SCHED_BARRIER | Opcode::SCHED_GROUP, _) => {}
            (Opcode::CALL, &[return_address, ..]) if let Some(&callee) = self.func.uses(inst).first() => {
                self.push(Opcode::S_SWAPPC_B64, &[return_address, callee]);
            }
            (Opcode::READ_INDEXED | Opcode::WRITE_INDEXED, &[Operand::Reg { reg, .. }, from, ..]) => {
                self.indexed_move(reg, from, opcode == Opcode::WRITE_INDEXED);
            }
            (Opcode::RETURN, _) if self.func.attributes.shader.is_some() => self.return_to_epilog(),
            (Opcode::RETURN, &[address, ..]) => _ = self.push(Opcode::S_SETPC_B64, &[address]),
            (Opcode::SYMBOL_ADDRESS, &[Operand::Reg { reg, .. }, _, Operand::Symbol(symbol), offset]) => {
                self.symbol_address(reg, symbol, symbols[symbol].is_preemptible(), offset.as_imm().unwrap_or(0) as i32);
            }
            _ if self.func.defs(inst).is_empty() => self.out.push(inst),
            _ => return Err(Error::invalid(source, format!("this {opcode} cannot be lowered"))),
        }
        Ok(())
    }

    fn push(&mut self, opcode: Opcode, operands: &[Operand]) -> Inst {
        let (results, sources) = operands.split_at(opcode.def_count());
        let head = Head { flags: self.flags, ..Head::new(opcode, self.source) };
        let inst = self.func.new_inst(head, results.iter().copied(), sources.iter().copied());
        self.out.push(inst);
        inst
    }

    /// Adds the distance of a symbol to the program counter. One that another object may replace is found in the GOT.
    fn symbol_address(&mut self, result: Reg, symbol: Symbol, is_in_got: bool, offset: i32) {
        let whole = Operand::from(result);
        let scc = Operand::from(Reg::SCC);
        let mut address = whole;
        if is_in_got && Special::ScalarLoadOverlap.exists_on(self.target) {
            let first = self.full_frame().temporary(RegFile::Scalar, Temporary::Transit);
            address = Reg::new(RegFile::Scalar, first.index(), 2).into();
        }
        let [low, high] = [0, 1].map(|index| word(address, index));
        self.push(Opcode::S_GETPC_B64, &[address]);
        if self.target.has(Feature::GetPcZeroExtends) {
            self.push(Opcode::S_SEXT_I32_I16, &[high, high]);
        }
        let addend = Operand::Modifier(Modifier::Offset, if is_in_got { 0 } else { offset });
        self.push(Opcode::S_ADD_U32, &[low, scc, low, Operand::Symbol(symbol), addend]);
        self.push(Opcode::S_ADDC_U32, &[high, scc, high, Operand::Symbol(symbol), scc, addend]);
        if is_in_got {
            let load = self.push(Opcode::S_LOAD_B64, &[whole, address, Operand::Off]);
            self.func[load].memory = Memory::plain(Space::Constant, 3);
        }
        if is_in_got && offset != 0 {
            let [low, high] = [0, 1].map(|index| word(whole, index));
            self.push(Opcode::S_ADD_U32, &[low, scc, low, Operand::imm(offset as u32)]);
            self.push(Opcode::S_ADDC_U32, &[high, scc, high, Operand::imm((offset >> 31) as u32), scc]);
        }
    }
}
