//! Whether two accesses may touch the same bytes.

use gcn_isa::{Flags, HiddenArgument, Opcode};
use gcn_mir::{Function, Head, Inst, Memory, Ordering, Passing, Space, Symbol, SymbolKind, Symbols, Value, ValueDef};

/// The most operations that a pointer is followed back through.
const MOST_STEPS: usize = 24;

/// A set of the three memories that no pointer but a flat one reaches more than one of.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Spaces(u8);

impl Spaces {
    /// How many there are.
    pub const COUNT: usize = 3;
    const GLOBAL: Self = Self(1);
    const LOCAL: Self = Self(2);
    const PRIVATE: Self = Self(4);
    const SHARED: Self = Self(3);
    const ALL: Self = Self(7);

    /// Those that a pointer reaches.
    pub fn of(space: Space) -> Self {
        match space {
            Space::Flat => Self::ALL,
            Space::Local | Space::Region => Self::LOCAL,
            Space::Private => Self::PRIVATE,
            _ => Self::GLOBAL,
        }
    }

    /// Those in which what was read before an instruction may be different after it.
    pub fn written_by(head: &Head) -> Self {
        let flags = head.opcode.flags();
        if head.memory.ordering > Ordering::Monotonic {
            Self::SHARED | Self::reached_by(head)
        } else if flags.contains(Flags::MAY_STORE) {
            Self::reached_by(head)
        } else {
            Self::default()
        }
    }

    /// Those whose contents an instruction, or another lane because of it, may see.
    pub fn read_by(head: &Head) -> Self {
        if head.memory.ordering > Ordering::Monotonic {
            Self::SHARED | Self::reached_by(head)
        } else if head.opcode.flags().contains(Flags::MAY_LOAD) {
            Self::reached_by(head)
        } else {
            Self::default()
        }
    }

    fn reached_by(head: &Head) -> Self {
        let flags = head.opcode.flags();
        match head.opcode {
            _ if has_location(head) => Self::of(head.memory.space),
            Opcode::G_FENCE => Self::SHARED,
            _ if flags.intersects(Flags::BUFFER | Flags::IMAGE) => Self::GLOBAL,
            Opcode::G_CALL | Opcode::CALL | Opcode::INLINE_ASM => Self::ALL,
            _ if flags.contains(Flags::EXPANDED) => Self::ALL,
            _ => Self::SHARED,
        }
    }

    /// Their numbers, which are below [`Self::COUNT`].
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..Self::COUNT).filter(move |index| self.0 >> index & 1 != 0)
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether one is in both.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Spaces {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Whether an instruction touches just the bytes of its type at the address in its first source.
fn has_location(head: &Head) -> bool {
    matches!(head.opcode, Opcode::G_LOAD | Opcode::G_STORE)
        || head.opcode.flags() & (Flags::ATOMIC | Flags::BUFFER | Flags::IMAGE) == Flags::ATOMIC
}

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Object {
    /// An alloca.
    Alloca(Value),
    /// A variable.
    Symbol(Symbol),
    /// What a `noalias` parameter reaches.
    Restricted(Value),
    /// What another parameter reaches.
    Parameter,
    /// Anything.
    Unknown,
}

/// The bytes that an access touches.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    /// What they are in.
    pub object: Object,
    /// The address without its constant term, or none if that is the address of the object.
    pub base: Option<Value>,
    /// That term.
    pub offset: i64,
    /// How many there are.
    pub bytes: u32,
    /// The access.
    pub memory: Memory,
}

impl Location {
    /// Whether the two differ only in their constant terms and their sizes.
    pub fn has_base_of(&self, other: &Self) -> bool {
        self.base == other.base && (self.base.is_some() || self.object == other.object)
    }

    /// How many bytes into this one another starts, if it lies wholly within.
    pub fn place_of(&self, inner: &Self) -> Option<u32> {
        let start = u32::try_from(inner.offset.checked_sub(self.offset)?).ok()?;
        (self.has_base_of(inner) && start.checked_add(inner.bytes)? <= self.bytes).then_some(start)
    }
}

/// Answers questions about the accesses of one function.
#[derive(Clone, Copy)]
pub struct Aliasing<'a> {
    /// The function, whose pointers are still made by `G_PTRADD`.
    pub func: &'a Function,
    /// Those of its module.
    pub symbols: &'a Symbols,
}

