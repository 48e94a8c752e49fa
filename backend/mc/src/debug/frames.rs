//! Writes one unit of DWARF 4, with an entry for each function and for each call that is inlined.

use std::ops::Range;

use gimli::write::{AttributeValue as Value, Dwarf, FileId, RangeList, Unit, UnitEntryId};
use gimli::{DwAt, constants as dw};

use super::{DebugInfo, Draft, Function, LineRow, LineTable, Position, Routine, address, encoding, string};
use crate::object::{LinkError, Object, PRODUCER, Place, SectionId};

impl Object {
    /// Adds the sections of DWARF for functions that are defined.
    pub fn add_debug_info(&mut self, info: &DebugInfo) -> Result<(), LinkError> {
        let extent = |function| {
            let function: &Function = function;
            let Place::In(section, start) = self[function.symbol].place else { return None };
            Some((function, section, start..start + self[function.symbol].size))
        };
        let functions: Vec<_> = info.functions.iter().filter_map(extent).collect();
        let table = line_table(info, &functions);
        if table.rows.is_empty() {
            return Ok(());
        }
        let (program, files) = table.program(self);
        let mut writer = Writer {
            unit: Unit::new(encoding(4), program),
            info,
            files: &files[1..],
            origins: vec![None; info.routines.len()],
        };

        let root = writer.unit.root();
        let first = &info.files[0];
        writer.set_text(root, dw::DW_AT_producer, &[PRODUCER, env!("CARGO_PKG_VERSION")].concat());
        writer.set(root, dw::DW_AT_language, Value::Language(dw::DW_LANG_C_plus_plus));
        writer.set_text(root, dw::DW_AT_name, &first.name);
        writer.set_text(root, dw::DW_AT_comp_dir, &first.directory);
        let code: Vec<_> = table.rows.keys().map(|&section| (section, 0..self[section].size())).collect();
        writer.set_ranges(root, &code);
        for (function, section, extent) in functions.into_iter().filter(|it| !it.0.rows.is_empty()) {
            writer.add_function(function, section, extent);
        }

        let mut dwarf = Dwarf::new();
        dwarf.units.add(writer.unit);
        let mut drafts = Draft::sections();
        dwarf.write(&mut drafts).map_err(|_| LinkError::TooLarge)?;
        self.append_drafts(drafts)
    }
}

fn line_table(info: &DebugInfo, functions: &[(&Function, SectionId, Range<u64>)]) -> LineTable {
    let mut table = LineTable { files: (1..).zip(info.files.iter().cloned()).collect(), ..LineTable::default() };
    let row = |offset, position: Position| LineRow {
        offset,
        position: Position { file: position.file + 1, ..position },
        is_statement: true,
        ends_prologue: false,
    };
    for (function, section, extent) in functions {
        // The last line of the function before does not go on.
        if let Some(rows) = table.rows.get_mut(section).filter(|_| function.rows.first().is_none_or(|it| it.offset > 0))
        {
            rows.push(row(extent.start, Position::default()));
        }
        if !function.rows.is_empty() {
            let rows = function.rows.iter().map(|it| row(extent.start + u64::from(it.offset), it.position));
            table.rows.entry(*section).or_default().extend(rows);
        }
    }
    table
}

struct Writer<'a> {
    unit: Unit,
    info: &'a DebugInfo,
    files: &'a [FileId],
    /// The entry that describes each routine, for its inlined copies to refer to.
    origins: Vec<Option<UnitEntryId>>,
}

