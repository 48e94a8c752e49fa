//! How values travel between functions: as words, each in the next free register or on the stack.

use gcn_isa::{Convention, Opcode, Reg, Target, Type};
use gcn_mir::{Head, Memory, Space, Value};

use super::Abi;

/// Where one word goes.
#[derive(Clone, Copy)]
pub enum Location {
    Register(Reg),
    /// This many bytes above the caller's stack pointer.
    Stack(u64),
}

/// Hands out the locations of one call's arguments, in order.
pub struct Locations {
    vgprs: std::vec::IntoIter<Reg>,
    sgprs: std::vec::IntoIter<Reg>,
    pub stack_bytes: u64,
}

impl Locations {
    pub fn new(target: Target) -> Self {
        let convention = target.convention();
        Self {
            vgprs: Vec::from_iter(convention.argument_vgprs()).into_iter(),
            sgprs: Vec::from_iter(convention.argument_sgprs()).into_iter(),
            stack_bytes: 0,
        }
    }

    pub fn word(&mut self, is_scalar: bool) -> Location {
        let reg = is_scalar.then(|| self.sgprs.next()).flatten().or_else(|| self.vgprs.next());
        reg.map_or_else(|| Location::Stack(self.memory(4, 2)), Location::Register)
    }

    /// The offset of an argument that is copied to the stack.
    pub fn memory(&mut self, bytes: u64, align_log2: u8) -> u64 {
        let offset = self.stack_bytes.next_multiple_of(1 << align_log2.clamp(2, 32));
        self.stack_bytes = offset + bytes.next_multiple_of(4);
        offset
    }
}

impl Abi<'_> {
    pub(super) fn words_of(&mut self, value: Value) -> Vec<Value> {
        let ty = self.func.ty(value);
        if Convention::goes_by_element(ty) {
            let element = |lane: u32| {
                let lane = self.func.constant(Type::I32, lane.into());
                let element = self.push(self.head(Opcode::G_EXTRACT_ELEMENT, ty), ty.scalar(), &[value, lane]);
                self.words_of(element)
            };
            return (0..ty.lanes()).flat_map(element).collect();
        }
        let word = |first: u32| {
            let bits = (ty.bits() - first).min(32);
            let part = if ty == Type::I1 { value } else { self.extract_bits(value, first, Type::int(bits)) };
            if bits < 32 { self.op(Opcode::G_ZEXT, Type::I32, &[part]) } else { part }
        };
        (0..ty.bits()).step_by(32).map(word).collect()
    }

    pub(super) fn of_words(&mut self, words: &[Value], ty: Type) -> Value {
        let (vector, elements) = if Convention::goes_by_element(ty) {
            (
                ty,
                words
                    .chunks(Convention::word_count(ty.scalar()))
                    .map(|words| self.of_words(words, ty.scalar()))
                    .collect(),
            )
        } else {
            (Type::I32.with_lanes(words.len() as u32), words.to_vec())
        };
        let mut whole = if vector.is_vector() { self.func.undef(vector) } else { elements[0] };
        for (lane, element) in (0..).zip(elements).filter(|_| vector.is_vector()) {
            let lane = self.func.constant(Type::I32, lane);
            whole = self.push(self.head(Opcode::G_INSERT_ELEMENT, vector), vector, &[whole, element, lane]);
        }
        self.extract_bits(whole, 0, ty)
    }

    pub(super) fn load_private(&mut self, ty: Type, address: Value, align_log2: u8) -> Value {
        self.push(
            Head { memory: Memory::plain(Space::Private, align_log2), ..self.head(Opcode::G_LOAD, ty) },
            ty,
            &[address],
        )
    }

    pub(super) fn store_private(&mut self, address: Value, data: Value, align_log2: u8) {
        let head = Head {
            memory: Memory::plain(Space::Private, align_log2),
            ..self.head(Opcode::G_STORE, self.func.ty(data))
        };
        self.insts.push(self.func.new_inst::<Value, _>(head, [], [address, data]));
    }
}
