//! Appends operations, each in the simplest form that is known.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use gcn_isa::rules::{RuleSet, Stage};
use gcn_isa::{Context, Flags, Opcode, Operator, Queries, ResultFlags, Rewriter, Target, Type};
use gcn_mir::{Block, Error, Function, Head, Inst, InstFlags, Result, Value};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::known_bits::{self, Known, ones};
use crate::{Dominance, Values, tuple};

/// How deeply the results of patterns may be rewritten in their turn. Only patterns that feed each other reach it.
const MOST_DEPTH: u32 = 48;

pub(crate) const NEVER_WRAPS: InstFlags = InstFlags::NUW.union(InstFlags::NSW);

/// An operation that may be used again in the blocks that its own dominates.
#[derive(Clone, Copy)]
struct Available {
    inst: Inst,
    block: Block,
    hash: u32,
}

/// Writes the blocks of a function, each after its dominators. It folds constants, applies the patterns of its stage,
/// tracks known bits and reuses equal operations.
pub struct Emitter<'a> {
    /// The function so far.
    pub func: &'a mut Function,
    /// The processor.
    pub target: Target,
    /// The source offset that instructions get.
    pub source: u32,
    /// What is tried before the generated matchers.
    pub rules: Option<&'a RuleSet>,
    /// Whether patterns have rewritten each other's results more often than any would that come to an end.
    pub has_run_deep: bool,
    /// Whether to work out which bits of each result are clear.
    pub tracks_bits: bool,
    /// The dominators of the blocks so far.
    pub dominance: Dominance,
    stage: Stage,
    block: Block,
    insts: Vec<Inst>,
    /// The bits of each integer that are known to be clear.
    zeros: SecondaryMap<Value, u64>,
    available: HashTable<Available>,
    /// The flags of the operation that is being rewritten.
    root_flags: InstFlags,
    /// How many elements it has. Patterns see one of them.
    lanes: u32,
    depth: u32,
    endless: Option<Box<Error>>,
}

impl<'a> Emitter<'a> {
    /// Starts in the entry block.
    pub fn new(func: &'a mut Function, target: Target, stage: Stage, expected_insts: usize) -> Self {
        Self {
            dominance: Dominance::default(),
            block: Block::ENTRY,
            source: func.source,
            rules: None,
            has_run_deep: false,
            tracks_bits: true,
            insts: Vec::with_capacity(expected_insts),
            zeros: SecondaryMap::with_capacity(3 * expected_insts),
            available: HashTable::with_capacity(expected_insts),
            root_flags: InstFlags::empty(),
            lanes: 1,
            depth: 0,
            endless: None,
            func,
            target,
            stage,
        }
    }

    /// The current block.
    #[inline]
    pub fn block(&self) -> Block {
        self.block
    }

    /// Ends the current block, and goes on in one whose immediate dominator is `parent`.
    pub fn enter_block(&mut self, block: Block, parent: Block) {
        self.func.put_insts(self.block, &mut self.insts);
        self.dominance.enter(block, parent);
        self.block = block;
    }

    /// Ends the last block.
    pub fn finish(&mut self) -> Result<()> {
        self.func.put_insts(self.block, &mut self.insts);
        self.endless.take().map_or(Ok(()), Err)
    }

    /// Lists an instruction in the current block.
    #[inline]
    pub fn append(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    /// The first instruction of the current block.
    pub fn first_inst(&self) -> Option<Inst> {
        self.insts.first().copied()
    }

    /// Takes the last instruction off the current block, if it has this opcode.
    pub fn pop_if(&mut self, opcode: Opcode) -> Option<Inst> {
        self.insts.pop_if(|last| self.func.opcode(*last) == opcode)
    }

    /// A value that an instruction has yet to define.
    #[inline]
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.func.new_value(ty)
    }

    /// The head of an instruction at the current source offset.
    #[inline]
    pub fn head(&self, opcode: Opcode, ty: Type) -> Head {
        Head::new(opcode, self.source).typed(ty)
    }

