//! LLVM's types, their MIR types, and their layout in AMDGPU memory.

use std::ops::Index;
use std::sync::Arc;

use gcn_isa::Type;
use gcn_mir::{Result, Space};
use rustc_hash::FxHashMap;

use super::Span;
use super::data_layout::DataLayout;
use crate::error::{invalid, unsupported};
use crate::limits;

/// A type. Two are the same if their handles are, function types apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TypeId(u32);

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(1);
    pub const METADATA: Self = Self(2);
    pub const TOKEN: Self = Self(3);
    pub const I1: Self = Self(4);
    pub const I8: Self = Self(5);
    pub const I16: Self = Self(6);
    pub const I32: Self = Self(7);
    pub const I64: Self = Self(8);
    pub const HALF: Self = Self(9);
    pub const BFLOAT: Self = Self(10);
    pub const FLOAT: Self = Self(11);
    pub const DOUBLE: Self = Self(12);

    /// The type of pointers into a space.
    pub const fn pointer(space: Space) -> Self {
        Self(Self::DOUBLE.0 + 1 + space as u32)
    }
}

/// How a type is made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    /// `void`, `label`, `metadata` or a struct with no body.
    Unsized(&'static str),
    /// Has no bits, and so is handled as an aggregate with no parts.
    Token,
    Number(Type),
    Pointer(Space),
    Vector(TypeId, u32),
    Array(TypeId, u64),
    Struct {
        fields: Span,
        is_packed: bool,
    },
    /// An index into the signatures.
    Function(u32),
}

/// What a type holds, or each element of it if it is a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Class {
    Int,
    Float,
    Pointer,
    Aggregate,
    /// No value has the type.
    Nothing,
}

/// What is known of a type.
#[derive(Clone, Copy, Debug)]
pub struct TypeData {
    pub shape: Shape,
    pub class: Class,
    /// Void, unless it is a scalar or a vector.
    pub mir: Type,
    /// A vector's element, or else the type itself.
    pub scalar: TypeId,
    layout: Option<Layout>,
}

impl TypeData {
    /// Whether it is a scalar or a vector, and so one MIR value.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.mir != Type::VOID
    }

    /// The length, if it is a vector.
    #[inline]
    pub fn lanes(&self) -> Option<u32> {
        if let Shape::Vector(_, lanes) = self.shape { Some(lanes) } else { None }
    }
}

/// How a type lies in memory and in MIR values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// The distance between two in an array.
    pub bytes: u64,
    pub align_log2: u8,
    /// The alignment of a variable that states none.
    pub preferred_align_log2: u8,
    /// How many scalars and vectors it has, saturating.
    pub parts: u32,
    depth: u32,
}

/// A field of a struct or an element of an array.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ty: TypeId,
    pub offset: u64,
    pub first_part: u32,
}

/// The type of a function.
#[derive(Debug)]
pub struct Signature {
    pub result: TypeId,
    pub parameters: Vec<TypeId>,
    pub is_variadic: bool,
}

/// All the types of a module.
#[derive(Clone)]
pub struct Types {
    data_layout: DataLayout,
    types: Vec<TypeData>,
    fields: Vec<Member>,
    signatures: Vec<Arc<Signature>>,
    by_shape: FxHashMap<Shape, TypeId>,
    /// The structs that have no name: plain ones, then packed ones.
    by_fields: [FxHashMap<Vec<TypeId>, TypeId>; 2],
    /// The type of named barriers, once it has been mentioned.
    barrier: Option<TypeId>,
}

impl Index<TypeId> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, ty: TypeId) -> &TypeData {
        &self.types[ty.0 as usize]
    }
}

/// The space that LLVM gives this number.
fn space(number: u64) -> Result<Space> {
    match Space::ALL.get(number as usize) {
        Some(&space) => Ok(space),
        None => unsupported(format_args!("address space {number}")),
    }
}

/// The layout of a scalar or a vector. That of any other type is found when it is asked for.
fn single_layout(data_layout: &DataLayout, shape: Shape, mir: Type) -> Option<Layout> {
    if mir == Type::VOID {
        return None;
    }
    let alignment = data_layout.alignment(shape, mir.bits());
    Some(Layout {
        bytes: u64::from(mir.bits().div_ceil(8)).next_multiple_of(1 << alignment.required),
        align_log2: alignment.required,
        preferred_align_log2: alignment.preferred,
        parts: 1,
        depth: 0,
    })
}

