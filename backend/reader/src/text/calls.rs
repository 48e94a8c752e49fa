//! The syntax of calls.

use gcn_mir::{MemoryFlags, Result};

use super::Parser;
use super::attributes::Place;
use crate::ir::{Call, Callee, Obstacle, TypeId, Typed};

impl Parser<'_> {
    /// Takes what follows `call`.
    pub(super) fn call(&mut self, tail: MemoryFlags) -> Result<Typed> {
        let (mut obstacle, mut name) = (None, None);
        let (flags, convention) = (self.flags(), self.convention()?);
        let result_extension = self.value_attributes()?.extension;
        let (pointer, mut result) = (self.pointer_in_space()?, self.ty()?);
        if let Some(signature) = self.ir.types.signature(result) {
            obstacle = signature.is_variadic.then_some(Obstacle::Variadic);
            result = signature.result;
        }
        let statement;
        let callee = match self.cursor.peek() {
            b'@' => Callee::Global(self.global()?),
            _ if self.cursor.eat_word("asm") => {
                while ["sideeffect", "alignstack", "inteldialect", "unwind"].iter().any(|it| self.cursor.eat_word(it)) {
                }
                statement = (self.cursor.string()?, self.cursor.expect(b',')?, self.cursor.string()?);
                Callee::Assembly(&statement.0, &statement.2)
            }
            _ => Callee::Pointer(self.value(pointer)?),
        };
        self.spare.arguments.clear();
        self.list(b'(', b')', |this| {
            let (ty, attributes) = (this.ty()?, this.value_attributes()?);
            let value = match ty {
                TypeId::METADATA if this.ir.takes_name(callee) => {
                    name = Some(this.node(1)?);
                    Typed::METADATA
                }
                TypeId::METADATA => this.metadata_argument()?,
                _ => this.value(ty)?,
            };
            this.spare.arguments.push((value, attributes));
            Ok(())
        })?;
        self.function_attributes(Place::Open, None)?;
        if self.cursor.peek() == b'[' {
            self.list(b'[', b']', |this| {
                obstacle = obstacle.or(Obstacle::of_bundle(this.cursor.raw_string()?));
                this.cursor.skip_brackets::<b'(', b')'>()
            })?;
        }
        let arguments = &self.spare.arguments;
        self.ir.call(&Call { callee, result, result_extension, arguments, flags, convention, tail, name, obstacle })
    }

    /// Passes over what follows `metadata`. A value there is not a use.
    fn metadata_argument(&mut self) -> Result<Typed> {
        if self.cursor.peek() == b'!' {
            self.skip_node()?;
        } else {
            let ty = self.ty()?;
            if self.cursor.peek() == b'%' {
                self.cursor.name(1)?;
            } else {
                self.constant(ty, 0)?;
            }
        }
        Ok(Typed::METADATA)
    }
}
