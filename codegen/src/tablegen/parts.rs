//! Finds the part of a `def` that an error is about.
//!
//! Values do not know where they were written. So a part is given as text, and looked for among the tokens.

use super::syntax::{SourceMap, Span};

/// The most tokens of a statement that are searched.
const MOST_TOKENS: u32 = 2000;

/// The innermost of `parts` in the statement that starts at `start`, or else what `message` quotes of that.
pub(super) fn find(sources: &SourceMap, start: Span, parts: &[&str], message: &str, name: &str) -> Span {
    let whole = statement(sources, start.start);
    let within = parts.iter().fold(whole, |outer, part| search(sources, outer, part).unwrap_or(outer));
    if within != whole {
        return within;
    }
    // The longest says most, and the record's own name least.
    let mut quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    quoted.sort_by_key(|&text| (text == name, std::cmp::Reverse(text.len())));
    quoted.iter().find_map(|text| search(sources, whole, text)).unwrap_or(start)
}

fn statement(sources: &SourceMap, start: u32) -> Span {
    let mut depth = 0;
    let mut is_last = |&token: &u32| match sources.text(token) {
        "{" => {
            depth += 1;
            false
        }
        "}" => {
            depth -= 1;
            depth <= 0
        }
        text => text == ";" && depth == 0,
    };
    let end = sources.token_count().min(start + MOST_TOKENS);
    Span { start, end: (start..end).find(&mut is_last).unwrap_or(end) }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$.-".contains(character)
}

/// Where the words of `text` follow each other, whatever punctuation and stated types are between them.
fn search(sources: &SourceMap, within: Span, text: &str) -> Option<Span> {
    let wanted: Vec<&str> = text.split(|it| !is_in_word(it)).filter(|word| !word.is_empty()).collect();
    let word = |token: u32| sources.text(token).trim_matches('"');
    let is_word = |&token: &u32| word(token).starts_with(is_in_word) && word(token).parse::<crate::Type>().is_err();
    let tokens: Vec<u32> = (within.start..within.end).filter(is_word).collect();
    let is_it = |run: &&[u32]| run.iter().zip(&wanted).all(|(&token, wanted)| is_same(word(token), wanted));
    let run = tokens.windows(wanted.len().max(1)).find(is_it).filter(|_| !wanted.is_empty())?;
    let first = run[0];
    let last = run[run.len() - 1];
    Some(with_brackets(sources, first - u32::from(text.starts_with('(') && first > 0), last))
}

fn is_same(written: &str, wanted: &str) -> bool {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|number| number as f64),
        None => text.parse::<f64>().ok(),
    };
    written == wanted || number(written).is_some_and(|it| Some(it) == number(wanted))
}

/// Goes on past `last` until the brackets are closed, and takes in the arguments of a class.
fn with_brackets(sources: &SourceMap, first: u32, last: u32) -> Span {
    let step = |token: u32| match sources.text(token) {
        "(" | "<" => 1,
        ")" | ">" => -1,
        _ => 0,
    };
    let mut end = last + 1 + u32::from(sources.text(last + 1) == "<");
    let mut depth: i32 = (first..end).map(step).sum();
    while depth > 0 && end < sources.token_count() {
        depth += step(end);
        end += 1;
    }
    Span { start: first, end }
}
