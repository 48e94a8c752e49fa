//! Appends legal operations, each in the simplest form that is known.

use std::hash::{Hash, Hasher};

use gcn_isa::rules::RuleSet;
use gcn_isa::{Context, Flags, Opcode, Operator, RewriteQueries, Rewriter, Target, Type};
use gcn_mir::{Block, Error, Function, Head, Inst, InstFlags, Result, Structure, Value, ValueDef};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::Values;
use super::known_bits::{self, Known};
use super::pieces::tuple;

/// How deeply the results of patterns may be rewritten in their turn. Only patterns that feed each other reach it.
const MOST_DEPTH: u32 = 48;

/// An operation that may be used again wherever its block's region reaches.
#[derive(Clone, Copy)]
struct Available {
    inst: Inst,
    block: Block,
    hash: u32,
}

pub struct Emitter<'a> {
    pub func: &'a mut Function,
    pub target: Target,
    pub block: Block,
    pub source: u32,
    /// What is tried before the generated matchers.
    pub rules: Option<&'a RuleSet>,
    structure: Structure,
    insts: Vec<Inst>,
    /// The bits of each word that are known to be clear. Values beyond its end have none.
    zeros: Vec<u32>,
    available: HashTable<Available>,
    /// The flags of the operation that is being rewritten.
    root_flags: InstFlags,
    depth: u32,
    endless: Option<Box<Error>>,
}

impl<'a> Emitter<'a> {
    pub fn new(func: &'a mut Function, target: Target, expected_insts: usize) -> Self {
        Self {
            structure: Structure::new(func),
            block: Block::ENTRY,
            source: func.source,
            rules: None,
            insts: Vec::with_capacity(expected_insts),
            zeros: vec![0; expected_insts],
            available: HashTable::with_capacity(expected_insts),
            root_flags: InstFlags::empty(),
            depth: 0,
            endless: None,
            func,
            target,
        }
    }

    pub fn end_block(&mut self) -> Result<()> {
        self.func.put_insts(self.block, &mut self.insts);
        self.endless.take().map_or(Ok(()), Err)
    }

    #[inline]
    pub fn append(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    #[inline]
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.func.new_value(ty)
    }

    #[inline]
    pub fn word_constant(&mut self, bits: u32) -> Value {
        self.func.constant(Type::I32, bits.into())
    }

    /// The value, or zero if it is undefined.
    #[inline]
    pub fn defined(&mut self, value: Value) -> Value {
        if self.func.is_undef(value) { self.func.constant(self.func.ty(value), 0) } else { value }
    }

    #[inline]
    pub fn zeros(&self, value: Value) -> u32 {
        self.func
            .constant_bits(value)
            .map_or_else(|| self.zeros.get(value.index()).copied().unwrap_or(0), |bits| !bits as u32)
    }

    /// Notes that a word lacks some bits wherever it is used. Gives the word, or zero if that is all that it can be.
    #[inline(always)]
    pub fn assume_zeros(&mut self, word: Value, zeros: u32) -> Value {
        if zeros == 0 || self.func.ty(word) == Type::I1 { word } else { self.add_zeros(word, zeros) }
    }

    fn add_zeros(&mut self, word: Value, zeros: u32) -> Value {
        if self.zeros.len() <= word.index() {
            self.zeros.resize(2 * word.index() + 1, 0);
        }
        self.zeros[word.index()] |= zeros;
        if self.zeros[word.index()] == u32::MAX { self.word_constant(0) } else { word }
    }

    #[inline]
    fn derive_zeros(&self, opcode: Opcode, ty: Type, args: &[Value]) -> u32 {
        known_bits::zeros(opcode, ty, |index| self.known(args[index]))
    }

    #[inline]
    fn known(&self, word: Value) -> Known {
        Known { zeros: self.zeros(word), constant: self.func.constant_bits(word).map(|bits| bits as u32) }
    }

