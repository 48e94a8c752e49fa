//! Values, hash-consed: equal values are one node.
//!
//! A value is *open* while it holds a variable or an operator that could not be folded yet. Its handle says so, and
//! substitution passes over closed values without looking at them. An open node has a mask with a bit for each
//! variable in it, hashed, so that substitution also passes over nearly all that it would not change.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::symbols::HandleSet;
use super::{Op, RecordId, Store, Symbol, Ty, Type};
use crate::tablegen::syntax::Span;

/// The handle of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(u32);

impl Id {
    pub const UNSET: Self = Self(0);
    pub const ABSENT: Self = Self(1);
    const OPEN: u32 = 1 << 31;
    const FIRST_BIT: u32 = 2;
    const FIRST_INT: u32 = 4;
    const SMALL_INTS: i64 = 256;

    #[inline]
    pub fn bit(set: bool) -> Self {
        Self(Self::FIRST_BIT + u32::from(set))
    }

    /// The integer 0 or 1.
    #[inline]
    pub fn truth(holds: bool) -> Self {
        Self(Self::FIRST_INT + u32::from(holds))
    }

    #[inline]
    pub fn as_bit(self) -> Option<bool> {
        (self.0 & !1 == Self::FIRST_BIT).then_some(self.0 & 1 == 1)
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 & Self::OPEN != 0
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 & !Self::OPEN) as usize
    }
}

/// The bit in the mask of a value that finishing its record can change, though it has no variable.
const FINAL_PASS: u64 = 1 << 63;
/// The bits of a mask that stand for fields and loop variables. Those above stand for template arguments.
const PLAIN_BITS: u32 = 16;

/// `Node::count` of a node whose operands are in the pool.
const POOLED: u8 = 3;

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    /// How many of `words` are operands, or `POOLED`.
    count: u8,
    /// How deeply lists and dags nest in it.
    depth: u16,
    ty: Ty,
    /// Operands, or their start and length in the pool, or the payload of a leaf.
    words: [Id; 2],
    /// The last pass that visited it.
    stamp: u32,
    /// What that pass made of it.
    result: Id,
    mask: u64,
}

#[derive(Default)]
pub struct Values {
    nodes: Vec<Node>,
    /// Where each value is written, or the value that it was made from.
    origins: Vec<Span>,
    /// How many values each is made of, counting through lists and dags.
    sizes: Vec<u32>,
    pool: Vec<Id>,
    set: HandleSet,
    /// The string value of each symbol, or `?` before it is asked for.
    strings: Vec<Id>,
}

impl Values {
    pub fn reserve(&mut self, count: usize) {
        self.nodes.reserve(count);
        self.origins.reserve(count);
        self.sizes.reserve(count);
        self.pool.reserve(count);
        self.strings.reserve(count);
        self.set = HandleSet::with_capacity(count / 8);
    }

    pub fn size(&self) -> usize {
        (size_of::<Node>() + 28) * self.nodes.len() + size_of::<Id>() * self.pool.len()
    }
}

#[inline]
fn hash(op: Op, ty: Ty, words: &[Id]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u64(u64::from(ty.0) << 8 | op as u64);
    for word in words {
        hasher.write_u32(word.0);
    }
    hasher.finish() as u32
}

impl Store {
    pub(super) fn add_constants(&mut self) {
        self.leaf(Op::Unset, Ty::NONE, 0, 0);
        self.leaf(Op::Absent, Ty::NONE, 0, 0);
        self.leaf(Op::Bit, Ty::BIT, 0, 0);
        self.leaf(Op::Bit, Ty::BIT, 1, 0);
        for number in 0..Id::SMALL_INTS {
            self.leaf(Op::Int, Ty::INT, number as u64, 0);
        }
    }

    #[inline]
    fn node(&self, id: Id) -> &Node {
        &self.values.nodes[id.index()]
    }

    #[inline]
    fn push(&mut self, node: Node, open: bool, origin: Span, size: u32) -> Id {
        let id = Id(self.values.nodes.len() as u32 | if open { Id::OPEN } else { 0 });
        self.values.nodes.push(node);
        self.values.origins.push(origin);
        self.values.sizes.push(size);
        id
    }

