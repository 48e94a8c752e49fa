//! The table of types.

use gcn_mir::Result;

use super::codes::block;
use super::{Fields, Reader};
use crate::error::unsupported;
use crate::ir::{Signature, TypeId};

const COUNT: u64 = 1;
const VOID: u64 = 2;
const FLOAT: u64 = 3;
const DOUBLE: u64 = 4;
const LABEL: u64 = 5;
const OPAQUE: u64 = 6;
const INTEGER: u64 = 7;
const TYPED_POINTER: u64 = 8;
const HALF: u64 = 10;
const ARRAY: u64 = 11;
const VECTOR: u64 = 12;
const X86_FP80: u64 = 13;
const FP128: u64 = 14;
const PPC_FP128: u64 = 15;
const METADATA: u64 = 16;
const LITERAL_STRUCT: u64 = 18;
const NAME: u64 = 19;
const NAMED_STRUCT: u64 = 20;
const FUNCTION: u64 = 21;
const TOKEN: u64 = 22;
const BFLOAT: u64 = 23;
const POINTER: u64 = 25;
const TARGET: u64 = 26;

impl Reader<'_> {
    pub(super) fn type_table(&mut self) -> Result<()> {
        let mut name = Vec::new();
        self.records(block::TYPES, |this, record| {
            let ty = match record.code {
                COUNT => return Ok(()),
                NAME => {
                    name.clear();
                    name.extend(record.fields().0.iter().map(|&letter| letter as u8));
                    return Ok(());
                }
                TARGET => this.ir.types.target(&name)?,
                code => this.type_record(code, record.fields())?,
            };
            this.types.push(ty);
            Ok(())
        })
    }

    fn type_record(&mut self, code: u64, mut fields: Fields) -> Result<TypeId> {
        Ok(match code {
            VOID => TypeId::VOID,
            LABEL => TypeId::LABEL,
            METADATA => TypeId::METADATA,
            TOKEN => TypeId::TOKEN,
            HALF => TypeId::HALF,
            BFLOAT => TypeId::BFLOAT,
            FLOAT => TypeId::FLOAT,
            DOUBLE => TypeId::DOUBLE,
            INTEGER => self.ir.types.int(fields.next()?)?,
            POINTER => self.ir.types.pointer(fields.next()?)?,
            TYPED_POINTER => self.ir.types.pointer(fields.take::<2>()?[1])?,
            OPAQUE => self.ir.types.named_struct(),
            ARRAY | VECTOR => match (fields.next()?, self.ty(&mut fields)?) {
                (length, element) if code == ARRAY => self.ir.types.array(element, length),
                _ if fields.optional().is_some_and(|is_scalable| is_scalable != 0) => {
                    return unsupported("a scalable vector");
                }
                (lanes, element) => self.ir.types.vector(element, lanes)?,
            },
            LITERAL_STRUCT | NAMED_STRUCT => {
                let is_packed = fields.next()? != 0;
                let members = self.type_list(fields)?;
                if code == LITERAL_STRUCT {
                    return Ok(self.ir.types.literal_struct(&members, is_packed));
                }
                let ty = self.ir.types.named_struct();
                self.ir.types.set_fields(ty, &members, is_packed);
                ty
            }
            FUNCTION => {
                let is_variadic = fields.next()? != 0;
                let result = self.ty(&mut fields)?;
                let parameters = self.type_list(fields)?;
                self.ir.types.function(Signature { result, parameters, is_variadic })
            }
            X86_FP80 | FP128 | PPC_FP128 => return unsupported("a floating-point type of over 64 bits"),
            _ => return unsupported(format_args!("the type with the code {code}")),
        })
    }

    fn type_list(&self, mut fields: Fields) -> Result<Vec<TypeId>> {
        let mut types = Vec::with_capacity(fields.0.len());
        while !fields.is_empty() {
            types.push(self.ty(&mut fields)?);
        }
        Ok(types)
    }
}