    /// Appends an instruction as it is.
    pub fn effect(&mut self, head: Head, result: Option<Type>, args: &[Value]) -> Option<Value> {
        let result = result.map(|ty| self.new_value(ty));
        let inst = match (result, head.opcode.def_count()) {
            (_, ..=1) => self.func.new_inst(head, result, args.iter().copied()),
            (_, count) => {
                let further = head.opcode.operands()[1..count].iter().map(|info| self.func.new_value(info.ty));
                let results: Values = result.into_iter().chain(further).collect();
                self.func.new_inst(head, results, args.iter().copied())
            }
        };
        self.append(inst);
        result.map(|result| self.assume_zeros(result, self.derive_zeros(head.opcode, head.ty, args)))
    }

    /// An operation whose result has the type that it works in.
    #[inline]
    pub fn op(&mut self, opcode: Opcode, ty: Type, args: &[Value]) -> Value {
        self.op_with(opcode, ty, ty, args, InstFlags::empty())
    }

    #[inline]
    pub fn convert(&mut self, opcode: Opcode, ty: Type, result: Type, args: &[Value]) -> Value {
        self.op_with(opcode, ty, result, args, InstFlags::empty())
    }

    /// An operation on a word and a constant.
    pub fn with_constant(&mut self, opcode: Opcode, word: Value, constant: u64) -> Value {
        let constant = self.func.constant(Type::I32, constant);
        self.op(opcode, Type::I32, &[word, constant])
    }

    /// A sum with a constant, which no combine will join with the constants in `base`.
    pub fn offset(&mut self, base: Value, constant: i64) -> Value {
        let ty = self.func.ty(base);
        let args = [self.defined(base), self.func.constant(ty, constant as u64)];
        if constant == 0 || self.func.def_inst(base).is_none() {
            return self.op(Opcode::G_ADD, ty, &args);
        }
        let flags = self.proven_flags(Opcode::G_ADD, ty, &args);
        self.once(Head { flags, ..Head::new(Opcode::G_ADD, self.source).typed(ty) }, ty, &args)
    }

    /// Appends an instruction as it is, unless an equal one has run on every path here.
    pub fn once(&mut self, head: Head, result: Type, args: &[Value]) -> Value {
        let inst = self.intern(head, result, std::iter::empty(), args);
        self.assume_zeros(self.func.result(inst), self.derive_zeros(head.opcode, head.ty, args))
    }

    /// The flags that the known bits of its sources give an operation.
    #[inline]
    pub fn proven_flags(&self, opcode: Opcode, ty: Type, args: &[Value]) -> InstFlags {
        known_bits::flags(opcode, ty, |index| self.known(args[index]))
    }

    pub fn zero_extend(&mut self, word: Value, bits: u32) -> Value {
        if bits == 32 { word } else { self.with_constant(Opcode::G_AND, word, (1 << bits) - 1) }
    }

    pub fn sign_extend(&mut self, word: Value, bits: u32) -> Value {
        let args = [word, self.word_constant(0), self.word_constant(bits)];
        self.op(Opcode::G_SBFE, Type::I32, &args)
    }

    /// `if_true` or zero.
    pub fn widen_boolean(&mut self, boolean: Value, if_true: u32) -> Value {
        let args = [boolean, self.word_constant(if_true), self.word_constant(0)];
        self.op(Opcode::G_SELECT, Type::I32, &args)
    }

    /// The lowest bit of a word or a pair, as a boolean.
    pub fn lowest_bit(&mut self, value: Value) -> Value {
        let word = self.word_of(value, 0);
        let args = [self.zero_extend(word, 1), self.word_constant(0)];
        self.convert(Opcode::G_NE, Type::I32, Type::I1, &args)
    }

