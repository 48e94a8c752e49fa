//! The assembler: a file in LLVM's AMDGPU syntax becomes an [`Object`].
//!
//! It makes one pass. An operand whose value is not known yet takes a literal, so no instruction changes its size and
//! every label is final when it is met. Whatever needs a later definition is put off to the end of the input. A bad line
//! is reported and skipped, so one run shows them all.

mod cursor;
mod data;
mod diagnostic;
mod directives;
mod expression;
mod fixup;
mod instruction;
mod kernel;
mod lines;
mod macros;
mod padding;
mod source;
mod symbols;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gcn_isa::Target;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::debug::{LineTable, is_debug};
use crate::metadata::Node;
use crate::object::{CodeObjectVersion, Object, Place, Section, SectionId, SymbolId, SymbolKind};
use cursor::Cursor;
pub use diagnostic::Diagnostic;
use diagnostic::{Fault, Result};
use directives::SectionKey;
pub(crate) use directives::{SECTION_FLAGS, SECTION_TYPES};
use expression::{Expression, Parser};
use fixup::Fixup;
use kernel::KernelBlock;
use macros::{Condition, Macro};
use padding::Padding;
use source::{Origin, Source, Span, Statements};
use symbols::{NOT_AN_ADDRESS, Symbols, Value};

/// Reads the file that `.include` names (first) in another file (second), and says where it found it.
pub type ReadInclude<'a> = &'a dyn Fn(&Path, &Path) -> io::Result<(PathBuf, String)>;

/// How to assemble.
#[derive(Clone, Copy)]
pub struct Assembler<'a> {
    /// The GPU.
    pub target: Target,
    /// Whether a symbol that is used but not defined is an error, as it is when the object is linked alone.
    pub self_contained: bool,
    /// Whether to make [`Assembly::listing`].
    pub list_encodings: bool,
    /// Without this, `.include` is an error and no file is opened.
    pub read_include: Option<ReadInclude<'a>>,
}

/// The result of assembling a file.
pub struct Assembly {
    /// The object, or an error for each bad line.
    pub object: std::result::Result<Object, Vec<Diagnostic>>,
    /// A line `TEXT ; encoding: [0x01,...]` for each good instruction. `A` stands for a byte that depends on a symbol.
    pub listing: String,
}

impl Assembler<'_> {
    /// How much text all macros, loops and included files may come to.
    pub const MAX_EXPANSION_BYTES: usize = 64 << 20;

    /// Assembles for `target`, with undefined symbols allowed, no listing and no `.include`.
    pub fn new(target: Target) -> Self {
        Self { target, self_contained: false, list_encodings: false, read_include: None }
    }

    /// The processor that a file's `.amdgcn_target` or `.amd_amdgpu_isa` names.
    pub fn stated_processor(text: &str) -> Option<&str> {
        let is_target = |line: &&str| line.starts_with(".amdgcn_target") || line.starts_with(".amd_amdgpu_isa");
        let directive = text.lines().map(str::trim_start).find(is_target)?;
        crate::object::processor_of_id(directive.split('"').nth(1)?)
    }

    /// Assembles `text`. Errors call it `file`.
    pub fn assemble(&self, file: &str, text: &str) -> Assembly {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut padding = Padding::default();
        loop {
            let mut state = State::new(*self);
            state.padding = padding;
            state.sources.push(Rc::new(Source::new(text.into(), Origin { file: file.into(), line: 1 }, None)));
            state.read(0);
            state.complete_deferred();
            match state.next_padding() {
                Some(next) => padding = next,
                None => return state.finish(),
            }
        }
    }
}

/// What is left to do at the end of the input.
enum Deferred {
    Variable(SymbolId),
    Size(SymbolId, Expression),
    Fixup(Fixup),
    Kernel(SectionId, u64, KernelBlock),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    /// After `.exitm`, until the macro is left.
    ExitMacro,
    /// After `.end`.
    End,
    /// A limit was passed.
    Stop,
}

/// The reading of one source.
struct Frame<'a> {
    statements: Statements<'a>,
    conditions: Vec<Condition>,
}

impl Frame<'_> {
    #[inline]
    fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| !condition.is_active)
    }
}

struct State<'a> {
    options: Assembler<'a>,
    /// Its symbols are in `symbols` until the end.
    object: Object,
    symbols: Symbols,
    declared_local: FxHashSet<SymbolId>,
    deferred: Vec<(Span, Deferred)>,
    padding: Padding,
    kernel: Option<KernelBlock>,
    metadata: Option<Node>,
    /// The lines of `.ident`.
    comments: Vec<Vec<u8>>,
    lines: LineTable,
    /// What the last `is_stmt` has said.
    is_statement: bool,

    sections: FxHashMap<SectionKey, SectionId>,
    section: SectionId,
    previous_section: SectionId,
    section_stack: Vec<(SectionId, SectionId)>,
    /// How many more bytes data directives may add.
    room_left: u64,

    sources: Vec<Rc<Source<'a>>>,
    /// The one that is being read.
    source: usize,
    flow: Flow,
    depth: usize,
    macros: FxHashMap<String, Rc<Macro>>,
    macro_depth: usize,
    macro_calls: usize,
    expansion_left: usize,

    listing: String,
    errors: Vec<Diagnostic>,
    bad_lines: FxHashSet<Origin>,
}

