//! Finds the handler of each directive, and handles those about symbols and sections.

use std::ops::Range;

use ::object::elf;

use super::cursor::Cursor;
use super::diagnostic::{Fault, Result};
use super::{Deferred, Flow, Frame, State};
use crate::object::{Binding, Place, Section, SectionId, Symbol, SymbolId, SymbolKind, Visibility};

/// The letters of `.section`, with their ELF flags.
pub(crate) const SECTION_FLAGS: [(char, elf::SectionFlags); 7] = [
    ('a', elf::SHF_ALLOC),
    ('e', elf::SHF_EXCLUDE),
    ('x', elf::SHF_EXECINSTR),
    ('w', elf::SHF_WRITE),
    ('M', elf::SHF_MERGE),
    ('S', elf::SHF_STRINGS),
    ('R', elf::SHF_GNU_RETAIN),
];

/// The types of `.section`.
pub(crate) const SECTION_TYPES: [(&str, elf::SectionType); 5] = [
    ("progbits", elf::SHT_PROGBITS),
    ("nobits", elf::SHT_NOBITS),
    ("note", elf::SHT_NOTE),
    ("init_array", elf::SHT_INIT_ARRAY),
    ("fini_array", elf::SHT_FINI_ARRAY),
];

/// What tells sections apart: the name, the group and the number after `unique`.
pub(super) type SectionKey = (String, Option<SymbolId>, Option<i64>);

