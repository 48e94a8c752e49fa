//! Debug information, as far as it says where code is: files, functions and locations.
//!
//! A part that is damaged, or nested too deep, gives no location. As in LLVM, that is no error.

use std::sync::Arc;

use gcn_mir::{LexicalScope, Location, Routine, SourceFile};
use rustc_hash::FxHashMap;

use super::Translator;
use crate::limits;

/// What a `DILocation` says. Other nodes are given by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub scope: u32,
    pub inlined_at: Option<u32>,
}

/// A node of debug information.
pub enum DebugNode {
    File(SourceFile),
    Subprogram { name: String, linkage_name: String, file: Option<u32>, line: u32 },
    Block { scope: u32, file: Option<u32> },
    Location(Position),
}

/// Reads the node with a number.
pub type Nodes<'a> = &'a dyn Fn(u32) -> Option<DebugNode>;

#[derive(Clone)]
enum Resolved {
    File(Arc<SourceFile>),
    Scope(Arc<LexicalScope>),
    Location(Arc<Location>),
    Nothing,
}

/// The nodes that have been read.
#[derive(Default)]
pub struct Resolver {
    known: FxHashMap<u32, Resolved>,
    /// Those since the last [`Self::forget_from`].
    recent: Vec<u32>,
}

impl Resolver {
    /// Forgets the nodes whose numbers another function will use again.
    pub fn forget_from(&mut self, first: usize) {
        for number in self.recent.drain(..).filter(|&number| number as usize >= first) {
            self.known.remove(&number);
        }
    }

    fn resolve(&mut self, nodes: Nodes<'_>, number: u32, depth: u32) -> Resolved {
        if let Some(known) = self.known.get(&number) {
            return known.clone();
        }
        let resolved = self.read(nodes, number, depth).unwrap_or(Resolved::Nothing);
        self.known.insert(number, resolved.clone());
        self.recent.push(number);
        resolved
    }

    fn read(&mut self, nodes: Nodes<'_>, number: u32, depth: u32) -> Option<Resolved> {
        let depth = limits::deeper(depth, "debug information").ok()?;
        Some(match nodes(number)? {
            DebugNode::File(file) => Resolved::File(file.into()),
            DebugNode::Subprogram { name, linkage_name, file, line } => {
                let file = self.file(nodes, file, depth).unwrap_or_default();
                let routine = Routine { name, linkage_name, file: file.clone(), line }.into();
                Resolved::Scope(LexicalScope { routine, file }.into())
            }
            DebugNode::Block { scope, file } => {
                let outer = self.scope(nodes, scope, depth)?;
                Resolved::Scope(match self.file(nodes, file, depth) {
                    Some(file) if file != outer.file => LexicalScope { routine: outer.routine.clone(), file }.into(),
                    _ => outer,
                })
            }
            DebugNode::Location(position) => Resolved::Location(self.location(nodes, position, depth)?),
        })
    }

    fn file(&mut self, nodes: Nodes<'_>, number: Option<u32>, depth: u32) -> Option<Arc<SourceFile>> {
        if let Resolved::File(file) = self.resolve(nodes, number?, depth) { Some(file) } else { None }
    }

    fn scope(&mut self, nodes: Nodes<'_>, number: u32, depth: u32) -> Option<Arc<LexicalScope>> {
        if let Resolved::Scope(scope) = self.resolve(nodes, number, depth) { Some(scope) } else { None }
    }

    fn location(&mut self, nodes: Nodes<'_>, position: Position, depth: u32) -> Option<Arc<Location>> {
        let Position { line, column, scope, inlined_at } = position;
        let scope = self.scope(nodes, scope, depth)?;
        let inlined_at = match inlined_at.map(|call| self.resolve(nodes, call, depth)) {
            None => None,
            Some(Resolved::Location(call)) => Some(call),
            Some(_) => return None,
        };
        // Calls that were read one by one may make a longer chain than one reading follows.
        let calls = std::iter::successors(inlined_at.as_ref(), |call| call.inlined_at.as_ref());
        limits::deeper(calls.count() as u32, "debug information").ok()?;
        Some(Location { line, column, scope, inlined_at }.into())
    }
}

impl Translator {
    /// Applies `!dbg` to the instruction or the function at a source offset.
    pub fn locate(&mut self, nodes: Nodes<'_>, source: u32, number: u32) {
        if !self.keeps_lines {
            return;
        }
        let location = match self.debug.resolve(nodes, number, 0) {
            Resolved::Location(location) => location,
            Resolved::Scope(scope) => Location { line: scope.routine.line, column: 0, scope, inlined_at: None }.into(),
            _ => return,
        };
        self.module.lines.push(source, Some(location));
    }

    /// The same with a location that is no node.
    pub fn locate_at(&mut self, nodes: Nodes<'_>, source: u32, position: Position) {
        if self.keeps_lines {
            self.module.lines.push(source, self.debug.location(nodes, position, 0));
        }
    }

    /// The source offset of the construct being read.
    pub fn source(&self) -> u32 {
        self.body.builder.source
    }

    /// That of the function being read.
    pub fn function_source(&self) -> u32 {
        self.body.builder.func.source
    }
}
