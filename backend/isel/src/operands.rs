//! Makes the sources of an instruction legal, and as cheap as they can be.
//!
//! Signs become modifiers, and constants inline operands or literals. What an operand cannot take, or what would
//! overfill the constant bus, is copied to a register first.

use gcn_isa::{
    Accepts, Bank, Feature, Flags, Modifier, Opcode, OperandInfo, Reg, Source, SourceMods, Type, Unit,
    is_inline_constant, literal_word,
};
use gcn_mir::{Head, Inst, Operand, Value, ValueDef};

use crate::Selection;

/// For how many operations a copy is offered to further users. Longer would keep a register busy for little gain.
const COPY_LIFETIME: u32 = 24;

/// The copies that users in the current block may share. Each is listed again before each user.
#[derive(Default)]
pub struct RecentCopies {
    entries: Vec<RecentCopy>,
    /// All that have been offered, rising.
    shared: Vec<Inst>,
    now: u32,
}

struct RecentCopy {
    of: (Value, Bank),
    inst: Inst,
    last_used: u32,
}

impl RecentCopies {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.shared.clear();
    }

    pub fn advance(&mut self) {
        self.now += 1;
    }

    pub fn is_shared(&self, inst: Inst) -> bool {
        self.shared.last() >= Some(&inst) && self.shared.binary_search(&inst).is_ok()
    }

    pub fn keep_first_of_each(&self, insts: &mut Vec<Inst>) {
        if self.shared.is_empty() {
            return;
        }
        let mut is_listed = vec![false; self.shared.len()];
        insts.retain(|inst| {
            !self.shared.binary_search(inst).is_ok_and(|index| std::mem::replace(&mut is_listed[index], true))
        });
    }
}

/// What one instruction reads through the constant bus.
struct Bus {
    reader: Opcode,
    room: u32,
    /// The last two. No bus that has a limit holds more.
    sgprs: [Option<Value>; 2],
    /// The literal's word, and the bits that it is read as.
    literal: Option<(u32, u32)>,
    takes_literal: bool,
    takes_wide_literal: bool,
}

impl Bus {
    fn take(&mut self) -> bool {
        let has_room = self.room > 0;
        self.room = self.room.saturating_sub(1);
        has_room
    }

    #[inline]
    fn admits_sgpr(&mut self, value: Value) -> bool {
        self.sgprs.contains(&Some(value)) || self.take().then(|| self.sgprs = [Some(value), self.sgprs[0]]).is_some()
    }

    /// A word that is read in a second size would count again, so it is not shared.
    fn admits_literal(&mut self, word: u32, ty: Type) -> bool {
        let literal = Some((word, ty.constant_bits()));
        if self.takes_literal && self.literal.is_none() && self.take() {
            self.literal = literal;
        }
        self.literal == literal
    }

    /// It leaves no room for any other.
    fn admits_wide_literal(&mut self) -> bool {
        let fits = self.takes_literal && self.literal.is_none() && self.take();
        self.takes_literal &= !fits;
        fits
    }
}

#[inline]
fn is_default((modifier, bits): (Modifier, u64)) -> bool {
    bits as i32 == modifier.default_value()
}

