//! Allocas and the stack.
//!
//! A frame holds the arguments that came on the stack, then the fixed allocas, and later the spills. A kernel's frame
//! starts at address zero. Other allocas move the stack pointer, which is one for the whole wave.

use gcn_isa::{Convention, Opcode, Type};
use gcn_mir::{Block, Error, Function, Head, Inst, InstFlags, Result, Value};

use super::Abi;

pub fn fixed_size(func: &Function, alloca: Inst, block: Block) -> Option<u64> {
    func.constant_bits(func.arg(alloca, 0)).filter(|_| block == Block::ENTRY)
}

impl Abi<'_> {
    /// The private address in the stack pointer or the frame pointer.
    fn address_in(&mut self, reg: gcn_isa::Reg) -> Value {
        let scaled = self.read_register(reg);
        let address = self.with_constant(Opcode::G_LSHR, scaled, self.target.convention().stack_shift().into());
        let zeros = !(self.target.max_scratch_bytes().next_power_of_two() * 2 - Convention::STACK_ALIGNMENT);
        self.with_constant(Opcode::G_ASSUME_ZEROS, address, zeros.into())
    }

    pub(super) fn stack_top(&mut self) -> Value {
        self.address_in(Convention::STACK_POINTER)
    }

    fn set_stack_top(&mut self, address: Value) {
        let scaled = self.with_constant(Opcode::G_SHL, address, self.target.convention().stack_shift().into());
        self.append(Opcode::SET_REGISTER, [Convention::STACK_POINTER.into()], [scaled.into()]);
    }

    pub(super) fn offset_from(&mut self, base: Value, offset: u64) -> Value {
        let offset = self.func.constant(Type::I32, offset);
        self.push(Head { flags: InstFlags::NUW, ..self.head(Opcode::G_PTRADD, Type::I32) }, Type::I32, &[base, offset])
    }

    /// The address of a place in the frame.
    pub(super) fn frame_address(&mut self, offset: u64) -> Value {
        if self.func.attributes.is_kernel {
            return self.func.constant(Type::I32, offset);
        }
        let base = self.address_in(self.func.resources.frame_register());
        self.offset_from(base, offset)
    }

    fn align_up(&mut self, address: Value, alignment: u64) -> Value {
        let beyond = self.offset_from(address, alignment - 1);
        self.with_constant(Opcode::G_AND, beyond, alignment.wrapping_neg())
    }

    /// Takes some bytes of the frame, and gives their address.
    pub(super) fn take_from_frame(&mut self, bytes: u64, align_log2: u8) -> Result<Value> {
        let alignment = 1 << align_log2.clamp(2, 32);
        let base_alignment =
            if self.func.attributes.is_kernel { alignment } else { Convention::STACK_ALIGNMENT.into() };
        let offset = self.frame_end.next_multiple_of(alignment.min(base_alignment));
        self.frame_end = (offset + alignment.saturating_sub(base_alignment)).saturating_add(bytes);
        let most = self.target.max_scratch_bytes();
        if self.frame_end > most.into() {
            return Err(Error::invalid(
                self.source,
                format!("this takes the function's private memory beyond {most} bytes"),
            ));
        }
        let address = self.frame_address(offset);
        Ok(if alignment > base_alignment { self.align_up(address, alignment) } else { address })
    }

    pub(super) fn alloca(&mut self, inst: Inst, block: Block) -> Result<()> {
        let align_log2 = self.func[inst].memory.align_log2.min(31);
        let address = match fixed_size(self.func, inst, block) {
            Some(bytes) => self.take_from_frame(bytes, align_log2)?,
            None => {
                let top = self.stack_top();
                let bytes = self.most_in_wave(self.func.arg(inst, 0));
                let address = self.align_up(top, 1 << align_log2);
                let end = self.op(Opcode::G_ADD, Type::I32, &[address, bytes]);
                let end = self.align_up(end, Convention::STACK_ALIGNMENT.into());
                self.set_stack_top(end);
                address
            }
        };
        self.copy(self.func.result(inst), address);
        Ok(())
    }

    /// The largest of the lanes' sizes, found bit by bit from the top.
    fn most_in_wave(&mut self, size: Value) -> Value {
        let bits = self.func.ty(size).bits();
        let size = if bits == 32 {
            size
        } else {
            self.op(if bits < 32 { Opcode::G_ZEXT } else { Opcode::G_TRUNC }, Type::I32, &[size])
        };
        if self.func.constant_bits(size).is_some() {
            return size;
        }
        let mask_type = Type::int(self.target.wave_size());
        let mut most = self.func.constant(Type::I32, 0);
        for bit in (0..=self.target.max_scratch_bytes().ilog2()).rev() {
            let more = self.with_constant(Opcode::G_OR, most, 1 << bit);
            let reaches = self.op(Opcode::G_UGE, Type::I1, &[size, more]);
            let lanes = self.op(Opcode::G_BALLOT, mask_type, &[reaches]);
            let none = self.func.constant(mask_type, 0);
            let is_reached = self.op(Opcode::G_NE, Type::I1, &[lanes, none]);
            most = self.op(Opcode::G_SELECT, Type::I32, &[is_reached, more, most]);
        }
        most
    }

    /// Without dynamic allocas the stack pointer never moves, so there is nothing to do.
    pub(super) fn save_or_restore_stack(&mut self, inst: Inst) {
        let result = self.func.results(inst).next();
        let is_dynamic = self.func.resources.has_dynamic_stack;
        if let Some(result) = result {
            let top = if is_dynamic { self.stack_top() } else { self.func.constant(self.func.ty(result), 0) };
            self.copy(result, top);
        } else if is_dynamic {
            let top = self.op(Opcode::G_READFIRSTLANE, Type::I32, &[self.func.arg(inst, 0)]);
            self.set_stack_top(top);
        }
    }
}
