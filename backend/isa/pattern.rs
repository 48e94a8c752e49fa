//! The matchers that the patterns in `defs/patterns/` become, and what they need from the pass that runs them.
//!
//! All but the canonical patterns see legalized code. A value there is a boolean, a word or a tuple of words, and an operation's types say
//! how it reads them. So reinterpreting bits is never an operation.

use crate::rules::Query;
use crate::table::generated;
use crate::{Feature, Modifier, Opcode, Reg, SourceMods, Target, Type, TypeKind, eval};

/// A generic operation with its types.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Operator {
    /// The operation.
    pub opcode: Opcode,
    /// The type that it works in.
    pub ty: Type,
    /// The type of its first result.
    pub result: Type,
}

impl Operator {
    /// Its result on constants, unless that is poison or it has effects.
    #[inline]
    pub fn fold(self, sources: &[u64]) -> Option<u64> {
        eval::fold(self.opcode, self.ty, self.result, sources)
    }
}

/// Whether a result is one value for the wave, or one for each lane. A lane mask counts as the latter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Unit {
    Scalar,
    Vector,
}

/// How a matcher looks at code and builds on it.
pub trait Context {
    /// An SSA value or a constant.
    type Value: Copy + Eq;

    /// The processor.
    fn target(&self) -> Target;
    /// The sources of the operation that defines a value, if it is this one and may be looked into.
    fn sources<const N: usize>(&self, value: Self::Value, operator: Operator) -> Option<[Self::Value; N]>;
    /// Why [`Self::sources`] does not look into a value although this operation defines it, for people.
    fn obstacle(&self, _value: Self::Value, _operator: Operator) -> Option<&'static str> {
        None
    }
    /// The two words that a value is put together from, if it is.
    fn halves(&mut self, value: Self::Value) -> Option<[Self::Value; 2]>;
    /// The bits of a constant.
    fn bits(&self, value: Self::Value) -> Option<u64>;

    /// A constant.
    fn constant(&mut self, ty: Type, bits: u64) -> Self::Value;
    /// One word of a tuple.
    fn word(&mut self, tuple: Self::Value, index: usize) -> Self::Value;
    /// A tuple of two words.
    fn pair(&mut self, low: Self::Value, high: Self::Value) -> Self::Value;
    /// The second result of the instruction that was built for `first`.
    fn second(&self, first: Self::Value) -> Self::Value;
}

/// The flags of an operation that a pattern builds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ResultFlags {
    /// It has none.
    None,
    /// Those of what it replaces.
    Kept,
    /// No signed wrap.
    Nsw,
    /// No unsigned wrap.
    Nuw,
}

/// The context of combines and expansions.
pub trait Rewriter: Context {
    /// What answers for the operation at hand.
    fn queries(&self) -> impl Queries<Self::Value>;

    /// Builds a generic operation, which is rewritten in its turn.
    fn operation(&mut self, operator: Operator, sources: &[Self::Value], flags: ResultFlags) -> Self::Value;

    /// Leaves of those flags only the ones that the definition of a matched value has too.
    fn share_flags(&mut self, inner: Self::Value);
}

/// A source of a machine instruction.
#[derive(Clone, Copy, Debug)]
pub enum Source<V> {
    /// A value or a constant, with modifiers besides those that the selector folds.
    Value(V, SourceMods),
    /// A register that is not allocated.
    Reg(Reg),
    /// An optional operand that is left out.
    Off,
}

/// The context of selection.
pub trait Selector: Context {
    /// What answers for the operation at hand.
    fn queries(&self) -> impl Queries<Self::Value>;

    /// Builds a machine instruction, and gives its first result if it has one.
    fn instruction(
        &mut self,
        opcode: Opcode,
        sources: &[Source<Self::Value>],
        modifiers: &[(Modifier, u64)],
    ) -> Self::Value;
}

generated!("patterns");
