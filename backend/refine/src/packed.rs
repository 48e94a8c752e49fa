//! Pairs sums and products of single precision, for the processors that compute on two at once.
//!
//! Two instructions are paired only if that takes no copy. Each two sources must be the same, or neighbours in a tuple,
//! or in no tuple yet. A source that is the same for both stays one word; lowering finds the aligned pair around it.
//! Where the low half must not read an upper word, such a source is made the lower word of a pair instead.

use gcn_isa::hazards::{Groups, Special};
use gcn_isa::{Bank, Feature, Flags, Opcode, OpcodeMap, SourceMods, Type, is_inline_constant};
use gcn_mir::{Inst, Operand, Value};
use smallvec::SmallVec;

use crate::constants::Constant;
use crate::facts::TupleSlot;
use crate::{Operands, Refiner};

/// The most instructions that wait for a partner, and how far apart two may be.
pub const WINDOW: usize = 8;
const MOST_DISTANCE: u32 = 24;

type Sources = SmallVec<[Operand; 3]>;

impl Refiner<'_> {
    /// The packed instruction for an instruction, and that one's sources for it.
    fn as_packed(&self, inst: Inst) -> Option<(Opcode, Sources)> {
        let negated = |source: Operand| source.with_mods(source.mods() ^ SourceMods::NEG);
        let (opcode, sources) = match (self.func.opcode(inst), self.func.uses(inst)) {
            (Opcode::V_SUB_F32, &[a, b]) | (Opcode::V_SUBREV_F32, &[b, a]) => (Opcode::V_ADD_F32, &[a, negated(b)][..]),
            (Opcode::V_FMAMK_F32, &[b, a, c]) => (Opcode::V_FMA_F32, &[a, b, c][..]),
            (opcode, sources) => (opcode, sources),
        };
        let opcode = opcode.related(OpcodeMap::OnPairs)?;
        if sources.len() + opcode.def_count() != opcode.operands().len() {
            return None;
        }
        sources.iter().all(|source| SourceMods::NEG.contains(source.mods())).then(|| (opcode, sources.into()))
    }

    pub(crate) fn pack_floats(&mut self, inst: Inst) -> Option<()> {
        let (opcode, ours) = self.as_packed(inst).filter(|_| !self.is_better_as_dual(inst))?;
        for index in (0..self.open_floats.len()).rev() {
            let earlier = self.open_floats[index];
            if let Some((_, theirs)) = self.as_packed(earlier).filter(|it| it.0 == opcode && self.stands(earlier))
                && let Some(position) = self.meeting_place(earlier, inst)
                && self.can_pair([earlier, inst], &theirs, &ours)
                && !(self.needs_lower_words(opcode) && theirs.iter().any(|&source| self.is_upper_word(source)))
            {
                self.open_floats.remove(index);
                self.pack(position, opcode, [earlier, inst], &theirs, &ours);
                return Some(());
            }
        }
        if self.open_floats.len() == WINDOW {
            self.open_floats.remove(0);
        }
        self.open_floats.push(inst);
        None
    }

    /// Whether it adds what another lane has sent, on a processor with VOPD. Packing would make two such chains one.
    fn is_better_as_dual(&self, inst: Inst) -> bool {
        let is_exchange = |def: Inst| self.func.opcode(def).flags() & (Flags::LDS | Flags::MAY_LOAD) == Flags::LDS;
        self.target.has(Feature::Vopd)
            && self.func.args(inst).filter_map(|arg| self.func.def_inst(arg)).any(is_exchange)
    }

    /// Whether the low half of a packed instruction may read only the lower words of its sources.
    fn needs_lower_words(&self, opcode: Opcode) -> bool {
        Special::PackedSelect.exists_on(self.target)
            && self.target.role(opcode).groups.contains(Groups::PACKED_SINGLE_FMA)
    }

    /// Whether a word is scalar, on a processor that reads only the first word of a scalar pair.
    fn repeats_lower_word(&self, word: Value) -> bool {
        self.target.has(Feature::PackedScalarRepeats) && self.func.bank(word) != Some(Bank::Vgpr)
    }

    fn is_upper_word(&self, source: Operand) -> bool {
        source.as_value().and_then(|word| self.facts[word].slot).is_some_and(|slot| slot.index % 2 == 1)
    }

    /// A position that is after the sources of both, and before the users of both.
    fn meeting_place(&self, earlier: Inst, later: Inst) -> Option<u32> {
        let position = Some(self.positions[earlier]).filter(|position| self.now - position <= MOST_DISTANCE)?;
        if !self.facts[self.func.result(earlier)].is_read {
            return Some(self.now);
        }
        let mut definitions = self.func.args(later).filter_map(|source| self.func.def_inst(source));
        definitions.all(|def| self.positions[def] < position).then_some(position)
    }

    /// Whether two words can be an aligned pair without a copy, and if so whether the second is the lower one.
    fn order_in_pair(&self, first: Value, second: Value) -> Option<bool> {
        match [first, second].map(|word| self.facts[word].slot) {
            [None, None] => {
                [first, second].iter().all(|&word| self.func.bank(word) == Some(Bank::Vgpr)).then_some(false)
            }
            [Some(a), Some(b)] => (a.tuple == b.tuple && a.index ^ b.index == 1).then_some(b.index < a.index),
            _ => None,
        }
    }

    fn can_pair(&self, both: [Inst; 2], low: &Sources, high: &Sources) -> bool {
        let results = both.map(|inst| self.func.result(inst));
        let phis_agree = match results.map(|result| self.facts[result].phi) {
            [Some(a), Some(b)] => self.order_in_pair(a, b) == Some(false),
            [Some(phi), None] | [None, Some(phi)] => self.facts[phi].slot.is_none(),
            [None, None] => true,
        };
        let bare = |source: &Operand| source.with_mods(SourceMods::empty());
        let pairs: SmallVec<[[Operand; 2]; 3]> = low.iter().zip(high).map(|(a, b)| [bare(a), bare(b)]).collect();
        let mut on_bus = pairs.iter().filter(|[a, _]| !self.is_vgpr(*a) && !self.is_inline(*a));
        let first_on_bus = on_bus.next();
        // A word that two sources want in different pairs would be copied for one of them.
        let is_consistent = |ours: &[Operand; 2]| {
            pairs.iter().all(|other| other == ours || other[0] == other[1] || !other.iter().any(|it| ours.contains(it)))
        };
        phis_agree
            && self.order_in_pair(results[0], results[1]) == Some(false)
            && on_bus.all(|other| Some(other) == first_on_bus)
            && pairs.iter().all(|pair @ [a, b]| {
                a == b
                    || a.as_value()
                        .zip(b.as_value())
                        .is_some_and(|(a, b)| self.order_in_pair(a, b).is_some() && !self.repeats_lower_word(a))
                        && is_consistent(pair)
            })
    }

    fn is_inline(&self, source: Operand) -> bool {
        source.as_imm().is_some_and(|bits| is_inline_constant(self.target, Type::F32, bits))
    }

    pub(crate) fn slot_pair(&mut self, tuple: Value, words: [Value; 2]) {
        for (index, word) in (0..).zip(words) {
            self.facts[word].slot = Some(TupleSlot { tuple, index });
        }
    }

    fn pack(&mut self, position: u32, opcode: Opcode, both: [Inst; 2], low: &Sources, high: &Sources) {
        let mut sources = Operands::new();
        for (index, (&low, &high)) in low.iter().zip(high).enumerate() {
            let mut mods = low.mods();
            mods.set(SourceMods::NEG_HI, !high.mods().is_empty());
            let source = match (low.as_value().zip(high.as_value()), low.as_imm()) {
                (Some((a, b)), _) if a != b => {
                    let is_crossed = self.order_in_pair(a, b) == Some(true);
                    mods.set(SourceMods::HIGH | SourceMods::LOW_FOR_HIGH, is_crossed);
                    let words = if is_crossed { [b, a] } else { [a, b] };
                    sources.push(self.pair_of(words, position, both[0], &sources[..index]).with_mods(mods));
                    continue;
                }
                (_, Some(bits)) if !self.is_inline(low) => {
                    self.shared(Constant { bank: Bank::Sgpr, words: 1, bits }, None, position, both[0]).into()
                }
                _ => low,
            };
            let source = match source.as_value() {
                Some(word) if self.needs_lower_words(opcode) || self.repeats_lower_word(word) => {
                    self.as_lower_word(word, position, both[0], &sources)
                }
                _ => source,
            };
            sources.push(source.with_mods(mods | SourceMods::LOW_FOR_HIGH));
        }
        let pair = self.new_value(Bank::Vgpr, 2);
        let results = both.map(|inst| self.func.result(inst));
        self.insert_plain(position, both[0], opcode, &[pair], &sources);
        self.insert_plain(position, both[0], Opcode::SPLIT, &results, &[pair.into()]);
        self.slot_pair(pair, results);
        for inst in both {
            self.remove(inst);
        }
    }

    /// A pair that starts with a word and is otherwise undefined, which may be among the sources so far.
    fn as_lower_word(&mut self, word: Value, position: u32, user: Inst, earlier: &[Operand]) -> Operand {
        let is_same = |source: &&Operand| {
            let def = source.as_value().and_then(|pair| self.func.def_inst(pair));
            def.is_some_and(|def| self.func.opcode(def) == Opcode::COLLECT && self.func.arg(def, 0) == word)
        };
        if let Some(&same) = earlier.iter().find(is_same) {
            return same.with_mods(SourceMods::empty());
        }
        let bank = self.func.bank(word).unwrap_or(Bank::Vgpr);
        let undefined = self.new_value(bank, 1);
        self.insert_plain(position, user, Opcode::COPY, &[undefined], &[Operand::Off]);
        let pair = self.new_value(bank, 2);
        self.insert_plain(position, user, Opcode::COLLECT, &[pair], &[word.into(), undefined.into()]);
        pair.into()
    }

    /// The tuple of two words, which may be among the sources so far.
    fn pair_of(&mut self, words: [Value; 2], position: u32, user: Inst, earlier: &[Operand]) -> Operand {
        if let Some(&same) =
            earlier.iter().find(|source| source.as_value().and_then(|it| self.func.halves(it)) == Some(words))
        {
            return same;
        }
        let pair = self.new_value(self.func.bank(words[0]).unwrap_or(Bank::Vgpr), 2);
        self.insert_plain(position, user, Opcode::COLLECT, &[pair], &words.map(Operand::from));
        if self.facts[words[0]].slot.is_none() {
            self.slot_pair(pair, words);
        }
        pair.into()
    }
}
