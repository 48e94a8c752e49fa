//! Runs the grammar on one clause, and keeps its tree in a flat form that is cheap to walk.

use pest::error::{ErrorVariant, InputLocation};
use pest::{Parser, Token};

pub use self::generated::Rule;
use super::Span;
use crate::tablegen::error::suggest;
use crate::tablegen::failure::{Failure, Result};

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "tablegen/syntax/grammar.pest"]
    pub struct Grammar;
}

const STATEMENTS: [&str; 12] =
    ["assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "foreach", "if", "let", "multiclass"];

struct Entry {
    rule: Rule,
    span: Span,
    /// The index of the first entry that is not inside this one.
    after: usize,
}

/// The tree of a simple statement, or of the head of a compound one, in preorder.
pub struct Clause<'t> {
    text: &'t str,
    entries: Vec<Entry>,
}

impl<'t> Clause<'t> {
    /// Parses the clause that starts at offset `start` of the preprocessed text.
    pub fn parse(text: &'t str, start: usize) -> Result<Self> {
        let tokens = generated::Grammar::parse(Rule::clause, &text[start..])
            .map_err(|error| syntax_error(text, start, &error))?
            .tokens();
        let mut entries: Vec<Entry> = Vec::with_capacity(tokens.len() / 2);
        // While an entry is open, `after` holds the index of its parent.
        let mut open = 0;
        for token in tokens {
            match token {
                Token::Start { rule, pos } => {
                    let start = if entries.is_empty() { start } else { start + pos.pos() - prefix_length(rule) };
                    entries.push(Entry { rule, span: Span { start: start as u32, end: 0 }, after: open });
                    open = entries.len() - 1;
                }
                Token::End { pos, .. } => {
                    let after = entries.len();
                    entries[open].span.end = (start + pos.pos()) as u32;
                    open = std::mem::replace(&mut entries[open].after, after);
                }
            }
        }
        Ok(Self { text, entries })
    }

    pub fn root(&self) -> Node<'_> {
        Node { clause: self, index: 0 }
    }
}

/// Where parsing can go on after a syntax error in the clause at `start`: behind its `;` or its braces.
pub fn recovery_point(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (start, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => {
                while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            b'[' if bytes.get(at) == Some(&b'{') => at += text[at..].find("}]").unwrap_or(0) + 2,
            b'{' => depth += 1,
            b'}' if depth == 0 => return (at - 1).max(start + 1),
            // Braces that something other than a statement follows were those of a value.
            b'}' if depth == 1 && bytes.get(at).is_none_or(|&next| next.is_ascii_alphabetic() || next == b'}') => break,
            b'}' => depth -= 1,
            b';' if depth == 0 => break,
            _ => {}
        }
    }
    at.min(text.len())
}

/// How much of a construct the grammar matches before it enters the construct's rule.
fn prefix_length(rule: Rule) -> usize {
    match rule {
        Rule::list | Rule::dag | Rule::bits | Rule::operation | Rule::arguments | Rule::paste | Rule::name_paste => 1,
        Rule::slice | Rule::bit_ranges | Rule::angle_ranges => 1,
        Rule::cond => "!cond(".len(),
        _ => 0,
    }
}

fn is_suffix(rule: Rule) -> bool {
    matches!(rule, Rule::arguments | Rule::member | Rule::slice | Rule::bit_ranges | Rule::paste)
}

fn syntax_error(text: &str, start: usize, error: &pest::error::Error<Rule>) -> Failure {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let rest = text[start + offset..].trim_start();
    let at = text.len() - rest.len();
    let word_length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    let found = &rest[..rest.ceil_char_boundary(word_length.max(1))];
    let span = Span { start: at.min(text.len() - 1) as u32, end: (at + found.len()) as u32 };
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Failure::new(span, error.variant.message());
    };
    let mut expected: Vec<_> = positives.iter().map(|&rule| describe(rule)).collect();
    expected.sort_unstable();
    expected.dedup();
    let last = expected.pop().unwrap_or("something else");
    let expected = if expected.is_empty() { last.to_owned() } else { format!("{} or {last}", expected.join(", ")) };
    let shown = if found.is_empty() { "the end of the input".to_owned() } else { format!("`{found}`") };
    let help = match found {
        _ if offset > 0 => None,
        ";" => Some("no `;` follows a closing brace".to_owned()),
        _ => suggest(found, STATEMENTS),
    };
    Failure::new(span, format!("expected {expected}, found {shown}")).help(help)
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::a_block => "`{`",
        Rule::a_body => "a body",
        Rule::a_closing_angle => "`>`",
        Rule::a_closing_brace => "`}`",
        Rule::a_closing_round => "`)`",
        Rule::a_closing_square => "`]`",
        Rule::a_colon => "`:`",
        Rule::a_comma => "`,`",
        Rule::a_semicolon => "`;`",
        Rule::a_statement => "a statement",
        Rule::a_then => "`then`",
        Rule::an_equals => "`=`",
        Rule::an_in => "`in`",
        Rule::an_opening_round => "`(`",
        Rule::label | Rule::lone_label => "a `$name`",
        Rule::word | Rule::member | Rule::def | Rule::defm => "a name",
        _ => "a value",
    }
}

/// One node of a clause's tree.
#[derive(Clone, Copy)]
pub struct Node<'c> {
    clause: &'c Clause<'c>,
    index: usize,
}

impl<'c> Node<'c> {
    #[inline]
    pub fn rule(self) -> Rule {
        self.clause.entries[self.index].rule
    }

    #[inline]
    pub fn span(self) -> Span {
        self.clause.entries[self.index].span
    }

    #[inline]
    pub fn text(self) -> &'c str {
        &self.clause.text[self.span().start as usize..self.span().end as usize]
    }

    #[inline]
    pub fn children(self) -> Nodes<'c> {
        Nodes { clause: self.clause, next: self.index + 1, end: self.clause.entries[self.index].after }
    }
}

/// The siblings that are still to be read.
#[derive(Clone)]
pub struct Nodes<'c> {
    clause: &'c Clause<'c>,
    next: usize,
    end: usize,
}

impl<'c> Nodes<'c> {
    #[inline]
    pub fn peek(&self) -> Option<Node<'c>> {
        (self.next < self.end).then_some(Node { clause: self.clause, index: self.next })
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.next >= self.end
    }

    /// The next node, if `rule` made it.
    #[inline]
    pub fn eat(&mut self, rule: Rule) -> Option<Node<'c>> {
        if self.peek()?.rule() == rule { self.next() } else { None }
    }

    /// How many values are left.
    pub fn count_values(&self) -> usize {
        self.clone().filter(|node| !is_suffix(node.rule())).count()
    }

    /// The next value, which has to be a word and no more.
    pub fn lone_word(&mut self) -> Result<Node<'c>> {
        let node = self.required();
        if node.rule() != Rule::word || self.peek().is_some_and(|next| is_suffix(next.rule())) {
            return Err(Failure::new(node.span(), "expected the name of a variable"));
        }
        Ok(node)
    }

    /// The next node, where the grammar requires one.
    #[inline]
    pub fn required(&mut self) -> Node<'c> {
        self.next().expect("the grammar requires a node here")
    }
}

impl<'c> Iterator for Nodes<'c> {
    type Item = Node<'c>;

    #[inline]
    fn next(&mut self) -> Option<Node<'c>> {
        let node = self.peek()?;
        self.next = self.clause.entries[self.next].after;
        Some(node)
    }
}
