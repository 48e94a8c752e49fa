//! Runs the grammar on one clause, and keeps its tree in a flat form that is cheap to walk.

use pest::{Parser, Token};

pub use self::generated::Rule;
use super::syntax_error::syntax_error;
use super::{Span, Tokens, kind};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::store::Symbol;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "tablegen/syntax/grammar.pest"]
    pub struct Grammar;
}

struct Entry {
    rule: Rule,
    span: Span,
    /// The index of the first entry that is not inside this one.
    after: usize,
}

/// The tree of a simple statement, or of the head of a compound one, in preorder.
pub struct Clause<'t> {
    tokens: &'t Tokens,
    entries: Vec<Entry>,
}

impl<'t> Clause<'t> {
    /// Parses the clause that starts at token `start`.
    pub fn parse(tokens: &'t Tokens, start: usize) -> Result<Self> {
        let parsed = generated::Grammar::parse(Rule::clause, &tokens.kinds[start..]);
        let events = parsed.map_err(|error| syntax_error(tokens, start, &error))?.tokens();
        let mut entries: Vec<Entry> = Vec::with_capacity(events.len() / 2);
        // While an entry is open, `after` holds the index of its parent.
        let mut open = 0;
        for event in events {
            match event {
                Token::Start { rule, pos } => {
                    let start =
                        if entries.is_empty() { start } else { start + pos.pos() - usize::from(has_prefix(rule)) };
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
        Ok(Self { tokens, entries })
    }

    pub fn root(&self) -> Node<'_> {
        Node { clause: self, index: 0 }
    }
}

/// Whether the grammar matches the first token of a construct before it enters the construct's rule.
fn has_prefix(rule: Rule) -> bool {
    matches!(rule, Rule::list | Rule::dag | Rule::bits | Rule::operation | Rule::cond | Rule::arguments)
        || matches!(rule, Rule::paste | Rule::name_paste | Rule::slice | Rule::bit_ranges | Rule::angle_ranges)
}

fn is_suffix(rule: Rule) -> bool {
    matches!(rule, Rule::arguments | Rule::member | Rule::slice | Rule::bit_ranges | Rule::paste)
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

    /// The kind of its first token.
    #[inline]
    pub fn kind(self) -> u8 {
        self.clause.tokens.kinds.as_bytes()[self.span().start as usize]
    }

    /// What its first token says.
    #[inline]
    pub fn symbol(self) -> Symbol {
        self.clause.tokens.symbols[self.span().start as usize]
    }

    /// Its first token as it is written, for a message.
    pub fn text(self) -> &'c str {
        self.clause.tokens.sources.text(self.span().start)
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

    /// The next value, which has to be a name and no more.
    pub fn lone_word(&mut self) -> Result<Node<'c>> {
        let node = self.required();
        if node.kind() != kind::NAME || self.peek().is_some_and(|next| is_suffix(next.rule())) {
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