impl Writer<'_> {
    fn set(&mut self, entry: UnitEntryId, name: DwAt, value: Value) {
        self.unit.get_mut(entry).set(name, value);
    }

    fn set_text(&mut self, entry: UnitEntryId, name: DwAt, text: &str) {
        if !text.is_empty() {
            self.set(entry, name, Value::String(string(text)));
        }
    }

    fn set_ranges(&mut self, entry: UnitEntryId, ranges: &[(SectionId, Range<u64>)]) {
        if let [(section, only)] = ranges {
            self.set(entry, dw::DW_AT_low_pc, Value::Address(address(*section, only.start)));
            return self.set(entry, dw::DW_AT_high_pc, Value::Udata(only.end - only.start));
        }
        let mut list = Vec::with_capacity(ranges.len() + 1);
        for run in ranges.chunk_by(|a, b| a.0 == b.0) {
            list.push(gimli::write::Range::BaseAddress { address: address(run[0].0, 0) });
            list.extend(
                run.iter().map(|(_, range)| gimli::write::Range::OffsetPair { begin: range.start, end: range.end }),
            );
        }
        let list = self.unit.ranges.add(RangeList(list));
        self.set(entry, dw::DW_AT_ranges, Value::RangeListRef(list));
    }

    fn add_routine(&mut self, index: usize) -> UnitEntryId {
        let Routine { name, linkage_name, position } = &self.info.routines[index];
        let entry = self.unit.add(self.unit.root(), dw::DW_TAG_subprogram);
        self.set_text(entry, dw::DW_AT_name, name);
        self.set_text(entry, dw::DW_AT_linkage_name, linkage_name);
        self.set(entry, dw::DW_AT_decl_file, Value::FileIndex(Some(self.files[position.file])));
        self.set(entry, dw::DW_AT_decl_line, Value::Udata(position.line.into()));
        entry
    }

    fn origin(&mut self, routine: usize) -> UnitEntryId {
        self.origins[routine].unwrap_or_else(|| {
            let entry = self.add_routine(routine);
            self.set(entry, dw::DW_AT_inline, Value::Inline(dw::DW_INL_inlined));
            *self.origins[routine].insert(entry)
        })
    }

    fn add_function(&mut self, function: &Function, section: SectionId, extent: Range<u64>) {
        let mut ranges = ranges_of_frames(function, section, &extent);
        ranges[0] = vec![(section, extent)];
        let mut entries = vec![self.unit.root(); function.frames.len()];
        for (index, frame) in function.frames.iter().enumerate().filter(|it| !ranges[it.0].is_empty()) {
            entries[index] = match frame.call {
                None => self.add_routine(frame.routine),
                Some((caller, call)) => {
                    let origin = self.origin(frame.routine);
                    let entry = self.unit.add(entries[caller], dw::DW_TAG_inlined_subroutine);
                    self.set(entry, dw::DW_AT_abstract_origin, Value::UnitRef(origin));
                    self.set(entry, dw::DW_AT_call_file, Value::FileIndex(Some(self.files[call.file])));
                    self.set(entry, dw::DW_AT_call_line, Value::Udata(call.line.into()));
                    self.set(entry, dw::DW_AT_call_column, Value::Udata(call.column.into()));
                    entry
                }
            };
            self.set_ranges(entries[index], &ranges[index]);
        }
    }
}

/// The code of each inlined frame, with that of the frames within it.
fn ranges_of_frames(function: &Function, section: SectionId, extent: &Range<u64>) -> Vec<Vec<(SectionId, Range<u64>)>> {
    let mut ranges = vec![Vec::<(SectionId, Range<u64>)>::new(); function.frames.len()];
    let mut runs = function.rows.chunk_by(|a, b| a.frame == b.frame).map(|run| run[0]).peekable();
    while let Some(row) = runs.next() {
        let start = extent.start + u64::from(row.offset);
        let end = runs.peek().map_or(extent.end, |next| extent.start + u64::from(next.offset));
        let mut frame = row.frame;
        while let Some((caller, _)) = function.frames[frame].call.filter(|_| start < end) {
            match ranges[frame].last_mut() {
                Some((_, last)) if last.end == start => last.end = end,
                _ => ranges[frame].push((section, start..end)),
            }
            frame = caller;
        }
    }
    ranges
}