impl<'a> State<'a> {
    fn new(options: Assembler<'a>) -> Self {
        let mut state = Self {
            options,
            object: Object::new(options.target, CodeObjectVersion::default()),
            symbols: Symbols::new(options.target),
            declared_local: FxHashSet::default(),
            deferred: Vec::new(),
            padding: Padding::default(),
            kernel: None,
            metadata: None,
            comments: Vec::new(),
            lines: LineTable::default(),
            is_statement: true,
            sections: FxHashMap::default(),
            section: SectionId(0),
            previous_section: SectionId(0),
            section_stack: Vec::new(),
            room_left: Object::MAX_FILE_BYTES,
            sources: Vec::new(),
            source: 0,
            flow: Flow::Continue,
            depth: 0,
            macros: FxHashMap::default(),
            macro_depth: 0,
            macro_calls: 0,
            expansion_left: Assembler::MAX_EXPANSION_BYTES,
            listing: String::new(),
            errors: Vec::new(),
            bad_lines: FxHashSet::default(),
        };
        state.section_for(Section { alignment: 4, ..Section::named(".text") }, None);
        state
    }

    /// Assembles one of the sources.
    fn read(&mut self, index: usize) {
        let source = self.sources[index].clone();
        let outer = std::mem::replace(&mut self.source, index);
        let mut frame = Frame { statements: Statements { text: &source.text, position: 0 }, conditions: Vec::new() };
        while self.flow == Flow::Continue {
            let Some(statement) = frame.statements.next() else {
                for condition in frame.conditions {
                    self.report(*Fault::new(condition.range, "this has no `.endif`"));
                }
                break;
            };
            if let Err(fault) = self.statement(Cursor::of(&statement), &mut frame) {
                self.report(*fault);
            }
        }
        self.source = outer;
    }

    #[inline]
    fn statement(&mut self, mut cursor: Cursor, frame: &mut Frame) -> Result {
        loop {
            let whole = cursor.clone();
            let start = cursor.offset();
            let name = match cursor.peek() {
                None | Some(b'#') => return Ok(()),
                Some(b'"') if !frame.is_skipping() => cursor.name()?,
                _ => cursor.word().into(),
            };
            let range = cursor.since(start);
            let is_definition = matches!(cursor.peek(), Some(b':' | b'=')) && !name.is_empty();
            let directive = (name.starts_with('.') && !is_definition).then(|| lower_case(&name));
            if let Some(directive) = &directive
                && self.conditional(directive, range.clone(), &mut cursor, frame)?
            {
                return Ok(());
            }
            if frame.is_skipping() {
                return Ok(());
            }
            if is_definition && cursor.eat("=") {
                return self.assign(&name, range, &mut cursor).and_then(|()| cursor.expect_end());
            }
            if is_definition {
                cursor.take(1);
                match name.parse() {
                    Ok(number) if whole.peek() != Some(b'"') => self.symbols.define_numbered_label(number, self.here()),
                    _ => drop(self.define_label(&name, range)?),
                }
                continue;
            }
            if !self.macros.is_empty()
                && let Some(callee) = self.macros.get(&*name).cloned()
            {
                return self.call_macro(&callee, range, &mut cursor);
            }
            if self.kernel.is_some() {
                let block = self.kernel.take().expect("it is there");
                return self.in_kernel(block, &name, range, &mut cursor);
            }
            return match directive {
                Some(directive) => self.directive(&directive, range, &mut cursor, frame),
                None if name.is_empty() => Err(whole.expected("an instruction, a label or a directive")),
                None => self.instruction(whole),
            };
        }
    }

    /// Does what was put off, and hands over the object.
    fn complete_deferred(&mut self) {
        self.symbols.is_complete = true;
        if self.flow != Flow::Stop {
            if let Some(KernelBlock { span, .. }) = self.kernel.take() {
                self.source = span.source;
                self.report(*Fault::new(span.range, "this kernel has no `.end_amdhsa_kernel`"));
            }
            // An alias takes its size from its label, and a fixup needs the place of an alias.
            let sizes: Vec<_> = self.deferred.extract_if(.., |(_, work)| matches!(work, Deferred::Size(..))).collect();
            self.complete_all(sizes);
            self.place_variables();
            let rest = std::mem::take(&mut self.deferred);
            self.complete_all(rest);
        }
    }

    fn finish(mut self) -> Assembly {
        self.object.symbols = self.symbols.take_list();
        if !self.lines.files.is_empty()
            && let Err(error) = self.lines.write(&mut self.object)
        {
            self.report(*Fault::new(0..0, error.to_string()));
        }
        let Self { mut object, metadata, comments, mut errors, listing, .. } = self;
        if let Some(document) = metadata {
            object.add_metadata_note(&document.to_msgpack());
        }
        if object.system != gcn_isa::System::Hsa {
            object.add_target_note();
        }
        object.add_comments(&comments);
        errors.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Assembly { object: if errors.is_empty() { Ok(object) } else { Err(errors) }, listing }
    }

