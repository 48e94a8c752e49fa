//! Rewrites a function into operations on booleans, words and tuples of words, and simplifies it on the way.
//!
//! Requires normal control flow and a lowered ABI. One forward walk writes the function anew. Each old value becomes
//! [pieces](pieces): places in new values where its bits are. Shuffles and bitcasts only rearrange pieces, so they
//! emit nothing. Everything else goes through the [`Emitter`], which folds constants, applies the combines and
//! expansions of `defs/patterns/`, tracks known bits and reuses equal operations.
//!
//! An integer of fewer than 32 or 64 bits lives in a word or a pair whose other bits are unspecified.

mod arithmetic;
mod assembly;
mod concat;
mod demand;
mod images;
mod known_loads;
mod memory;
mod offsets;
mod packing;
mod phis;
mod pieces;
mod pointers;
mod vectors;
mod wide;
mod wide_addresses;

use gcn_isa::rules::{RuleSet, Stage};
use gcn_isa::{Flags, Opcode, Target, Type};
use gcn_mir::{Block, Error, Function, Head, Inst, Operand, Phase, Result, Structure, Table, Value, ValueDef};
use gcn_simplify::{Emitter, Values};
use smallvec::SmallVec;

use self::phis::Phis;
use self::pieces::Piece;

/// Legalizes a function. `rules` are tried before the patterns of `defs/`.
///
/// Unless it `optimizes`, it tracks no bits, reuses no loads, and leaves the terms of addresses where they are.
pub fn legalize(func: &mut Function, target: Target, rules: Option<&RuleSet>, optimizes: bool) -> Result<()> {
    let structure = Structure::new(func);
    let old = func.take_code();
    // Selection and assignment add to the same pools.
    func.reserve(5 * old.inst_count());
    let mut legalizer = Legalizer {
        starts: old.value_table(None),
        pieces: Vec::with_capacity(2 * old.value_count()),
        homes: old.blocks_of_insts(),
        needs_high: demand::needs_high_words(&old),
        phis: Phis::new(func),
        known_loads: Default::default(),
        out: Emitter::new(func, target, Stage::Legal, old.inst_count()),
        old: &old,
        optimizes,
    };
    legalizer.out.tracks_bits = optimizes;
    legalizer.out.rules = rules;
    for block in old.blocks() {
        if block != Block::ENTRY {
            legalizer.out.enter_block(block, structure.parent(block));
        }
        if let [_, latch] = legalizer.out.func[block].lanes.preds[..]
            && latch >= block
        {
            legalizer.known_loads.enter_loop(&old, block, latch);
        }
        legalizer.enter_phis(block)?;
        for &inst in &old[block].insts[old.phis(block).len()..] {
            legalizer.out.source = old[inst].source;
            legalizer.instruction(inst)?;
            legalizer.known_loads.pass(&old[inst]);
        }
    }
    legalizer.out.finish()?;
    assembly::check_named_registers(func, target)?;
    func.remove_dead_code();
    func.phase = Phase::Legalized;
    Ok(())
}

struct Legalizer<'a> {
    old: &'a Function,
    out: Emitter<'a>,
    /// Where the pieces of each old value start.
    starts: Table<Value, Option<std::num::NonZeroU32>>,
    pieces: Vec<Piece>,
    /// The block of each old instruction.
    homes: Table<Inst, Block>,
    /// Whether more than the low word of each old value is read.
    needs_high: Table<Value, bool>,
    phis: Phis,
    known_loads: known_loads::KnownLoads,
    optimizes: bool,
}

