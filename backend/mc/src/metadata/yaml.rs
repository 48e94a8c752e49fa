//! Metadata as the YAML between `.amdgpu_metadata` and `.end_amdgpu_metadata`.
//!
//! YAML guesses a scalar's type from its spelling, but an argument called `n`, `true` or `12` is still a name. Reading
//! therefore asks the key first, and writing tags every string that another reader could take for something else.

use std::fmt::Write;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::{MAX_DEPTH, MetadataError, Node, schema};

/// Words that some version of YAML, or `llvm-mc`, reads as a boolean, a number or nothing.
const AMBIGUOUS: [&str; 13] =
    ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan", ".inf"];

impl Node {
    /// Reads one YAML document.
    pub fn from_yaml(text: &str) -> Result<Self, MetadataError> {
        let mut reader = Reader(Parser::new_from_str(text));
        let mut document = None;
        loop {
            match reader.next()? {
                (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd, _) => {}
                (Event::StreamEnd, _) => return Ok(document.unwrap_or(Node::Nil)),
                (_, place) if document.is_some() => return Err(at(place, "the metadata must be one YAML document")),
                event => document = Some(reader.node(event, "", 0)?),
            }
        }
    }

    /// The document as YAML, from `---` to `...`.
    pub fn to_yaml(&self) -> String {
        let mut out = String::from("---\n");
        write_node(&mut out, self, 0);
        out + "...\n"
    }

    /// Whether it is written on lines of its own.
    fn is_block(&self) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| !matches!(item, Self::Int(_))),
            Self::Map(entries) => !entries.is_empty(),
            _ => false,
        }
    }
}

fn at(place: Marker, message: impl Into<String>) -> MetadataError {
    MetadataError { message: message.into(), place: Some((place.line().saturating_sub(1), place.col())) }
}

struct Reader<'a>(Parser<std::str::Chars<'a>>);

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Marker), MetadataError> {
        self.0.next_token().map_err(|error| at(*error.marker(), format!("the metadata is not YAML: {}", error.info())))
    }

    /// Reads the value that starts with `event`. It belongs to `key`, itself or as an item of a list.
    fn node(&mut self, (event, place): (Event, Marker), key: &str, depth: usize) -> Result<Node, MetadataError> {
        if depth > MAX_DEPTH {
            return Err(at(place, MetadataError::too_deep().message));
        }
        match event {
            Event::Scalar(text, style, _, tag) => Ok(match tag.as_ref().map(|tag| tag.suffix.as_str()) {
                Some("str") => Node::Text(text),
                Some("nil" | "null") => Node::Nil,
                None if style != TScalarStyle::Plain || schema::holds_text(key) => Node::Text(text),
                _ => typed(&text).unwrap_or(Node::Text(text)),
            }),
            Event::SequenceStart(..) => {
                let mut items = Vec::new();
                loop {
                    match self.next()? {
                        (Event::SequenceEnd, _) => return Ok(Node::List(items)),
                        event => items.push(self.node(event, key, depth + 1)?),
                    }
                }
            }
            Event::MappingStart(..) => {
                let mut entries = Vec::new();
                loop {
                    let key = match self.next()? {
                        (Event::MappingEnd, _) => return Node::map(entries).map_err(|error| at(place, error.message)),
                        (Event::Scalar(key, ..), _) => key,
                        (_, place) => return Err(at(place, "a key of the metadata must be a string")),
                    };
                    let event = self.next()?;
                    let value = self.node(event, &key, depth + 1)?;
                    entries.push((key, value));
                }
            }
            _ => Err(at(place, "YAML's aliases are not supported in metadata; repeat the value")),
        }
    }
}

/// The number or boolean that a plain scalar spells.
fn typed(text: &str) -> Option<Node> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    if let Some(value) =
        crate::integer::parse(digits).map(|it| sign * i128::from(it)).filter(|&it| it >= i64::MIN.into())
    {
        return Some(Node::Int(value));
    }
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "y" => Some(Node::Bool(true)),
        "false" | "no" | "off" | "n" => Some(Node::Bool(false)),
        _ => text.parse().ok().map(Node::Float),
    }
}

fn write_string(out: &mut String, text: &str, tag: &str) {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        && text
            .strip_prefix('.')
            .unwrap_or(text)
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if is_word && !AMBIGUOUS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return out.push_str(text);
    }
    // Double quotes, because an assembler takes a `;` between single ones for a comment.
    out.extend([tag, "\""]);
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                let _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}

/// Writes a value and ends its last line. The first line is indented already.
fn write_node(out: &mut String, node: &Node, indent: usize) {
    let start_line =
        |out: &mut String, index: usize, indent| out.extend(std::iter::repeat_n(' ', indent * index.min(1)));
    match node {
        Node::List(items) if node.is_block() => {
            for (index, item) in items.iter().enumerate() {
                start_line(out, index, indent);
                out.push_str("- ");
                write_node(out, item, indent + 2);
            }
        }
        Node::Map(entries) if node.is_block() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                start_line(out, index, indent);
                write_string(out, key, "");
                out.push_str(if value.is_block() { ":\n" } else { ": " });
                start_line(out, value.is_block().into(), indent + 2);
                write_node(out, value, indent + 2);
            }
        }
        _ => {
            write_inline(out, node);
            out.push('\n');
        }
    }
}

fn write_inline(out: &mut String, node: &Node) {
    match node {
        Node::Nil => out.push_str("!nil ''"),
        Node::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Node::Int(value) => out.push_str(&value.to_string()),
        Node::Float(value) => out.push_str(&format!("{value:?}")),
        Node::Text(text) => write_string(out, text, "!str "),
        Node::Map(_) => out.push_str("{}"),
        Node::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write_inline(out, item);
            }
            out.push(']');
        }
    }
}
