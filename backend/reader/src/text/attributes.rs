//! The syntax of attributes.

use gcn_mir::Result;

use super::cursor::Name;
use super::{Parser, keywords};
use crate::error::{self, quoted};
use crate::ir::{FunctionAttributes, Keyword, TypeId, ValueAttributes, alignment_log2, denormals};

/// Where a list of function attributes stands, which decides where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Before a body, or in a group: everything up to the next brace.
    Enclosed,
    /// After a declaration or a call: a word that starts a line or an instruction is no part of it.
    Open,
}

impl Parser<'_> {
    /// Takes the number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<u8> {
        let start = self.cursor.position() as u32;
        alignment_log2(self.cursor.number()?).map_err(|error| error::place(error, start))
    }

    fn type_argument(&mut self) -> Result<TypeId> {
        self.cursor.expect(b'(')?;
        let ty = self.ty()?;
        self.cursor.expect(b')').map(|()| ty)
    }

    /// Takes the attributes of a parameter, an argument or a result.
    #[inline]
    pub(super) fn value_attributes(&mut self) -> Result<ValueAttributes> {
        let mut attributes = ValueAttributes::NONE;
        while matches!(self.cursor.peek(), b'a'..=b'z' | b'"') && self.value_attribute(&mut attributes)? {}
        Ok(attributes)
    }

    fn value_attribute(&mut self, attributes: &mut ValueAttributes) -> Result<bool> {
        if self.cursor.peek() == b'"' {
            attributes.set(&{ self.cursor }.string()?);
            return self.string_attribute(None).map(|()| true);
        }
        let start = self.cursor;
        let word = self.cursor.word();
        let Some(keyword) = Keyword::from_name(word) else { return Ok(false) };
        self.cursor.advance(word.len());
        match keyword {
            Keyword::Align => attributes.align_log2 = Some(self.alignment_argument()?),
            Keyword::ByValue => attributes.by_value = Some(self.type_argument()?),
            Keyword::ByReference => attributes.by_reference = Some(self.type_argument()?),
            _ => {
                attributes.add(keyword, word).map_err(|error| error::place(error, start.position() as u32))?;
                self.cursor.skip_arguments()?;
            }
        }
        Ok(true)
    }

    /// Takes what follows `align` among attributes: `4`, `(4)`, or in a group `=4`.
    fn alignment_argument(&mut self) -> Result<u8> {
        if self.cursor.eat(b'(') {
            let align_log2 = self.alignment()?;
            return self.cursor.expect(b')').map(|()| align_log2);
        }
        self.cursor.eat(b'=');
        self.alignment()
    }

    fn string_attribute(&mut self, attributes: Option<&mut FunctionAttributes>) -> Result<()> {
        let start = self.cursor.position() as u32;
        let key = self.cursor.string()?;
        let value = if self.cursor.eat(b'=') { self.cursor.string()? } else { Default::default() };
        attributes.map_or(Ok(()), |it| it.set(&key, &value)).map_err(|error| error::place(error, start))
    }

    /// Takes the attributes of a function or a call, and adds them to `attributes` if there are any to add to.
    ///
    /// Those of a call or a declaration only promise or hint, so any word may be one there.
    pub(super) fn function_attributes(
        &mut self,
        place: Place,
        mut attributes: Option<&mut FunctionAttributes>,
    ) -> Result<()> {
        loop {
            match self.cursor.peek() {
                b'#' if self.cursor.peek_at(1).is_ascii_digit() => {
                    let name = self.cursor.name(1)?;
                    if let (Name::Number(number), Some(attributes)) = (name, attributes.as_deref_mut()) {
                        self.apply_group(number, attributes)?;
                    }
                }
                b'"' | b'a'..=b'z' if place == Place::Open && self.is_at_next_statement() => return Ok(()),
                b'"' | b'a'..=b'z' => self.function_attribute(attributes.as_deref_mut())?,
                _ => return Ok(()),
            }
        }
    }

    /// Takes the attributes before a body. They are often one group, which the function before had too.
    pub(super) fn attributes_of_definition(&mut self) -> Result<FunctionAttributes> {
        let mut ahead = self.cursor;
        let group = match (ahead.peek() == b'#').then(|| ahead.name(1)) {
            Some(Ok(Name::Number(number))) if matches!(ahead.peek(), b'!' | b'{') => Some(number),
            _ => None,
        };
        if let Some((_, attributes)) = self.last_group.as_ref().filter(|last| Some(last.0) == group) {
            self.cursor = ahead;
            self.ir.budget.spend(attributes.text_bytes() / 8)?;
            return Ok(attributes.clone());
        }
        let mut attributes = FunctionAttributes::default();
        self.function_attributes(Place::Enclosed, Some(&mut attributes))?;
        self.last_group = group.map(|number| (number, attributes.clone()));
        Ok(attributes)
    }

    fn is_at_next_statement(&self) -> bool {
        let word = self.cursor.word();
        self.cursor.starts_line() || keywords::mnemonic(word).is_some() || matches!(word, b"declare" | b"define")
    }

    fn function_attribute(&mut self, attributes: Option<&mut FunctionAttributes>) -> Result<()> {
        if self.cursor.peek() == b'"' {
            return self.string_attribute(attributes);
        }
        let start = self.cursor;
        let word = self.cursor.word();
        self.cursor.advance(word.len());
        let placed = |error| error::place(error, start.position() as u32);
        match (word, attributes) {
            (b"", _) => return start.expected("an attribute"),
            (b"personality" | b"prefix" | b"prologue" | b"gc", _) => {
                return start.refuse(format_args!("{} on a function", quoted(word)));
            }
            (b"section", None) => {
                self.function_section = self.ir.keep_name(&self.cursor.string()?);
                return Ok(());
            }
            (b"partition" | b"section", _) => return self.cursor.raw_string().map(drop),
            (b"align", None) => return self.alignment_argument().map(drop),
            (b"comdat" | b"prefalign", _) | (_, None) => {}
            (_, Some(attributes)) => match Keyword::from_name(word).unwrap_or(Keyword::Refused) {
                Keyword::Align => return attributes.align(self.alignment_argument()?).map_err(placed),
                Keyword::DenormalEnvironment => return self.denormal_environment(attributes),
                keyword => attributes.add(keyword, word).map_err(placed)?,
            },
        }
        if self.cursor.eat(b'=') { self.cursor.number().map(drop) } else { self.cursor.skip_arguments() }
    }

    /// Takes the like of `(preservesign|ieee, float: ieee)`.
    fn denormal_environment(&mut self, attributes: &mut FunctionAttributes) -> Result<()> {
        self.list(b'(', b')', |this| {
            let cursor = &mut this.cursor;
            let is_float = cursor.eat_word("float") && cursor.eat(b':');
            let results = cursor.word();
            cursor.advance(results.len());
            let sources = cursor.eat(b'|').then(|| cursor.word());
            cursor.advance(sources.map_or(0, <[u8]>::len));
            match denormals(results, sources)? {
                mode if is_float => attributes.denormals.1 = Some(mode),
                mode => attributes.denormals.0 = mode,
            }
            Ok(())
        })
    }

    /// Takes what follows `attributes`, and notes where the group is.
    pub(super) fn group_definition(&mut self) -> Result<()> {
        self.cursor.expect(b'#')?;
        let Ok(number) = self.cursor.number()?.try_into() else { return self.cursor.fail("this number is too large") };
        self.cursor.expect(b'=')?;
        *self.groups.entry(number) = self.cursor.position() as u32;
        self.cursor.skip_brackets::<b'{', b'}'>()
    }

    /// As in LLVM, a group that is not defined is empty.
    fn apply_group(&mut self, number: u32, attributes: &mut FunctionAttributes) -> Result<()> {
        let start @ 1.. = *self.groups.entry(number) as usize else { return Ok(()) };
        let resume = self.cursor;
        self.cursor.jump(start);
        self.cursor.expect(b'{')?;
        while !self.cursor.eat(b'}') {
            self.function_attribute(Some(attributes))?;
        }
        self.ir.budget.spend((self.cursor.position() - start) / 8)?;
        self.cursor = resume;
        Ok(())
    }
}