    /// The value, or zero if it is undefined.
    #[inline]
    pub fn defined(&mut self, value: Value) -> Value {
        if self.func.is_undef(value) { self.func.constant(self.func.ty(value), 0) } else { value }
    }

    /// The bits of a scalar that are known to be clear. Those beyond its width may or may not be among them.
    #[inline]
    pub fn known_zeros(&self, value: Value) -> u64 {
        self.func.constant_bits(value).map_or_else(|| self.zeros[value], |bits| !bits)
    }

    /// Notes that an integer lacks some bits wherever it is used. Gives it, or zero if that is all that it can be.
    #[inline]
    pub fn assume_zeros(&mut self, value: Value, zeros: impl Into<u64>) -> Value {
        let zeros = zeros.into();
        let ty = self.func.ty(value);
        if zeros == 0 || ty == Type::I1 || ty.is_vector() || ty.bits() > 64 {
            return value;
        }
        // A register is all that legalized code knows of a narrow number.
        let ty = if self.stage == Stage::Canonical { ty } else { tuple(ty.bits().div_ceil(32) as usize) };
        self.zeros[value] |= zeros & ones(ty.bits());
        if self.zeros[value] == ones(ty.bits()) { self.func.constant(ty, 0) } else { value }
    }

    #[inline]
    fn derive_zeros(&self, operator: Operator, flags: InstFlags, args: &[Value]) -> u64 {
        let source = |index: usize| self.known(args[index]);
        match self.stage {
            _ if !self.tracks_bits => 0,
            Stage::Canonical => known_bits::zeros(operator, flags, source),
            _ => known_bits::zeros_when_legal(operator, source),
        }
    }

    #[inline]
    pub(crate) fn known(&self, value: Value) -> Known {
        let bits = if self.stage == Stage::Canonical { self.func.ty(value).bits() } else { 32 };
        Known { maybe: !self.known_zeros(value) & ones(bits), is_constant: self.func.constant_bits(value).is_some() }
    }

    /// Appends an instruction as it is.
    pub fn effect(&mut self, head: Head, result: Option<Type>, args: &[Value]) -> Option<Value> {
        let value = result.map(|ty| self.new_value(ty));
        let inst = match head.opcode.def_count() {
            ..=1 => self.func.new_inst(head, value, args.iter().copied()),
            count => {
                let further = head.opcode.operands()[1..count].iter().map(|info| self.func.new_value(info.ty));
                let results: Values = value.into_iter().chain(further).collect();
                self.func.new_inst(head, results, args.iter().copied())
            }
        };
        self.append(inst);
        let operator = Operator { opcode: head.opcode, ty: head.ty, result: result? };
        Some(self.assume_zeros(value?, self.derive_zeros(operator, head.flags, args)))
    }

    /// An operation whose result has the type that it works in.
    #[inline]
    pub fn op(&mut self, opcode: Opcode, ty: Type, args: &[Value]) -> Value {
        self.op_with(opcode, ty, ty, args, InstFlags::empty())
    }

    /// An operation whose result has another type.
    #[inline]
    pub fn convert(&mut self, opcode: Opcode, ty: Type, result: Type, args: &[Value]) -> Value {
        self.op_with(opcode, ty, result, args, InstFlags::empty())
    }

    /// Appends an instruction as it is, unless an equal one has run on every path here.
    pub fn once(&mut self, head: Head, result: Type, args: &[Value]) -> Value {
        let inst = self.intern(head, result, std::iter::empty(), args);
        let zeros =
            self.derive_zeros(Operator { opcode: head.opcode, ty: head.ty, result }, self.func[inst].flags, args);
        self.assume_zeros(self.func.result(inst), zeros)
    }

