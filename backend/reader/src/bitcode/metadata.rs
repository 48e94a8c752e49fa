//! Metadata. Tuples, strings, constants and what says where code is are kept. The rest is only counted.

use gcn_mir::{Result, SourceFile};
use rustc_hash::FxHashMap;

use super::codes::block;
use super::constants::constant_id;
use super::stream::{Bits, Record};
use super::{Reader, lookup};
use crate::error::invalid;
use crate::ir::{
    Constant, ConstantId, DebugNode, Depth, Effect, FunctionNote, InstructionNote, ModuleNote, Node, Position, Shape,
    Span, check_global_note,
};

const VALUE: u64 = 2;
const TUPLE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_TUPLE: u64 = 5;
const KIND: u64 = 6;
const LOCATION: u64 = 7;
const NAMED_LIST: u64 = 10;
const FILE: u64 = 16;
const SUBPROGRAM: u64 = 21;
const LEXICAL_BLOCK: u64 = 22;
const LEXICAL_BLOCK_FILE: u64 = 23;
const STRINGS: u64 = 35;
const GLOBAL_ATTACHMENT: u64 = 36;
const INDEX_OFFSET: u64 = 38;
const INDEX: u64 = 39;

/// The kind of `!dbg`.
const DEBUG_KIND: u64 = 0;
/// How many of the first fields of a node of debug information can matter.
const DEBUG_FIELDS: usize = 6;

#[derive(Clone, Copy)]
enum Item<'a> {
    String(&'a [u8]),
    Value(ConstantId),
    /// Its operands are one more than the numbers of items, or zero for none.
    Tuple(Span),
    /// Debug information, with the code of its record.
    Debug(u8, Span),
    Other,
}

/// The metadata of the module and of the function being read.
#[derive(Clone, Default)]
pub struct Tables<'a> {
    items: Vec<Item<'a>>,
    operands: Vec<u64>,
    /// The names of the kinds of attachment that matter.
    kinds: FxHashMap<u64, Vec<u8>>,
    /// The nodes of the named lists that matter.
    notes: Vec<(ModuleNote, u64)>,
    /// What each kind of attachment means with a node, if it matters.
    effects: FxHashMap<[u64; 2], Option<Effect>>,
    /// The keys of `effects` that the current function has added.
    recent_effects: Vec<[u64; 2]>,
}

