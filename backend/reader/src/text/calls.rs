//! The syntax of calls.

use gcn_isa::Opcode;
use gcn_mir::{InstFlags, MemoryFlags, Result};

use super::Parser;
use super::attributes::Place;
use super::cursor::length_until;
use crate::ir::{Call, Callee, Convention, Depth, GlobalId, Obstacle, TypeId, Typed};

/// The longest head that is remembered.
const LONGEST_HEAD: usize = 192;

/// What stands between `call` and the arguments, but for a callee that is not a global.
#[derive(Clone)]
pub struct Head {
    flags: InstFlags,
    convention: Convention,
    result_extension: Option<Opcode>,
    pointer: TypeId,
    result: TypeId,
    fixed_count: Option<usize>,
    global: Option<GlobalId>,
}

impl Parser<'_> {
    /// Most calls start just as an earlier one did.
    fn call_head(&mut self) -> Result<Head> {
        let start = self.cursor.position();
        let rest = self.cursor.rest();
        let near = &rest[..rest.len().min(LONGEST_HEAD)];
        let name = length_until(near, |byte| byte == b'@');
        let length = name + length_until(&near[name..], |byte| byte == b'(');
        if let Some(head) = self.call_heads.get(&near[..length]).filter(|_| length < near.len()) {
            self.cursor.jump(start + length);
            return Ok(head.clone());
        }
        let flags = self.flags();
        let convention = self.convention()?;
        let result_extension = self.value_attributes()?.extension;
        let pointer = self.pointer_in_space()?;
        let mut result = self.ty()?;
        let mut fixed_count = None;
        if let Some(signature) = self.ir.types.signature(result) {
            fixed_count = signature.is_variadic.then_some(signature.parameters.len());
            result = signature.result;
        }
        let global = (self.cursor.peek() == b'@').then(|| self.global()).transpose()?;
        let head = Head { flags, convention, result_extension, pointer, result, fixed_count, global };
        if global.is_some() && length == self.cursor.position() - start && length < near.len() {
            self.call_heads.insert(self.cursor.since(start), head.clone());
        }
        Ok(head)
    }

    /// Takes what follows `call`.
    pub(super) fn call(&mut self, tail: MemoryFlags) -> Result<Typed> {
        let Head { flags, convention, result_extension, pointer, result, fixed_count, global } = self.call_head()?;
        let mut obstacle = None;
        let mut name = None;
        let statement;
        let callee = match global {
            Some(global) => Callee::Global(global),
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
            let ty = this.ty()?;
            let attributes = this.value_attributes()?;
            let value = match ty {
                TypeId::METADATA if name.is_none() && this.ir.takes_name(callee) => {
                    name = Some(this.node(Depth::Levels(1))?);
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
        self.ir.call(&Call {
            callee,
            result,
            result_extension,
            arguments,
            flags,
            convention,
            tail,
            name,
            fixed_count,
            obstacle,
        })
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
