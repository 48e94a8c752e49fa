//! Loads, stores, atomic operations, fences and `alloca`.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Head, InstFlags, Memory, MemoryFlags, Ordering, Result, Scope, Space, Value};

use super::{Call, Class, GlobalId, Shape, Translator, TypeId, Typed};
use crate::error::{invalid, quoted, unsupported};

/// A `syncscope`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Synchronization {
    scope: Scope,
    is_one_space: bool,
}

impl Synchronization {
    /// The scope of this name. That of the whole system is empty.
    pub fn from_name(name: &[u8]) -> Result<Self> {
        let prefix = if name == b"one-as" { Some(&b""[..]) } else { name.strip_suffix(b"-one-as") };
        let scope = match prefix.unwrap_or(name) {
            b"" => Scope::System,
            // The next wider scope stands in for that of a cluster.
            b"agent" | b"cluster" => Scope::Agent,
            b"workgroup" => Scope::Workgroup,
            b"wavefront" => Scope::Wavefront,
            b"singlethread" => Scope::SingleThread,
            _ => return unsupported(format_args!("the synchronization scope {}", quoted(name))),
        };
        Ok(Self { scope, is_one_space: prefix.is_some() })
    }
}

/// What an instruction itself says about its access.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    /// `None` is the usual alignment of the type.
    pub align_log2: Option<u8>,
    pub is_volatile: bool,
    pub ordering: Ordering,
    pub synchronization: Synchronization,
}

impl Access {
    #[inline]
    fn memory(self, space: Space, usual_align_log2: u8) -> Memory {
        let mut flags = MemoryFlags::empty();
        flags.set(MemoryFlags::VOLATILE, self.is_volatile);
        flags.set(MemoryFlags::ONE_SPACE, self.synchronization.is_one_space);
        let align_log2 = self.align_log2.unwrap_or(usual_align_log2);
        Memory {
            space,
            align_log2,
            ordering: self.ordering,
            scope: self.synchronization.scope,
            flags,
            ..Memory::default()
        }
    }

    #[inline]
    fn refuse_orderings(self, refused: &[Ordering]) -> Result<()> {
        if refused.contains(&self.ordering) { invalid("this instruction cannot have that ordering") } else { Ok(()) }
    }
}

const WEAKER_THAN_MONOTONIC: &[Ordering] = &[Ordering::NotAtomic, Ordering::Unordered];

impl Translator {
    #[inline]
    fn memory(&mut self, access: Access, pointer: Typed, ty: TypeId) -> Result<Memory> {
        let Shape::Pointer(space) = self.types[pointer.ty].shape else {
            return self.types.mismatch("a pointer", pointer.ty);
        };
        let bits = self.types[ty].mir.bits();
        if access.ordering != Ordering::NotAtomic && (bits < 8 || !bits.is_power_of_two()) {
            return self.types.mismatch("a scalar or a vector whose size is a power of two bytes", ty);
        }
        Ok(access.memory(space, self.types.layout(ty)?.align_log2))
    }

    /// The address of a part of an aggregate in memory.
    #[inline]
    fn part_address(&mut self, pointer: Typed, offset: u64) -> Value {
        if offset == 0 {
            return pointer.value();
        }
        let offset_type = if self.types[pointer.ty].mir == Type::I64 { Type::I64 } else { Type::I32 };
        self.offset_pointer(pointer.value(), offset_type, offset, InstFlags::NUW | InstFlags::NSW)
    }

    /// `load`.
    #[inline]
    pub fn load(&mut self, access: Access, ty: TypeId, pointer: Typed) -> Result<Typed> {
        access.refuse_orderings(&[Ordering::Release, Ordering::AcquireRelease])?;
        let memory = self.memory(access, pointer, ty)?;
        self.build_by_parts(ty, |this, ty, offset| {
            let address = this.part_address(pointer, offset);
            Ok(this.body.builder.load(ty, memory.offset_by(offset as u32), address))
        })
    }

