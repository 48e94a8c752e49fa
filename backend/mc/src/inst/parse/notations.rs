//! The text of immediates that have a notation of their own, such as `hwreg(..)` and `vmcnt(0)`.

use gcn_isa::encoding::Field;
use gcn_isa::{Modifier, Notation, Opcode};

use super::cursor::Cursor;
use super::{Result, error};
use crate::inst::packed::{self, LAST_ATTRIBUTE, Message, Swizzle};

pub(super) fn immediate(cursor: &mut Cursor<'_>, opcode: Option<Opcode>, notation: Notation) -> Result<i64> {
    let target = cursor.target;
    let name = cursor.peek_name();
    let is_call = name.starts_with(|first: char| first.is_ascii_alphabetic()) && cursor.is_followed_by(name, b'(');
    let subfields = notation.subfields(target).map(|part| (part.name(), part.field, part.notation));
    Ok(i64::from(match notation {
        Notation::WaitCounts if is_call => {
            let fields = opcode.into_iter().flat_map(|opcode| target.wait_fields(opcode));
            parts(cursor, fields.map(|&(counter, field)| (counter.short_name(), field, Notation::Integer)), true)?
        }
        Notation::Dependences if is_call => parts(cursor, subfields, true)?,
        Notation::Delay if is_call => parts(cursor, subfields, false)?,
        Notation::HardwareRegister if cursor.eat_call("hwreg") => hardware_register(cursor)?,
        Notation::HardwareRegister if cursor.byte(0) == b'{' => named_fields(cursor)?,
        Notation::Message if cursor.eat_call("sendmsg") => message(cursor)?,
        Notation::IndexMode if cursor.eat_call("gpr_idx") => index_mode(cursor)?,
        Notation::IndexMode => cursor.integer_in(0..=(1 << notation.words(target).count()) - 1)?,
        Notation::HardwareRegister | Notation::Message | Notation::OptionalInteger => {
            cursor.integer_in(0..=u16::MAX.into())?
        }
        Notation::Version => version(cursor, 0)?,
        Notation::ExportTarget | Notation::Parameter => word(cursor, notation)?,
        Notation::Attribute => attribute(cursor)?,
        _ => return cursor.integer(),
    }))
}

/// The value of a name of the notation, which may end in a number.
fn word_value(cursor: &Cursor<'_>, notation: Notation, name: &str) -> Option<u32> {
    notation.words(cursor.target).find_map(|word| {
        let rest = name.strip_prefix(word.text())?;
        let number = match word.numbers {
            None => rest.is_empty().then_some(0)?,
            Some(_) if rest.len() > 1 && rest.starts_with('0') => return None,
            Some((least, most)) => rest.parse().ok().filter(|number| (least..=most).contains(number))?,
        };
        Some(word.value as u32 + u32::from(number))
    })
}

pub(super) fn word(cursor: &mut Cursor<'_>, notation: Notation) -> Result<u32> {
    let name = cursor.peek_name();
    let Some(value) = word_value(cursor, notation, name) else {
        let spell = |word: &gcn_isa::Word| format!("{}{}", word.text(), if word.numbers.is_some() { "N" } else { "" });
        let mut names: Vec<_> = notation.words(cursor.target).map(spell).collect();
        names.dedup();
        return cursor.expected(&format!("one of {}", names.join(", ")));
    };
    cursor.advance(name.len());
    Ok(value)
}

/// A name of the notation, or an expression that fits the field. Also says which it was.
fn word_or_number(cursor: &mut Cursor<'_>, notation: Notation, field: Field) -> Result<(u32, bool)> {
    let name = cursor.peek_name();
    let has_name = |processor: &gcn_isa::Processor| notation.value(processor.target(), name).is_some();
    // A name that only other processors have gets the list of this one's.
    if word_value(cursor, notation, name).is_some()
        || name.contains('_') && gcn_isa::Processor::all().iter().any(has_name)
    {
        return Ok((word(cursor, notation)?, true));
    }
    Ok((cursor.integer_in(0..=field.max())?, false))
}

