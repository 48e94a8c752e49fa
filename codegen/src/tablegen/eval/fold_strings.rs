//! Folds the operators on strings.

use std::rc::Rc;

use regex_lite::{Regex, RegexBuilder};
use smallvec::SmallVec;

use super::fold::{Call, Folded, known};
use super::{Evaluator, within};
use crate::tablegen::failure::Result;
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, Symbol, Ty};
use crate::tablegen::syntax::Span;

fn check_length(length: usize, span: Span) -> Result<()> {
    within(length, limits::STRING_BYTES, "bytes in a string", span)
}

impl Evaluator<'_> {
    pub(super) fn fold_string(&mut self, call: &Call<'_>) -> Folded {
        self.spend_on_operands(call)?;
        let store = &self.store;
        let operands = call.operands;
        let text = |index: usize| store.as_str(operands[index]);
        let is_code = |id: &Id| store.op(*id) == Op::Code;
        let (result, as_code) = match call.op {
            Op::ToLower => (known!(text(0)).to_ascii_lowercase(), false),
            Op::ToUpper => (known!(text(0)).to_ascii_uppercase(), false),
            Op::Repr => (known!(self.representation(operands[0])), false),
            Op::Interleave => {
                let items = known!(store.operands_of(Op::List, operands[0]));
                (known!(self.interleave(items, known!(text(1)), call)?), items.iter().any(is_code))
            }
            Op::Substr => {
                let whole = known!(text(0));
                let length = known!(store.as_int(operands[2]));
                let rest = tail(whole, known!(store.as_int(operands[1])), call)?;
                let Ok(length) = usize::try_from(length) else {
                    return call.fail("the length of `!substr` is negative");
                };
                (String::from_utf8_lossy(&rest[..length.min(rest.len())]).into_owned(), is_code(&operands[0]))
            }
            Op::Find => {
                let whole = known!(text(0));
                let wanted = known!(text(1));
                let start = whole.len() - tail(whole, known!(store.as_int(operands[2])), call)?.len();
                let start = whole.ceil_char_boundary(start);
                let found = whole[start..].find(wanted).map_or(-1, |offset| (start + offset) as i64);
                return Ok(Some(self.store.int(found)));
            }
            Op::Match => {
                let subject = known!(store.as_symbol(operands[0]));
                let pattern = known!(store.as_symbol(operands[1]));
                self.spend(store.symbols.length(subject) * store.symbols.length(pattern), call.span)?;
                return Ok(Some(Id::bit(self.regex(pattern, call)?.is_match(&self.store.symbols[subject]))));
            }
            _ => {
                let all = |op| operands.iter().all(|&operand| store.op(operand) == op);
                if all(Op::Def) || all(Op::Variable) {
                    return Ok(Some(operands[if operands[0] == operands[2] { 1 } else { 2 }]));
                }
                let old = known!(text(0));
                let new = known!(text(1));
                let whole = known!(text(2));
                if old.is_empty() {
                    return call.fail("`!subst` cannot replace the empty string");
                }
                check_length(whole.matches(old).count().saturating_mul(new.len()), call.span)?;
                (whole.replace(old, new), false)
            }
        };
        check_length(result.len(), call.span)?;
        let result = self.store.symbols.intern(&result);
        self.string_result(result, as_code, call.span).map(Some)
    }

    fn string_result(&mut self, text: Symbol, as_code: bool, span: Span) -> Result<Id> {
        self.spend(self.store.symbols.length(text) / 32, span)?;
        self.check_memory(span)?;
        Ok(if as_code { self.store.code(text) } else { self.store.symbol_string(text) })
    }

    /// `!strconcat` of one or more pieces, grouped from the right.
    pub(super) fn concatenate(&mut self, pieces: &[Id], span: Span) -> Result<Id> {
        let store = &self.store;
        let known = pieces.iter().rev().map_while(|&piece| store.as_symbol(piece));
        let mut texts: SmallVec<[Symbol; 16]> = known.collect();
        let (waiting, end) = pieces.split_at(pieces.len() - texts.len().max(1));
        let mut result = end[0];
        if texts.len() > 1 {
            texts.reverse();
            check_length(texts.iter().map(|&text| store.symbols.length(text)).sum(), span)?;
            let as_code = end.iter().any(|&piece| store.op(piece) == Op::Code);
            let joined = self.store.symbols.join(&texts);
            result = self.string_result(joined, as_code, span)?;
        }
        Ok(waiting
            .iter()
            .rfold(result, |rest, &piece| self.store.make(Op::StrConcat, Ty::STRING, &[piece, rest], span)))
    }

    fn representation(&self, id: Id) -> Option<String> {
        let mut text = String::new();
        match self.store.as_def(id) {
            Some(record) => self.store.write_record(&mut text, record),
            None if id.is_open() => return None,
            None => self.store.write_value(&mut text, id),
        }
        Some(text)
    }

    fn interleave(&self, items: &[Id], separator: &str, call: &Call<'_>) -> Result<Option<String>> {
        let mut text = String::new();
        for (index, &item) in items.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { separator });
            match self.store.as_str(item) {
                Some(item) => text.push_str(item),
                None => text.push_str(&known!(self.store.as_int(item)).to_string()),
            }
            check_length(text.len(), call.span)?;
        }
        Ok(Some(text))
    }

    pub(super) fn regex(&mut self, pattern: Symbol, call: &Call<'_>) -> Result<Rc<Regex>> {
        if let Some(regex) = self.regexes.get(&pattern) {
            return Ok(regex.clone());
        }
        let text = &self.store.symbols[pattern];
        match RegexBuilder::new(text).dot_matches_new_line(true).build() {
            Ok(regex) => Ok(self.regexes.entry(pattern).or_insert(Rc::new(regex)).clone()),
            Err(cause) => call.fail(format!("`{text}` is not a regular expression: {cause}")),
        }
    }
}

/// The bytes of `text` from `start` on.
fn tail<'a>(text: &'a str, start: i64, call: &Call<'_>) -> Result<&'a [u8]> {
    match usize::try_from(start).ok().and_then(|start| text.as_bytes().get(start..)) {
        Some(rest) => Ok(rest),
        None => call.fail(format!("position {start} is outside a string of {} bytes", text.len())),
    }
}