impl State<'_> {
    /// Handles the directive `name`, which is in lower case and lies at `range`.
    pub(super) fn directive(
        &mut self,
        name: &str,
        range: Range<usize>,
        cursor: &mut Cursor,
        frame: &mut Frame,
    ) -> Result {
        match name {
            ".set" | ".equ" | ".equiv" => {
                let start = cursor.offset();
                let symbol = cursor.name()?;
                let range = cursor.since(start);
                if name == ".equiv" && self.symbols.is_name_defined(&symbol) {
                    return Err(defined_already(&symbol, range));
                }
                cursor.expect(",")?;
                self.assign(&symbol, range, cursor)?;
            }
            ".globl" | ".global" => self.each_symbol(cursor, |symbol| symbol.binding = Binding::Global)?,
            ".weak" => self.each_symbol(cursor, |symbol| symbol.binding = Binding::Weak)?,
            ".extern" => self.each_symbol(cursor, |_| ())?,
            ".local" => self.each_local(cursor)?,
            ".protected" => self.each_symbol(cursor, |symbol| symbol.visibility = Visibility::Protected)?,
            ".hidden" | ".internal" => self.each_symbol(cursor, |symbol| symbol.visibility = Visibility::Hidden)?,
            ".type" => self.symbol_type(cursor)?,
            ".size" => {
                let symbol = self.symbols.named(&cursor.name()?);
                cursor.expect(",")?;
                let (size, span) = self.spanned_expression(cursor)?;
                self.deferred.push((span, Deferred::Size(symbol, size)));
            }
            ".comm" | ".lcomm" => self.common(cursor, name == ".lcomm")?,

            ".text" | ".data" | ".bss" | ".rodata" => {
                let section = self.section_for(Section::named(name), None);
                self.switch_to(section);
            }
            ".section" => self.section_directive(cursor)?,
            ".pushsection" => {
                self.section_stack.push((self.section, self.previous_section));
                self.section_directive(cursor)?;
            }
            ".popsection" => {
                let unmatched = || Fault::new(range, "no `.pushsection` comes before this");
                (self.section, self.previous_section) = self.section_stack.pop().ok_or_else(unmatched)?;
            }
            ".previous" => self.switch_to(self.previous_section),

            ".byte" => self.integers(cursor, 1)?,
            ".short" | ".hword" | ".2byte" | ".value" => self.integers(cursor, 2)?,
            ".long" | ".int" | ".4byte" => self.integers(cursor, 4)?,
            ".quad" | ".8byte" => self.integers(cursor, 8)?,
            ".float" | ".single" => self.floats(cursor, |text| text.parse().map(f32::to_le_bytes).ok())?,
            ".double" => self.floats(cursor, |text| text.parse().map(f64::to_le_bytes).ok())?,
            ".uleb128" | ".sleb128" => self.variable_integers(cursor, name == ".sleb128")?,
            ".file" => return self.file_directive(cursor),
            ".loc" => self.location_directive(cursor)?,
            ".ascii" => self.strings(cursor, &[])?,
            ".asciz" | ".string" => self.strings(cursor, &[0])?,
            ".zero" | ".space" | ".skip" => self.space(cursor)?,
            ".fill" => self.fill(cursor)?,
            ".org" => self.advance_to(cursor)?,
            ".align" | ".balign" | ".balignw" | ".balignl" | ".p2align" | ".p2alignw" | ".p2alignl" => {
                self.align(name, cursor)?;
            }

            ".macro" => self.define_macro(range, cursor, frame)?,
            ".purgem" => self.purge_macro(cursor)?,
            ".exitm" if self.macro_depth > 0 => self.flow = Flow::ExitMacro,
            ".rept" | ".rep" | ".irp" | ".irpc" => self.repeat(name, range, cursor, frame)?,
            ".include" => self.include(range, cursor)?,
            ".end" => self.flow = Flow::End,
            ".err" | ".error" => {
                let message = if cursor.at_end() { format!("`{name}` is reached") } else { cursor.text()? };
                return Err(Fault::new(range, message));
            }

            ".amdgcn_target" | ".amd_amdgpu_isa" => self.check_target(cursor)?,
            ".amdhsa_code_object_version" => self.set_version(cursor)?,
            ".amdhsa_kernel" => self.begin_kernel(cursor)?,
            ".amdgpu_metadata" => self.metadata(range, frame)?,
            ".ident" => self.comments.push(cursor.string()?),

            ".endm" | ".endmacro" | ".exitm" | ".endr" | ".end_amdhsa_kernel" | ".end_amdgpu_metadata" => {
                return Err(Fault::new(range, format!("there is nothing for this `{name}` to end")));
            }
            // Hints for the linker, and how to unwind, are dropped.
            ".addrsig" | ".addrsig_sym" => return Ok(()),
            _ if name.starts_with(".cfi_") => return Ok(()),
            _ if name.starts_with(".amdhsa_") => {
                return Err(Fault::new(range, format!("`{name}` is outside `.amdhsa_kernel`")));
            }
            _ => return Err(Fault::new(range, format!("the directive `{name}` is not supported"))),
        }
        cursor.expect_end()
    }

    /// Defines the variable `name`, which lies at `range`, as the expression that comes next.
    pub(super) fn assign(&mut self, name: &str, range: Range<usize>, cursor: &mut Cursor) -> Result {
        if name == "." {
            return self.advance_to(cursor);
        }
        let (value, span) = self.spanned_expression(cursor)?;
        let is_constant = matches!(value, super::expression::Expression::Constant(_));
        let symbol = self.symbols.assign(name, value).ok_or_else(|| defined_already(name, range))?;
        if !is_constant {
            self.deferred.push((span, Deferred::Variable(symbol)));
        }
        Ok(())
    }

    pub(super) fn define_label(&mut self, name: &str, range: Range<usize>) -> Result<SymbolId> {
        let symbol = self.symbols.named(name);
        if self.symbols.define_label(symbol, self.here()) { Ok(symbol) } else { Err(defined_already(name, range)) }
    }

    fn each_symbol(&mut self, cursor: &mut Cursor, change: fn(&mut Symbol)) -> Result {
        self.list(cursor, |state, cursor| {
            let symbol = state.symbols.named(&cursor.name()?);
            change(&mut state.symbols[symbol]);
            Ok(())
        })
    }

    fn each_local(&mut self, cursor: &mut Cursor) -> Result {
        self.list(cursor, |state, cursor| {
            let symbol = state.symbols.named(&cursor.name()?);
            state.symbols[symbol].binding = Binding::Local;
            state.declared_local.insert(symbol);
            Ok(())
        })
    }

    fn symbol_type(&mut self, cursor: &mut Cursor) -> Result {
        let symbol = self.symbols.named(&cursor.name()?);
        cursor.eat(",");
        let start = cursor.offset();
        self.symbols[symbol].kind = match type_name(cursor)? {
            "function" | "STT_FUNC" => SymbolKind::Function,
            "object" | "STT_OBJECT" => SymbolKind::Data,
            "notype" | "STT_NOTYPE" => SymbolKind::Unknown,
            _ => return Err(Fault::new(cursor.since(start), "expected `@function`, `@object` or `@notype`")),
        };
        Ok(())
    }

    /// `.comm` and `.lcomm`: a variable in `.bss`. One that other objects may define too is weak.
    fn common(&mut self, cursor: &mut Cursor, is_local: bool) -> Result {
        let start = cursor.offset();
        let name = cursor.name()?;
        let range = cursor.since(start);
        cursor.expect(",")?;
        let size = self.number_in(cursor, 0..=i64::MAX)? as u64;
        let alignment = match cursor.eat(",") {
            false => 1,
            true if is_local => self.alignment(cursor)?,
            true => self.alignment_by_log2(cursor)?,
        };
        self.make_room(size.saturating_add(alignment), cursor.since(start))?;

        let section = self.section_for(Section::named(".bss"), None);
        self.object[section].align_to(alignment, [0; 4]);
        let id = self.symbols.named(&name);
        let place = Place::In(section, self.object[section].size());
        if !self.symbols.define_label(id, place) {
            return Err(defined_already(&name, range));
        }
        self.object[section].append_zeros(size);
        let symbol = &mut self.symbols[id];
        (symbol.kind, symbol.size) = (SymbolKind::Data, size);
        if !is_local && !self.declared_local.contains(&id) {
            symbol.binding = Binding::Weak;
        }
        Ok(())
    }

    /// The section with the name and group of `section`, which is added if there is none.
    pub(super) fn section_for(&mut self, section: Section, unique: Option<i64>) -> SectionId {
        let key = (section.name.clone(), section.group, unique);
        self.sections.get(&key).copied().unwrap_or_else(|| {
            let symbol = self.symbols.named(&section.name);
            let id = self.object.add_section(section);
            if self.symbols.define_label(symbol, Place::In(id, 0)) {
                self.symbols[symbol].kind = SymbolKind::Section;
            }
            self.sections.insert(key, id);
            id
        })
    }

    fn switch_to(&mut self, section: SectionId) {
        self.previous_section = std::mem::replace(&mut self.section, section);
    }

    /// `.section NAME[, "FLAGS"[, @TYPE[, ENTRY_SIZE][, GROUP, comdat][, unique, NUMBER]]]`
    fn section_directive(&mut self, cursor: &mut Cursor) -> Result {
        let name = match cursor.peek() {
            None | Some(b'"' | b',') => cursor.name()?,
            _ => cursor.take_while(|byte| byte != b',' && byte != 0 && !byte.is_ascii_whitespace()).into(),
        };
        let mut section = Section::named(&name);
        let mut letters = "";
        let mut unique = None;
        if cursor.eat(",") {
            let start = cursor.offset();
            letters = cursor.quoted()?;
            for letter in letters.chars().filter(|&letter| letter != 'G') {
                let unknown =
                    || Fault::new(cursor.since(start), format!("the section flag `{letter}` is not supported"));
                section.flags |= SECTION_FLAGS.iter().find(|it| it.0 == letter).ok_or_else(unknown)?.1;
            }
        }
        if cursor.eat(",") {
            let start = cursor.offset();
            let name = type_name(cursor)?;
            let unknown =
                || Fault::new(cursor.since(start), "expected a section type such as `@progbits` or `@nobits`");
            section.kind = SECTION_TYPES.iter().find(|it| it.0 == name).ok_or_else(unknown)?.1;
        }
        if letters.contains('M') {
            cursor.expect(",")?;
            section.entry_size = self.number_in(cursor, 1..=u32::MAX.into())? as u64;
        }
        if letters.contains('G') {
            cursor.expect(",")?;
            section.group = Some(self.symbols.named(&cursor.name()?));
            [",", "comdat"].into_iter().try_for_each(|word| cursor.expect(word))?;
        }
        if cursor.eat(",") {
            ["unique", ","].into_iter().try_for_each(|word| cursor.expect(word))?;
            unique = Some(self.number(cursor)?);
        }
        let section = self.section_for(section, unique);
        self.switch_to(section);
        Ok(())
    }
}

fn defined_already(name: &str, range: Range<usize>) -> Box<Fault> {
    Fault::new(range, format!("`{name}` is defined already"))
}

/// Takes the type of a symbol or section: `@name`, `%name`, `"name"` or `name`.
fn type_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let _ = cursor.eat("@") || cursor.eat("%");
    if cursor.peek() == Some(b'"') { cursor.quoted() } else { Ok(cursor.word()) }
}
