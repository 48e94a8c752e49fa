//! The modifiers of a statement as they are written.

use std::ops::Range;

use gcn_isa::{Modifier, Notation, Target};

use super::cursor::Cursor;
use super::terms::Statement;
use super::{Result, error, notations};
use crate::inst::packed::QUAD_PERM;

/// A modifier with its value. That of a list such as `op_sel` has one bit for each entry.
#[derive(Clone)]
pub(super) struct Written {
    pub modifier: Modifier,
    pub value: i32,
    /// The notation that the text commits to, where instructions have different ones for the modifier.
    pub notation: Option<Notation>,
    /// The name of the value, if that may not go with the other modifiers.
    pub word: Option<&'static str>,
    pub range: Range<usize>,
}

/// The modifier that a name stands for, and the notation that it is a word of if it is not the modifier's own.
fn keyword(target: Target, name: &str) -> Option<(Modifier, Option<Notation>)> {
    // These have words of their own in place of their names.
    const RESPELLED: [(Modifier, Notation); 3] = [
        (Modifier::DppCtrl, Notation::DppControl),
        (Modifier::Omod, Notation::OutputScale),
        (Modifier::Blgp, Notation::Negations),
    ];
    match Modifier::from_name(name) {
        Some(Modifier::DppCtrl | Modifier::Omod) => None,
        Some(modifier) => Some((modifier, None)),
        None if name == QUAD_PERM => Some((Modifier::DppCtrl, Some(Notation::DppControl))),
        None if matches!(name, "dfmt" | "nfmt") => Some((Modifier::Format, Some(Notation::BufferFormat))),
        None => {
            let has_word = |(_, notation): &(_, Notation)| notation.words(target).any(|word| word.text() == name);
            RESPELLED.into_iter().find(has_word).map(|(modifier, notation)| (modifier, Some(notation)))
        }
    }
}

/// Reads a modifier, if `name`, which is next, starts one.
#[inline]
pub(super) fn read(cursor: &mut Cursor<'_>, name: &str, statement: &mut Statement) -> Result<bool> {
    // Most names are registers, and no modifier looks like one.
    if matches!(name.as_bytes(), [] | [_] | [b'v' | b's', b'0'..=b'9', ..] | [b'0'..=b'9', ..]) {
        return Ok(false);
    }
    let colon = cursor.past_blanks(name.len());
    let has_value = cursor.byte(colon) == b':' && cursor.byte(colon + 1) != b':';
    // Where an operand is due, a name is a register or a symbol unless it is one of the instruction's own switches.
    let is_taken = |modifier: Modifier| statement.mnemonic.entry.modifier_set >> modifier as u8 & 1 != 0;
    let is_operand_due = cursor.follows_comma() || statement.terms.is_empty() && !is_taken(Modifier::DppCtrl);
    let is_switch = || Modifier::from_name(name).is_some_and(|it| is_taken(it) && it.notation() == Notation::Presence);
    if !has_value && (cursor.byte(colon) == b'(' || is_operand_due && !is_switch()) {
        return Ok(false);
    }
    // As the data of an image instruction, `a16` is an AGPR.
    if statement.terms.is_empty() && name == Modifier::A16.name() {
        return Ok(false);
    }
    read_named(cursor, name, has_value, statement)
}

fn read_named(cursor: &mut Cursor<'_>, name: &str, has_value: bool, statement: &mut Statement) -> Result<bool> {
    let start = cursor.position();
    let negated =
        name.strip_prefix("no").and_then(Modifier::from_name).filter(|it| it.notation() == Notation::Presence);
    let found = negated.map(|modifier| (modifier, None)).or_else(|| keyword(cursor.target, name));
    let Some((modifier, respelled)) = found else {
        let cpu = cursor.target.processor().name;
        return if has_value {
            error(start..start + name.len(), format!("{cpu} has no modifier `{name}`"))
        } else {
            Ok(false)
        };
    };
    cursor.advance(name.len());
    let mut written = Written { modifier, value: 0, notation: None, word: None, range: 0..0 };
    let earlier = statement.modifiers.iter().position(|other| other.modifier == modifier);
    match respelled {
        Some(Notation::BufferFormat) => {
            let format = earlier.map_or(modifier.default_value(), |earlier| statement.modifiers.remove(earlier).value);
            written.value = split_format(cursor, name, format)?;
        }
        _ if earlier.is_some() => return error(cursor.since(start), format!("`{name}` is given twice")),
        Some(notation) => {
            written.value = respelled_value(cursor, name, notation)?;
            written.notation = Some(notation).filter(|&notation| notation == Notation::Negations);
        }
        None if modifier.notation() == Notation::Presence => written.value = negated.is_none().into(),
        None => value(cursor, &mut written)?,
    }
    written.range = cursor.since(start);
    statement.modifier_set |= 1 << modifier as u8;
    statement.modifiers.push(written);
    Ok(true)
}