/// `a(1) b(2)`, with `&`, `,` or `|` between them if wished. What is left out is all ones if `is_count`, else zero.
fn parts(
    cursor: &mut Cursor<'_>,
    parts: impl Iterator<Item = (&'static str, Field, Notation)> + Clone,
    is_count: bool,
) -> Result<u32> {
    let mut value = parts.clone().filter(|_| is_count).fold(0, |value, (_, field, _)| field.insert(value, u32::MAX));
    let mut given = 0;
    loop {
        let start = cursor.position();
        let name = cursor.peek_name();
        // `vmcnt_sat(100)` asks for as many as the field holds.
        let (base, saturates) = name.strip_suffix("_sat").map_or((name, false), |base| (base, true));
        let Some((_, field, notation)) = parts.clone().find(|part| part.0 == base) else {
            return cursor.expected(&format!("one of {}", parts.map(|part| part.0).collect::<Vec<_>>().join(", ")));
        };
        cursor.advance(name.len());
        // As in `llvm-mc`, a later count of `s_waitcnt` replaces an earlier one.
        if field.extract(given) != 0 && base.starts_with("depctr") {
            return error(cursor.since(start), format!("`{base}` is given twice"));
        }
        given = field.insert(given, u32::MAX);
        cursor.expect(b'(')?;
        let part = match notation {
            Notation::Integer if saturates => cursor.integer_in(0..=u32::MAX)?.min(field.max()),
            Notation::Integer => cursor.integer_in(0..=field.max())?,
            _ => word(cursor, notation)?,
        };
        value = field.insert(value, part);
        cursor.expect(b')')?;
        let is_joined = if is_count { cursor.eat(b'&') || cursor.eat(b',') } else { cursor.eat(b'|') };
        if !is_joined && (cursor.is_at_end() || !is_count) {
            return Ok(value);
        }
    }
}

fn hardware_register(cursor: &mut Cursor<'_>) -> Result<u32> {
    let [id, offset, size] = packed::fields(cursor.target, Notation::HardwareRegister);
    let mut value = size.insert(id.insert(0, word_or_number(cursor, Notation::HardwareRegister, id)?.0), u32::MAX);
    if cursor.eat(b',') {
        value = offset.insert(value, cursor.integer_in(0..=offset.max())?);
        cursor.expect(b',')?;
        value = size.insert(value, cursor.integer_in(1..=size.max() + 1)? - 1);
    }
    cursor.expect(b')').map(|()| value)
}

/// `{id: 1, offset: 0, size: 32}`, of which only the id is needed.
fn named_fields(cursor: &mut Cursor<'_>) -> Result<u32> {
    let [_, _, size] = packed::fields(cursor.target, Notation::HardwareRegister);
    let mut value = size.insert(0, u32::MAX);
    cursor.expect(b'{')?;
    loop {
        let Some(field) = Notation::HardwareRegister.subfield(cursor.target, cursor.peek_name()) else {
            return cursor.expected("`id`, `offset` or `size`");
        };
        cursor.name();
        cursor.expect(b':')?;
        let least = u32::from(field == size);
        value = field.insert(value, cursor.integer_in(least..=field.max() + least)? - least);
        if !cursor.eat(b',') {
            return cursor.expect(b'}').map(|()| value);
        }
    }
}

fn message(cursor: &mut Cursor<'_>) -> Result<u32> {
    let target = cursor.target;
    let start = cursor.position();
    let [id_field, operation_field, stream_field] = packed::fields(target, Notation::Message);
    let (id, is_named) = word_or_number(cursor, Notation::Message, id_field)?;
    let operations = Message::operations(target, id).unwrap_or(Notation::Integer);
    let operation = cursor.eat(b',').then(|| word_or_number(cursor, operations, operation_field)).transpose()?;
    let stream = cursor.eat(b',').then(|| cursor.integer_in(0..=stream_field.max())).transpose()?;
    let message = Message { id, operation: operation.map_or(0, |operation| operation.0), stream: stream.unwrap_or(0) };
    // A message that is given by name must have exactly the parts that belong to it.
    let fits = |(operations, has_stream): (Option<_>, bool)| {
        operations.is_some() == operation.is_some() && (has_stream || stream.is_none())
    };
    match message.pack(target).filter(|_| !is_named || message.named_parts(target).is_some_and(fits)) {
        Some(value) => cursor.expect(b')').map(|()| value),
        None => error(cursor.since(start), "the operation or the stream does not go with this message"),
    }
}

fn index_mode(cursor: &mut Cursor<'_>) -> Result<u32> {
    let mut value = 0;
    while !cursor.eat(b')') {
        if value != 0 {
            cursor.expect(b',')?;
        }
        let start = cursor.position();
        let bit = 1 << word(cursor, Notation::IndexMode)?;
        if value & bit != 0 {
            return error(cursor.since(start), "this operand is given twice");
        }
        value |= bit;
    }
    Ok(value)
}

/// Names and numbers, joined by `|` and grouped by parentheses.
fn version(cursor: &mut Cursor<'_>, depth: usize) -> Result<u32> {
    const MAX_DEPTH: usize = 8;
    let mut value = 0;
    loop {
        value |= if depth < MAX_DEPTH && cursor.eat(b'(') {
            let inner = version(cursor, depth + 1)?;
            cursor.expect(b')').map(|()| inner)?
        } else if word_value(cursor, Notation::Version, cursor.peek_name()).is_some() {
            word(cursor, Notation::Version)?
        } else {
            let start = cursor.position();
            match cursor.number(true)? {
                super::cursor::Number::Int(number @ -0x8000..=0xffff) => (number as u16).into(),
                _ => return error(cursor.since(start), "expected a 16-bit version"),
            }
        };
        if !cursor.eat(b'|') {
            return Ok(value);
        }
    }
}

fn attribute(cursor: &mut Cursor<'_>) -> Result<u32> {
    let [channel_field, number_field] = packed::fields(cursor.target, Notation::Attribute);
    let parts = cursor.peek_name().strip_prefix("attr").and_then(|rest| rest.split_once('.'));
    let value = parts.and_then(|(number, channel)| {
        let number = number.parse().ok().filter(|&number| number <= LAST_ATTRIBUTE)?;
        Some(channel_field.insert(number_field.insert(0, number), word_value(cursor, Notation::Attribute, channel)?))
    });
    let Some(value) = value else {
        return cursor.expected(&format!("an attribute from `attr0.x` to `attr{LAST_ATTRIBUTE}.w`"));
    };
    cursor.name();
    Ok(value)
}

/// `[BUF_FMT_32_FLOAT]`, or a data format and a number format, of which one may be left out.
pub(super) fn buffer_format(cursor: &mut Cursor<'_>) -> Result<i32> {
    let target = cursor.target;
    let start = cursor.position();
    cursor.expect(b'[')?;
    let mut names = vec![cursor.name()];
    if cursor.eat(b',') {
        names.push(cursor.name());
    }
    cursor.expect(b']')?;
    let unified = Notation::BufferFormat.value(target, names[0]).filter(|_| names.len() == 1);
    let value = unified.or_else(|| {
        let named = |notation: Notation| names.iter().find_map(|name| notation.value(target, name));
        let parts = [named(Notation::DataFormat), named(Notation::NumberFormat)];
        if parts.iter().flatten().count() != names.len() {
            return None;
        }
        // The default has the first data format and the first number format that mean something.
        let [data, number] = [parts[0].unwrap_or(Modifier::Format.default_value()), parts[1].unwrap_or(0)];
        let [data_field, number_field] = packed::fields(target, Notation::BufferFormat);
        if data_field.width() != 0 {
            return Some(number_field.insert(data_field.insert(0, data as u32), number as u32) as i32);
        }
        if data == 0 && number == 0 {
            return Some(0);
        }
        let tail = |notation: Notation, value| Some(notation.word(target, value)?.text().split_once("FORMAT_")?.1);
        let name = format!("BUF_FMT_{}_{}", tail(Notation::DataFormat, data)?, tail(Notation::NumberFormat, number)?);
        Notation::BufferFormat.value(target, &name)
    });
    value.map_or_else(
        || error(cursor.since(start), format!("{} has no such buffer format", target.processor().name)),
        Ok,
    )
}

/// What follows `swizzle(`.
pub(super) fn swizzle(cursor: &mut Cursor<'_>) -> Result<u32> {
    let start = cursor.position();
    let mode = cursor.name();
    let swizzle = if mode == Swizzle::Bitmask([0; 5]).mode() {
        cursor.expect(b',')?;
        cursor.expect(b'"')?;
        let letters = cursor.name().as_bytes().try_into().ok();
        cursor.expect(b'"')?;
        letters.map(Swizzle::Bitmask)
    } else {
        let mut arguments = Vec::new();
        while cursor.eat(b',') {
            arguments.push(cursor.integer_in(0..=u32::MAX)?);
        }
        Swizzle::from_arguments(mode, &arguments)
    };
    match swizzle.and_then(|swizzle| swizzle.pack(cursor.target)) {
        Some(value) => cursor.expect(b')').map(|()| value),
        None => error(
            cursor.since(start),
            "expected QUAD_PERM with four lanes, BITMASK_PERM with five of `01pi`, BROADCAST with a group size and a lane, \
             SWAP or REVERSE with a group size, ROTATE with a direction and a distance, or FFT with a pattern",
        ),
    }
}
