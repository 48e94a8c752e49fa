//! `.file` and `.loc`, of which the line table is made.

use super::State;
use super::cursor::Cursor;
use super::diagnostic::{Fault, Result};
use crate::debug::{File, LineRow, Position};

/// The highest number of a file.
const MOST_FILES: i64 = 1 << 16;

impl State<'_> {
    /// `.file [NUMBER ["DIRECTORY"]] "NAME"`. A checksum or a source after that is dropped.
    pub(super) fn file_directive(&mut self, cursor: &mut Cursor) -> Result {
        if cursor.peek() == Some(b'"') {
            return Ok(());
        }
        let number = self.number_in(cursor, 0..=MOST_FILES)? as usize;
        let mut file = File { directory: String::new(), name: cursor.text()? };
        if cursor.peek() == Some(b'"') {
            file.directory = std::mem::replace(&mut file.name, cursor.text()?);
        }
        self.lines.files.insert(number, file);
        Ok(())
    }

    /// `.loc FILE LINE [COLUMN] [FLAG...]`
    pub(super) fn location_directive(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let file = self.number_in(cursor, 0..=MOST_FILES)? as usize;
        if !self.lines.files.contains_key(&file) {
            return Err(Fault::new(cursor.since(start), format!("no `.file` has the number {file}")));
        }
        let mut number = |cursor: &mut Cursor| match cursor.peek() {
            Some(b'0'..=b'9') => self.number_in(cursor, 0..=u32::MAX.into()).map(|number| number as u32),
            _ => Ok(0),
        };
        let position = Position { file, line: number(cursor)?, column: number(cursor)? };
        let mut ends_prologue = false;
        let mut is_statement = None;
        while !cursor.at_end() {
            let before = cursor.clone();
            match cursor.word() {
                "prologue_end" => ends_prologue = true,
                "is_stmt" => is_statement = Some(number(cursor)? != 0),
                "isa" | "discriminator" => _ = number(cursor)?,
                "view" => _ = cursor.word(),
                "basic_block" | "epilogue_begin" => {}
                _ => return Err(before.expected("a flag such as `is_stmt` or `prologue_end`")),
            }
        }
        self.is_statement = is_statement.unwrap_or(self.is_statement);
        let row = LineRow {
            offset: self.object[self.section].size(),
            position,
            is_statement: self.is_statement,
            ends_prologue,
        };
        self.lines.rows.entry(self.section).or_default().push(row);
        Ok(())
    }
}
