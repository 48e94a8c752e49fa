//! Fills in the fields whose value was unknown when they were assembled, or leaves a relocation for them.

use std::ops::Range;

use super::State;
use super::data::values_of_size;
use super::diagnostic::{Fault, Result};
use super::expression::{Expression, Operator, Term};
use super::symbols::{NOT_AN_ADDRESS, Value};
use crate::object::{Binding, Place, Relocation, RelocationKind, SectionId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    /// An integer of this many bytes.
    Data(usize),
    /// This many bytes after an instruction.
    Literal(usize),
    /// The distance of a branch.
    Branch,
    /// A number in LEB128, which takes five bytes however small it is.
    PaddedNumber,
}

impl Field {
    pub fn size(self) -> usize {
        match self {
            Self::Data(size) | Self::Literal(size) => size,
            Self::PaddedNumber => 5,
            Self::Branch => RelocationKind::Rel16.size(),
        }
    }
}

pub(super) struct Fixup {
    pub section: SectionId,
    pub offset: u64,
    pub field: Field,
    pub expression: Expression,
}

impl State<'_> {
    pub(super) fn resolve(&mut self, fixup: &Fixup, range: Range<usize>) -> Result {
        let Fixup { section, offset, field, .. } = *fixup;
        let refuse = |message: &str| Err(Fault::new(range.clone(), message));
        let Value { plus, minus, mut constant, kind } = self.evaluate(&fixup.expression, range.clone())?;
        let size = field.size();
        let Some(symbol) = plus else {
            return match field {
                _ if minus.is_some() => refuse(NOT_AN_ADDRESS),
                Field::Branch => refuse("a branch goes to a label, or by a number that is defined before it"),
                Field::PaddedNumber if values_of_size(4).contains(&constant) => {
                    let group =
                        |index: usize| (constant >> (7 * index)) as u8 & 0x7f | if index + 1 < size { 0x80 } else { 0 };
                    self.object[section].data[offset as usize..][..size]
                        .copy_from_slice(&std::array::from_fn::<_, 5, _>(group));
                    Ok(())
                }
                Field::PaddedNumber => refuse(&format!("{constant} does not fit 32 bits")),
                _ if !values_of_size(size).contains(&constant) => {
                    refuse(&format!("{constant} does not fit {} bits", 8 * size))
                }
                _ => {
                    self.object[section].data[offset as usize..][..size]
                        .copy_from_slice(&constant.to_le_bytes()[..size]);
                    Ok(())
                }
            };
        };

        // Subtracting a place in the field's own section makes the value relative to the field.
        match minus.map(|minus| self.symbols[minus].place) {
            None => {}
            Some(Place::In(its, start)) if its == section && field != Field::Branch => {
                constant = constant.wrapping_add_unsigned(offset).wrapping_sub_unsigned(start);
            }
            Some(_) => return refuse("only a label of this section can be subtracted from another section's symbol"),
        }
        let is_literal = matches!(field, Field::Literal(_));
        let is_relative = minus.is_some() || (is_literal && !self.ends_in_subtraction(&fixup.expression));
        let relocation = match (kind, size, is_relative) {
            (Some(kind), ..) if kind.size() == size || is_literal && kind.size() < size => kind,
            (None, ..) if field == Field::Branch => RelocationKind::Rel16,
            (None, 4, true) => RelocationKind::Rel32,
            (None, 4, false) => RelocationKind::Abs32,
            (None, 8, true) => RelocationKind::Rel64,
            (None, 8, false) => RelocationKind::Abs64,
            _ => return refuse(&format!("this relocation does not fit a field of {} bits", 8 * size)),
        };

        let target = &self.symbols[symbol];
        let may_be_external =
            field != Field::Branch && (!self.options.self_contained || target.binding == Binding::Weak);
        match target.place {
            // Such as a variable in the LDS, which has no address here.
            Place::Undefined if !may_be_external && crate::debug::is_debug(&self.object[section]) => Ok(()),
            Place::Undefined if !may_be_external => refuse(&format!("`{}` is not defined", target.name)),
            Place::In(its, start)
                if its == section && target.binding == Binding::Local && kind.is_none() && relocation.is_relative() =>
            {
                let bytes = &mut self.object[section].data[offset as usize..];
                match relocation.apply(bytes, offset, start.wrapping_add_signed(constant)) {
                    Some(()) => Ok(()),
                    None => refuse("the target is out of reach, or is not at a whole word"),
                }
            }
            _ => {
                self.object[section].relocations.push(Relocation {
                    offset,
                    kind: relocation,
                    symbol,
                    addend: constant,
                });
                Ok(())
            }
        }
    }

    /// `llvm-mc` takes a symbol in a literal as relative to the literal, unless the expression is a difference.
    fn ends_in_subtraction(&self, expression: &Expression) -> bool {
        let Expression::Symbolic(terms) = expression else { return false };
        matches!(self.symbols.terms[terms.end - 1], Term::Apply(Operator::Subtract))
    }
}