/// `:[a,b,c]`, with `bits` bits for each entry, the first lowest.
fn list(cursor: &mut Cursor<'_>, counts: Range<u32>, bits: u32) -> Result<i32> {
    cursor.expect(b':')?;
    cursor.expect(b'[')?;
    let mut value = 0;
    let mut count = 0;
    while count == 0 || count + 1 < counts.end && cursor.eat(b',') {
        value |= cursor.integer_in(0..=(1 << bits) - 1)? << (count * bits);
        count += 1;
    }
    cursor.expect(if counts.contains(&count) { b']' } else { b',' })?;
    Ok(value as i32)
}

fn respelled_value(cursor: &mut Cursor<'_>, name: &str, notation: Notation) -> Result<i32> {
    let mut words = notation.words(cursor.target).filter(|word| word.text() == name).peekable();
    match words.peek() {
        _ if notation == Notation::Negations => list(cursor, 1..4, 1),
        None => list(cursor, 4..5, 2),
        Some(word) if word.numbers.is_none() => Ok(word.value),
        Some(_) => {
            cursor.expect(b':')?;
            let start = cursor.position();
            let number = cursor.integer()?;
            let takes = |(least, most): (u8, u8)| (least.into()..=most.into()).contains(&number);
            match words.find(|word| word.numbers.is_some_and(takes)) {
                Some(word) => Ok(word.value + number as i32),
                None => error(cursor.since(start), format!("`{name}` does not take {number}")),
            }
        }
    }
}

/// `dfmt:N` or `nfmt:N`, put into a format.
fn split_format(cursor: &mut Cursor<'_>, name: &str, format: i32) -> Result<i32> {
    let start = cursor.position() - name.len();
    cursor.expect(b':')?;
    let Some(field) = Notation::BufferFormat.subfield(cursor.target, name) else {
        return error(cursor.since(start), format!("{} has `format` in place of this", cursor.target.processor().name));
    };
    Ok(field.insert(format as u32, cursor.integer_in(0..=field.max())?) as i32)
}

fn value(cursor: &mut Cursor<'_>, written: &mut Written) -> Result<()> {
    let notation = written.modifier.notation();
    match notation {
        Notation::BitList => return list(cursor, 1..5, 1).map(|value| written.value = value),
        Notation::LaneList => return list(cursor, 8..9, 3).map(|value| written.value = value),
        _ => cursor.expect(b':')?,
    }
    let start = cursor.position();
    written.value = match notation {
        Notation::BufferFormat if cursor.byte(0) == b'[' => notations::buffer_format(cursor)?,
        Notation::LoadHint if cursor.byte(0).is_ascii_alphabetic() => {
            let target = cursor.target;
            let name = cursor.name();
            let hints = [Notation::LoadHint, Notation::StoreHint, Notation::AtomicHint];
            let word =
                |notation: Notation| notation.words(target).find(|word| word.text() == name).map(|it| (notation, it));
            let Some((notation, word)) = hints.into_iter().find_map(word) else {
                return error(cursor.since(start), format!("there is no temporal hint `{name}`"));
            };
            (written.notation, written.word) = (Some(notation).filter(|_| word.value != 0), Some(word.text()));
            word.value
        }
        Notation::SdwaSelect | Notation::SdwaUnused | Notation::CacheScope | Notation::ImageDimension => {
            notations::word(cursor, notation)? as i32
        }
        Notation::MatrixFormat | Notation::ScaleRow | Notation::ScaleFormat if cursor.byte(0).is_ascii_alphabetic() => {
            notations::word(cursor, notation)? as i32
        }
        _ if written.modifier == Modifier::Offset && cursor.eat_call("swizzle") => {
            written.notation = Some(Notation::Swizzle);
            notations::swizzle(cursor)? as i32
        }
        _ => match i32::try_from(cursor.integer()?) {
            Ok(value) => value,
            Err(_) => return error(cursor.since(start), format!("`{}` cannot be this large", written.modifier.name())),
        },
    };
    Ok(())
}
