//! Comparisons of integers, as the orders of their sources for which they hold.

use gcn_isa::Opcode;

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;

/// A set of the three orders of two numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Relation {
    orders: u8,
    /// False for the equalities.
    is_signed: bool,
}

const ALL: [(Opcode, u8, bool); 10] = [
    (Opcode::G_EQ, EQUAL, false),
    (Opcode::G_NE, LESS | GREATER, false),
    (Opcode::G_ULT, LESS, false),
    (Opcode::G_ULE, LESS | EQUAL, false),
    (Opcode::G_UGT, GREATER, false),
    (Opcode::G_UGE, GREATER | EQUAL, false),
    (Opcode::G_SLT, LESS, true),
    (Opcode::G_SLE, LESS | EQUAL, true),
    (Opcode::G_SGT, GREATER, true),
    (Opcode::G_SGE, GREATER | EQUAL, true),
];

impl Relation {
    pub fn of(opcode: Opcode) -> Option<Self> {
        ALL.iter().find(|row| row.0 == opcode).map(|&(_, orders, is_signed)| Self { orders, is_signed })
    }

    pub fn opcode(self) -> Opcode {
        ALL.iter().find(|row| (row.1, row.2) == (self.orders, self.is_signed)).expect("each relation is a comparison").0
    }

    fn is_equality(self) -> bool {
        self.orders == EQUAL || self.orders == LESS | GREATER
    }

    pub fn opposite(self) -> Self {
        Self { orders: self.orders ^ (LESS | EQUAL | GREATER), ..self }
    }

    /// The same of the sources in the other order.
    pub fn swapped(self) -> Self {
        Self { orders: self.orders & EQUAL | (self.orders & LESS) << 2 | (self.orders & GREATER) >> 2, ..self }
    }

    pub fn signed(self) -> Self {
        Self { is_signed: !self.is_equality(), ..self }
    }

    /// The outcome of another comparison of `x` with a second value, if this one holds of `x` and a first.
    ///
    /// `order` gives that of the first value to the second, with or without their signs.
    pub fn decides(self, other: Self, order: impl Fn(bool) -> std::cmp::Ordering) -> Option<bool> {
        if self.is_signed != other.is_signed && !self.is_equality() && !other.is_equality() {
            return None;
        }
        let possible = match order(self.is_signed || other.is_signed) {
            std::cmp::Ordering::Equal => self.orders,
            std::cmp::Ordering::Less if self.orders & GREATER == 0 => LESS,
            std::cmp::Ordering::Greater if self.orders & LESS == 0 => GREATER,
            _ => return None,
        };
        (possible & other.orders == 0).then_some(false).or((possible & !other.orders == 0).then_some(true))
    }
}