    /// Adds a leaf that is known to be new.
    fn push_leaf(&mut self, op: Op, ty: Ty, payload: u64, mask: u64) -> Id {
        let words = [Id(payload as u32), Id((payload >> 32) as u32)];
        let node = Node { op, count: 0, depth: 0, ty, words, stamp: 0, result: Id::UNSET, mask };
        self.push(node, mask != 0, Span::default(), 1)
    }

    fn leaf(&mut self, op: Op, ty: Ty, payload: u64, mask: u64) -> Id {
        let words = [Id(payload as u32), Id((payload >> 32) as u32)];
        let hash = hash(op, ty, &words);
        let found = self.values.set.find(hash, |id| {
            let node = self.node(Id(id));
            node.op == op && node.ty == ty && node.words == words
        });
        found.map(Id).unwrap_or_else(|| {
            let id = self.push_leaf(op, ty, payload, mask);
            self.values.set.insert(hash, id.0);
            id
        })
    }

    /// The value `op(operands)`, as it is: nothing is folded.
    /// Equal operators that are written in different places stay apart, so that an error points at the right one.
    pub fn make(&mut self, op: Op, ty: Ty, operands: &[Id], origin: Span) -> Id {
        let is_data = matches!(op, Op::Bits | Op::List | Op::Dag);
        let hash = hash(op, ty, operands) ^ if is_data { 0 } else { origin.start.wrapping_mul(0x9e37_79b9) };
        let found = self.values.set.find(hash, |id| {
            let node = self.node(Id(id));
            node.op == op
                && node.ty == ty
                && self.operands(Id(id)) == operands
                && (is_data || self.origin(Id(id)) == origin)
        });
        if let Some(id) = found {
            return Id(id);
        }
        let (count, words) = match *operands {
            [] => (0, [Id::UNSET; 2]),
            [only] => (1, [only, Id::UNSET]),
            [first, second] => (2, [first, second]),
            _ => (POOLED, [Id(self.values.pool.len() as u32), Id(operands.len() as u32)]),
        };
        if count == POOLED {
            self.values.pool.extend_from_slice(operands);
        }
        let mut node = Node { op, count, depth: 0, ty, words, stamp: 0, result: Id::UNSET, mask: 0 };
        let open = !is_data || operands.iter().any(|operand| operand.is_open());
        if open {
            node.mask = operands.iter().fold(0, |mask, &operand| mask | self.mask(operand));
            if matches!(op, Op::Exists | Op::Instances) || op == Op::Cast && self.kind(ty) == Type::Record {
                node.mask |= FINAL_PASS;
            }
        }
        let mut size = if op == Op::Bits { operands.len() as u32 } else { 1 };
        if matches!(op, Op::List | Op::Dag) {
            for &operand in operands {
                size = size.saturating_add(self.values.sizes[operand.index()]);
                node.depth = node.depth.max(self.node(operand).depth.saturating_add(1));
            }
        }
        let id = self.push(node, open, origin, size);
        self.values.set.insert(hash, id.0);
        id
    }

    #[inline]
    pub fn int(&mut self, number: i64) -> Id {
        if (0..Id::SMALL_INTS).contains(&number) {
            return Id(Id::FIRST_INT + number as u32);
        }
        self.leaf(Op::Int, Ty::INT, number as u64, 0)
    }

    pub fn symbol_string(&mut self, symbol: Symbol) -> Id {
        let index = symbol.0 as usize;
        if self.values.strings.len() <= index {
            self.values.strings.resize(index + 1, Id::UNSET);
        }
        if self.values.strings[index] == Id::UNSET {
            self.values.strings[index] = self.push_leaf(Op::String, Ty::STRING, symbol.0.into(), 0);
        }
        self.values.strings[index]
    }

    pub fn string(&mut self, text: &str) -> Id {
        let symbol = self.symbols.intern(text);
        self.symbol_string(symbol)
    }

    /// A string that was written in `[{ }]`, which changes only how it is printed.
    pub fn code(&mut self, symbol: Symbol) -> Id {
        self.leaf(Op::Code, Ty::STRING, symbol.0.into(), 0)
    }