    /// `store`.
    #[inline]
    pub fn store(&mut self, access: Access, data: Typed, pointer: Typed) -> Result<Typed> {
        access.refuse_orderings(&[Ordering::Acquire, Ordering::AcquireRelease])?;
        let memory = self.memory(access, pointer, data.ty)?;
        self.map_parts([data], |this, _, offset, [part]| {
            let address = this.part_address(pointer, offset);
            this.body.builder.store(memory.offset_by(offset as u32), address, part);
            part
        })?;
        Ok(Typed::VOID)
    }

    /// `llvm.amdgcn.cooperative.atomic.*`. The ordering has C's number.
    pub(super) fn call_cooperative(&mut self, id: GlobalId, call: &Call) -> Result<Typed> {
        let (pointer, data, ordering) = match *call.arguments {
            [(pointer, _), (ordering, _), _] => (pointer, None, ordering),
            [(pointer, _), (data, _), (ordering, _), _] if call.result == TypeId::VOID => {
                (pointer, Some(data), ordering)
            }
            _ => return self.wrong_signature(id),
        };
        let ty = data.map_or(call.result, |data| data.ty);
        let scope = call.name.as_ref().and_then(|node| node.operands().first()?.as_str());
        let mir = self.types[ty].mir;
        let fits = self.types[ty].is_single()
            && mir.scalar() == Type::I32
            && matches!(mir.lanes(), 1 | 2 | 4)
            && matches!(self.types.space(pointer.ty), Some(Space::Flat | Space::Global));
        let Some(scope) = scope.filter(|_| fits) else { return self.wrong_signature(id) };
        let ordering = self.integer(ordering)?;
        let ordering = match (self.body.builder.func.constant_bits(ordering), data) {
            (Some(0), _) => Ordering::Monotonic,
            (Some(1 | 2), None) => Ordering::Acquire,
            (Some(3), Some(_)) => Ordering::Release,
            (Some(5), _) => Ordering::SequentiallyConsistent,
            _ => return invalid("this cooperative atomic cannot have that ordering"),
        };
        let synchronization = Synchronization::from_name(scope.as_bytes())?;
        let memory = self.memory(Access { ordering, synchronization, ..Access::default() }, pointer, ty)?;
        let opcode = if data.is_some() { Opcode::G_COOPERATIVE_STORE } else { Opcode::G_COOPERATIVE_LOAD };
        let args: Vec<Value> = [pointer].into_iter().chain(data).map(Typed::value).collect();
        self.push_call(Head { memory, ..self.body.builder.head(opcode, mir) }, call.result, &args)
    }

    /// `llvm.prefetch`, which is dropped unless it is of data that may be in global memory.
    pub(super) fn prefetch(&mut self, pointer: Typed, locality: Typed, is_data: Typed) -> Result<Typed> {
        self.types.expect(locality.ty, TypeId::I32)?;
        let is_data = self.integer(is_data)?;
        let builder = &mut self.body.builder;
        if let Shape::Pointer(space @ (Space::Flat | Space::Global | Space::Constant)) = self.types[pointer.ty].shape
            && builder.func.constant_bits(is_data) == Some(1)
        {
            let head = Head { memory: Memory::plain(space, 0), ..builder.head(Opcode::G_PREFETCH, Type::VOID) };
            builder.push(head, &[], &[pointer.value(), locality.value()]);
        }
        Ok(Typed::VOID)
    }

    fn atomic(&mut self, opcode: Opcode, memory: Memory, ty: TypeId, args: &[Value]) -> Value {
        let builder = &mut self.body.builder;
        let ty = self.types[ty].mir;
        let old = builder.func.new_value(ty);
        builder.push(Head { memory, ..builder.head(opcode, ty) }, &[old], args);
        old
    }

