//! Blocks of constants.

use gcn_mir::Result;

use super::attributes::skip_range;
use super::codes::{self, block};
use super::{Fields, Reader, unrotate};
use crate::ir::{Class, Constant, ConstantId, Operator, Span, TypeId};

const SET_TYPE: u64 = 1;
const NULL: u64 = 2;
const UNDEF: u64 = 3;
const INTEGER: u64 = 4;
const WIDE_INTEGER: u64 = 5;
const FLOAT: u64 = 6;
const AGGREGATE: u64 = 7;
const STRING: u64 = 8;
const C_STRING: u64 = 9;
const BINARY: u64 = 10;
const CAST: u64 = 11;
const PLAIN_ADDRESS: u64 = 12;
const SELECT: u64 = 13;
const EXTRACT_ELEMENT: u64 = 14;
const INSERT_ELEMENT: u64 = 15;
const SHUFFLE: u64 = 16;
const COMPARE: u64 = 17;
const RESIZING_SHUFFLE: u64 = 19;
const INBOUNDS_ADDRESS: u64 = 20;
const BLOCK_ADDRESS: u64 = 21;
const DATA: u64 = 22;
const ADDRESS_WITH_MARKED_INDEX: u64 = 24;
const POISON: u64 = 26;
const LOCAL_EQUIVALENT: u64 = 27;
const NO_CFI: u64 = 29;
const ASSEMBLY: u64 = 30;
const ADDRESS_WITH_RANGE: u64 = 31;
const ADDRESS: u64 = 32;

/// The constant that has this number as a value.
pub fn constant_id(field: u64) -> ConstantId {
    ConstantId(field.try_into().unwrap_or(u32::MAX))
}

impl Reader<'_> {
    pub(super) fn constant_block(&mut self) -> Result<()> {
        let mut ty = TypeId::I32;
        self.records(block::CONSTANTS, |this, record| {
            if record.code == SET_TYPE {
                ty = this.ty(&mut record.fields())?;
            } else {
                let constant = this.constant_record(record.code, record.fields(), ty)?;
                this.ir.constants.push(ty, constant);
            }
            Ok(())
        })
    }

    fn constant_record(&mut self, code: u64, mut fields: Fields, ty: TypeId) -> Result<Constant> {
        let constants = &mut self.ir.constants;
        let all = fields.0.iter().copied();
        let mut expression = |operator, operands: &[u64]| {
            Constant::Expression(
                operator,
                Span::push(&mut constants.operands, operands.iter().copied().map(constant_id)),
            )
        };
        Ok(match (code, fields.0) {
            (NULL, _) => Constant::Zero,
            (UNDEF | POISON, _) => Constant::Undef,
            (INTEGER, &[rotated]) => Constant::Bits(unrotate(rotated)),
            (FLOAT, &[bits]) => Constant::Bits(bits),
            (WIDE_INTEGER, _) => Constant::Wide(Span::push(&mut constants.words, all.map(unrotate))),
            (DATA | STRING, _) => Constant::Data(Span::push(&mut constants.words, all)),
            (C_STRING, _) => Constant::Data(Span::push(&mut constants.words, all.chain([0]))),
            (AGGREGATE, _) => Constant::List(Span::push(&mut constants.operands, all.map(constant_id))),
            (LOCAL_EQUIVALENT | NO_CFI, &[_, global]) => constants.get(constant_id(global))?.1,
            (BINARY, &[operation, left, right, ref flags @ ..]) => {
                let is_float = self.ir.types[ty].class == Class::Float;
                let flags = codes::flags(flags.first().copied(), is_float);
                expression(Operator::Binary(codes::binary(operation, is_float)?, flags), &[left, right])
            }
            (CAST, &[cast, _, value]) => expression(Operator::Cast(codes::cast(cast)?), &[value]),
            (COMPARE, &[_, left, right, test]) => {
                expression(Operator::Compare(codes::predicate(test)?), &[left, right])
            }
            (SELECT, operands) => expression(Operator::Select, operands),
            (EXTRACT_ELEMENT, &[_, vector, _, index]) => expression(Operator::ExtractElement, &[vector, index]),
            (INSERT_ELEMENT, &[vector, new, _, index]) => expression(Operator::InsertElement, &[vector, new, index]),
            (SHUFFLE, operands) | (RESIZING_SHUFFLE, [_, operands @ ..]) => expression(Operator::Shuffle, operands),
            (PLAIN_ADDRESS | INBOUNDS_ADDRESS | ADDRESS_WITH_MARKED_INDEX | ADDRESS_WITH_RANGE | ADDRESS, _) => {
                let source = self.ty(&mut fields)?;
                let flags = match code {
                    PLAIN_ADDRESS | INBOUNDS_ADDRESS => (code == INBOUNDS_ADDRESS).into(),
                    ADDRESS_WITH_MARKED_INDEX => fields.next()? & 1,
                    _ => fields.next()?,
                };
                if code == ADDRESS_WITH_RANGE {
                    let bits = fields.next()?;
                    skip_range(&mut fields, bits)?;
                }
                // Each operand follows its type.
                let operands = fields.0.iter().skip(1).step_by(2).copied().map(constant_id);
                let operator = Operator::ElementAddress(source, codes::address_flags(flags));
                Constant::Expression(operator, Span::push(&mut self.ir.constants.operands, operands))
            }
            (ASSEMBLY, [_function_type, _flags, length, rest @ ..])
                if let Some((text, [_, constraints @ ..])) = rest.split_at_checked(*length as usize) =>
            {
                let [text, constraints] =
                    [text, constraints].map(|it| Span::push(&mut constants.words, it.iter().copied()));
                Constant::Assembly(text, constraints)
            }
            (BLOCK_ADDRESS, _) => Constant::Refused("`blockaddress`"),
            _ => Constant::Refused("a constant of an unknown kind"),
        })
    }
}