impl Types {
    /// A table with the types that [`TypeId`] names.
    pub fn new() -> Self {
        let mut types = Self {
            data_layout: DataLayout::default(),
            types: Vec::with_capacity(64),
            fields: Vec::new(),
            signatures: Vec::new(),
            by_shape: FxHashMap::default(),
            by_fields: Default::default(),
            barrier: None,
        };
        let numbers =
            [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::BF16, Type::F32, Type::F64];
        let special = [Shape::Unsized("void"), Shape::Unsized("label"), Shape::Unsized("metadata"), Shape::Token];
        for shape in special.into_iter().chain(numbers.map(Shape::Number)).chain(Space::ALL.map(Shape::Pointer)) {
            types.push(shape);
        }
        types
    }

    /// The module's data layout.
    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    /// Lays out all types by this text.
    pub fn set_data_layout(&mut self, text: &[u8]) -> Result<()> {
        self.data_layout = DataLayout::parse(text)?;
        for data in &mut self.types {
            data.layout = single_layout(&self.data_layout, data.shape, data.mir);
        }
        Ok(())
    }

    fn push(&mut self, shape: Shape) -> TypeId {
        let id = TypeId(self.types.len() as u32);
        let (class, mir, scalar) = match shape {
            Shape::Number(ty) => (if ty.is_float() { Class::Float } else { Class::Int }, ty, id),
            Shape::Pointer(space) => (Class::Pointer, Type::int(space.pointer_bits()), id),
            Shape::Vector(element, lanes) => (self[element].class, self[element].mir.with_lanes(lanes), element),
            Shape::Token | Shape::Array(..) | Shape::Struct { .. } => (Class::Aggregate, Type::VOID, id),
            Shape::Unsized(_) | Shape::Function(_) => (Class::Nothing, Type::VOID, id),
        };
        let layout = single_layout(&self.data_layout, shape, mir);
        self.types.push(TypeData { shape, class, mir, scalar, layout });
        id
    }

    #[inline]
    fn intern(&mut self, shape: Shape) -> TypeId {
        self.by_shape.get(&shape).copied().unwrap_or_else(|| {
            let id = self.push(shape);
            self.by_shape.insert(shape, id);
            id
        })
    }

    /// The integer of this many bits.
    #[inline]
    pub fn int(&mut self, bits: u64) -> Result<TypeId> {
        Ok(match bits {
            1 => TypeId::I1,
            8 => TypeId::I8,
            16 => TypeId::I16,
            32 => TypeId::I32,
            64 => TypeId::I64,
            0 => return invalid("an integer needs at least one bit"),
            _ if bits > Type::LIMIT.into() => {
                return unsupported(format_args!("an integer of over {} bits", Type::LIMIT));
            }
            _ => self.intern(Shape::Number(Type::int(bits as u32))),
        })
    }

    /// The pointer into the address space of this number.
    #[inline]
    pub fn pointer(&self, number: u64) -> Result<TypeId> {
        space(number).map(TypeId::pointer)
    }

    /// A vector type.
    #[inline]
    pub fn vector(&mut self, element: TypeId, lanes: u64) -> Result<TypeId> {
        if lanes == 0 || !matches!(self[element].shape, Shape::Number(_) | Shape::Pointer(_)) {
            return invalid("a vector needs at least one element, of an integer, floating-point or pointer type");
        }
        if lanes > Type::LIMIT.into() {
            return unsupported(format_args!("a vector of over {} elements", Type::LIMIT));
        }
        Ok(self.intern(Shape::Vector(element, lanes as u32)))
    }

    /// `scalar`, or a vector of it if there are `lanes`.
    #[inline]
    pub fn spread(&mut self, scalar: TypeId, lanes: Option<u32>) -> TypeId {
        lanes.map_or(scalar, |lanes| self.intern(Shape::Vector(scalar, lanes)))
    }

    /// An array type.
    pub fn array(&mut self, element: TypeId, length: u64) -> TypeId {
        self.intern(Shape::Array(element, length))
    }

