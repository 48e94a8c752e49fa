//! Words pest's errors, and finds where to go on after one.

use pest::error::{ErrorVariant, InputLocation};

use super::{Rule, Span, Tokens, kind};
use crate::tablegen::error::suggest;
use crate::tablegen::failure::Failure;
use crate::tablegen::limits;

const STATEMENTS: [&str; 12] =
    ["assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "foreach", "if", "let", "multiclass"];

/// The error in the clause at token `start`.
pub fn syntax_error(tokens: &Tokens, start: usize, error: &pest::error::Error<Rule>) -> Failure {
    const LONGEST: usize = 40;
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let span = Span::token(start + offset);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        // pest's only other error is its stack guard. The lexer limits brackets, which leaves a chain of `#`.
        return Failure::limit("nested evaluations", limits::EVALUATION_DEPTH).at(span);
    };
    let mut expected: Vec<_> = positives.iter().map(|&rule| describe(rule)).collect();
    expected.sort_unstable();
    expected.dedup();
    let last = expected.pop().unwrap_or("something else");
    let expected = if expected.is_empty() { last.to_owned() } else { format!("{} or {last}", expected.join(", ")) };
    let found = tokens.sources.text(span.start).lines().next().unwrap_or("");
    let shown = match found {
        "" => "the end of the input".to_owned(),
        _ if tokens.symbols[start + offset].keyword().is_some() && !found.starts_with(['"', '[', '$', '!']) => {
            format!("the keyword `{found}`")
        }
        _ => format!("`{}`", &found[..found.floor_char_boundary(LONGEST)]),
    };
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
        Rule::a_closing_square | Rule::last_comma => "`]`",
        Rule::a_colon => "`:`",
        Rule::a_comma => "`,`",
        Rule::a_semicolon => "`;`",
        Rule::a_statement => "a statement",
        Rule::a_then => "`then`",
        Rule::an_equals => "`=`",
        Rule::an_in => "`in`",
        Rule::an_opening_round | Rule::operation | Rule::cond => "`(`",
        Rule::label | Rule::lone_label => "a `$name`",
        Rule::type_name | Rule::field | Rule::parameter => "a type",
        Rule::name | Rule::member | Rule::def | Rule::defm | Rule::record_name => "a name",
        _ => "a value",
    }
}

/// Where parsing can go on after a syntax error in the clause at token `start`: behind its `;` or its braces.
pub fn recovery_point(tokens: &Tokens, start: usize) -> usize {
    let kinds = tokens.kinds.as_bytes();
    let mut depth = 0;
    for (at, kind) in kinds.iter().enumerate().skip(start) {
        // Braces that punctuation, `in` or `then` follows were those of a value.
        let ends_statement = || {
            kinds.get(at + 1).is_none_or(|&next| {
                next.is_ascii_alphabetic() && next != kind::IN && next != kind::THEN || next == b'}'
            })
        };
        match kind {
            b'{' => depth += 1,
            b'}' if depth == 0 => return at.max(start + 1),
            b'}' if depth == 1 && ends_statement() => return at + 1,
            b'}' => depth -= 1,
            b';' if depth == 0 => return at + 1,
            _ => {}
        }
    }
    kinds.len()
}