    /// An operation with no effect: its value if that is known, else the result of an instruction.
    pub fn op_with(&mut self, opcode: Opcode, ty: Type, result: Type, args: &[Value], flags: InstFlags) -> Value {
        let operator = Operator { opcode, ty, result };
        // How many of the first sources are constants.
        let (mut constants, mut has_undef) = (0, false);
        for (index, &arg) in args.iter().enumerate() {
            has_undef |= self.func.is_undef(arg);
            constants += usize::from(self.func.constant_bits(arg).is_some() & (constants == index));
        }
        if has_undef {
            return self.op_on_zeros(operator, args, flags);
        }
        if constants == args.len()
            && let Some(value) = self.fold(operator, args)
        {
            return value;
        }
        let mut swapped: Values;
        let args = if constants == 1 && opcode.flags().contains(Flags::COMMUTATIVE) {
            swapped = Values::from_slice(args);
            swapped.swap(0, 1);
            &swapped
        } else {
            args
        };
        let zeros = self.derive_zeros(opcode, ty, args);
        if zeros == u32::MAX {
            return self.word_constant(0);
        }
        if let Some(value) = self.rewrite(operator, args, flags) {
            return value;
        }
        let flags = if opcode == Opcode::G_MUL { flags - InstFlags::EXACT } else { flags };
        let flags = flags | self.proven_flags(opcode, ty, args);
        let head = Head { flags, ..Head::new(opcode, self.source).typed(ty) };
        let further = (1..opcode.def_count()).map(|index| opcode.operands()[index].ty);
        let inst = self.intern(head, result, further, args);
        self.assume_zeros(self.func.result(inst), zeros)
    }

    /// The same with zeros in the place of undefined sources.
    #[cold]
    fn op_on_zeros(&mut self, Operator { opcode, ty, result }: Operator, args: &[Value], flags: InstFlags) -> Value {
        let args: Values = args.iter().map(|&arg| self.defined(arg)).collect();
        self.op_with(opcode, ty, result, &args, flags)
    }

    #[inline(never)]
    fn fold(&mut self, operator: Operator, constants: &[Value]) -> Option<Value> {
        let bits: SmallVec<[u64; 4]> = constants.iter().filter_map(|&arg| self.func.constant_bits(arg)).collect();
        self.func.attributes.fold(operator, &bits).map(|bits| self.constant(operator.result, bits))
    }

    fn rewrite(&mut self, operator: Operator, args: &[Value], flags: InstFlags) -> Option<Value> {
        if self.depth == MOST_DEPTH {
            let message =
                format!("the patterns for {} on {} rewrite each other without end", operator.opcode, operator.ty);
            self.endless.get_or_insert(Error::invalid(self.source, message));
        }
        if self.endless.is_some() {
            return None;
        }
        let outer_flags = std::mem::replace(&mut self.root_flags, flags);
        self.depth += 1;
        let first = self.rules.and_then(|rules| rules.rewrite(operator, self, args, self.source));
        let rewritten = first.or_else(|| operator.rewrite(self, args));
        self.depth -= 1;
        self.root_flags = outer_flags;
        rewritten
    }