    /// A struct that has no name.
    pub fn literal_struct(&mut self, fields: &[TypeId], is_packed: bool) -> TypeId {
        if let Some(&known) = self.by_fields[usize::from(is_packed)].get(fields) {
            return known;
        }
        let id = self.named_struct();
        self.set_fields(id, fields, is_packed);
        self.by_fields[usize::from(is_packed)].insert(fields.to_vec(), id);
        id
    }

    /// The type `target("NAME", ...)`. Only that of named barriers is known, which has the size of four words.
    pub fn target(&mut self, name: &[u8]) -> Result<TypeId> {
        if name != b"amdgcn.named.barrier" {
            return unsupported("the type `target`");
        }
        Ok(self.barrier.unwrap_or_else(|| {
            let ty = self.named_struct();
            self.set_fields(ty, &[TypeId::I32; 4], false);
            *self.barrier.insert(ty)
        }))
    }

    /// Whether a type with a layout is a named barrier, or an aggregate that starts with one.
    pub fn holds_barriers(&mut self, mut ty: TypeId) -> bool {
        while self.barrier.is_some_and(|barrier| barrier != ty) {
            let Ok(first) = self.member(ty, 0) else { return false };
            ty = first.ty;
        }
        self.barrier.is_some()
    }

    /// A struct that differs from all others. It is opaque until it gets fields.
    pub fn named_struct(&mut self) -> TypeId {
        self.push(Shape::Unsized("opaque"))
    }

    /// Gives a named struct its fields.
    pub fn set_fields(&mut self, id: TypeId, fields: &[TypeId], is_packed: bool) {
        let fields = Span::push(&mut self.fields, fields.iter().map(|&ty| Member { ty, offset: 0, first_part: 0 }));
        let data = &mut self.types[id.0 as usize];
        data.shape = Shape::Struct { fields, is_packed };
        data.class = Class::Aggregate;
    }

    /// A function type.
    pub fn function(&mut self, signature: Signature) -> TypeId {
        self.signatures.push(Arc::new(signature));
        self.push(Shape::Function(self.signatures.len() as u32 - 1))
    }

    /// The signature, if it is a function type.
    #[inline]
    pub fn signature(&self, ty: TypeId) -> Option<&Arc<Signature>> {
        if let Shape::Function(index) = self[ty].shape { Some(&self.signatures[index as usize]) } else { None }
    }

    /// Where a pointer, or each of a vector of them, points.
    #[inline]
    pub fn space(&self, ty: TypeId) -> Option<Space> {
        if let Shape::Pointer(space) = self[self[ty].scalar].shape { Some(space) } else { None }
    }

    /// The layout of a type. Ask only once all named structs have their fields.
    #[inline]
    pub fn layout(&mut self, ty: TypeId) -> Result<Layout> {
        self.layout_within(ty, 0)
    }

    #[inline]
    fn layout_within(&mut self, ty: TypeId, depth: u32) -> Result<Layout> {
        match self[ty].layout {
            Some(layout) => Ok(layout),
            None => self.lay_out(ty, limits::deeper(depth, "types")?),
        }
    }

    fn lay_out(&mut self, ty: TypeId, depth: u32) -> Result<Layout> {
        const MOST_BYTES: u64 = 1 << 60;
        let mut whole = Layout::default();
        match self[ty].shape {
            Shape::Token => {}
            Shape::Array(element, length) => {
                whole = self.layout_within(element, depth)?;
                whole.bytes = whole.bytes.saturating_mul(length);
                whole.parts = whole.parts.saturating_mul(length.try_into().unwrap_or(u32::MAX));
            }
            Shape::Struct { fields, is_packed } => {
                for index in fields.range() {
                    let field = self.layout_within(self.fields[index].ty, depth)?;
                    let align_log2 = if is_packed { 0 } else { field.align_log2 };
                    let offset = whole.bytes.min(MOST_BYTES).next_multiple_of(1 << align_log2);
                    self.fields[index].offset = offset;
                    self.fields[index].first_part = whole.parts;
                    whole = Layout {
                        bytes: offset + field.bytes,
                        align_log2: whole.align_log2.max(align_log2),
                        preferred_align_log2: 0,
                        parts: whole.parts.saturating_add(field.parts),
                        depth: whole.depth.max(field.depth),
                    };
                }
                let least = self.data_layout.aggregates;
                whole.align_log2 = whole.align_log2.max(if is_packed { 0 } else { least.required });
                whole.preferred_align_log2 = whole.align_log2.max(least.preferred);
                whole.bytes = whole.bytes.next_multiple_of(1 << whole.align_log2);
            }
            _ => return invalid(format!("the type {} has no size", self.describe(ty))),
        }
        if whole.bytes >= MOST_BYTES {
            return unsupported("a type of 2^60 bytes or more");
        }
        whole.depth = limits::deeper(whole.depth, "types")?;
        self.types[ty.0 as usize].layout = Some(whole);
        Ok(whole)
    }