    /// Gives each variable that is a number or another name for a label its place in the symbol table.
    fn place_variables(&mut self) {
        for id in self.symbols.own() {
            let Ok(Value { plus, minus: None, constant, kind: None }) = self.symbols.value_of(id) else { continue };
            let Some(label) = plus else {
                self.symbols[id].place = Place::Absolute(constant as u64);
                continue;
            };
            let place = self.symbols[label].place;
            let kind = self.symbols[label].kind;
            let size = self.symbols[label].size;
            if let (Place::In(section, offset), true) = (place, label != id) {
                let alias = &mut self.symbols[id];
                alias.place = Place::In(section, offset.wrapping_add_signed(constant));
                if alias.kind == SymbolKind::Unknown && kind != SymbolKind::Section {
                    alias.kind = kind;
                }
                if alias.size == 0 {
                    alias.size = size;
                }
            }
        }
    }

    fn complete_all(&mut self, deferred: Vec<(Span, Deferred)>) {
        for (span, work) in deferred {
            self.source = span.source;
            if let Err(fault) = self.complete(work, span.range) {
                self.report(*fault);
            }
        }
    }

    fn complete(&mut self, work: Deferred, range: Range<usize>) -> Result {
        match work {
            Deferred::Variable(id) => match self.symbols.value_of(id) {
                // A variable that is never used may depend on what is never defined.
                Ok(_) | Err(symbols::Problem::Undefined(_)) => Ok(()),
                Err(problem) => Err(Fault::new(range, self.symbols.describe(problem))),
            },
            Deferred::Size(id, size) => {
                self.evaluate_in(&size, 0..=i64::MAX, range).map(|size| self.symbols[id].size = size as u64)
            }
            Deferred::Fixup(fixup) => self.resolve(&fixup, range),
            Deferred::Kernel(section, offset, block) => self.finish_kernel(section, offset, block),
        }
    }

    /// Records a fault in the current source. A line is reported once, however often it is read.
    #[cold]
    fn report(&mut self, fault: Fault) {
        let source = &self.sources[self.source];
        if self.bad_lines.insert(source.origin_of(fault.range.start)) {
            self.errors.push(source.diagnose(fault, &self.sources));
        }
    }

    /// A span of the current source.
    fn span(&self, range: Range<usize>) -> Span {
        Span { source: self.source, range }
    }

    /// Where the next byte goes.
    #[inline]
    fn here(&self) -> Place {
        Place::In(self.section, self.object[self.section].size())
    }

    fn in_debug_section(&self) -> bool {
        is_debug(&self.object[self.section])
    }

    /// Takes an expression, with its span.
    fn spanned_expression(&mut self, cursor: &mut Cursor) -> Result<(Expression, Span)> {
        let start = cursor.offset();
        let here = self.here();
        let expression = Parser { cursor, symbols: &mut self.symbols, here }.parse(false)?;
        Ok((expression, self.span(cursor.since(start))))
    }

    fn evaluate(&mut self, expression: &Expression, range: Range<usize>) -> Result<Value> {
        self.symbols.evaluate(expression).map_err(|problem| Fault::new(range, self.symbols.describe(problem)))
    }

    /// The value of an expression that must be one of the `allowed` numbers.
    fn evaluate_in(
        &mut self,
        expression: &Expression,
        allowed: RangeInclusive<i64>,
        range: Range<usize>,
    ) -> Result<i64> {
        let value = self.evaluate(expression, range.clone())?;
        let message = match (value.as_number(), value.plus) {
            (Some(number), _) if allowed.contains(&number) => return Ok(number),
            (Some(number), _) if number < *allowed.start() => format!("{number} is below {}", allowed.start()),
            (Some(number), _) => format!("{number} is too large: the most is {}", allowed.end()),
            (None, Some(id)) if !self.symbols.is_defined(id) => format!("`{}` is not defined", self.symbols[id].name),
            (None, Some(_)) => "expected a number, but this is an address".into(),
            (None, None) => NOT_AN_ADDRESS.into(),
        };
        Err(Fault::new(range, message))
    }

    /// Takes an expression whose value is known by now, and is one of the `allowed` numbers.
    fn number_in(&mut self, cursor: &mut Cursor, allowed: RangeInclusive<i64>) -> Result<i64> {
        let (expression, span) = self.spanned_expression(cursor)?;
        self.evaluate_in(&expression, allowed, span.range)
    }

    fn number(&mut self, cursor: &mut Cursor) -> Result<i64> {
        self.number_in(cursor, i64::MIN..=i64::MAX)
    }

    /// Takes any number of items with commas between them.
    fn list(&mut self, cursor: &mut Cursor, mut item: impl FnMut(&mut Self, &mut Cursor) -> Result) -> Result {
        if !cursor.at_end() {
            item(self, cursor)?;
            while cursor.eat(",") {
                item(self, cursor)?;
            }
        }
        Ok(())
    }
}

fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}