    /// `atomicrmw`.
    pub fn read_modify_write(&mut self, opcode: Opcode, access: Access, pointer: Typed, data: Typed) -> Result<Typed> {
        access.refuse_orderings(WEAKER_THAN_MONOTONIC)?;
        let mut memory = self.memory(access, pointer, data.ty)?;
        match opcode {
            Opcode::G_ATOMIC_XCHG => {}
            Opcode::G_ATOMIC_FADD
            | Opcode::G_ATOMIC_FSUB
            | Opcode::G_ATOMIC_FMIN
            | Opcode::G_ATOMIC_FMAX
            | Opcode::G_ATOMIC_FMINIMUM
            | Opcode::G_ATOMIC_FMAXIMUM => {
                self.expect_class(data.ty, Class::Float)?;
                memory.flags |= self.body.float_atomics;
            }
            _ => drop(self.integer(data)?),
        }
        Ok(Typed::single(data.ty, self.atomic(opcode, memory, data.ty, &[pointer.value(), data.value()])))
    }

    /// `cmpxchg`, of a pointer, the expected value and the new one. It gets the stronger of its two orderings.
    pub fn compare_exchange(&mut self, mut access: Access, failure: Ordering, operands: [Typed; 3]) -> Result<Typed> {
        let [pointer, expected, new] = operands;
        access.refuse_orderings(WEAKER_THAN_MONOTONIC)?;
        access.ordering = match (access.ordering, failure) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (success, Ordering::Monotonic | Ordering::Acquire | Ordering::SequentiallyConsistent) => {
                success.max(failure)
            }
            _ => return invalid("a `cmpxchg` that fails must be `monotonic`, `acquire` or `seq_cst`"),
        };
        if !matches!(self.types[new.ty].shape, Shape::Pointer(_)) {
            self.integer(new)?;
        }
        self.types.expect(expected.ty, new.ty)?;
        let memory = self.memory(access, pointer, new.ty)?;
        let old = self.atomic(Opcode::G_ATOMIC_CMPXCHG, memory, new.ty, &[pointer, new, expected].map(Typed::value));
        let succeeded = self.body.builder.op(Opcode::G_EQ, Type::I1, &[old, expected.value()]);
        let ty = self.types.literal_struct(&[new.ty, TypeId::I1], false);
        Ok(self.aggregate(ty, &[old, succeeded]))
    }

    /// `fence`.
    pub fn fence(&mut self, access: Access) -> Result<Typed> {
        access.refuse_orderings(&[Ordering::NotAtomic, Ordering::Unordered, Ordering::Monotonic])?;
        let builder = &mut self.body.builder;
        let memory = access.memory(Space::Flat, 0);
        builder.push(Head { memory, ..builder.head(Opcode::G_FENCE, Type::VOID) }, &[], &[]);
        Ok(Typed::VOID)
    }

    /// `alloca` of `count` objects, whose result has the type `pointer`.
    pub fn alloca(&mut self, ty: TypeId, count: Typed, align_log2: Option<u8>, pointer: TypeId) -> Result<Typed> {
        let layout = self.types.layout(ty)?;
        let count = self.integer(count)?;
        let known_count = self.body.builder.func.constant_bits(count);
        let least_bytes = layout.bytes.saturating_mul(known_count.unwrap_or(1));
        if least_bytes > i32::MAX as u64 {
            return unsupported("an `alloca` of 2 GiB or more");
        }
        let bytes = match known_count {
            Some(_) => self.body.builder.func.constant(Type::I32, least_bytes),
            None => self.scale(count, Type::I32, Opcode::G_ZEXT, layout.bytes, InstFlags::empty()),
        };
        let builder = &mut self.body.builder;
        let memory = Memory::plain(Space::Private, align_log2.unwrap_or(layout.align_log2));
        let slot = builder.func.new_value(Type::I32);
        builder.push(Head { memory, ..builder.head(Opcode::G_ALLOCA, Type::I32) }, &[slot], &[bytes]);
        let address = match self.types.space(pointer) {
            Some(Space::Private) => slot,
            Some(Space::Flat) => self.change_space(slot, Type::I64, (Space::Private, Space::Flat)),
            _ => return invalid("an `alloca` must be in address space 5 or 0"),
        };
        Ok(Typed::single(pointer, address))
    }
}
