//! What an operator asks of the types of its result and its sources.

use std::fmt;

use crate::Type;

/// Which types a type variable stands for. Vectors count as their elements.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Constraint {
    /// Every type.
    Any,
    /// Integers.
    Int,
    /// Floating-point numbers of every format.
    Float,
}

impl Constraint {
    /// Whether the type is one of them.
    pub fn admits(self, ty: Type) -> bool {
        self == Self::Any || (self == Self::Float) == ty.is_float()
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "any type",
            Self::Int => "an integer",
            Self::Float => "a floating-point number",
        })
    }
}

/// The type of one operand of an operator.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Slot {
    /// Just this type.
    Fixed(Type),
    /// A type variable, by name. Slots with one name have one type, which each use of the operator decides.
    Variable(String, Constraint),
    /// Any type, whatever the other operands have.
    Anything,
}

/// How the size of an operator's result compares with that of its first source.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Size {
    /// As many elements, each wider.
    Wider,
    /// As many elements, each narrower.
    Narrower,
    /// As many bits.
    Same,
    /// Twice the bits.
    Double,
    /// Half the bits.
    Half,
}

impl Size {
    /// Whether the two types compare like this.
    pub fn holds(self, result: Type, source: Type) -> bool {
        match self {
            Self::Wider => result.lanes == source.lanes && result.scalar_bits > source.scalar_bits,
            Self::Narrower => result.lanes == source.lanes && result.scalar_bits < source.scalar_bits,
            Self::Same => result.bits() == source.bits(),
            Self::Double => result.bits() == 2 * source.bits(),
            Self::Half => 2 * result.bits() == source.bits(),
        }
    }

    /// Whether the operator takes a vector whole, and not by element.
    pub fn is_of_whole_values(self) -> bool {
        !matches!(self, Self::Wider | Self::Narrower)
    }
}

/// The operands of an operator with one result.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Signature {
    /// Its result.
    pub result: Slot,
    /// Its sources.
    pub sources: Vec<Slot>,
    /// Whether any number of further sources, of any type, may follow.
    pub variadic: bool,
    /// How the result's size compares with the first source's.
    pub size: Option<Size>,
}

impl Signature {
    /// A signature with just these operands.
    pub fn new(result: Slot, sources: Vec<Slot>) -> Self {
        Self { result, sources, variadic: false, size: None }
    }

    /// Whether every operand has a type or a type variable.
    pub fn is_complete(&self) -> bool {
        !self.variadic && self.sources.iter().chain([&self.result]).all(|slot| *slot != Slot::Anything)
    }

    /// Whether a vector in this source is taken apart, so that the operator works on each element by itself.
    pub fn takes_by_element(&self, source: usize) -> bool {
        matches!(self.sources.get(source), Some(Slot::Variable(..))) && !self.size.is_some_and(Size::is_of_whole_values)
    }

    /// The type variables, in order of first appearance, the result's last.
    pub fn variables(&self) -> Vec<(&str, Constraint)> {
        let mut variables = Vec::new();
        for slot in self.sources.iter().chain([&self.result]) {
            if let Slot::Variable(name, constraint) = slot
                && !variables.contains(&(name.as_str(), *constraint))
            {
                variables.push((name, *constraint));
            }
        }
        variables
    }
}
