//! Records and classes.
//!
//! A record holds four bytes a field. The names and types of its fields, and its parents, are its *shape*, which it
//! shares with every record that has the same parents, until it declares a field of its own.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Id, Store, Symbol, Ty};
use crate::tablegen::limits;
use crate::tablegen::syntax::Span;

/// A class, a finished record, or a record that is being built.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeId(u32);

#[derive(Clone, Copy)]
pub struct StepId(u32);

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Symbol,
    pub ty: Ty,
    /// Declared with `field`, which lets its value stay unresolved.
    pub may_stay_open: bool,
    pub span: Span,
}

#[derive(Clone, Default)]
struct Fields {
    list: Vec<Field>,
    positions: FxHashMap<Symbol, u32>,
}

impl Fields {
    fn position_or_push(&mut self, field: Field) -> u32 {
        *self.positions.entry(field.name).or_insert_with(|| {
            self.list.push(field);
            self.list.len() as u32 - 1
        })
    }
}

#[derive(Clone)]
struct Shape {
    fields: Arc<Fields>,
    parents: Vec<RecordId>,
    ty: Ty,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy)]
pub struct Check {
    pub condition: Option<Id>,
    pub message: Id,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Symbol,
    pub variable: Id,
    pub default: Id,
    pub required: bool,
    pub span: Span,
}

/// The template arguments that a class or multiclass takes.
#[derive(Clone)]
pub struct Template {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    /// The variable that `NAME` stands for.
    pub record_name: Id,
}

/// What a class has and a def has not.
#[derive(Clone)]
pub struct Class {
    pub template: Arc<Template>,
    pub ty: Ty,
    /// All that it derives from, sorted.
    pub ancestors: Vec<RecordId>,
    pub has_subclasses: bool,
    /// Where it names each of its parents.
    pub parent_spans: Vec<Span>,
    /// Its whole definition.
    pub extent: Span,
}

/// One `defm`, or one turn of a `foreach`, that had a part in making a record.
#[derive(Clone, Copy)]
pub struct Step {
    pub span: Span,
    /// The multiclass, or the loop variable.
    pub name: Symbol,
    /// The value of the loop variable.
    pub value: Option<Id>,
    pub outer: Option<StepId>,
}

#[derive(Clone)]
pub struct RecordData {
    /// A string, once the record is finished.
    pub name: Id,
    pub span: Span,
    pub anonymous: bool,
    pub values: Vec<Id>,
    pub checks: Vec<Check>,
    /// The chains of steps that made it, innermost first.
    pub trail: SmallVec<[StepId; 4]>,
    pub class: Option<Box<Class>>,
    /// The value that refers to it, or `?` before one is asked for.
    pub(super) value: Id,
    shape: ShapeId,
    owns_shape: bool,
}

/// The shape of a record with one more parent, and where it has each field of that parent.
type Derivation = (ShapeId, Arc<[u32]>);

pub struct Records {
    all: Vec<RecordData>,
    free: Vec<RecordId>,
    shapes: Vec<Shape>,
    /// What [`Store::add_parent`] found for a shape and a class with so many fields.
    derivations: FxHashMap<(ShapeId, RecordId, usize), Derivation>,
    steps: Vec<Step>,
    /// Bytes of fields and shapes.
    bytes: usize,
}

impl Default for Records {
    fn default() -> Self {
        let shapes = vec![Shape { fields: Arc::default(), parents: Vec::new(), ty: Ty::RECORD }];
        Self {
            all: Vec::new(),
            free: Vec::new(),
            shapes,
            derivations: FxHashMap::default(),
            steps: Vec::new(),
            bytes: 0,
        }
    }
}

impl Records {
    pub fn reserve(&mut self, count: usize) {
        self.all.reserve(count);
    }

    pub fn size(&self) -> usize {
        self.bytes + size_of_val(&self.all[..]) + size_of_val(&self.steps[..])
    }
}

impl Index<RecordId> for Store {
    type Output = RecordData;

    #[inline]
    fn index(&self, record: RecordId) -> &RecordData {
        &self.records.all[record.0 as usize]
    }
}

impl IndexMut<RecordId> for Store {
    #[inline]
    fn index_mut(&mut self, record: RecordId) -> &mut RecordData {
        &mut self.records.all[record.0 as usize]
    }
}

impl Store {
    pub fn new_record(&mut self, name: Id, span: Span) -> RecordId {
        self.place(RecordData {
            name,
            span,
            anonymous: false,
            values: Vec::new(),
            checks: Vec::new(),
            trail: SmallVec::new(),
            class: None,
            value: Id::UNSET,
            shape: ShapeId(0),
            owns_shape: false,
        })
    }

    pub fn copy_record(&mut self, record: RecordId) -> RecordId {
        self.records.bytes += size_of_val(&self[record].values[..]) + size_of_val(&self[record].checks[..]);
        self.place(RecordData { owns_shape: false, ..self[record].clone() })
    }

    fn place(&mut self, data: RecordData) -> RecordId {
        if let Some(record) = self.records.free.pop() {
            self[record] = data;
            return record;
        }
        self.records.all.push(data);
        RecordId(self.records.all.len() as u32 - 1)
    }

    /// Gives up an unfinished record, to which no value refers.
    pub fn release(&mut self, record: RecordId) {
        let values = std::mem::take(&mut self[record].values);
        self.records.bytes = self.records.bytes.saturating_sub(size_of_val(&values[..]));
        self.records.free.push(record);
    }

    pub fn record_count(&self) -> usize {
        self.records.all.len()
    }