impl Legalizer<'_> {
    #[cold]
    fn unsupported(&self, what: impl std::fmt::Display) -> Box<Error> {
        Error::unsupported(self.out.source, what)
    }

    fn instruction(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let opcode = old.opcode(inst);
        match opcode {
            Opcode::COPY | Opcode::G_IN_REGISTER | Opcode::G_BY_VALUE => self.alias(old.result(inst), old.arg(inst, 0)),
            Opcode::G_FREEZE => self.freeze(inst),
            Opcode::G_BITCAST => self.extract_bits(old.result(inst), old.arg(inst, 0), 0),
            Opcode::G_EXTRACT_BITS => {
                let first =
                    old.constant_bits(old.arg(inst, 1)).ok_or_else(|| self.unsupported("a variable bit offset"))?;
                self.extract_bits(old.result(inst), old.arg(inst, 0), first as u32)
            }
            Opcode::G_CONCAT => self.concat(inst),
            Opcode::G_EXTRACT_ELEMENT => self.extract_element(inst),
            Opcode::G_INSERT_ELEMENT => self.insert_element(inst),
            Opcode::G_SHUFFLE => self.shuffle(inst),
            Opcode::G_SELECT => self.select(inst),
            Opcode::G_LOAD => self.load(inst),
            Opcode::G_STORE => self.store(inst),
            Opcode::G_ADDRSPACECAST => self.cast_address(inst),
            Opcode::G_MAKE_BUFFER_RSRC => self.make_resource(inst),
            Opcode::G_LOAD_TO_LDS | Opcode::G_BUFFER_LOAD_LDS | Opcode::G_STRUCT_BUFFER_LOAD_LDS => {
                self.load_to_lds(inst)
            }
            Opcode::G_ASSUME_ZEROS => {
                let value = self.whole(old.arg(inst, 0))?;
                let mask = old.constant_bits(old.arg(inst, 1));
                let value = self.out.assume_zeros(value, mask.unwrap_or(0) as u32);
                self.define_whole(old.result(inst), value)
            }
            Opcode::G_WAVEFRONTSIZE => {
                let lanes = self.out.word_constant(self.out.target.wave_size());
                self.define_whole(old.result(inst), lanes)
            }
            Opcode::LIVE_IN | Opcode::CALL | Opcode::RETURN | Opcode::GET_REGISTER | Opcode::SET_REGISTER => {
                self.keep(inst)
            }
            Opcode::INLINE_ASM => self.keep(inst),
            Opcode::JUMP => {
                self.leave_to_phis()?;
                self.whole_operation(inst)
            }
            Opcode::G_RELOC_CONSTANT if let ValueDef::Address(symbol, offset) = old.def(old.arg(inst, 0)) => {
                let address = self.out.func.address(Type::I32, symbol, offset);
                let value = self.out.op(opcode, Type::I32, &[address]);
                self.define_whole(old.result(inst), value)
            }
            _ if let Some(instruction) = opcode.image_instruction() => self.image(inst, instruction),
            _ if opcode.flags().contains(Flags::PER_WORD) => self.per_word_operation(inst),
            _ if opcode.flags().intersects(Flags::WHOLE | Flags::TERMINATOR | Flags::MAY_LOAD) => {
                self.whole_operation(inst)
            }
            _ if opcode.flags().contains(Flags::GENERIC) => self.arithmetic(inst),
            _ => Err(Error::invalid(self.out.source, format!("{opcode} cannot appear before legalization"))),
        }
    }

    /// A pseudo-instruction, whose operands keep their registers and its results their banks.
    fn keep(&mut self, inst: Inst) -> Result<()> {
        let mut operands: SmallVec<[Operand; 8]> = self.old.operands(inst).into();
        let (results, sources) = operands.split_at_mut(self.old.defs(inst).len());
        for source in sources.iter_mut() {
            if let Operand::Value { value, .. } = source {
                *value = self.whole(*value)?;
            }
        }
        for result in results.iter_mut() {
            if let Operand::Value { value, .. } = result {
                let new = self.out.new_value(pieces::container(self.old.ty(*value)));
                if let Some(bank) = self.old.bank(*value) {
                    self.out.func.set_bank(new, bank);
                }
                self.define_whole(std::mem::replace(value, new), new)?;
            }
        }
        let inst = self.out.func.new_inst(self.old[inst], results.iter().copied(), sources.iter().copied());
        self.out.append(inst);
        Ok(())
    }

    /// An operation that takes each operand as one register or tuple.
    fn whole_operation(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let mut head = old[inst];
        let mut args = Values::new();
        for arg in old.args(inst) {
            args.push(self.whole(arg)?);
        }
        let result = old.results(inst).next();
        if head.opcode.flags().contains(Flags::BUFFER) {
            head = self.buffer_access(head, result.map_or(head.ty, |result| old.ty(result)), &args)?;
        }
        let ty = result.map(|result| pieces::container(old.ty(result)));
        let new = match ty {
            Some(ty) if !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE) => {
                Some(self.out.op_with(head.opcode, head.ty, ty, &args, head.flags))
            }
            _ if head.opcode.flags() & (Flags::ATOMIC | Flags::BUFFER) == Flags::ATOMIC => {
                self.access(head, ty, &args)?
            }
            _ => self.out.effect(head, ty, &args),
        };
        if let Some((second, first)) = old.results(inst).nth(1).zip(new) {
            self.define_whole(second, self.out.func.second_result(first))?;
        }
        result.zip(new).map_or(Ok(()), |(result, new)| self.define_whole(result, new))
    }

    /// An operation that moves data between lanes, once for each word.
    fn per_word_operation(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let Head { opcode, flags, .. } = old[inst];
        let mut columns: SmallVec<[Values; 6]> = SmallVec::new();
        for (arg, info) in old.args(inst).zip(&opcode.operands()[1..]) {
            columns.push(if info.ty == Type::VOID {
                self.words(arg)?
            } else {
                [self.whole(arg)?].into_iter().collect()
            });
        }
        let words = (0..old.ty(old.result(inst)).bits().div_ceil(32) as usize).map(|word| {
            let args: Values = columns.iter().map(|column| column[word.min(column.len() - 1)]).collect();
            self.out.op_with(opcode, Type::I32, Type::I32, &args, flags)
        });
        let words: Values = words.collect();
        self.define_words(old.result(inst), &words, 0)
    }
}
