//! Variadic functions, by LLVM's convention for AMD GPUs.
//!
//! The caller stores the further arguments one after another, each at a multiple of four bytes, and passes their flat
//! address as one more argument. A `va_list` is such an address.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Head, InstFlags, Memory, Result, Space, Value};

use super::{Access, Argument, Translator, TypeId, Typed};
use crate::error::invalid;

const SLOT_ALIGN_LOG2: u8 = 2;
const LIST: TypeId = TypeId::pointer(Space::Flat);
const SLOT: TypeId = TypeId::pointer(Space::Private);

impl Translator {
    /// Stores the further arguments of a call, and gives their address.
    pub(super) fn store_variadic_arguments(&mut self, arguments: &[Argument]) -> Result<Value> {
        let mut slots = Vec::new();
        let mut end = 0u64;
        for (value, attributes) in arguments {
            let layout = self.types.layout(attributes.by_value.or(attributes.by_reference).unwrap_or(value.ty))?;
            slots.push((end, layout));
            end = end.saturating_add(layout.bytes.next_multiple_of(1 << SLOT_ALIGN_LOG2));
        }
        let size = self.scalar(TypeId::I64, end.max(1));
        let area = self.in_entry_block(|this| this.alloca(TypeId::I8, size, Some(SLOT_ALIGN_LOG2), SLOT))?.value();

        for (&(value, attributes), (offset, layout)) in arguments.iter().zip(slots) {
            let slot = self.offset_pointer(area, Type::I32, offset, InstFlags::NUW | InstFlags::NSW);
            match self.types.space(value.ty).filter(|_| attributes.by_value.or(attributes.by_reference).is_some()) {
                Some(space) => {
                    let align_log2 = attributes.align_log2.unwrap_or(layout.align_log2).min(SLOT_ALIGN_LOG2);
                    let builder = &mut self.body.builder;
                    let [bytes, to, from] = [layout.bytes, Space::Private as u64, space as u64]
                        .map(|it| builder.func.constant(Type::I32, it));
                    let head = Head {
                        memory: Memory::plain(Space::Private, align_log2),
                        ..builder.head(Opcode::G_MEMCPY, Type::I32)
                    };
                    builder.push(head, &[], &[slot, value.value(), bytes, to, from]);
                }
                None => {
                    let access = Access { align_log2: Some(SLOT_ALIGN_LOG2), ..Access::default() };
                    self.store(access, value, Typed::single(SLOT, slot))?;
                }
            }
        }
        Ok(self.change_space(area, Type::I64, (Space::Private, Space::Flat)))
    }

    /// `llvm.va_start`.
    pub(super) fn start_list(&mut self, list: Typed) -> Result<Typed> {
        let Some(first) = self.body.variadic_arguments else {
            return invalid("`llvm.va_start` in a function that is not variadic");
        };
        self.store(Access::default(), Typed::single(LIST, first), list)
    }

    /// `va_arg`.
    pub fn next_variadic_argument(&mut self, list: Typed, ty: TypeId) -> Result<Typed> {
        let place = self.load(Access::default(), LIST, list)?;
        let bytes = self.types.layout(ty)?.bytes.next_multiple_of(1 << SLOT_ALIGN_LOG2);
        let next = self.offset_pointer(place.value(), Type::I64, bytes, InstFlags::NUW | InstFlags::NSW);
        self.store(Access::default(), Typed::single(LIST, next), list)?;
        self.load(Access { align_log2: Some(SLOT_ALIGN_LOG2), ..Access::default() }, ty, place)
    }

    /// `llvm.va_copy`.
    pub(super) fn copy_list(&mut self, to: Typed, from: Typed) -> Result<Typed> {
        let next = self.load(Access::default(), LIST, from)?;
        self.store(Access::default(), next, to)
    }
}
