//! The second pass, which threads can share.

use gcn_mir::Result;

use super::function::Definition;
use super::names::Locals;
use super::types::RecentType;
use super::{Parser, Spare};
use crate::bodies::BodyReader;
use crate::ir::Translator;

impl<'a> BodyReader for Parser<'a> {
    type Definition = Definition<'a>;

    fn size(definition: &Definition<'a>) -> usize {
        definition.extent.len()
    }

    fn read(&mut self, definition: &Definition<'a>) -> Result<()> {
        self.function_body(definition)
    }

    fn into_translator(self) -> Translator {
        self.ir
    }

    fn translator(&mut self) -> &mut Translator {
        &mut self.ir
    }

    fn fork(&self) -> Self {
        Self {
            cursor: self.cursor,
            ir: self.ir.fork(),
            is_linked: self.is_linked,
            named_types: self.named_types.clone(),
            globals: self.globals.clone(),
            groups: self.groups.clone(),
            nodes: self.nodes.clone(),
            effects: self.effects.clone(),
            locals: Locals::new(0),
            long_flags: Default::default(),
            recent_types: [RecentType::NONE; _],
            call_heads: Default::default(),
            last_group: None,
            function_section: Default::default(),
            spare: Spare::default(),
        }
    }
}
