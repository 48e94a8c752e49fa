//! Turns the source offsets in finished code into the rows and the frames of DWARF.

use std::sync::Arc;

use gcn_mc::debug::{self, DebugInfo, Frame, Position, Row};
use gcn_mir::{Function, LexicalScope, Lines, Location, Routine, SourceFile};
use rustc_hash::FxHashMap;

/// Calls that are inlined deeper count as part of their callers.
const MOST_DEPTH: u32 = 256;

/// A position within a frame.
type Place = (usize, Position);

/// Collects the debug information of a module.
pub struct Collector<'a> {
    lines: &'a Lines,
    pub info: DebugInfo,
    files: FxHashMap<&'a SourceFile, usize>,
    routines: FxHashMap<&'a Routine, usize>,
    /// The file and the routine of each scope, which is quicker to find by its address.
    scopes: FxHashMap<*const LexicalScope, (usize, usize)>,
}

/// The frames of one function.
#[derive(Default)]
struct Frames {
    list: Vec<Frame>,
    depths: Vec<u32>,
    /// By the call and the callee.
    children: FxHashMap<(Place, usize), usize>,
    /// Where each source offset is.
    places: FxHashMap<u32, Option<Place>>,
    /// The same for each call that the front end has inlined, within each call that gcn has.
    calls: FxHashMap<(Option<Place>, *const Location), Place>,
}

impl<'a> Collector<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        let (info, files, routines, scopes) = Default::default();
        Self { lines, info, files, routines, scopes }
    }

    /// Adds a function, whose code has these marks.
    pub fn add(&mut self, func: &Function, marks: &[(u32, u32)]) {
        let mut frames = Frames::default();
        self.place(&mut frames, func, func.source);
        let mut rows: Vec<Row> = Vec::new();
        for &(offset, source) in marks {
            // What has no location goes on in the row before.
            let Some((frame, position)) = self.place(&mut frames, func, source) else { continue };
            rows.pop_if(|last| last.offset == offset);
            if rows.last().is_none_or(|last| (last.frame, last.position) != (frame, position)) {
                rows.push(Row { offset, frame, position });
            }
        }
        self.info.functions.push(debug::Function { symbol: super::id(func.symbol), frames: frames.list, rows });
    }

    fn place(&mut self, frames: &mut Frames, func: &Function, source: u32) -> Option<Place> {
        if let Some(&known) = frames.places.get(&source) {
            return known;
        }
        let (original, call) = func.inlined.parts(source);
        let call = call.and_then(|call| self.place(frames, func, call));
        let place = self.lines.at(original).map(|location| self.enter(frames, call, location)).or(call);
        frames.places.insert(source, place);
        place
    }

    /// The place of a location in the code that is inlined for a call, or without one in the function itself.
    fn enter(&mut self, frames: &mut Frames, mut call: Option<Place>, location: &'a Arc<Location>) -> Place {
        if let Some(inner) = &location.inlined_at {
            let key = (call, Arc::as_ptr(inner));
            let place = frames.calls.get(&key).copied().unwrap_or_else(|| self.enter(frames, call, inner));
            frames.calls.insert(key, place);
            call = Some(place);
        }
        let (file, routine) = self.scope(&location.scope);
        let position = Position { file, line: location.line, column: location.column };
        match call {
            None if frames.list.is_empty() => (frames.push(Frame { routine, call }), position),
            None => (0, position),
            Some(call) if frames.depths[call.0] >= MOST_DEPTH => call,
            Some(place) => {
                let known = frames.children.get(&(place, routine)).copied();
                (known.unwrap_or_else(|| frames.push(Frame { routine, call })), position)
            }
        }
    }

    fn scope(&mut self, scope: &'a Arc<LexicalScope>) -> (usize, usize) {
        if let Some(&known) = self.scopes.get(&Arc::as_ptr(scope)) {
            return known;
        }
        let numbers = (self.file(&scope.file), self.routine(&scope.routine));
        self.scopes.insert(Arc::as_ptr(scope), numbers);
        numbers
    }

    fn file(&mut self, file: &'a SourceFile) -> usize {
        *self.files.entry(file).or_insert_with(|| {
            self.info.files.push(debug::File { directory: file.directory.clone(), name: file.name.clone() });
            self.info.files.len() - 1
        })
    }

    fn routine(&mut self, routine: &'a Routine) -> usize {
        let position = Position { file: self.file(&routine.file), line: routine.line, column: 0 };
        *self.routines.entry(routine).or_insert_with(|| {
            let name = routine.name.clone();
            let linkage_name = routine.linkage_name.clone();
            self.info.routines.push(debug::Routine { name, linkage_name, position });
            self.info.routines.len() - 1
        })
    }
}

impl Frames {
    fn push(&mut self, frame: Frame) -> usize {
        let index = self.list.len();
        self.children.extend(frame.call.map(|call| ((call, frame.routine), index)));
        self.depths.push(frame.call.map_or(0, |call| self.depths[call.0] + 1));
        self.list.push(frame);
        index
    }
}
