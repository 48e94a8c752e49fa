//! Parses the top level of MIR text.

use gcn_isa::Target;

use super::lexer::{Cursor, NEWLINE, tokens};
use super::properties::{Property, Record, read_fields};
use super::{VERSION, parse_function};
use crate::{Error, Global, Module, Result, SymbolData, SymbolKind};

/// Whether an input is MIR text, and not LLVM IR. Only its start is looked at.
pub fn is_mir(input: &[u8]) -> bool {
    let is_blank = |line: &&[u8]| line.trim_ascii_start().first().is_none_or(|&byte| byte == b';');
    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let line = input.split(|&byte| byte == b'\n').find(|line| !is_blank(line)).unwrap_or_default();
    let start = line[..line.len().min(256)].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut words = tokens(start).map(|token| token.map_or("@", |token| token.text));
    match (words.next(), words.next()) {
        (Some("mir" | "function" | "kernel" | "global"), _) | (Some("module"), Some("{")) => true,
        (Some("declare"), Some(name)) => name.starts_with('@'),
        _ => false,
    }
}

/// Parses a module. It is not verified.
///
/// The target matters only to the counters of wait instructions and to lane masks that are left out. If there is none,
/// each function's `cpu` and `features` stand in.
pub fn parse(text: &str, target: Option<Target>) -> Result<Module> {
    let mut cursor = Cursor::new(text)?;
    let mut module = Module::default();
    declare_symbols(&mut cursor, &mut module)?;
    cursor.skip_newlines();
    if cursor.eat("mir") {
        let offset = cursor.offset();
        let version = cursor.integer::<u32>()?;
        if version != VERSION {
            return Err(Error::unsupported(
                offset,
                format_args!("version {version} of MIR text; this is version {VERSION}"),
            ));
        }
        cursor.end_line()?;
    }
    while !cursor.peek().is_empty() {
        let is_known = |word| (word == "module" || declares_symbol(word)).then_some(word);
        match cursor.take("`kernel`, `function`, `declare`, `global` or `module`", is_known)? {
            "module" => read_fields(&mut cursor, |name, cursor| module.read_field(name, cursor))?,
            word @ ("kernel" | "function") => {
                let symbol = cursor.symbol()?;
                let func =
                    parse_function::parse(&mut cursor, symbol, &mut module.symbols[symbol], word == "kernel", target)?;
                module.functions.push(func);
            }
            _ => {
                let symbol = cursor.symbol()?;
                declaration(&mut cursor, &mut module.symbols[symbol])?;
            }
        }
        cursor.end_line()?;
    }
    if module.aliases.iter().any(|alias| alias.symbol.index() >= module.symbols.len()) {
        return Err(Error::invalid(0, "an alias needs a `symbol`"));
    }
    Ok(module)
}

fn declares_symbol(word: &str) -> bool {
    matches!(word, "kernel" | "function" | "declare" | "global")
}

/// Makes a symbol for each line that declares one, so that it may be used before that line.
fn declare_symbols(cursor: &mut Cursor, module: &mut Module) -> Result<()> {
    while !cursor.peek().is_empty() {
        let source = cursor.offset();
        let word = cursor.peek();
        if declares_symbol(word) && cursor.peek_second().starts_with('@') {
            cursor.next();
            let name = cursor.name()?;
            if cursor.symbols.insert(name.clone(), module.symbols.next_key()).is_some() {
                return Err(Error::invalid(source, format!("`@{name}` is declared twice")));
            }
            let kind = if word == "global" { SymbolKind::Global(Global::default()) } else { SymbolKind::Function };
            module.symbols.push(SymbolData {
                name,
                kind,
                is_defined: word != "declare",
                source,
                ..SymbolData::default()
            });
        }
        while !matches!(cursor.next(), NEWLINE | "") {}
    }
    cursor.at = 0;
    Ok(())
}

fn declaration(cursor: &mut Cursor, data: &mut SymbolData) -> Result<()> {
    if cursor.peek() != "{" {
        return Ok(());
    }
    read_fields(cursor, |name, cursor| {
        if name == "is_defined" {
            data.is_defined = Property::read(cursor)?;
            return Ok(true);
        }
        Ok(data.read_field(name, cursor)? || global_field(&mut data.kind, name, cursor)?)
    })
}

fn global_field(kind: &mut SymbolKind, name: &str, cursor: &mut Cursor) -> Result<bool> {
    if let SymbolKind::Global(global) = kind { global.read_field(name, cursor) } else { Ok(false) }
}