impl Aliasing<'_> {
    /// The location of a load, a store or an atomic operation.
    pub fn location_of(self, inst: Inst) -> Option<Location> {
        let head = &self.func[inst];
        has_location(head).then(|| self.location(head, self.func.arg(inst, 0)))
    }

    /// The same, for one that has this head and this address.
    pub fn location(self, head: &Head, address: Value) -> Location {
        let term = self.func.constant_term(address);
        let (base, offset) = term.map_or((address, 0), |term| (term.base, term.constant));
        let (object, base, offset) = match self.func.def(base) {
            ValueDef::Address(symbol, more) => (Object::Symbol(symbol), None, offset.wrapping_add(more.into())),
            _ => (self.object(base), Some(base), offset),
        };
        Location { object, base, offset, bytes: head.ty.bits().div_ceil(8), memory: head.memory }
    }

    /// What a pointer points into.
    pub fn object(self, mut pointer: Value) -> Object {
        let func = self.func;
        let is_derivation = |def| matches!(func.opcode(def), Opcode::G_PTRADD | Opcode::G_ADDRSPACECAST | Opcode::COPY);
        for _ in 0..MOST_STEPS {
            let def = match func.def(pointer) {
                ValueDef::Address(symbol, _) => return Object::Symbol(symbol),
                ValueDef::Inst(def) => def,
                _ => break,
            };
            match func.opcode(def) {
                Opcode::G_ALLOCA => return Object::Alloca(pointer),
                Opcode::G_ARGUMENT => {
                    return match func.parameter_of(pointer) {
                        Some(parameter) if parameter.no_alias => Object::Restricted(pointer),
                        Some(parameter) if parameter.passing != Passing::Value => Object::Parameter,
                        _ => Object::Unknown,
                    };
                }
                // A pointer that a loop moves on stays in its object.
                Opcode::PHI if func.uses(def).len() == 2 => {
                    let before = |&moved: &Value| func.def_if(moved, Opcode::G_PTRADD).map(|sum| func.arg(sum, 0));
                    if !std::iter::successors(Some(func.arg(def, 1)), before).take(4).any(|it| it == pointer) {
                        break;
                    }
                }
                _ if is_derivation(def) => {}
                _ => break,
            }
            pointer = func.arg(def, 0);
        }
        Object::Unknown
    }

    /// Whether two accesses may share a byte, if the values that they have in common are the same for both.
    pub fn may_alias(self, a: &Location, b: &Location) -> bool {
        if !a.memory.space.may_overlap(b.memory.space) || a.memory.is_invariant() || b.memory.is_invariant() {
            return false;
        }
        if a.has_base_of(b) {
            let distance = b.offset.wrapping_sub(a.offset);
            return -i64::from(b.bytes) < distance && distance < a.bytes.into();
        }
        let scopes = [a, b].map(|it| self.func.attributes.scopes_of(it.memory));
        let are_scoped_apart = scopes[0].within & scopes[1].apart != 0 || scopes[1].within & scopes[0].apart != 0;
        !(self.are_apart(a.object, b.object)
            || a.memory.type_class.is_apart_from(b.memory.type_class)
            || are_scoped_apart)
    }

    fn are_apart(self, a: Object, b: Object) -> bool {
        // All variables of no size in the LDS are its dynamic part.
        let has_size =
            |symbol: Symbol| matches!(&self.symbols[symbol].kind, SymbolKind::Global(global) if global.bytes > 0);
        match (a, b) {
            _ if a == b => false,
            (Object::Unknown, _) | (_, Object::Unknown) => false,
            (Object::Symbol(a), Object::Symbol(b)) => has_size(a) || has_size(b),
            (Object::Symbol(_), Object::Parameter) | (Object::Parameter, Object::Symbol(_)) => false,
            _ => true,
        }
    }

    /// If a load can be made where the program does not make it, the alignment that it then has, as a power of two.
    pub fn always_readable(self, location: &Location) -> Option<u8> {
        let func = self.func;
        let (size, align_log2) = match (location.base, location.object) {
            (None, Object::Symbol(symbol)) => match &self.symbols[symbol].kind {
                SymbolKind::Global(global) if self.symbols[symbol].is_defined => (global.bytes, global.align_log2),
                _ => return None,
            },
            (base, _) => {
                let def = func.def_inst(base?)?;
                match func.opcode(def) {
                    Opcode::G_ALLOCA => (func.constant_bits(func.arg(def, 0))?, func[def].memory.align_log2),
                    Opcode::G_DISPATCH_PTR => (DISPATCH_PACKET_BYTES, 3),
                    Opcode::G_IMPLICITARG_PTR => {
                        (func.attributes.hidden_bytes.unwrap_or(HiddenArgument::BYTES).into(), 3)
                    }
                    Opcode::G_ARGUMENT => {
                        let parameter = func.parameter_of(base?)?;
                        (parameter.passing == Passing::InMemory)
                            .then_some((parameter.bytes.into(), parameter.align_log2))?
                    }
                    _ => return None,
                }
            }
        };
        let start = u64::try_from(location.offset).ok()?;
        (start + u64::from(location.bytes) <= size).then(|| align_log2.min(start.trailing_zeros() as u8))
    }
}

/// The size of HSA's packets.
const DISPATCH_PACKET_BYTES: u64 = 64;