impl Selection<'_> {
    /// Builds a machine instruction with new results.
    pub(crate) fn build(
        &mut self,
        mut opcode: Opcode,
        sources: &[Source<Value>],
        modifiers: &[(Modifier, u64)],
    ) -> Inst {
        let flags = opcode.flags();
        let result_count = opcode.def_count();
        let mut folded = [Source::Off; Opcode::MAX_OPERANDS];
        let mut sources = sources;
        if flags.contains(Flags::VALU) {
            let infos = &opcode.operands()[result_count..];
            let folded = &mut folded[..sources.len()];
            for (index, (folded, &source)) in folded.iter_mut().zip(sources).enumerate() {
                *folded = match source {
                    Source::Value(value, mods) if self.is_sign(value) && index < infos.len() => {
                        self.peel_signs(value, mods, &infos[index], opcode)
                    }
                    _ => source,
                };
            }
            if let Some(mixed) = self.as_mixed(opcode, folded) {
                return self.build(Opcode::V_FMA_MIX_F32, &mixed, modifiers);
            }
            opcode = self.fold_modifiers(opcode, folded);
            // The short encodings need a VGPR as their second source.
            if let Some(swapped) = opcode.swapped()
                && !self.is_in_vgpr(folded[1])
                && self.is_in_vgpr(folded[0])
                && self.target.supports(swapped)
            {
                opcode = swapped;
                folded.swap(0, 1);
            }
            sources = folded;
        }

        if self.target.has(Feature::LacksDpp) && modifiers.iter().any(|modifier| modifier.0 == Modifier::DppCtrl) {
            self.fault = Some("it has no DPP");
        }
        self.operands.clear();
        self.place_sources(opcode, sources, modifiers);
        for &(modifier, bits) in modifiers.iter().filter(|&&modifier| !is_default(modifier)) {
            self.operands.push(Operand::Modifier(modifier, bits as i32));
        }
        // New values have consecutive numbers.
        let results = (self.func.value_count()..self.func.value_count() + result_count).map(Value::at);
        for info in &opcode.operands()[..result_count] {
            let bank = match info {
                _ if info.is_mask => Bank::Vcc,
                _ if info.accepts.contains(Accepts::VGPR) => Bank::Vgpr,
                _ => Bank::Sgpr,
            };
            let ty = info.type_on(self.target);
            // An `i16` would get only half a register.
            self.func.new_value_in(bank, if ty == Type::I16 { Type::I32 } else { ty });
        }
        let inst = self.func.new_inst(Head::new(opcode, self.root.source), results, self.operands.iter().copied());
        self.pending.push(inst);
        inst
    }

    /// Lists the operands for some sources.
    #[inline]
    fn place_sources(&mut self, opcode: Opcode, sources: &[Source<Value>], modifiers: &[(Modifier, u64)]) {
        // Most are VGPRs, which need no thought.
        for (&source, info) in sources.iter().zip(&opcode.operands()[opcode.def_count()..]) {
            match source {
                Source::Value(value, mods) if self.is_vgpr_for(value, info) => {
                    self.operands.push(Operand::Value { value, mods, fixed: Operand::ANYWHERE });
                }
                _ => break,
            }
        }
        if self.operands.len() < sources.len() {
            self.place_other_sources(opcode, sources, modifiers);
        }
    }

    fn place_other_sources(&mut self, opcode: Opcode, sources: &[Source<Value>], modifiers: &[(Modifier, u64)]) {
        let is_dpp = modifiers.iter().any(|modifier| matches!(modifier.0, Modifier::DppCtrl | Modifier::Dpp8));
        let infos = if is_dpp { &[] } else { &opcode.operands()[opcode.def_count()..] };
        let mut bus = self.bus(opcode, sources, modifiers);
        // A mask has no other place than the bus, so it goes first. No vector instruction reads two.
        let mask = opcode.mask_source().filter(|_| !is_dpp).and_then(|index| match sources.get(index) {
            Some(&Source::Value(value, mods)) => Some((index, value, mods)),
            _ => None,
        });
        let mask = mask
            .map(|(index, value, mods)| (index, self.operand(value, Some(&infos[index]), &mut bus).with_mods(mods)));
        for (index, &source) in sources.iter().enumerate().skip(self.operands.len()) {
            let operand = match source {
                Source::Value(value, mods) if infos.get(index).is_some_and(|info| self.is_vgpr_for(value, info)) => {
                    Operand::from(value).with_mods(mods)
                }
                _ if let Some((_, mask)) = mask.filter(|mask| mask.0 == index) => mask,
                // Its first source must be the very operand that one of the others is.
                Source::Value(value, mods)
                    if matches!(opcode, Opcode::V_DIV_SCALE_F32 | Opcode::V_DIV_SCALE_F64)
                        && index > 0
                        && matches!(sources[0], Source::Value(first, _) if first == value) =>
                {
                    self.operands[0].with_mods(mods)
                }
                Source::Value(value, mods) => self.operand(value, infos.get(index), &mut bus).with_mods(mods),
                Source::Reg(reg) => reg.into(),
                Source::Off => Operand::Off,
            };
            self.operands.push(operand);
        }
    }

    /// Whether a value is one VGPR, and an operand takes that.
    #[inline]
    fn is_vgpr_for(&self, value: Value, info: &OperandInfo) -> bool {
        (self.func.bank(value) == Some(Bank::Vgpr))
            & info.accepts.contains(Accepts::VGPR)
            & (self.func.ty(value).bits().max(info.ty.bits()) <= 32)
    }

    #[inline]
    fn is_in_vgpr(&self, source: Source<Value>) -> bool {
        matches!(source, Source::Value(value, _) if self.func.bank(value) == Some(Bank::Vgpr))
    }

    #[inline]
    fn bus(&self, opcode: Opcode, sources: &[Source<Value>], modifiers: &[(Modifier, u64)]) -> Bus {
        let flags = opcode.flags();
        let (room, takes_literal) = if flags.contains(Flags::VALU) {
            let is_constant =
                |source: &_| matches!(*source, Source::Value(value, _) if self.func.bank(value).is_none());
            let room = if flags.contains(Flags::NARROW_BUS) { 1 } else { self.target.processor().constant_bus_limit };
            // LLVM gives `v_writelane` no literal.
            let has_long_literal = self.target.has(Feature::Vop3Literal) && opcode != Opcode::V_WRITELANE_B32;
            (
                room,
                has_long_literal || sources.iter().any(is_constant) && self.fits_short_form(opcode, sources, modifiers),
            )
        } else {
            (u32::MAX, true)
        };
        let takes_wide_literal = self.target.has(Feature::WideLiterals)
            && (flags.contains(Flags::SALU)
                || flags.contains(Flags::VALU) && self.fits_short_form(opcode, sources, modifiers));
        Bus { reader: opcode, room, sgprs: [None; 2], literal: None, takes_literal, takes_wide_literal }
    }

    fn fits_short_form(&self, opcode: Opcode, sources: &[Source<Value>], modifiers: &[(Modifier, u64)]) -> bool {
        modifiers.iter().all(|&modifier| is_default(modifier))
            && sources.iter().all(|source| !matches!(source, Source::Value(_, mods) if !mods.is_empty()))
            && sources.get(1).is_none_or(|&second| self.is_in_vgpr(second))
            && opcode.operands().iter().all(|info| !info.is_mask)
            && opcode.has_short_form(self.target)
    }

    #[inline]
    fn is_sign(&self, value: Value) -> bool {
        self.func.def_inst(value).is_some_and(|def| matches!(self.func.opcode(def), Opcode::G_FNEG | Opcode::G_FABS))
    }

    /// Looks through negations and magnitudes that the operand can apply itself.
    fn peel_signs(&self, mut value: Value, mut mods: SourceMods, info: &OperandInfo, opcode: Opcode) -> Source<Value> {
        // A choice among words can change their signs as floats.
        let ty = if opcode == Opcode::V_CNDMASK_B32 { Type::F32 } else { info.ty };
        while let Some(def) = self.func.def_inst(value).filter(|&def| self.is_sign(value) && self.func[def].ty == ty) {
            let negation = if info.ty.is_vector() { SourceMods::NEG | SourceMods::NEG_HI } else { SourceMods::NEG };
            match self.func.opcode(def) {
                _ if self.visible_def(value).is_none() => break,
                Opcode::G_FNEG if mods.contains(SourceMods::ABS) => {}
                Opcode::G_FNEG if info.mods.contains(negation) => mods ^= negation,
                Opcode::G_FABS if info.mods.contains(SourceMods::ABS) && !info.ty.is_vector() => {
                    mods |= SourceMods::ABS
                }
                _ => break,
            }
            value = self.func.arg(def, 0);
        }
        Source::Value(value, mods)
    }

    /// Without `info`, the operand is a VGPR.
    fn operand(&mut self, value: Value, info: Option<&OperandInfo>, bus: &mut Bus) -> Operand {
        let accepts = info.map_or(Accepts::VGPR, |info| info.accepts);
        let ty = info.map_or(Type::I32, |info| info.type_on(self.target));
        if self.func.ty(value) != ty
            && info.is_some()
            && !self.root.opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE)
        {
            self.check_size(value, ty);
        }
        if ty.bits() > 64
            && accepts.contains(Accepts::INLINE)
            && !self.target.has(Feature::SumsInAgprs)
            && let Some(splat) = self.splat(value, ty)
        {
            return splat;
        }
        match self.func.bank(value) {
            Some(Bank::Vcc) if bus.admits_sgpr(value) => {}
            Some(Bank::Sgpr) if accepts.contains(Accepts::SGPR) && bus.admits_sgpr(value) => {}
            Some(Bank::Vgpr) if accepts.contains(Accepts::VGPR) => {}
            Some(Bank::Sgpr) if accepts.contains(Accepts::VGPR) => return self.shared_copy(value, Bank::Vgpr).into(),
            Some(_) => self.fault = Some("an operand is in a bank that the instruction cannot read"),
            None => return self.constant_operand(value, ty, info, bus),
        }
        value.into()
    }

    pub(crate) fn check_size(&mut self, value: Value, ty: Type) {
        let bits = self.func.ty(value).bits();
        if bits > 1 && ty.bits() > 1 && bits.div_ceil(32) != ty.bits().div_ceil(32) {
            self.fault = Some("an operand does not have the size that the instruction needs here");
        }
    }

    /// A matrix whose words are all one inline constant.
    fn splat(&self, value: Value, ty: Type) -> Option<Operand> {
        let words = self.collected(value).filter(|_| ty.scalar_bits() == 32)?;
        let bits = self.func.constant_bits(words[0].as_value()?)?;
        (words.iter().all(|&word| word == words[0]) && is_inline_constant(self.target, ty, bits))
            .then(|| Operand::imm(bits as u32))
    }

    /// The bits of a boolean constant. As a lane mask, truth is all ones.
    pub(crate) fn truth(&self, bits: u64, is_mask: bool) -> u64 {
        if is_mask && bits != 0 { u64::MAX >> (64 - self.target.wave_size()) } else { bits }
    }

    #[inline]
    fn constant_operand(&mut self, value: Value, ty: Type, info: Option<&OperandInfo>, bus: &mut Bus) -> Operand {
        let accepts = info.map_or(Accepts::VGPR, |info| info.accepts);
        let mut bits = self.func.constant_bits(value).unwrap_or(0);
        if self.func.ty(value) == Type::I1 && info.is_some_and(|info| info.fixed != Some(Reg::SCC)) {
            bits = self.truth(bits, self.unit == Unit::Vector || self.root.opcode.flags().contains(Flags::CONVERGENT));
        }
        if info.is_some_and(|info| info.is_mask) {
            let mask = self.func.new_value_in(Bank::Vcc, Type::I1);
            self.copy_into(mask, value);
            bus.take();
            return mask.into();
        }
        // A constant for a wider vector would stand for each of its elements.
        let is_direct =
            info.is_some_and(|info| info.fixed.is_none() && info.tied.is_none()) && ty.bits() <= ty.constant_bits();
        let bits = bits & u64::MAX >> (64 - ty.constant_bits());
        if let Some(imm) = Operand::wide_imm(bits).filter(|_| is_direct) {
            // A 64-bit integer literal is widened with zeros by some instructions, and with its sign by others.
            let literal = literal_word(ty, bits).filter(|&word| ty != Type::I64 || word as i32 >= 0);
            // The encoder makes an inline constant of whatever can be one.
            let fits = if accepts.contains(Accepts::INLINE) && is_inline_constant(self.target, ty, bits) {
                self.target.reads_inline_as_written(bus.reader, ty, bits)
            } else {
                accepts.contains(Accepts::LITERAL) && literal.is_some_and(|word| bus.admits_literal(word, ty))
            };
            if fits || accepts.contains(Accepts::IMMEDIATE) {
                return imm;
            }
        }
        if bus.takes_wide_literal
            && is_direct
            && ty.bits() == 64
            && accepts.contains(Accepts::LITERAL)
            && !is_inline_constant(self.target, ty, bits)
            && bus.admits_wide_literal()
        {
            return self.func.wide_literal(bits);
        }
        let is_scalar = accepts.contains(Accepts::SGPR) && (bus.take() || !accepts.contains(Accepts::VGPR));
        self.shared_copy(value, if is_scalar { Bank::Sgpr } else { Bank::Vgpr }).into()
    }

    /// Defines `result` as a copy of a value or a constant.
    pub(crate) fn copy_into(&mut self, result: Value, value: Value) {
        let is_constant = self.func.bank(value).is_none();
        if self.func.ty(value).bits() > 32 && (is_constant || self.collected(value).is_some()) {
            let words = self.words(value);
            return self.collect_into(result, &words);
        }
        let source = self.source_of_copy(value, result);
        self.push(Opcode::COPY, &[result.into()], &[source]);
    }

    /// The source of a copy or a phi that defines `result`.
    pub(crate) fn source_of_copy(&self, value: Value, result: Value) -> Operand {
        match self.func.def(value) {
            ValueDef::Constant(bits) => {
                let bits = self.truth(bits, self.func.bank(result) == Some(Bank::Vcc));
                Operand::wide_imm(bits).expect("a word or a mask is an immediate")
            }
            ValueDef::Undef if self.func.ty(value) == Type::I1 => Operand::imm(0),
            ValueDef::Undef => Operand::Off,
            _ => value.into(),
        }
    }

    pub(crate) fn private_copy(&mut self, value: Value, bank: Bank) -> Value {
        let copy = self.func.new_value_in(bank, self.func.ty(value));
        self.copy_into(copy, value);
        copy
    }

    pub(crate) fn shared_copy(&mut self, value: Value, bank: Bank) -> Value {
        if self.func.ty(value).bits() > 32 {
            return self.private_copy(value, bank);
        }
        let now = self.copies.now;
        self.copies.entries.retain(|entry| now - entry.last_used <= COPY_LIFETIME);
        if let Some(entry) = self.copies.entries.iter_mut().find(|entry| entry.of == (value, bank)) {
            entry.last_used = now;
            self.pending.push(entry.inst);
            return self.func.result(entry.inst);
        }
        let copy = self.private_copy(value, bank);
        let inst = self.func.def_inst(copy).expect("the copy was just made");
        self.copies.entries.push(RecentCopy { of: (value, bank), inst, last_used: now });
        self.copies.shared.push(inst);
        copy
    }
}