impl Tables<'_> {
    /// How many items there are.
    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// Drops a function's own items.
    pub fn truncate(&mut self, count: usize) {
        self.items.truncate(count);
        for key in self.recent_effects.drain(..).filter(|&[_, node]| node >= count as u64) {
            self.effects.remove(&key);
        }
    }

    /// The node with this number, if it says where code is.
    pub fn debug_node(&self, number: u32) -> Option<DebugNode> {
        let Item::Debug(code, fields) = *self.items.get(number as usize)? else { return None };
        let node = |field: u64| (field as u32).checked_sub(1);
        let text = |field: u64| match node(field).and_then(|number| self.items.get(number as usize)) {
            Some(Item::String(text)) => String::from_utf8_lossy(text).into_owned(),
            _ => String::new(),
        };
        Some(match (u64::from(code), &self.operands[fields.range()]) {
            (LOCATION, &[_, line, column, scope, call, ..]) => DebugNode::Location(Position {
                line: line as u32,
                column: column as u32,
                scope: scope as u32,
                inlined_at: node(call),
            }),
            (FILE, &[_, name, directory, ..]) => {
                DebugNode::File(SourceFile { directory: text(directory), name: text(name) })
            }
            (SUBPROGRAM, &[_, _, name, linkage_name, file, line]) => DebugNode::Subprogram {
                name: text(name),
                linkage_name: text(linkage_name),
                file: node(file),
                line: line as u32,
            },
            (LEXICAL_BLOCK | LEXICAL_BLOCK_FILE, &[_, scope, file, ..]) => {
                DebugNode::Block { scope: node(scope)?, file: node(file) }
            }
            _ => return None,
        })
    }

    fn kind(&self, id: u64) -> &[u8] {
        self.kinds.get(&id).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn metadata_kinds(&mut self) -> Result<()> {
        let mut name = Vec::new();
        self.records(block::METADATA_KINDS, |this, record| {
            let mut fields = record.fields();
            let id = fields.next()?;
            name.clear();
            name.extend(fields.0.iter().map(|&byte| byte as u8));
            let is_note = InstructionNote::from_name(&name).is_some() || FunctionNote::from_name(&name).is_some();
            if is_note || check_global_note(&name).is_err() {
                this.metadata.kinds.insert(id, name.clone());
            }
            Ok(())
        })
    }

    pub(super) fn metadata_block(&mut self) -> Result<()> {
        let mut note = None;
        self.records(block::METADATA, |this, record| {
            let tables = &mut this.metadata;
            let mut fields = record.fields();
            match record.code {
                VALUE => tables.items.push(Item::Value(constant_id(fields.take::<2>()?[1]))),
                TUPLE | DISTINCT_TUPLE => {
                    tables.items.push(Item::Tuple(Span::push(&mut tables.operands, fields.0.iter().copied())));
                }
                LOCATION | FILE | SUBPROGRAM | LEXICAL_BLOCK | LEXICAL_BLOCK_FILE => {
                    let first = Span::push(&mut tables.operands, fields.0.iter().copied().take(DEBUG_FIELDS));
                    tables.items.push(Item::Debug(record.code as u8, first));
                }
                STRINGS => tables.add_strings(record)?,
                NAME => note = ModuleNote::from_name(&fields.text()),
                NAMED_LIST => tables.notes.extend(fields.0.iter().filter_map(|&node| Some((note?, node)))),
                GLOBAL_ATTACHMENT => {
                    fields.0.iter().skip(1).step_by(2).try_for_each(|&kind| check_global_note(tables.kind(kind)))?;
                }
                KIND | INDEX_OFFSET | INDEX => {}
                _ => tables.items.push(Item::Other),
            }
            Ok(())
        })
    }

    /// The item of this number, with its tuples this far.
    pub(super) fn node(&mut self, number: u64, depth: Depth) -> Result<Node> {
        self.ir.budget.spend(1)?;
        Ok(match *lookup(&self.metadata.items, number, "metadata node")? {
            Item::String(text) => {
                self.ir.budget.spend(text.len() / 4)?;
                Node::String(String::from_utf8_lossy(text).into_owned())
            }
            Item::Value(id) => match self.ir.constants.get(id).map(|(ty, value)| (self.ir.types[ty].shape, value)) {
                Ok((Shape::Number(_), Constant::Zero)) => Node::Number(0),
                Ok((Shape::Number(_), Constant::Bits(bits))) => Node::Number(bits),
                _ => Node::Other,
            },
            Item::Tuple(_) if depth.is_spent() => Node::Reference(number as u32),
            Item::Tuple(operands) => {
                self.ir.budget.spend(operands.range().len())?;
                let operand = |index: usize| match self.metadata.operands[index].checked_sub(1) {
                    Some(number) => self.node(number, depth.of_operand(index - operands.range().start)),
                    None => Ok(Node::Other),
                };
                Node::Tuple(operands.range().map(operand).collect::<Result<_>>()?)
            }
            _ => Node::Other,
        })
    }

    /// Applies the named lists to the module.
    pub(super) fn apply_module_notes(&mut self) -> Result<()> {
        std::mem::take(&mut self.metadata.notes).into_iter().try_for_each(|(note, number)| {
            let node = self.node(number, Depth::Levels(1))?;
            self.ir.note_module(note, &node)
        })
    }

    fn effect(&mut self, key @ [kind, number]: [u64; 2]) -> Result<Option<Effect>> {
        if let Some(&known) = self.metadata.effects.get(&key) {
            return Ok(known);
        }
        let mut effect = None;
        if let Some(note) = InstructionNote::from_name(self.metadata.kind(kind)) {
            let node = self.node(number, note.depth())?;
            effect = Some(self.ir.effect(note, &node));
        }
        self.metadata.effects.insert(key, effect);
        self.metadata.recent_effects.push(key);
        Ok(effect)
    }

    /// Reads the attachments of the current function and of its instructions.
    pub(super) fn attachments(&mut self) -> Result<()> {
        self.records(block::ATTACHMENTS, |this, record| {
            let (instruction, pairs) = record.fields().0.as_rchunks::<2>();
            for &pair @ [kind, number] in pairs {
                let &[instruction] = instruction else {
                    if kind == DEBUG_KIND {
                        this.ir.locate(
                            &|number| this.metadata.debug_node(number),
                            this.ir.function_source(),
                            number as u32,
                        );
                    }
                    if let Some(note) = FunctionNote::from_name(this.metadata.kind(kind)) {
                        let node = this.node(number, Depth::Levels(1))?;
                        this.ir.note_function(note, node)?;
                    }
                    continue;
                };
                if let Some(effect) = this.effect(pair)? {
                    let insts = this.translation_of(instruction)?;
                    this.ir.attach(insts, effect)?;
                }
            }
            Ok(())
        })
    }
}

impl<'a> Tables<'a> {
    /// The blob has the lengths of the strings as a string of bits, and their bytes from an offset on.
    fn add_strings(&mut self, record: &Record<'a>) -> Result<()> {
        let damaged = || invalid("the strings of the metadata are damaged");
        let [count, offset] = record.fields().take()?;
        let Some((lengths, mut bytes)) = record.blob.split_at_checked(offset as usize) else { return damaged() };
        if count > 8 * offset / 6 {
            return damaged();
        }
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            let Some(text) = bytes.split_off(..lengths.variable(6) as usize) else { return damaged() };
            self.items.push(Item::String(text));
        }
        Ok(())
    }
}