    pub fn bits(&mut self, bits: &[Id]) -> Id {
        let ty = self.intern_type(Type::Bits(bits.len()));
        self.make(Op::Bits, ty, bits, Span::default())
    }

    /// The value that refers to a record whose parents are all known.
    pub fn def(&mut self, record: RecordId) -> Id {
        if self[record].value == Id::UNSET {
            self[record].value = self.push_leaf(Op::Def, self.type_of_record(record), record.0.into(), 0);
        }
        self[record].value
    }

    /// A value that only carries a type, as the operand of `!isa` and `!exists`.
    pub fn type_marker(&mut self, ty: Ty) -> Id {
        self.leaf(Op::Absent, ty, 0, 0)
    }

    pub fn anonymous_name(&mut self, number: u32) -> Id {
        self.push_leaf(Op::AnonymousName, Ty::STRING, number.into(), FINAL_PASS)
    }

    /// A field or loop variable. Variables of the same name are the same variable.
    pub fn variable(&mut self, name: Symbol, ty: Ty) -> Id {
        self.leaf(Op::Variable, ty, name.0.into(), 1 << (name.0 % PLAIN_BITS))
    }

    /// The template argument at `position`, whose `name` includes that of its class.
    pub fn parameter(&mut self, name: Symbol, ty: Ty, position: usize) -> Id {
        let bit = PLAIN_BITS + position as u32 % (FINAL_PASS.ilog2() - PLAIN_BITS);
        self.leaf(Op::Variable, ty, name.0.into(), 1 << bit)
    }

    #[inline]
    pub fn op(&self, id: Id) -> Op {
        self.node(id).op
    }

    #[inline]
    pub fn ty(&self, id: Id) -> Ty {
        self.node(id).ty
    }

    #[inline]
    pub fn mask(&self, id: Id) -> u64 {
        if id.is_open() { self.node(id).mask } else { 0 }
    }

    pub fn has_variables(&self, id: Id) -> bool {
        self.mask(id) & !FINAL_PASS != 0
    }

    #[inline]
    pub fn origin(&self, id: Id) -> Span {
        self.values.origins[id.index()]
    }

    /// How many values a list or dag is made of, and how deeply it nests.
    pub fn extent(&self, id: Id) -> (usize, usize) {
        (self.values.sizes[id.index()] as usize, self.node(id).depth.into())
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[Id] {
        let node = self.node(id);
        match node.count {
            POOLED => &self.values.pool[node.words[0].0 as usize..][..node.words[1].0 as usize],
            count => &node.words[..count.into()],
        }
    }

    /// The operands of `id`, if it is an `op`.
    #[inline]
    pub fn operands_of(&self, op: Op, id: Id) -> Option<&[Id]> {
        (self.op(id) == op).then(|| self.operands(id))
    }

    /// What the pass numbered `stamp` made of an open value, if it was the last to visit it.
    #[inline]
    pub fn recall(&self, id: Id, stamp: u32) -> Option<Id> {
        (self.node(id).stamp == stamp).then_some(self.node(id).result)
    }

    #[inline]
    pub fn remember(&mut self, id: Id, stamp: u32, result: Id) {
        let node = &mut self.values.nodes[id.index()];
        (node.stamp, node.result) = (stamp, result);
    }

    /// The payload of an `Int`, a `Bit` or an `AnonymousName`.
    #[inline]
    pub(super) fn number(&self, id: Id) -> i64 {
        let [low, high] = self.node(id).words;
        i64::from(low.0) | i64::from(high.0) << 32
    }

    /// The name of a variable, or the text of a string.
    #[inline]
    pub fn symbol(&self, id: Id) -> Symbol {
        Symbol(self.node(id).words[0].0)
    }

    #[inline]
    pub fn as_symbol(&self, id: Id) -> Option<Symbol> {
        matches!(self.op(id), Op::String | Op::Code).then(|| self.symbol(id))
    }

    #[inline]
    pub fn as_str(&self, id: Id) -> Option<&str> {
        self.as_symbol(id).map(|symbol| &self.symbols[symbol])
    }

    #[inline]
    pub fn as_def(&self, id: Id) -> Option<RecordId> {
        (self.op(id) == Op::Def).then(|| RecordId(self.node(id).words[0].0))
    }
}
