//! The line table, as `.file` and `.loc` spell it and as `.debug_line` holds it.

use std::collections::BTreeMap;

use ::object::elf;
use gimli::write::{FileId, LineProgram, LineString};
use gimli::{DebugLineOffset, EndianSlice, LineEncoding, LittleEndian};

use super::{Draft, File, Position, address, encoding, string};
use crate::object::{LinkError, Object, Place, SectionId};

/// The section that holds it.
pub(crate) const LINE_SECTION: &str = ".debug_line";

/// One `.loc`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineRow {
    pub offset: u64,
    /// Its file is given by DWARF's number.
    pub position: Position,
    pub is_statement: bool,
    pub ends_prologue: bool,
}

#[derive(Default)]
pub(crate) struct LineTable {
    /// By DWARF's numbers. A file 0 makes it version 5.
    pub files: BTreeMap<usize, File>,
    /// Those of each section, by rising offset.
    pub rows: BTreeMap<SectionId, Vec<LineRow>>,
    /// How many tables it was read from.
    pub units: usize,
}

impl LineTable {
    /// The table for gimli, and its handle for each number of a file.
    pub(super) fn program(&self, object: &Object) -> (LineProgram, Vec<FileId>) {
        let text = |text: &str| LineString::String(string(text));
        let first = self.files.get(&0);
        let (directory, name) = first.map_or(("", ""), |file| (&file.directory, &file.name));
        let version = if first.is_some() { 5 } else { 4 };
        let mut program =
            LineProgram::new(encoding(version), LineEncoding::default(), text(directory), None, text(name), None);

        let mut ids: Vec<FileId> = program.files().map(|file| file.0).collect();
        let mut taken: rustc_hash::FxHashSet<FileId> = ids.iter().copied().collect();
        for number in 1..=self.files.last_key_value().map_or(0, |last| *last.0) {
            let file = self.files.get(&number).filter(|file| !string(&file.name).is_empty());
            let directory = file.map(|file| &file.directory).filter(|directory| !string(directory).is_empty());
            let directory = directory.map_or(program.default_directory(), |it| program.add_directory(text(it)));
            let name = file.map_or_else(|| format!("<file {number}>"), |file| file.name.clone());
            // gimli would give a file that is listed twice one number, and all later ones would move.
            let mut id = program.add_file(text(&name), directory, None);
            if taken.contains(&id) {
                id = program.add_file(
                    text(&format!("{}{name}", if name.starts_with('/') { "/." } else { "./" })),
                    directory,
                    None,
                );
            }
            if !taken.insert(id) {
                id = program.add_file(text(&format!("{name} <file {number}>")), directory, None);
            }
            ids.resize(number + 1, id);
        }

        for (&section, rows) in &self.rows {
            program.begin_sequence(Some(address(section, 0)));
            for &LineRow { offset, position, is_statement, ends_prologue } in rows {
                let row = program.row();
                row.address_offset = offset;
                row.file = ids[position.file];
                row.line = position.line.into();
                row.column = position.column.into();
                row.is_statement = is_statement;
                row.prologue_end = ends_prologue;
                program.generate_row();
            }
            program.end_sequence(object[section].size());
        }
        (program, ids)
    }

    /// Appends the table to an object's `.debug_line`.
    pub fn write(&self, object: &mut Object) -> Result<(), LinkError> {
        let (program, _) = self.program(object);
        let mut drafts = Draft::sections();
        let written =
            program.write(&mut drafts.debug_line, program.encoding(), &mut Default::default(), &mut Default::default());
        written.map_err(|_| LinkError::TooLarge)?;
        object.append_drafts(drafts)
    }

    /// Reads all tables of an object, as far as they are whole. `linked` gives the addresses of a linked one's sections.
    pub fn read(object: &Object, linked: Option<&dyn Fn(SectionId) -> u64>) -> Self {
        let start_of = |id: SectionId| match linked {
            Some(address_of) => address_of(id),
            None if object[id].has(elf::SHF_ALLOC) => (u64::from(id.0) + 1) * Object::MAX_FILE_BYTES,
            None => 0,
        };
        let contents = |name: &str| {
            let Some(section) = object.sections.iter().find(|section| section.name == name) else { return Vec::new() };
            let mut bytes = section.data.clone();
            for it in &section.relocations {
                if let (Place::In(id, offset), Some(field)) =
                    (object[it.symbol].place, bytes.get_mut(it.offset as usize..))
                {
                    it.kind.apply(field, 0, start_of(id).wrapping_add(offset).wrapping_add_signed(it.addend));
                }
            }
            bytes
        };
        let mut code: Vec<_> = object.sections().filter(|it| it.1.is_code()).map(|it| (start_of(it.0), it.0)).collect();
        code.sort_unstable();

        let lines = contents(LINE_SECTION);
        let strings = contents(".debug_line_str");
        let mut table = Self::default();
        let mut next = Some(0);
        while let Some(offset) = next.filter(|&offset| offset < lines.len()) {
            next = table.read_unit(&lines, &strings, offset, &code).ok();
        }
        for rows in table.rows.values_mut() {
            rows.sort_by_key(|row| row.offset);
        }
        table
    }

    /// Gives the offset of the next one.
    fn read_unit(
        &mut self,
        lines: &[u8],
        strings: &[u8],
        offset: usize,
        code: &[(u64, SectionId)],
    ) -> gimli::Result<usize> {
        let program = gimli::DebugLine::new(lines, LittleEndian).program(DebugLineOffset(offset), 8, None, None)?;
        let header = program.header();
        let end = offset + usize::from(header.format().initial_length_size()) + header.unit_length();
        let text = |value: gimli::AttributeValue<EndianSlice<'_, LittleEndian>>| match value {
            gimli::AttributeValue::String(text) => text.to_string_lossy().into_owned(),
            gimli::AttributeValue::DebugLineStrRef(at) => {
                let text = gimli::DebugLineStr::new(strings, LittleEndian).get_str(at);
                text.map(|text| text.to_string_lossy().into_owned()).unwrap_or_default()
            }
            _ => String::new(),
        };
        // The files of a later unit are numbered on.
        let base = self.files.last_key_value().map_or(0, |last| last.0 + 1);
        for (number, file) in (base + usize::from(header.version() < 5)..).zip(header.file_names()) {
            let directory = file.directory(header).map(text).unwrap_or_default();
            self.files.insert(number, File { directory, name: text(file.path_name()) });
        }
        self.units += 1;

        let mut rows = program.rows();
        while let Some((_, row)) = rows.next_row()? {
            let file = base.saturating_add(row.file_index() as usize);
            let home = code[..code.partition_point(|it| it.0 <= row.address())].last();
            let Some(&(start, section)) = home.filter(|_| !row.end_sequence() && self.files.contains_key(&file)) else {
                continue;
            };
            let column = if let gimli::ColumnType::Column(column) = row.column() { column.get() as u32 } else { 0 };
            self.rows.entry(section).or_default().push(LineRow {
                offset: row.address() - start,
                position: Position { file, line: row.line().map_or(0, |line| line.get() as u32), column },
                is_statement: row.is_stmt(),
                ends_prologue: row.prologue_end(),
            });
        }
        Ok(end)
    }
}
