//! Types, and the relations between them.

use rustc_hash::FxHashMap;

use super::{RecordId, Store};

/// An interned [`Type`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(pub(super) u32);

impl Ty {
    /// The type of `?`.
    pub const NONE: Self = Self(0);
    pub const BIT: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const DAG: Self = Self(4);
    /// The type of every record.
    pub const RECORD: Self = Self(5);
    pub const INTS: Self = Self(6);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    None,
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(Ty),
    /// The records that derive from all of [`Store::classes_of`].
    Record,
}

pub struct Types {
    all: Vec<(Type, Vec<RecordId>)>,
    plain: FxHashMap<Type, Ty>,
    records: FxHashMap<Vec<RecordId>, Ty>,
}

impl Default for Types {
    fn default() -> Self {
        let all = [Type::None, Type::Bit, Type::Int, Type::String, Type::Dag, Type::Record, Type::List(Ty::INT)];
        Self {
            all: all.iter().map(|&kind| (kind, Vec::new())).collect(),
            plain: all.into_iter().zip((0..).map(Ty)).collect(),
            records: FxHashMap::from_iter([(Vec::new(), Ty::RECORD)]),
        }
    }
}

impl Store {
    pub fn intern_type(&mut self, kind: Type) -> Ty {
        let Types { all, plain, .. } = &mut self.types;
        *plain.entry(kind).or_insert_with(|| {
            all.push((kind, Vec::new()));
            Ty(all.len() as u32 - 1)
        })
    }

    pub fn list_type(&mut self, element: Ty) -> Ty {
        self.intern_type(Type::List(element))
    }

    pub fn record_type(&mut self, mut classes: Vec<RecordId>) -> Ty {
        classes.sort_unstable();
        let Types { all, records, .. } = &mut self.types;
        *records.entry(classes).or_insert_with_key(|classes| {
            all.push((Type::Record, classes.clone()));
            Ty(all.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn kind(&self, ty: Ty) -> Type {
        self.types.all[ty.0 as usize].0
    }

    pub fn element_type(&self, ty: Ty) -> Option<Ty> {
        if let Type::List(element) = self.kind(ty) { Some(element) } else { None }
    }

    pub fn classes_of(&self, ty: Ty) -> &[RecordId] {
        &self.types.all[ty.0 as usize].1
    }

    /// Whether the records of type `ty` derive from `class`.
    pub fn derives(&self, ty: Ty, class: RecordId) -> bool {
        self.classes_of(ty).iter().any(|&own| own == class || self.class(own).ancestors.binary_search(&class).is_ok())
    }

    /// Whether a value of type `from` is also one of type `to`, as it is.
    #[inline]
    pub fn is_subtype(&self, from: Ty, to: Ty) -> bool {
        from == to || self.is_proper_subtype(from, to)
    }

    fn is_proper_subtype(&self, from: Ty, to: Ty) -> bool {
        match (self.kind(from), self.kind(to)) {
            (Type::List(from), Type::List(to)) => self.is_subtype(from, to),
            (Type::Record, Type::Record) => self.classes_of(to).iter().all(|&class| self.derives(from, class)),
            _ => false,
        }
    }

    /// Whether some values of type `from` convert to `to`.
    pub fn is_convertible(&self, from: Ty, to: Ty) -> bool {
        match (self.kind(from), self.kind(to)) {
            (Type::Bit | Type::Bits(_), Type::Int) | (Type::Int, Type::Bit | Type::Bits(_)) => true,
            (Type::Bit, Type::Bits(1)) | (Type::Bits(1), Type::Bit) => true,
            (Type::List(from), Type::List(to)) => self.is_convertible(from, to),
            _ => self.is_subtype(from, to),
        }
    }

    /// The type that can hold values of both types. `?` goes with anything.
    pub fn common_type(&mut self, first: Ty, second: Ty) -> Option<Ty> {
        match (self.kind(first), self.kind(second)) {
            _ if first == second => Some(first),
            (Type::None, _) => Some(second),
            (_, Type::None) => Some(first),
            (Type::Record, Type::Record) => Some(self.common_classes(first, second)),
            _ if self.is_convertible(first, second) => Some(second),
            _ if self.is_convertible(second, first) => Some(first),
            (Type::List(first), Type::List(second)) => self.common_type(first, second).map(|ty| self.list_type(ty)),
            _ => None,
        }
    }

    fn common_classes(&mut self, first: Ty, second: Ty) -> Ty {
        let mut classes = self.classes_of(first).to_vec();
        let mut common = Vec::new();
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            next += 1;
            if self.derives(second, class) {
                common.push(class);
                continue;
            }
            for parent in self.parents(class) {
                if !classes.contains(parent) {
                    classes.push(*parent);
                }
            }
        }
        self.record_type(common)
    }
}
