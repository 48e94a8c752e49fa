//! What a function does before its first instruction, and a callable one before it returns.
//!
//! A kernel sets up scratch memory where the hardware does not, and the stack pointer. A callable function saves what
//! its caller expects to keep: the preserved registers that it writes, and the inactive lanes of any VGPR.

use gcn_isa::hazards::figures;
use gcn_isa::{Convention, Feature, Inputs, Opcode, Reg, RegFile};
use gcn_mir::{Block, Error, InstFlags, Operand, Resources, Result, Symbols};

use super::Lowering;
use super::moves::word;

impl Lowering<'_> {
    pub(super) fn add_entry_and_exit(&mut self, symbols: &Symbols) -> Result<()> {
        self.source = self.func.source;
        self.flags = InstFlags::empty();
        if let Some(shader) = self.func.attributes.shader {
            self.start_shader(shader, symbols)?
        } else if self.func.attributes.is_kernel {
            self.start_kernel()?
        } else {
            self.save_and_restore()
        }
        self.func[Block::ENTRY].insts.insert_many(0, self.out.drain(..));
        let bytes = self.frame.resources.scratch_bytes;
        let most = self.target.max_scratch_bytes();
        if bytes > most {
            return Err(Error::invalid(
                self.func.source,
                format!("this needs {bytes} bytes of private memory; a lane can have {most}"),
            ));
        }
        Ok(())
    }

    /// How far the stack pointer moves over the frame, which is padded for it.
    fn stack_step(&mut self) -> Operand {
        let bytes = &mut self.frame.resources.scratch_bytes;
        *bytes = bytes.next_multiple_of(Convention::STACK_ALIGNMENT);
        Operand::imm(bytes.wrapping_shl(self.target.convention().stack_shift()))
    }

    fn start_kernel(&mut self) -> Result<()> {
        let resources = self.frame.resources;
        let uses_scratch = resources.scratch_bytes > 0 || resources.moves_stack_pointer();
        if let Some(resource) = self.target.convention().scratch_resource().filter(|_| uses_scratch) {
            // The wave's offset is the last input, so asking for it now moves no other.
            let inputs = resources.inputs | Inputs::SCRATCH_OFFSET;
            let offset = Resources { inputs, ..resources }
                .register_of(Inputs::SCRATCH_OFFSET, self.target)
                .filter(|_| inputs.contains(Inputs::SCRATCH_RESOURCE));
            let offset = offset
                .ok_or_else(|| Error::invalid(self.source, "scratch memory needs the input `scratch_resource` here"))?;
            self.frame.resources.inputs = inputs;
            self.frame.resources.sgprs = resources.sgprs.max(offset.index() + 1);
            self.add_to_pair(resource, resource, offset);
            if let Some(base) = inputs.register_of(Inputs::FLAT_SCRATCH_INIT, self.target) {
                self.set_flat_scratch(base, offset);
            }
        }
        if resources.moves_stack_pointer() {
            let top = self.stack_step();
            self.transfer(Convention::STACK_POINTER.into(), top);
        }
        Ok(())
    }

    pub(super) fn add_to_pair(&mut self, sum: Reg, base: Reg, offset: Reg) {
        let sum = Operand::from(sum);
        let base = Operand::from(base);
        let scc = Operand::from(Reg::SCC);
        self.push(Opcode::S_ADD_U32, &[word(sum, 0), scc, word(base, 0), offset.into()]);
        self.push(Opcode::S_ADDC_U32, &[word(sum, 1), scc, word(base, 1), Operand::imm(0), scc]);
    }

    fn set_flat_scratch(&mut self, base: Reg, offset: Reg) {
        if self.target.has(Feature::FlatScratchByOffset) {
            let [start, size] = [0, 1].map(|half| word(base.into(), half));
            let scc = Operand::from(Reg::SCC);
            let shift = Operand::imm(figures::FLAT_SCRATCH_UNIT.ilog2());
            self.push(Opcode::S_MOV_B32, &[Reg::FLAT_SCRATCH_LO.into(), size]);
            self.push(Opcode::S_ADD_U32, &[start, scc, start, offset.into()]);
            self.push(Opcode::S_LSHR_B32, &[Reg::FLAT_SCRATCH_HI.into(), scc, start, shift]);
            return;
        }
        if !self.target.has(Feature::FlatScratchBySetreg) {
            return self.add_to_pair(Reg::FLAT_SCRATCH, base, offset);
        }
        self.add_to_pair(base, base, offset);
        for (half, name) in (0..).zip(["HW_REG_FLAT_SCR_LO", "HW_REG_FLAT_SCR_HI"]) {
            let register =
                self.target.hardware_register(name).expect("a processor that sets FLAT_SCRATCH so has the register");
            self.push(Opcode::S_SETREG_B32, &[Operand::imm(register), word(base.into(), half)]);
        }
    }

    /// Puts the epilogue before each return, and leaves the prologue as the output.
    fn save_and_restore(&mut self) {
        let saves = self.plan_saves();
        let stack = Operand::from(Convention::STACK_POINTER);
        let frame = Operand::from(Convention::FRAME_POINTER);
        let step = self.frame.resources.moves_stack_pointer().then(|| self.stack_step());
        self.frame_base = Some(Convention::STACK_POINTER);

        for block in self.func.blocks() {
            let Some(exit) = self.func[block].insts.pop() else { continue };
            if self.func.opcode(exit) == Opcode::S_SETPC_B64 {
                self.far_offset = None;
                if step.is_some() {
                    self.transfer(stack, frame);
                }
                for &(reg, slot, flags) in saves.iter().rev() {
                    self.flags = flags;
                    self.transfer(reg, slot);
                }
                self.flags = InstFlags::empty();
            }
            self.func[block].insts.extend(self.out.drain(..).chain([exit]));
        }

        self.far_offset = None;
        for &(reg, slot, flags) in &saves {
            self.flags = flags;
            self.transfer(slot, reg);
        }
        self.flags = InstFlags::empty();
        if let Some(step) = step {
            self.transfer(frame, stack);
            self.push(Opcode::S_ADD_I32, &[stack, Reg::SCC.into(), stack, step]);
        }
    }

    /// Each register to save, with its slot and the flags of the move, in order. VGPRs go before their lanes are used.
    fn plan_saves(&mut self) -> Vec<(Operand, Operand, InstFlags)> {
        let frame = &mut self.frame;
        let convention = self.target.convention();
        if frame.resources.moves_stack_pointer() {
            frame.written.insert(Convention::FRAME_POINTER);
        }
        // The return puts its address back itself, and the epilogue the stack pointer.
        let is_saved = |reg: &Reg| {
            convention.preserves(*reg) && !reg.overlaps(Convention::RETURN_ADDRESS) && *reg != Convention::STACK_POINTER
        };
        let save = |frame: &mut super::Frame, reg: Reg, flags| {
            let file = if reg.file() == RegFile::Scalar { RegFile::Scalar } else { RegFile::Vector };
            (reg.into(), Operand::Slot(file, frame.new_slot(file)), flags)
        };
        let scalars: Vec<_> = frame
            .written
            .of(RegFile::Scalar)
            .filter(is_saved)
            .map(|reg| save(frame, reg, InstFlags::empty()))
            .collect();

        let whole = frame.written_whole;
        let mut saves: Vec<_> = whole.of(RegFile::Vector).map(|reg| save(frame, reg, InstFlags::WHOLE_WAVE)).collect();
        self.has_whole_wave |= !saves.is_empty();
        let vectors = frame.written.of(RegFile::Vector).chain(frame.written.of(RegFile::Accumulator));
        let vectors = vectors.filter(|reg| is_saved(reg) && !whole.contains(*reg));
        saves.extend(vectors.map(|reg| save(frame, reg, InstFlags::empty())));
        saves.extend(scalars);
        saves
    }
}
