//! The syntax of metadata. A node is passed over where it is defined, and read only if something needs it.

use gcn_mir::Result;

use super::Parser;
use super::cursor::Name;
use crate::ir::{Depth, Effect, FunctionNote, InstructionNote, ModuleNote, Node};

impl<'a> Parser<'a> {
    /// Takes a definition that starts with `!`. Gives a named list that matters, with the place of its nodes.
    pub(super) fn metadata_definition(&mut self) -> Result<Option<(ModuleNote, usize)>> {
        let start = self.cursor;
        let name = self.cursor.name(1)?;
        self.cursor.expect(b'=')?;
        self.cursor.eat_word("distinct");
        let position = self.cursor.position();
        if self.cursor.peek_at(1).is_ascii_digit() {
            return self.cursor.expected("a metadata node");
        }
        self.skip_node()?;
        match name {
            Name::Text(name) => Ok(ModuleNote::from_name(name).map(|note| (note, position))),
            Name::Number(number) if std::mem::replace(self.nodes.entry(number), position as u32) == 0 => Ok(None),
            Name::Number(_) => start.fail(format!("{} is defined twice", name.with_sigil('!'))),
        }
    }

    /// Applies the named list that is next to the module.
    pub(super) fn named_metadata(&mut self, note: ModuleNote) -> Result<()> {
        self.cursor.expect(b'!')?;
        self.list(b'{', b'}', |this| {
            let node = this.node(Depth::Levels(1))?;
            this.ir.note_module(note, &node)
        })
    }

    /// Passes over a node, a string or a reference, all of which start with `!`.
    #[inline]
    pub(super) fn skip_node(&mut self) -> Result<()> {
        let cursor = &mut self.cursor;
        cursor.expect(b'!')?;
        match cursor.peek() {
            b'0'..=b'9' => cursor.number().map(drop),
            b'{' => cursor.skip_brackets::<b'{', b'}'>(),
            b'"' => cursor.raw_string().map(drop),
            b'A'..=b'Z' => {
                cursor.advance(cursor.word().len());
                cursor.skip_brackets::<b'(', b')'>()
            }
            _ => cursor.expected("a metadata node"),
        }
    }

    /// Takes an operand of a node, and follows its tuples this far.
    pub(super) fn node(&mut self, depth: Depth) -> Result<Node> {
        let start = self.cursor;
        if self.cursor.eat_word("null") {
            return Ok(Node::Other);
        }
        if self.cursor.peek() != b'!' {
            let ty = self.ty()?;
            let number = self.small_number(ty);
            return number.map_or_else(|| self.constant(ty, 0).map(|_| Node::Other), |bits| Ok(Node::Number(bits)));
        }
        let mut operands = Vec::new();
        match self.cursor.peek_at(1) {
            b'"' => {
                self.cursor.advance(1);
                return Ok(Node::String(String::from_utf8_lossy(&self.cursor.string()?).into_owned()));
            }
            b'0'..=b'9' => return self.numbered_node(depth),
            b'{' if !depth.is_spent() => {
                self.cursor.advance(1);
                self.list(b'{', b'}', |this| {
                    operands.push(this.node(depth.of_operand(operands.len()))?);
                    Ok(())
                })?;
            }
            _ => self.skip_node()?,
        }
        self.ir.budget.spend((self.cursor.position() - start.position()) / 4)?;
        Ok(if operands.is_empty() { Node::Other } else { Node::Tuple(operands) })
    }

    fn numbered_node(&mut self, depth: Depth) -> Result<Node> {
        let start = self.cursor;
        let name = self.cursor.name(1)?;
        if let (Name::Number(number), true) = (name, depth.is_spent()) {
            return Ok(Node::Reference(number));
        }
        let position = if let Name::Number(number) = name { *self.nodes.entry(number) } else { 0 };
        if position == 0 {
            return start.fail(format!("the metadata {} is not defined", name.with_sigil('!')));
        }
        let resume = self.cursor;
        self.cursor.jump(position as usize);
        let node = self.node(depth)?;
        self.cursor = resume;
        Ok(node)
    }

    /// Takes the `!kind` of an attachment.
    #[inline]
    pub(super) fn attachment_kind(&mut self) -> Result<&'a [u8]> {
        self.cursor.expect(b'!')?;
        let kind = self.cursor.word();
        if kind.first().is_none_or(u8::is_ascii_digit) {
            return self.cursor.expected("a kind of metadata");
        }
        self.cursor.advance(kind.len());
        Ok(kind)
    }

    /// Takes the attachments of the instruction that became the MIR instructions from `first` on.
    #[inline]
    pub(super) fn instruction_attachments(&mut self, first: usize) -> Result<()> {
        while self.cursor.eat(b',') {
            if self.cursor.eat_word("!dbg") {
                self.debug_attachment(self.ir.source())?;
                continue;
            }
            match InstructionNote::from_name(self.attachment_kind()?) {
                None => self.skip_node()?,
                Some(note) => {
                    let effect = self.effect(note)?;
                    self.ir.attach(first..self.ir.inst_count(), effect)?;
                }
            }
        }
        Ok(())
    }

    fn effect(&mut self, note: InstructionNote) -> Result<Effect> {
        let key = self.cursor.digits(1).map(|(number, _)| (note, number as usize));
        if let Some(&effect) = key.and_then(|key| self.effects.get(&key)) {
            return self.skip_node().map(|()| effect);
        }
        let node = self.node(note.depth())?;
        let effect = self.ir.effect(note, &node);
        self.effects.extend(key.map(|key| (key, effect)));
        Ok(effect)
    }

    /// Takes the attachments of a function, and applies them if it is the current one.
    pub(super) fn function_attachments(&mut self, is_current: bool) -> Result<()> {
        while self.cursor.peek() == b'!' {
            if is_current && self.cursor.eat_word("!dbg") {
                self.debug_attachment(self.ir.function_source())?;
                continue;
            }
            match FunctionNote::from_name(self.attachment_kind()?).filter(|_| is_current) {
                None => self.skip_node()?,
                Some(note) => {
                    let node = self.node(Depth::Levels(1))?;
                    self.ir.note_function(note, node)?;
                }
            }
        }
        Ok(())
    }
}