    /// How many members a struct or an array has.
    pub fn member_count(&self, ty: TypeId) -> u64 {
        match self[ty].shape {
            Shape::Array(_, length) => length,
            Shape::Struct { fields, .. } => fields.range().len() as u64,
            _ => 0,
        }
    }

    /// A member of a struct or an array.
    pub fn member(&mut self, ty: TypeId, index: u64) -> Result<Member> {
        self.layout(ty)?;
        match self[ty].shape {
            Shape::Array(element, length) if index < length => {
                let Layout { bytes, parts, .. } = self.layout(element)?;
                Ok(Member { ty: element, offset: bytes * index, first_part: parts.saturating_mul(index as u32) })
            }
            Shape::Struct { fields, .. } if let Some(&field) = self.fields[fields.range()].get(index as usize) => {
                Ok(field)
            }
            _ => invalid(format!("{} has no member {index}", self.describe(ty))),
        }
    }

    /// Appends the type and the byte offset of each part of a type that has its layout, and has not too many.
    pub fn list_parts(&self, ty: TypeId, offset: u64, parts: &mut Vec<(Type, u64)>) {
        let data = &self[ty];
        match data.shape {
            _ if data.is_single() => parts.push((data.mir, offset)),
            _ if data.layout.is_none_or(|layout| layout.parts == 0) => {}
            Shape::Array(element, length) => {
                let stride = self[element].layout.map_or(0, |layout| layout.bytes);
                for index in 0..length {
                    self.list_parts(element, offset + index * stride, parts);
                }
            }
            Shape::Struct { fields, .. } => {
                let fields = &self.fields[fields.range()];
                for field in fields.iter() {
                    self.list_parts(field.ty, offset + field.offset, parts);
                }
            }
            _ => {}
        }
    }

    /// Fails unless something that should have the type `wanted` has it.
    #[inline]
    pub fn expect(&self, found: TypeId, wanted: TypeId) -> Result<()> {
        if found == wanted { Ok(()) } else { self.mismatch(&self.describe(wanted), found) }
    }

    /// Fails because something of the type `found` stands where `wanted` should.
    #[cold]
    pub fn mismatch<T>(&self, wanted: &str, found: TypeId) -> Result<T> {
        invalid(format!("expected {wanted}, found {}", self.describe(found)))
    }

    /// A type as it appears in a message.
    #[cold]
    pub fn describe(&self, ty: TypeId) -> String {
        format!("`{}`", self.spell(ty, 3))
    }

    fn spell(&self, ty: TypeId, levels: u32) -> String {
        const FIELDS_SHOWN: usize = 6;
        match self[ty].shape {
            Shape::Unsized(name) => name.into(),
            Shape::Token => "token".into(),
            Shape::Number(number) => number.in_llvm(),
            Shape::Pointer(Space::Flat) => "ptr".into(),
            Shape::Pointer(space) => format!("ptr addrspace({})", space as u32),
            Shape::Vector(element, lanes) => format!("<{lanes} x {}>", self.spell(element, 0)),
            _ if levels == 0 => "...".into(),
            Shape::Array(element, length) => format!("[{length} x {}]", self.spell(element, levels - 1)),
            Shape::Struct { fields, is_packed } => {
                let fields = &self.fields[fields.range()];
                let shown = fields.iter().take(FIELDS_SHOWN).map(|field| self.spell(field.ty, levels - 1));
                let list: Vec<_> = shown.chain((fields.len() > FIELDS_SHOWN).then(|| "...".into())).collect();
                let (open, close) = if is_packed { ("<{", "}>") } else { ("{", "}") };
                format!("{open} {} {close}", list.join(", "))
            }
            Shape::Function(index) => format!("{} (...)", self.spell(self.signatures[index as usize].result, 0)),
        }
    }
}