    /// What only a class has. Every record that a type or a list of parents names is one.
    #[inline]
    pub fn class(&self, class: RecordId) -> &Class {
        self[class].class.as_ref().expect("the record is a class")
    }

    pub fn class_mut(&mut self, class: RecordId) -> &mut Class {
        self[class].class.as_mut().expect("the record is a class")
    }

    /// The name of a class or a finished record.
    pub fn name_of(&self, record: RecordId) -> &str {
        self.as_str(self[record].name).unwrap_or_default()
    }

    #[inline]
    fn shape(&self, record: RecordId) -> &Shape {
        &self.records.shapes[self[record].shape.0 as usize]
    }

    pub fn type_of_record(&self, record: RecordId) -> Ty {
        self.shape(record).ty
    }

    pub fn parents(&self, record: RecordId) -> &[RecordId] {
        &self.shape(record).parents
    }

    /// Every class that the record derives from, each after its own parents.
    pub fn superclasses(&self, record: RecordId) -> Vec<RecordId> {
        self.walk_parents(record, 0)
    }

    /// The superclasses as LLVM lists them: once for each path. Paths can be exponentially many, so that has an end.
    pub fn lineage(&self, record: RecordId) -> Vec<RecordId> {
        self.walk_parents(record, limits::NESTING)
    }

    /// Lists superclasses, and repeats none once the list has `repeats_below` entries.
    fn walk_parents(&self, record: RecordId, repeats_below: usize) -> Vec<RecordId> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut path = vec![(record, self.parents(record).iter())];
        while let Some((current, parents)) = path.last_mut() {
            match parents.next() {
                Some(parent) if !seen.insert(parent) && found.len() >= repeats_below => {}
                Some(&parent) => path.push((parent, self.parents(parent).iter())),
                None => {
                    found.push(*current);
                    path.pop();
                }
            }
        }
        found.pop();
        found
    }

    #[inline]
    pub fn fields(&self, record: RecordId) -> &[Field] {
        &self.shape(record).fields.list
    }

    #[inline]
    pub fn position(&self, record: RecordId, field: Symbol) -> Option<usize> {
        self.shape(record).fields.positions.get(&field).map(|&position| position as usize)
    }

    /// The position of the record's field of this name. A new one is added, with the value `?`.
    pub fn declare_field(&mut self, record: RecordId, field: Field) -> usize {
        if let Some(position) = self.position(record, field.name) {
            return position;
        }
        if !self[record].owns_shape {
            let shape = self.add_shape(self.shape(record).clone());
            (self[record].shape, self[record].owns_shape) = (shape, true);
        }
        self[record].values.push(Id::UNSET);
        let shape = self[record].shape;
        Arc::make_mut(&mut self.records.shapes[shape.0 as usize].fields).position_or_push(field) as usize
    }

    fn add_shape(&mut self, shape: Shape) -> ShapeId {
        self.records.bytes += 2 * size_of_val(&shape.fields.list[..]) + size_of_val(&shape.parents[..]);
        self.records.shapes.push(shape);
        ShapeId(self.records.shapes.len() as u32 - 1)
    }

    /// Makes `class` a parent of `record`, and returns where the record has each of the class's fields.
    /// Those that are new come last, and start with the class's values.
    pub fn add_parent(&mut self, record: RecordId, class: RecordId) -> Arc<[u32]> {
        let key = (self[record].shape, class, self.fields(class).len());
        let (shape, positions) = self.records.derivations.get(&key).cloned().unwrap_or_else(|| {
            let Shape { mut fields, mut parents, .. } = self.shape(record).clone();
            let positions: Arc<[u32]> = if fields.list.is_empty() {
                fields = self.shape(class).fields.clone();
                (0..fields.list.len() as u32).collect()
            } else {
                self.fields(class).iter().map(|&field| Arc::make_mut(&mut fields).position_or_push(field)).collect()
            };
            parents.push(class);
            let ty = self.record_type(parents.clone());
            let derived = (self.add_shape(Shape { fields, parents, ty }), positions);
            self.records.derivations.insert(key, derived.clone());
            derived
        });
        (self[record].shape, self[record].owns_shape) = (shape, false);
        let mut values = std::mem::take(&mut self[record].values);
        let known = values.len();
        let inherited = &self[class].values;
        if known == 0 {
            values.clone_from(inherited);
        } else {
            values.reserve_exact(self.fields(record).len() - known);
            let new = inherited.iter().zip(&*positions).filter(|(_, position)| **position as usize >= known);
            values.extend(new.map(|(&value, _)| value));
        }
        self.records.bytes += size_of_val(&values[known..]) + size_of_val(&self[class].checks[..]);
        self[record].values = values;
        positions
    }

    pub fn add_step(&mut self, step: Step) -> StepId {
        self.records.steps.push(step);
        StepId(self.records.steps.len() as u32 - 1)
    }

    /// A step and those around it, innermost first.
    pub fn steps_from(&self, step: Option<StepId>) -> impl Iterator<Item = Step> {
        let get = |step: Option<StepId>| step.map(|step| self.records.steps[step.0 as usize]);
        std::iter::successors(get(step), move |step| get(step.outer))
    }

    /// All steps that made a record, innermost first.
    pub fn trail(&self, record: RecordId) -> impl Iterator<Item = Step> {
        self[record].trail.iter().flat_map(|&step| self.steps_from(Some(step)))
    }

    /// Says what a step was.
    pub fn describe_step(&self, step: Step) -> String {
        let name = &self.symbols[step.name];
        match step.value {
            Some(value) => format!("in this loop, with `{name}` = {}", self.brief(value)),
            None => format!("in this instantiation of multiclass `{name}`"),
        }
    }
}