    /// The flags that the known bits of its sources give an operation.
    #[inline]
    pub fn proven_flags(&self, opcode: Opcode, ty: Type, args: &[Value]) -> InstFlags {
        let source = |index: usize| self.known(args[index]);
        match self.stage {
            _ if !self.tracks_bits => InstFlags::empty(),
            Stage::Canonical => known_bits::flags(opcode, ty, source) - InstFlags::SHORT_FACTORS,
            _ if ty == Type::I32 => known_bits::flags(opcode, ty, source),
            _ => InstFlags::empty(),
        }
    }

    /// An operation with no effect: its value if that is known, else the result of an instruction.
    pub fn op_with(&mut self, opcode: Opcode, ty: Type, result: Type, args: &[Value], flags: InstFlags) -> Value {
        let operator = Operator { opcode, ty, result };
        // How many of the first sources are constants.
        let mut constants = 0;
        for (index, &arg) in args.iter().enumerate() {
            if self.func.is_undef(arg) {
                return self.op_on_zeros(operator, args, flags);
            }
            constants += usize::from(self.func.constant_bits(arg).is_some() & (constants == index));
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

        let mut flags = if opcode == Opcode::G_MUL { flags - InstFlags::SHORT_FACTORS } else { flags };
        flags |= self.proven_flags(opcode, ty, args);
        let zeros = self.derive_zeros(operator, flags, args);
        if zeros == ones(result.bits().max(1)) && result != Type::I1 {
            return self.constant(result, 0);
        }
        if let Some(value) = self.rewrite(operator, args, flags) {
            return value;
        }
        let further = (1..opcode.def_count()).map(|index| opcode.operands()[index].ty);
        let inst = self.intern(Head { flags, ..self.head(opcode, ty) }, result, further, args);
        // What an earlier instruction with fewer flags gives is no more than was known of it then.
        let zeros = if self.stage == Stage::Canonical && self.func[inst].flags != flags { 0 } else { zeros };
        self.assume_zeros(self.func.result(inst), zeros)
    }

    /// A product of words of which only the lowest 24 bits matter, so that the quicker multiplier will do.
    pub fn short_product(&mut self, a: Value, b: Value) -> Value {
        let first_new = self.func.inst_count();
        let product = self.op(Opcode::G_MUL, Type::I32, &[a, b]);
        // A later use of the whole product takes the flag away again.
        if let Some(inst) = self.func.def_if(product, Opcode::G_MUL).filter(|inst| inst.index() >= first_new) {
            self.func[inst].flags |= InstFlags::SHORT_FACTORS;
        }
        product
    }

    /// The result of an operation that works element by element, if a pattern for one element gives it.
    pub(crate) fn rewrite_vectors(&mut self, head: Head, result: Type, args: &[Value]) -> Option<Value> {
        let operator = Operator { opcode: head.opcode, ty: head.ty.scalar(), result: result.scalar() };
        let is_constant = |&arg: &Value| self.func.constant_bits(arg).is_some();
        let mut args = Values::from_slice(args);
        if head.opcode.flags().contains(Flags::COMMUTATIVE) && is_constant(&args[0]) {
            args.swap(0, 1);
        }
        let are_constants = args.iter().all(is_constant);
        let outer_lanes = std::mem::replace(&mut self.lanes, result.lanes());
        let value = if are_constants { self.fold(operator, &args) } else { self.rewrite(operator, &args, head.flags) };
        self.lanes = outer_lanes;
        value
    }

    /// The same with zeros in the place of undefined sources.
    #[cold]
    fn op_on_zeros(&mut self, Operator { opcode, ty, result }: Operator, args: &[Value], flags: InstFlags) -> Value {
        let args: Values = args.iter().map(|&arg| self.defined(arg)).collect();
        self.op_with(opcode, ty, result, &args, flags)
    }

    fn fold(&mut self, operator: Operator, constants: &[Value]) -> Option<Value> {
        let bits: SmallVec<[u64; 4]> = constants.iter().filter_map(|&arg| self.func.constant_bits(arg)).collect();
        self.func.attributes.fold(operator, &bits).map(|bits| self.constant(operator.result, bits))
    }

    fn rewrite(&mut self, operator: Operator, args: &[Value], flags: InstFlags) -> Option<Value> {
        if self.depth == MOST_DEPTH {
            self.has_run_deep = true;
            // The optimizer's patterns may follow a long chain of operations, and can stop anywhere.
            if self.stage == Stage::Canonical {
                return None;
            }
            let message =
                format!("the patterns for {} on {} rewrite each other without end", operator.opcode, operator.ty);
            self.endless.get_or_insert(Error::invalid(self.source, message));
        }
        if self.endless.is_some() {
            return None;
        }
        let outer_flags = std::mem::replace(&mut self.root_flags, flags);
        self.depth += 1;
        let first = self.rules.and_then(|rules| rules.rewrite(operator, self.stage, self, args, self.source));
        let rewritten = first.or_else(|| match self.stage {
            Stage::Canonical => operator.simplify(self, args),
            _ => operator.rewrite(self, args),
        });
        self.depth -= 1;
        self.root_flags = outer_flags;
        rewritten
    }

    /// An equal instruction that has run on every path here, or else a new one.
    pub(crate) fn intern(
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
        for arg in rest.iter() {
            arg.hash(&mut hasher);
        }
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
            // The optimizer's known bits rest on `nsw`, so an instruction cannot lose that.
            let is_bound = self.stage == Stage::Canonical
                && head.opcode != Opcode::G_PTRADD
                && (func[inst].flags - head.flags).contains(InstFlags::NSW);
            if !is_bound && (block == self.block || !is_local && self.dominance.dominates_current(block)) {
                func[inst].flags &= head.flags;
                return inst;
            }
        }
        // New values have consecutive numbers.
        let start = func.new_value(first).index();
        let results = (start..start + 1 + further.len()).map(Value::at);
        for ty in further {
            func.new_value(ty);
        }
        let inst = func.new_inst(head, results, args.iter().copied());
        entry.insert(Available { inst, block: self.block, hash });
        self.insts.push(inst);
        inst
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
        if self.lanes == 1 {
            return self.func.sources_if(value, operator);
        }
        let ty = operator.ty.with_lanes(self.lanes);
        let result = operator.result.with_lanes(self.lanes);
        let sources = self.func.sources_if(value, Operator { ty, result, ..operator })?;
        sources.iter().all(|&source| self.func.ty(source).lanes() == self.lanes).then_some(sources)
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
        match self.stage {
            Stage::Canonical => self.func.constant(ty.with_lanes(self.lanes), bits),
            _ => self.func.constant(if ty == Type::I1 { ty } else { tuple(ty.bits().div_ceil(32) as usize) }, bits),
        }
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
    #[inline]
    fn queries(&self) -> impl Queries<Value> {
        crate::Root { func: self.func, flags: self.root_flags, zeros: |value| self.known_zeros(value) }
    }

    fn operation(&mut self, Operator { opcode, ty, result }: Operator, sources: &[Value], flags: ResultFlags) -> Value {
        let flags = match flags {
            ResultFlags::None => InstFlags::empty(),
            ResultFlags::Kept => self.root_flags,
            ResultFlags::Nsw => InstFlags::NSW,
            ResultFlags::Nuw => InstFlags::NUW,
        };
        match self.stage {
            Stage::Canonical => {
                let flags = flags - InstFlags::EXACT - InstFlags::DISJOINT - InstFlags::NNEG;
                let ty = ty.with_lanes(self.lanes);
                let result = result.with_lanes(self.lanes);
                self.simplify(Head { flags, ..self.head(opcode, ty) }, result, sources)
            }
            _ => self.op_with(opcode, ty, result, sources, flags),
        }
    }

    fn share_flags(&mut self, inner: Value) {
        self.root_flags &= crate::queries::flags_of(self.func, inner);
    }
}
