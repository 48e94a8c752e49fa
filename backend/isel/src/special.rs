//! The families that no pattern can say, and what the instructions of some patterns need besides.
//!
//! These are tried last, so they cost other operations nothing.

use gcn_isa::hazards::figures::{BARRIER_ADDRESS_BIT, BARRIER_MEMBERS_BIT};
use gcn_isa::{
    Addressing, Bank, Context, Counter, DescriptorField, Feature, Flags, MemoryOp, Modifier, Opcode, Reg, Source,
    SourceMods, Type,
};
use gcn_mir::{Inst, Operand, Space, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::{Address, plain};

/// The bit of `op_sel` that belongs to the result.
const SELECTS_RESULT: u64 = 1 << 3;
/// M0 for an access to the GDS: no base, and the largest size.
const WHOLE_GDS: u64 = 0xffff;
/// The words of a scaled product's factor in each format: two of 8 bits, two of 6, and one of 4.
const FACTOR_WORDS: [usize; 5] = [8, 8, 6, 6, 4];

impl Selection<'_> {
    /// Gives `None` if the operation is not one of these, or if the processor has no instruction for it.
    #[cold]
    pub(crate) fn select_special(&mut self, inst: Inst, args: &[Value]) -> Option<()> {
        use Opcode as O;
        let built = match self.root.opcode {
            opcode if let Some(named) = opcode.image_instruction() => return self.select_image(inst, named, args),
            O::G_LOAD_TO_LDS | O::G_BUFFER_LOAD_LDS | O::G_STRUCT_BUFFER_LOAD_LDS => self.load_to_lds(args)?,
            O::G_EXPORT | O::G_EXPORT_PAIRS | O::G_EXPORT_ROW => self.export(args)?,
            O::G_EXPORT_NOTHING => return self.export_nothing(),
            O::G_WRITELANE => self.write_lane(args),
            O::G_WAIT_ASYNCMARK if self.target.supports(O::S_WAIT_ASYNCCNT) => {
                self.push(O::DRAIN, &[], &[Operand::imm(1 << Counter::ASYNCHRONOUS as u8 | 1 << Counter::TENSOR as u8)])
            }
            O::G_WAIT_ASYNCMARK => self.push(O::DRAIN, &[], &[Operand::imm(1 << Counter::Vm as u8)]),
            O::G_ASYNCMARK => self.push(O::MARK_COPIES, &[], &[]),
            O::G_WAIT_FOR_MARKS => {
                let pending = self.func.constant_bits(args[0])? as u16;
                self.push(O::AWAIT_MARKS, &[], &[Operand::imm(pending.into())])
            }
            O::G_DS_READ_TR4_B64 => self.access_by(O::DS_READ_B64_TR_B4, args)?,
            O::G_DS_READ_TR6_B96 => self.access_by(O::DS_READ_B96_TR_B6, args)?,
            O::G_DS_READ_TR8_B64 => self.access_by(O::DS_READ_B64_TR_B8, args)?,
            O::G_DS_READ_TR16_B64 => self.access_by(O::DS_READ_B64_TR_B16, args)?,
            O::G_GLOBAL_LOAD_TR_B64 => self.access_by(O::GLOBAL_LOAD_TR_B64, args)?,
            O::G_GLOBAL_LOAD_TR_B128 => self.access_by(O::GLOBAL_LOAD_TR_B128, args)?,
            O::G_GLOBAL_ATOMIC_ORDERED_ADD_B64 => self.access_by(O::GLOBAL_ATOMIC_ORDERED_ADD_B64, args)?,
            O::G_MFMA_SCALE_F32_16X16X128_F8F6F4 => {
                self.scaled_product([O::V_MFMA_F32_16X16X128_F8F6F4, O::V_MFMA_SCALE_F32_16X16X128_F8F6F4], args)?
            }
            O::G_MFMA_SCALE_F32_32X32X64_F8F6F4 => {
                self.scaled_product([O::V_MFMA_F32_32X32X64_F8F6F4, O::V_MFMA_SCALE_F32_32X32X64_F8F6F4], args)?
            }
            O::G_S_GET_BARRIER_STATE => self.ask_barrier(O::S_GET_BARRIER_STATE, args[0])?,
            O::G_S_BARRIER_SIGNAL_ISFIRST => {
                // In a workgroup of one wave it does nothing, and that wave is the first.
                let truth = self.constant(Type::I1, 1);
                let truth = self.private_copy(truth, Bank::Sgpr);
                let signal = self.ask_barrier(O::S_BARRIER_SIGNAL_ISFIRST, args[0])?;
                self.add_source(signal, Operand::fixed(truth, Reg::SCC));
                signal
            }
            O::G_S_BARRIER_INIT => self.on_named_barrier(O::S_BARRIER_INIT, args)?,
            O::G_S_BARRIER_SIGNAL_VAR => self.on_named_barrier(O::S_BARRIER_SIGNAL, args)?,
            O::G_S_BARRIER_JOIN => self.on_named_barrier(O::S_BARRIER_JOIN, args)?,
            O::G_S_WAKEUP_BARRIER => self.on_named_barrier(O::S_WAKEUP_BARRIER, args)?,
            O::G_S_GET_NAMED_BARRIER_STATE => self.on_named_barrier(O::S_GET_BARRIER_STATE, args)?,
            _ if self.target.has(Feature::Gfx125) => self.select_namesake(args)?,
            _ => return None,
        };
        let value = self.func.results(built).next();
        if let Some(value) = value {
            self.hand_over(value, inst);
        }
        Some(())
    }

    /// Builds an instruction whose `op_sel` is given as a modifier, and not with its operands.
    #[cold]
    pub(crate) fn build_with_op_sel(
        &mut self,
        opcode: Opcode,
        sources: &[Source<Value>],
        op_sel: u64,
        modifiers: &[(Modifier, u64)],
    ) -> Inst {
        let mut sources: SmallVec<[Source<Value>; 5]> = sources.into();
        for (index, source) in sources.iter_mut().enumerate().take(SELECTS_RESULT.ilog2() as usize) {
            if let Source::Value(_, mods) = source {
                mods.set(SourceMods::HIGH, op_sel >> index & 1 != 0);
            }
        }
        let inst = self.build(opcode, &sources, modifiers);
        if op_sel & SELECTS_RESULT != 0 {
            let result = &mut self.func.operands_mut(inst)[0];
            *result = result.with_mods(SourceMods::HIGH);
        }
        inst
    }

    /// Completes a DS instruction that a pattern built.
    #[cold]
    pub(crate) fn complete_data_share(&mut self, inst: Inst) {
        let is_in_gds = self.func.modifier(inst, Modifier::Gds).is_some();
        if !is_in_gds && self.root.memory.space == Space::Region {
            let uses = [self.func.uses(inst), &[Operand::Modifier(Modifier::Gds, 1)]].concat();
            self.func.set_uses(inst, uses);
        }
        // The data of global wave sync is read as if it were a tuple.
        if let Some(data) = self.func.opcode(inst).operand_index("data0")
            && is_in_gds
            && self.target.has(Feature::AlignedVgprs)
        {
            let operand = &mut self.func.operands_mut(inst)[data];
            *operand =
                operand.as_value().map_or(*operand, |it| Operand::fixed(it, Reg::new(gcn_isa::RegFile::Vector, 0, 1)));
        }
    }

    /// Builds an access to the GDS, which reads its bounds from M0.
    #[cold]
    pub(crate) fn build_in_gds(
        &mut self,
        opcode: Opcode,
        sources: &[Source<Value>],
        modifiers: &[(Modifier, u64)],
    ) -> Inst {
        let bounds = self.constant(Type::I32, WHOLE_GDS);
        let bounds = self.shared_copy(bounds, Bank::Sgpr);
        let inst = self.build(opcode, sources, &[modifiers, &[(Modifier::Gds, 1)]].concat());
        self.add_source(inst, Operand::fixed(bounds, Reg::M0));
        inst
    }

    /// Gives an instruction a source that its encoding does not have.
    pub(crate) fn add_source(&mut self, inst: Inst, source: Operand) {
        let opcode = self.func.opcode(inst);
        let mut uses = self.func.uses(inst).to_vec();
        uses.insert(opcode.operands().len() - opcode.def_count(), source);
        self.func.set_uses(inst, uses);
    }

    /// `args` are a pointer and the data.
    fn access_by(&mut self, opcode: Opcode, args: &[Value]) -> Option<Inst> {
        let space = if opcode.flags().contains(Flags::LDS) { Space::Local } else { Space::Global };
        (self.target.supports(opcode) && self.root.memory.space == space).then(|| {
            let place = self.place(args[0]);
            self.access(opcode, &place, 0, &args[1..])
        })
    }

    /// The instruction's offset moves the address in the LDS too, so no term of the other address can go into it.
    fn load_to_lds(&mut self, args: &[Value]) -> Option<Inst> {
        let &[from, lds, bytes, ref offsets @ .., both, policy] = args else { return None };
        let [bytes, both, policy] = [bytes, both, policy].map(|value| self.func.constant_bits(value));
        let processor = self.target.processor();
        let ty = Type::int(8 * bytes.filter(|bytes| (1..=16).contains(bytes))? as u32);
        let mut modifiers: SmallVec<[(Modifier, u64); 4]> = self.target.cache_policy(policy?).collect();
        modifiers.push((Modifier::Offset, both?));
        let (addressing, range, mut sources): (_, _, SmallVec<[Source<Value>; 5]>) = match *offsets {
            [ref index @ .., offset, scalar] => {
                let vector = self.buffer_vgprs(index.first().copied(), Some(offset), &mut modifiers);
                (
                    Addressing::Buffer,
                    &processor.buffer_offset,
                    [vector, plain(from), plain(scalar)].into_iter().collect(),
                )
            }
            _ => {
                let Address { vector, scalar, .. } = self.global_address(from, 0);
                (Addressing::Global, &processor.global_offset, [vector, scalar].into_iter().collect())
            }
        };
        let opcode = self.target.memory_opcode(addressing, MemoryOp::LoadToLds, ty, false)?;
        if !range.contains(&(both? as i32)) {
            self.fault = Some("the offset is out of range");
        }
        sources.push(plain(match self.func.bank(lds) {
            Some(Bank::Vgpr) => {
                let read = self.build(Opcode::V_READFIRSTLANE_B32, &[plain(lds)], &[]);
                self.func.result(read)
            }
            _ => lds,
        }));
        let inst = self.build(opcode, &sources, &modifiers);
        self.func[inst].memory = self.root.memory;
        Some(inst)
    }

    /// `opcodes` are the instructions without and with scales. As in LLVM, two constant zeros stand for no scales.
    fn scaled_product(&mut self, opcodes: [Opcode; 2], args: &[Value]) -> Option<Inst> {
        let &[a, b, c, a_format, b_format, a_byte, a_scale, b_byte, b_scale] = args else { return None };
        let is_scaled = [a_scale, b_scale].iter().any(|&scale| self.func.constant_bits(scale) != Some(0));
        let opcode = Some(opcodes[usize::from(is_scaled)]).filter(|&opcode| self.target.supports(opcode))?;
        let formats = [self.func.constant_bits(a_format)?, self.func.constant_bits(b_format)?];
        let mut sources: SmallVec<[Source<Value>; 5]> = SmallVec::new();
        for (factor, format) in [a, b].into_iter().zip(formats) {
            let count = *FACTOR_WORDS.get(format as usize)?;
            sources.push(plain(self.first_words(factor, count)?));
        }
        sources.push(plain(c));
        for (scale, byte) in [(a_scale, a_byte), (b_scale, b_byte)].into_iter().filter(|_| is_scaled) {
            let byte = self.func.constant_bits(byte)?;
            let mut mods = SourceMods::empty();
            mods.set(SourceMods::HIGH, byte & 1 != 0);
            mods.set(SourceMods::HALF, byte & 2 != 0);
            let is_in_vgpr = self.func.bank(scale) == Some(Bank::Vgpr);
            sources.push(Source::Value(if is_in_vgpr { scale } else { self.shared_copy(scale, Bank::Vgpr) }, mods));
        }
        let inst = self.build(opcode, &sources, &[(Modifier::Cbsz, formats[0]), (Modifier::Blgp, formats[1])]);
        // The tables have only the sizes of the widest format.
        self.fault = None;
        Some(inst)
    }

    /// The first words of a vector, if it has that many.
    pub(crate) fn first_words(&mut self, vector: Value, count: usize) -> Option<Value> {
        if self.func.ty(vector).bits() as usize == 32 * count {
            return Some(vector);
        }
        let words = self.words(vector);
        Some(self.collect(words.get(..count)?, Bank::Vgpr))
    }

    /// Where the constant bus has room for one SGPR, the lane is in M0, which does not count.
    fn write_lane(&mut self, args: &[Value]) -> Inst {
        let lane = self.private_copy(args[1], Bank::Sgpr);
        let zero = self.constant(Type::I32, 0);
        let inst = self.build(Opcode::V_WRITELANE_B32, &[args[0], zero, args[2]].map(plain), &[]);
        self.func.uses_mut(inst)[1] = Operand::fixed(lane, Reg::M0);
        inst
    }

    /// `args` are the barrier's address and any count of members. M0 gets six bits of each.
    fn on_named_barrier(&mut self, opcode: Opcode, args: &[Value]) -> Option<Inst> {
        const FIELD: u64 = 63;
        let zero = DescriptorField::NamedBarrierCount.exists_on(self.target).then(|| self.constant(Type::I32, 0))?;
        let address = args[0];
        let members = args.get(1).copied().unwrap_or(zero);
        let word = match self.func.constant_bits(address).zip(self.func.constant_bits(members)) {
            Some((address, members)) => self
                .constant(Type::I32, address >> BARRIER_ADDRESS_BIT & FIELD | (members & FIELD) << BARRIER_MEMBERS_BIT),
            None => {
                let [down, field, up] = [BARRIER_ADDRESS_BIT.into(), FIELD, BARRIER_MEMBERS_BIT.into()]
                    .map(|bits| self.constant(Type::I32, bits));
                let mut scalar = |opcode, sources: [Value; 2]| {
                    let inst = self.build(opcode, &sources.map(plain), &[]);
                    self.func.results(inst).next()
                };
                let number = scalar(Opcode::S_LSHR_B32, [address, down])?;
                let number = scalar(Opcode::S_AND_B32, [number, field])?;
                let members = scalar(Opcode::S_AND_B32, [members, field])?;
                let members = scalar(Opcode::S_LSHL_B32, [members, up])?;
                scalar(Opcode::S_OR_B32, [number, members])?
            }
        };
        let word = self.private_copy(word, Bank::Sgpr);
        let inst = self.build(opcode, &[plain(zero)], &[]);
        self.func.uses_mut(inst)[0] = Operand::fixed(word, Reg::M0);
        Some(inst)
    }

    /// A barrier's id is an inline constant, or in M0.
    fn ask_barrier(&mut self, opcode: Opcode, id: Value) -> Option<Inst> {
        let inst = self.target.supports(opcode).then(|| self.build(opcode, &[plain(id)], &[]))?;
        let source = &mut self.func.uses_mut(inst)[0];
        *source = source.as_value().map_or(*source, |id| Operand::fixed(id, Reg::M0));
        Some(inst)
    }
}
