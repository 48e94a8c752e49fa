//! Metadata nodes, as far as a reader has been asked to follow them.

/// A metadata node or one of its operands.
#[derive(Clone, PartialEq, Debug)]
pub enum Node {
    Tuple(Vec<Node>),
    String(String),
    /// The bits of a constant integer or floating-point number.
    Number(u64),
    /// A tuple that lies too deep to be read, by its number.
    Reference(u32),
    Other,
}

impl Node {
    pub(super) fn operands(&self) -> &[Self] {
        if let Self::Tuple(operands) = self { operands } else { &[] }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

/// How far to follow the tuples in a node.
#[derive(Clone, Copy, Debug)]
pub enum Depth {
    /// This many levels of all of them.
    Levels(u32),
    /// The same, but only through second operands. That is the way from a type to its root.
    Ancestors(u32),
}

impl Depth {
    /// Whether the node itself is not to be read.
    pub fn is_spent(self) -> bool {
        matches!(self, Self::Levels(0) | Self::Ancestors(0))
    }

    /// What is left for the operand with this index.
    pub fn of_operand(self, index: usize) -> Self {
        match self {
            Self::Levels(levels) => Self::Levels(levels - 1),
            Self::Ancestors(levels) if index == 1 => Self::Ancestors(levels - 1),
            Self::Ancestors(_) => Self::Levels(0),
        }
    }
}
