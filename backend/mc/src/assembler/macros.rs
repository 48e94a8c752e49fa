//! The directives that decide which text is read: `.if`, `.macro`, `.rept`, `.irp` and `.include`.
//!
//! Parameters are replaced as text. Each expansion becomes a source of its own, read by a nested call.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use super::cursor::{Cursor, is_name_byte};
use super::diagnostic::{Fault, Result};
use super::source::{Origin, Source, string_length};
use super::{Assembler, Flow, Frame, State};

/// How deep macros, loops and included files may be nested.
const MAX_DEPTH: usize = 64;

/// What each expansion counts beyond its text, so that empty ones are limited too.
const EXPANSION_OVERHEAD: usize = 16;
const MAX_PARAMETERS: usize = 256;

/// The lines of a macro or a loop.
struct Body {
    text: String,
    origin: Origin,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    /// Whether it takes the rest of the line.
    is_variadic: bool,
}

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: Body,
}

/// An `.if` whose `.endif` is still to come.
pub(super) struct Condition {
    /// Whether the current branch is being read.
    pub is_active: bool,
    /// Whether no later branch may be.
    is_settled: bool,
    has_else: bool,
    pub range: Range<usize>,
}

impl State<'_> {
    /// Handles `.if` and its relatives, also in a branch that is skipped. Returns whether `name` is one of them.
    pub(super) fn conditional(
        &mut self,
        name: &str,
        range: Range<usize>,
        cursor: &mut Cursor,
        frame: &mut Frame,
    ) -> Result<bool> {
        if name.starts_with(".if") {
            let is_settled = frame.is_skipping();
            frame.conditions.push(Condition { is_active: false, is_settled, has_else: false, range: range.clone() });
        } else if !matches!(name, ".else" | ".elseif" | ".endif") {
            return Ok(false);
        }
        let Some(condition) = frame.conditions.last_mut().filter(|it| name == ".endif" || !it.has_else) else {
            return Err(Fault::new(range, format!("this `{name}` belongs to no `.if`")));
        };
        condition.is_active = false;
        condition.has_else = name == ".else";
        if name == ".endif" {
            frame.conditions.pop();
        } else if !std::mem::replace(&mut condition.is_settled, true) {
            // After an error in the test, no branch is read.
            condition.is_active = self.test(name, range, cursor)?;
            condition.is_settled = condition.is_active;
        } else {
            return Ok(true);
        }
        cursor.expect_end().map(|()| true)
    }

    fn test(&mut self, name: &str, range: Range<usize>, cursor: &mut Cursor) -> Result<bool> {
        Ok(match name {
            ".else" => true,
            ".if" | ".elseif" | ".ifne" => self.number(cursor)? != 0,
            ".ifeq" => self.number(cursor)? == 0,
            ".ifgt" => self.number(cursor)? > 0,
            ".ifge" => self.number(cursor)? >= 0,
            ".iflt" => self.number(cursor)? < 0,
            ".ifle" => self.number(cursor)? <= 0,
            ".ifdef" | ".ifndef" | ".ifnotdef" => self.symbols.is_name_defined(&cursor.name()?) == (name == ".ifdef"),
            ".ifb" | ".ifnb" => cursor.take_while(|_| true).is_empty() == (name == ".ifb"),
            ".ifc" | ".ifnc" => {
                let first = cursor.take_while(|byte| byte != b',').trim_ascii_end();
                cursor.expect(",")?;
                (first == cursor.take_while(|_| true)) == (name == ".ifc")
            }
            ".ifeqs" | ".ifnes" => {
                let first = cursor.quoted()?;
                cursor.expect(",")?;
                (first == cursor.quoted()?) == (name == ".ifeqs")
            }
            _ => return Err(Fault::new(range, format!("there is no directive `{name}`"))),
        })
    }

    /// Takes the lines up to the directive that closes the one at `range`.
    fn body(&self, frame: &mut Frame, range: &Range<usize>, openers: &[&str], closers: &[&str]) -> Result<Body> {
        let text = frame.statements.text;
        let start = frame.statements.position;
        let mut depth = 0;
        for statement in &mut frame.statements {
            let word = Cursor::of(&statement).word();
            let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            depth += i64::from(is_among(openers)) - i64::from(is_among(closers));
            if depth < 0 {
                let origin = self.sources[self.source].origin_of(start);
                return Ok(Body { text: text[start..statement.offset].into(), origin });
            }
        }
        Err(Fault::new(range.clone(), format!("this has no `{}`", closers[0])))
    }

    pub(super) fn define_macro(&mut self, range: Range<usize>, cursor: &mut Cursor, frame: &mut Frame) -> Result {
        let body = self.body(frame, &range, &[".macro"], &[".endm", ".endmacro"])?;
        let start = cursor.offset();
        let name = cursor.name()?;
        if self.macros.contains_key(&*name) {
            let fault = Fault::new(cursor.since(start), format!("the macro `{name}` is defined already"));
            return Err(fault.with_help("remove the first with `.purgem`"));
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        while !cursor.at_end() {
            cursor.eat(",");
            let start = cursor.offset();
            let mut parameter = Parameter { name: cursor.name()?.into(), ..Parameter::default() };
            let problem = match parameters.last() {
                Some(last) if last.is_variadic => "no parameter may follow a `:vararg` one".into(),
                _ if parameters.len() == MAX_PARAMETERS => format!("a macro has at most {MAX_PARAMETERS} parameters"),
                _ if parameters.iter().any(|other| other.name == parameter.name) => "this name is taken".into(),
                _ => String::new(),
            };
            if !problem.is_empty() {
                return Err(Fault::new(cursor.since(start), problem));
            }
            if cursor.eat(":") {
                (parameter.is_required, parameter.is_variadic) = (cursor.eat("req"), cursor.eat("vararg"));
                if parameter.is_required == parameter.is_variadic {
                    return Err(cursor.expected("`req` or `vararg`"));
                }
            }
            if cursor.eat("=") {
                parameter.default = argument(cursor).into();
            }
            parameters.push(parameter);
        }
        self.macros.insert(name.into(), Rc::new(Macro { parameters, body }));
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let name = cursor.name()?;
        let missing = || Fault::new(cursor.since(start), format!("there is no macro `{name}`"));
        self.macros.remove(&*name).map(drop).ok_or_else(missing)
    }

    pub(super) fn call_macro(&mut self, callee: &Macro, range: Range<usize>, cursor: &mut Cursor) -> Result {
        let parameters = &callee.parameters;
        let mut values: Vec<(&str, &str)> = parameters.iter().map(|it| (&*it.name, &*it.default)).collect();
        let mut position = 0;
        while !cursor.at_end() {
            let start = cursor.offset();
            let mut ahead = cursor.clone();
            let keyword = ahead.word();
            if !keyword.is_empty() && !ahead.rest().starts_with("==") && ahead.eat("=") {
                let unknown = || Fault::new(start..start + keyword.len(), "the macro has no such parameter");
                position = parameters.iter().position(|parameter| parameter.name == keyword).ok_or_else(unknown)?;
                *cursor = ahead;
            }
            let Some(parameter) = parameters.get(position) else {
                return Err(cursor.expected(&format!("at most {} arguments", parameters.len())));
            };
            let value = if parameter.is_variadic { cursor.take_while(|_| true) } else { argument(cursor) };
            if !value.is_empty() {
                values[position].1 = value;
            }
            position += 1;
            cursor.eat(",");
        }
        if let Some((missing, _)) =
            parameters.iter().zip(&values).find(|(it, value)| it.is_required && value.1.is_empty())
        {
            return Err(Fault::new(range, format!("the macro needs a value for `{}`", missing.name)));
        }
        self.macro_calls += 1;
        self.macro_depth += 1;
        let expanded = self.expand(&callee.body, &values, self.macro_calls - 1, &range);
        self.macro_depth -= 1;
        if self.flow == Flow::ExitMacro {
            self.flow = Flow::Continue;
        }
        expanded
    }

    /// `.rept`, `.irp` and `.irpc`.
    pub(super) fn repeat(&mut self, name: &str, range: Range<usize>, cursor: &mut Cursor, frame: &mut Frame) -> Result {
        let body = self.body(frame, &range, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])?;
        if name.starts_with(".rep") {
            let count = self.number_in(cursor, 0..=i64::MAX)? as usize;
            cursor.expect_end()?;
            if body.text.contains("\\+") {
                self.afford(count.saturating_mul(body.text.len() + EXPANSION_OVERHEAD), &range)?;
                return (0..count).try_for_each(|turn| self.expand(&body, &[], turn, &range));
            }
            return self.enter(body.text.into(), body.origin, count, &range);
        }
        let parameter = cursor.name()?;
        cursor.expect(",")?;
        let mut values = vec![argument(cursor)];
        if name == ".irpc" {
            values = values[0].split_inclusive(|_| true).collect();
        }
        while name == ".irp" && !cursor.at_end() {
            cursor.eat(",");
            values.push(argument(cursor));
        }
        cursor.expect_end()?;
        let mut turns = values.into_iter().enumerate();
        turns.try_for_each(|(turn, value)| self.expand(&body, &[(&parameter, value)], turn, &range))
    }

    pub(super) fn include(&mut self, range: Range<usize>, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let name = cursor.text()?;
        let from = self.sources[self.source].origin_of(start).file;
        let refuse = |cause: String| Fault::new(cursor.since(start), format!("cannot include {name}: {cause}"));
        let read = self.options.read_include.ok_or_else(|| refuse("files are not available here".into()))?;
        let (path, text) = read(Path::new(&name), Path::new(&*from)).map_err(|error| refuse(error.to_string()))?;
        self.enter(text.into(), Origin { file: path.display().to_string().into(), line: 1 }, 1, &range)
    }

    /// Reads a body with each `\name` replaced by its value, `\+` by `turn` and `\@` by the count of earlier calls.
    fn expand(&mut self, body: &Body, values: &[(&str, &str)], turn: usize, range: &Range<usize>) -> Result {
        if self.flow != Flow::Continue {
            return Ok(());
        }
        let mut text = String::with_capacity(body.text.len());
        let mut rest = &*body.text;
        while let Some((before, after)) = rest.split_once('\\') {
            let length = after.bytes().take_while(|&byte| is_name_byte(byte)).count();
            let value = values.iter().find(|(name, _)| *name == &after[..length]);
            let (replacement, length): (Cow<str>, _) = match (value, after.as_bytes()) {
                (Some(&(_, value)), _) => (value.into(), length),
                (_, [b'(', b')', ..]) => ("".into(), 2),
                (_, [b'@', ..]) => (self.macro_calls.saturating_sub(1).to_string().into(), 1),
                (_, [b'+', ..]) => (turn.to_string().into(), 1),
                _ => ("\\".into(), 0),
            };
            text.extend([before, &replacement]);
            self.afford(text.len(), range)?;
            rest = &after[length..];
        }
        text.push_str(rest);
        // A body that shrinks took time all the same.
        self.expansion_left = self.expansion_left.saturating_sub(body.text.len().saturating_sub(text.len()));
        self.enter(text.into(), body.origin.clone(), 1, range)
    }

    /// Stops the assembly unless this much more text may be read.
    fn afford(&mut self, bytes: usize, range: &Range<usize>) -> Result {
        if bytes <= self.expansion_left {
            return Ok(());
        }
        self.flow = Flow::Stop;
        let limit = Assembler::MAX_EXPANSION_BYTES >> 20;
        Err(Fault::new(range.clone(), format!("macros, loops and included files expand to more than {limit} MiB")))
    }

    /// Reads a text `count` times, for the statement at `range`.
    fn enter(&mut self, text: Cow<'static, str>, origin: Origin, count: usize, range: &Range<usize>) -> Result {
        let bytes = count.saturating_mul(text.len() + EXPANSION_OVERHEAD);
        self.afford(bytes, range)?;
        self.expansion_left -= bytes;
        if self.depth == MAX_DEPTH {
            self.flow = Flow::Stop;
            let message = format!("macros, loops and included files are nested more than {MAX_DEPTH} deep");
            return Err(Fault::new(range.clone(), message));
        }
        let source = self.sources.len();
        self.sources.push(Rc::new(Source::new(text, origin, Some(self.span(range.clone())))));
        let deferred = self.deferred.len();
        self.depth += 1;
        for _ in 0..count {
            if self.flow == Flow::Continue {
                self.read(source);
            }
        }
        self.depth -= 1;
        // The text is needed again only for errors in what it put off.
        if self.deferred.len() == deferred && self.kernel.is_none() {
            self.sources.truncate(source);
        }
        Ok(())
    }
}

/// Takes one argument. It ends at a comma, or at a blank that is next to no operator, outside brackets.
fn argument<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let text = cursor.rest();
    let bytes = text.as_bytes();
    let mut at = 0;
    let mut depth = 0_usize;
    while let Some(&byte) = bytes.get(at) {
        at += match byte {
            b'"' => string_length(&bytes[at..]).unwrap_or(bytes.len() - at),
            b',' if depth == 0 => break,
            b'(' | b'[' | b')' | b']' => {
                depth = if matches!(byte, b'(' | b'[') { depth + 1 } else { depth.saturating_sub(1) };
                1
            }
            _ if byte.is_ascii_whitespace() && depth == 0 => {
                let next = text[at..].trim_ascii_start();
                let is_operator = |byte: &u8| b"+-*/&|^<>=!~".contains(byte);
                if !next.as_bytes().first().is_some_and(is_operator) && !is_operator(&bytes[at - 1]) {
                    break;
                }
                text.len() - next.len() - at
            }
            _ => 1,
        };
    }
    let value = cursor.take(at).trim_ascii_end();
    let is_string = value.starts_with('"') && string_length(value.as_bytes()) == Some(value.len());
    if is_string { &value[1..value.len() - 1] } else { value }
}