    /// An equal instruction that has run on every path here, or else a new one.
    fn intern(
        &mut self,
        head: Head,
        first: Type,
        further: impl ExactSizeIterator<Item = Type>,
        args: &[Value],
    ) -> Inst {
        let mut hasher = FxHasher::default();
        (head.opcode, head.ty).hash(&mut hasher);
        let (either, rest) = args.split_at(if head.opcode.flags().contains(Flags::COMMUTATIVE) { 2 } else { 0 });
        either.iter().map(|arg| arg.index()).sum::<usize>().hash(&mut hasher);
        rest.iter().for_each(|arg| arg.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        // The table reads its tags from the top bits.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let func = &mut *self.func;
        let is_equal = |known: &Available| {
            let other = &func[known.inst];
            (known.hash, other.opcode, other.ty) == (hash, head.opcode, head.ty)
                && (func.args(known.inst).eq(args.iter().copied())
                    || func.args(known.inst).eq(either.iter().rev().chain(rest).copied()))
                && func.ty(func.result(known.inst)) == first
        };
        let entry = self.available.entry(spread(hash), is_equal, |known| spread(known.hash));
        if let Entry::Occupied(known) = &entry {
            let Available { inst, block, .. } = *known.get();
            // What depends on the active lanes is the same only within one block.
            let is_local = head.opcode.flags().contains(Flags::CONVERGENT);
            if block == self.block || !is_local && self.structure.encloses(block, self.block) {
                func[inst].flags &= head.flags;
                return inst;
            }
        }
        // New values have consecutive numbers.
        let start = func.new_value(first).index();
        let results = (start..start + 1 + further.len()).map(Value::at);
        further.for_each(|ty| _ = func.new_value(ty));
        let inst = func.new_inst(head, results, args.iter().copied());
        entry.insert(Available { inst, block: self.block, hash });
        self.insts.push(inst);
        inst
    }

    /// One word of a value.
    #[inline]
    pub fn word_of(&mut self, value: Value, index: usize) -> Value {
        if self.func.ty(value).bits() <= 32 { value } else { self.word_of_tuple(value, index) }
    }

    fn word_of_tuple(&mut self, tuple: Value, index: usize) -> Value {
        match self.func.def(tuple) {
            ValueDef::Constant(bits) => self.word_constant((bits >> (32 * index)) as u32),
            ValueDef::Inst(inst) if self.func.opcode(inst) == Opcode::COLLECT => self.func.arg(inst, index),
            _ => {
                let further = std::iter::repeat_n(Type::I32, self.func.ty(tuple).bits() as usize / 32 - 1);
                let split = self.intern(Head::new(Opcode::SPLIT, self.source), Type::I32, further, &[tuple]);
                self.func.defs(split)[index].as_value().expect("a split defines values")
            }
        }
    }

    /// The tuple of some words, or the only one.
    pub fn collect(&mut self, words: &[Value]) -> Value {
        let func = &*self.func;
        match *words {
            [word] => word,
            [low, high] if let (Some(low), Some(high)) = (func.constant_bits(low), func.constant_bits(high)) => {
                self.func.constant(Type::I64, high << 32 | low)
            }
            [first, ..]
                if let Some(split) = func.def_inst(first).filter(|&inst| func.opcode(inst) == Opcode::SPLIT)
                    && func.results(split).eq(words.iter().copied()) =>
            {
                func.arg(split, 0)
            }
            _ => {
                let ty = tuple(words.len());
                let inst = self.intern(Head::new(Opcode::COLLECT, self.source), ty, std::iter::empty(), words);
                self.func.result(inst)
            }
        }
    }
}

impl Context for Emitter<'_> {
    type Value = Value;

    #[inline]
    fn target(&self) -> Target {
        self.target
    }

    #[inline]
    fn sources<const N: usize>(&self, value: Value, operator: Operator) -> Option<[Value; N]> {
        self.func.sources_if(value, operator)
    }

    #[inline]
    fn halves(&mut self, value: Value) -> Option<[Value; 2]> {
        self.func
            .halves(value)
            .or_else(|| self.func.constant_bits(value).map(|_| [0, 1].map(|word| self.word_of(value, word))))
    }

    #[inline]
    fn bits(&self, value: Value) -> Option<u64> {
        self.func.constant_bits(value)
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.func.constant(if ty == Type::I1 { ty } else { tuple(ty.bits().div_ceil(32) as usize) }, bits)
    }

    fn word(&mut self, tuple: Value, index: usize) -> Value {
        self.word_of(tuple, index)
    }

    fn pair(&mut self, low: Value, high: Value) -> Value {
        self.collect(&[low, high])
    }

    fn second(&self, first: Value) -> Value {
        self.func.second_result(first)
    }
}

impl Rewriter for Emitter<'_> {
    fn operation(&mut self, operator: Operator, sources: &[Value], keeps_flags: bool) -> Value {
        let flags = if keeps_flags { self.root_flags } else { InstFlags::empty() };
        self.op_with(operator.opcode, operator.ty, operator.result, sources, flags)
    }
}

impl RewriteQueries<Value> for Emitter<'_> {
    fn known_zeros(&self, word: Value) -> u64 {
        self.zeros(word).into()
    }

    fn is_approximate(&self) -> bool {
        self.root_flags.contains(InstFlags::AFN)
    }

    fn allows_1_ulp(&self) -> bool {
        self.root_flags.contains(InstFlags::ULP1)
    }

    fn allows_3_ulp(&self) -> bool {
        self.root_flags.contains(InstFlags::ULP2_5)
    }

    fn is_disjoint(&self) -> bool {
        self.root_flags.contains(InstFlags::DISJOINT)
    }

    fn flushes_f32(&self) -> bool {
        let mode = self.func.attributes.denormals_f32;
        mode.flush_sources && mode.flush_results
    }

    fn may_flush_f32(&self) -> bool {
        self.func.attributes.denormals_f32.may_flush()
    }
}
