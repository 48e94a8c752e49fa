//! The top level of a module.

use std::sync::Arc;

use gcn_mir::{Result, Visibility};

use super::attributes::Place;
use super::function::Definition;
use super::{Parser, keywords};
use crate::error::unsupported;
use crate::ir::{
    Convention, Declaration, Entity, Header, Linking, ModuleNote, SignatureAttributes, Span, TypeId, ValueAttributes,
    Variable, check_global_note,
};

/// What the first pass has passed over.
#[derive(Default)]
pub struct Contents<'a> {
    pub definitions: Vec<Definition<'a>>,
    pub notes: Vec<(ModuleNote, usize)>,
}

/// The words that come first in the declaration of any global.
struct Prefix {
    linking: Linking,
    is_declaration: bool,
    visibility: Visibility,
    is_thread_local: bool,
}

impl Prefix {
    fn declaration(&self, entity: Entity, pointer: TypeId, section: Span) -> Declaration {
        Declaration { entity, pointer, linking: self.linking, visibility: self.visibility, section }
    }
}

impl<'a> Parser<'a> {
    /// Reads all but the bodies of functions, and says where those and the module's notes are.
    pub(super) fn declarations(&mut self) -> Result<Contents<'a>> {
        let mut definitions = Vec::new();
        let mut notes = Vec::new();
        while !self.cursor.is_at_end() {
            self.ir.set_source(self.cursor.position());
            match self.cursor.peek() {
                b'!' => notes.extend(self.metadata_definition()?),
                b'%' => self.type_definition()?,
                b'@' => self.variable_or_alias()?,
                _ if matches!(self.cursor.word(), b"define" | b"declare") => {
                    definitions.extend(self.function(definitions.len())?)
                }
                _ => self.directive()?,
            }
        }
        self.check_named_types()?;
        self.is_linked = true;
        Ok(Contents { definitions, notes })
    }

    /// Applies the named lists at these places to the module.
    pub(super) fn apply_notes(&mut self, notes: &[(ModuleNote, usize)]) -> Result<()> {
        for &(note, position) in notes {
            self.ir.set_source(position);
            self.cursor.jump(position);
            self.named_metadata(note)?;
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<()> {
        let cursor = &mut self.cursor;
        let start = *cursor;
        if cursor.eat_word("attributes") {
            self.group_definition()
        } else if cursor.eat_word("source_filename") {
            cursor.expect(b'=')?;
            cursor.raw_string().map(drop)
        } else if cursor.eat_word("target") {
            let meaning = |word: &[u8]| matches!(word, b"triple" | b"datalayout").then(|| word == b"triple");
            let is_triple = cursor.keyword("`triple` or `datalayout`", meaning)?;
            cursor.expect(b'=')?;
            let value = cursor.raw_string()?;
            if is_triple { self.ir.set_triple(value) } else { self.ir.types.set_data_layout(value) }
        } else if cursor.eat_word("module") {
            cursor.expect_word("asm")?;
            if cursor.raw_string()?.is_empty() { Ok(()) } else { unsupported("`module asm`") }
        } else if cursor.peek() == b'$' {
            // A comdat's members are weak, which is all that a code object needs to know.
            cursor.name(1)?;
            cursor.expect(b'=')?;
            cursor.expect_word("comdat")?;
            cursor.keyword("a selection kind", |word| (!word.is_empty()).then_some(()))
        } else if cursor.word().starts_with(b"uselistorder") {
            self.skip_use_list_order()
        } else if cursor.eat(b'^') {
            cursor.number()?;
            cursor.expect(b'=')?;
            cursor.advance(cursor.word().len());
            cursor.expect(b':')?;
            if cursor.peek() == b'(' { cursor.skip_arguments() } else { cursor.number().map(drop) }
        } else {
            start.expected("a function, a global, a type, attributes or metadata")
        }
    }

    /// Passes over a `uselistorder` or `uselistorder_bb` directive, which means nothing for the code.
    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        let cursor = &mut self.cursor;
        // It ends with the first list in braces that follows a comma.
        loop {
            match cursor.peek() {
                b',' => {
                    cursor.advance(1);
                    if cursor.peek() == b'{' {
                        return cursor.skip_brackets::<b'{', b'}'>();
                    }
                }
                b'(' => cursor.skip_arguments()?,
                b'{' => cursor.skip_brackets::<b'{', b'}'>()?,
                b'[' => cursor.skip_brackets::<b'[', b']'>()?,
                b'<' => cursor.skip_brackets::<b'<', b'>'>()?,
                b'"' => drop(cursor.raw_string()?),
                0 | b'}' => return cursor.expected("the order of the uses"),
                _ => cursor.advance(cursor.word().len().max(1)),
            }
        }
    }

    fn prefix(&mut self) -> Result<Prefix> {
        let cursor = &mut self.cursor;
        let linking = cursor.eat_keyword(keywords::linking);
        let (linking, is_declaration) = linking.unwrap_or((Linking::External, false));
        let _ = cursor.eat_word("dso_local") || cursor.eat_word("dso_preemptable");
        let visibility = cursor.eat_keyword(keywords::visibility).unwrap_or_default();
        let _ = cursor.eat_word("dllimport") || cursor.eat_word("dllexport");
        let is_thread_local = cursor.eat_word("thread_local");
        cursor.skip_arguments()?;
        self.skip_unnamed_addr();
        Ok(Prefix { linking, is_declaration, visibility, is_thread_local })
    }

    fn skip_unnamed_addr(&mut self) {
        let _ = self.cursor.eat_word("unnamed_addr") || self.cursor.eat_word("local_unnamed_addr");
    }

    fn variable_or_alias(&mut self) -> Result<()> {
        let id = self.global()?;
        self.cursor.expect(b'=')?;
        let prefix = self.prefix()?;
        if self.cursor.eat_word("ifunc") {
            return unsupported("`ifunc`");
        }
        if self.cursor.eat_word("alias") {
            self.ty()?;
            self.cursor.expect(b',')?;
            let (pointer, target) = self.aliasee()?;
            if self.cursor.eat(b',') {
                self.cursor.expect_word("partition")?;
                self.cursor.raw_string()?;
            }
            return self.ir.declare(id, prefix.declaration(Entity::Alias(target), pointer, Span::default()));
        }
        let pointer = self.pointer_in_space()?;
        let is_written_by_host = self.cursor.eat_word("externally_initialized");
        let meaning = |word: &[u8]| matches!(word, b"global" | b"constant").then(|| word == b"constant");
        let is_constant = self.cursor.keyword("`global` or `constant`", meaning)? && !is_written_by_host;
        let ty = self.ty()?;
        let initializer = if prefix.is_declaration { None } else { Some(self.constant(ty, 0)?) };
        let mut align_log2 = None;
        let mut section = Span::default();
        while self.cursor.eat(b',') {
            let start = self.cursor;
            let word = self.cursor.word();
            self.cursor.advance(word.len());
            match word {
                b"align" => align_log2 = Some(self.alignment()?),
                b"section" => section = self.ir.keep_name(&self.cursor.string()?),
                b"partition" | b"code_model" => drop(self.cursor.raw_string()?),
                b"comdat" => self.cursor.skip_arguments()?,
                _ if word.starts_with(b"sanitize_") || word.starts_with(b"no_sanitize") => {}
                b"" if self.cursor.peek() == b'!' => {
                    check_global_note(self.attachment_kind()?)?;
                    self.skip_node()?;
                }
                _ => return start.expected("`align`, `section`, `comdat` or metadata"),
            }
        }
        self.function_attributes(Place::Open, None)?;
        let variable = Variable { ty, initializer, align_log2, is_constant, is_thread_local: prefix.is_thread_local };
        self.ir.declare(id, prefix.declaration(Entity::Variable(variable), pointer, section))
    }

    /// Takes what an alias stands for. An expression has no type before it, so that is read off the expression.
    fn aliasee(&mut self) -> Result<(TypeId, crate::ir::ConstantId)> {
        let start = self.cursor;
        let ty = match self.cursor.eat_keyword(keywords::mnemonic) {
            None => return self.ty().and_then(|ty| Ok((ty, self.constant(ty, 0)?))),
            Some(mnemonic) => {
                self.flags();
                self.cursor.expect(b'(')?;
                let first = self.ty()?;
                if let keywords::Mnemonic::Cast(_) = mnemonic {
                    self.constant(first, 0)?;
                    self.cursor.expect_word("to")?;
                } else {
                    self.cursor.expect(b',')?;
                }
                self.ty()?
            }
        };
        self.cursor = start;
        Ok((ty, self.constant(ty, 0)?))
    }

    /// Takes a calling convention, if one is next.
    #[inline]
    pub(super) fn convention(&mut self) -> Result<Convention> {
        if self.cursor.eat_word("cc") {
            return self.cursor.number().map(Convention::from_number);
        }
        Ok(self.cursor.eat_keyword(keywords::convention).unwrap_or(Convention::Callable))
    }

    /// Takes a `declare` or a `define`, and gives what the second pass needs if there is a body. That gets the number `body`.
    fn function(&mut self, body: usize) -> Result<Option<Definition<'a>>> {
        let start = self.cursor.position();
        let has_body = !self.cursor.eat_word("declare") && self.cursor.eat_word("define");
        self.function_attachments(false)?;
        let prefix = self.prefix()?;
        let convention = self.convention()?;
        let mut attributes = SignatureAttributes { result: self.value_attributes()?, parameters: Vec::new() };
        let result = self.ty()?;
        let id = self.global()?;
        let mut names = Vec::new();
        let signature = self.signature(result, |this| {
            let ty = this.ty()?;
            let given = this.value_attributes()?;
            if given != ValueAttributes::NONE {
                attributes.parameters.push((names.len(), given));
            }
            names.push(if this.cursor.peek() == b'%' { Some(this.cursor.name(1)?) } else { None });
            Ok(ty)
        })?;
        self.skip_unnamed_addr();
        let pointer = self.pointer_in_space()?;
        let header = Header { signature: Arc::new(signature), attributes: Arc::new(attributes), convention, has_body };
        let entity = Entity::Function(self.ir.keep_header(header), body as u32);
        let attributes = self.cursor.position();
        self.function_attributes(if has_body { Place::Enclosed } else { Place::Open }, None)?;
        let section = std::mem::take(&mut self.function_section);
        self.ir.declare(id, prefix.declaration(entity, pointer, section))?;
        if !has_body {
            return Ok(None);
        }
        self.function_attachments(false)?;
        self.cursor.skip_brackets::<b'{', b'}'>()?;
        Ok(Some(Definition { id, extent: start..self.cursor.position(), attributes, names }))
    }
}
