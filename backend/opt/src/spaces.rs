//! Finds the flat accesses whose pointers all come from one address space, and makes them accesses to that.
//!
//! A pointer that the host has given to a kernel is global. For the LDS and for private memory, the pointer is computed a
//! second time in 32 bits. The flat one stays for whatever else uses it.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use gcn_isa::{Flags, Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Space, SymbolKind, Symbols, Value, ValueDef};
use smallvec::SmallVec;

/// A nest of loops that takes more rounds than this keeps its flat accesses.
const MOST_ROUNDS: usize = 16;

/// The places among an instruction's sources of the flat addresses that it accesses.
fn flat_addresses(func: &Function, inst: Inst) -> SmallVec<[usize; 2]> {
    let head = &func[inst];
    let is_flat = |index: &usize| func.space_arg(inst, 3 + index) == Some(Space::Flat);
    let is_atomic = head.opcode.flags() & (Flags::ATOMIC | Flags::BUFFER | Flags::IMAGE) == Flags::ATOMIC;
    match head.opcode {
        Opcode::G_MEMCPY | Opcode::G_MEMMOVE => (0..2).filter(is_flat).collect(),
        Opcode::G_MEMSET => (0..1).filter(is_flat).collect(),
        opcode if is_atomic || matches!(opcode, Opcode::G_LOAD | Opcode::G_STORE) => {
            (0..1).filter(|_| head.memory.space == Space::Flat).collect()
        }
        _ => SmallVec::new(),
    }
}

/// The pointers that one is derived from, unless it is an origin.
fn parents(func: &Function, def: Inst) -> Option<impl Iterator<Item = Value>> {
    let (first, count) = match func.opcode(def) {
        Opcode::G_PTRADD | Opcode::COPY | Opcode::G_FREEZE => (0, 1),
        Opcode::G_SELECT => (1, 2),
        Opcode::PHI => (0, usize::MAX),
        _ => return None,
    };
    Some(func.args(def).skip(first).take(count))
}

/// None stands for null, which is in any space.
fn meet(a: Option<Space>, b: Option<Space>) -> Option<Space> {
    match (a, b) {
        (Some(Space::Global), Some(Space::Constant)) | (Some(Space::Constant), Some(Space::Global)) => {
            Some(Space::Global)
        }
        (Some(a), Some(b)) if a != b => Some(Space::Flat),
        _ => a.or(b),
    }
}

struct Inference<'a> {
    func: &'a mut Function,
    symbols: &'a Symbols,
    /// Whether a value is a pointer that a flat address is derived from.
    is_pointer: SecondaryMap<Value, bool>,
    /// The spaces of those that are no origins.
    spaces: SecondaryMap<Value, Option<Space>>,
    /// The same pointers in 32 bits.
    narrow: SecondaryMap<Value, PackedOption<Value>>,
}

/// Infers the address spaces of a function, and says whether that has changed anything.
pub fn infer_spaces(func: &mut Function, symbols: &Symbols) -> bool {
    let accesses: Vec<(Inst, usize)> =
        func.all_insts().flat_map(|inst| flat_addresses(func, inst).into_iter().map(move |at| (inst, at))).collect();
    if accesses.is_empty() {
        return false;
    }
    let mut this = Inference {
        func,
        symbols,
        is_pointer: SecondaryMap::new(),
        spaces: SecondaryMap::new(),
        narrow: SecondaryMap::new(),
    };
    let derivations = this.find_derivations(&accesses);
    let is_specific = |this: &Inference<'_>, &(inst, at): &(Inst, usize)| {
        this.space(this.func.arg(inst, at)).is_some_and(|it| it != Space::Flat)
    };
    if !this.solve(&derivations) || !accesses.iter().any(|access| is_specific(&this, access)) {
        return false;
    }
    this.add_narrow_pointers(&derivations);
    for (inst, at) in accesses {
        this.specialize(inst, at);
    }
    true
}

impl Inference<'_> {
    /// The instructions that derive the addresses from their origins, in order.
    fn find_derivations(&mut self, accesses: &[(Inst, usize)]) -> Vec<Inst> {
        let func = &*self.func;
        let mut pending: Vec<Value> = accesses.iter().map(|&(inst, at)| func.arg(inst, at)).collect();
        while let Some(pointer) = pending.pop() {
            if !std::mem::replace(&mut self.is_pointer[pointer], true) {
                pending.extend(func.def_inst(pointer).and_then(|def| parents(func, def)).into_iter().flatten());
            }
        }
        func.all_insts().filter(|&inst| parents(func, inst).is_some() && self.is_pointer[func.result(inst)]).collect()
    }

    fn solve(&mut self, derivations: &[Inst]) -> bool {
        (0..MOST_ROUNDS).any(|_| {
            let mut is_settled = true;
            for &inst in derivations {
                let mut space =
                    parents(self.func, inst).into_iter().flatten().map(|parent| self.space(parent)).fold(None, meet);
                // What is added to null is an address by itself.
                if self.func.opcode(inst) == Opcode::G_PTRADD && self.func.def_inst(self.func.arg(inst, 0)).is_none() {
                    space = space.or(Some(Space::Flat));
                }
                is_settled &= std::mem::replace(&mut self.spaces[self.func.result(inst)], space) == space;
            }
            is_settled
        })
    }

    fn space(&self, pointer: Value) -> Option<Space> {
        let func = &*self.func;
        let known = match func.def(pointer) {
            _ if func.ty(pointer) != Type::I64 => None,
            ValueDef::Constant(0) | ValueDef::Undef => return None,
            ValueDef::Address(symbol, _) if let SymbolKind::Global(global) = &self.symbols[symbol].kind => {
                Some(global.space)
            }
            ValueDef::Inst(def) if parents(func, def).is_some() => return self.spaces[pointer],
            ValueDef::Inst(def) if func.opcode(def) == Opcode::G_ADDRSPACECAST => func.space_arg(def, 1),
            ValueDef::Inst(def) => is_from_host(func, def).then_some(Space::Global),
            _ => None,
        };
        let is_narrow_cast =
            func.def_if(pointer, Opcode::G_ADDRSPACECAST).is_some_and(|cast| func[cast].ty == Type::I32);
        Some(match known {
            Some(space @ (Space::Global | Space::Constant)) => space,
            Some(space @ (Space::Local | Space::Private)) if is_narrow_cast => space,
            _ => Space::Flat,
        })
    }

    fn is_narrow(&self, pointer: Value) -> bool {
        self.is_pointer[pointer] && matches!(self.space(pointer), Some(Space::Local | Space::Private))
    }

    fn narrowed(&mut self, pointer: Value, space: Space) -> Value {
        match (self.narrow[pointer].expand(), self.func.def_if(pointer, Opcode::G_ADDRSPACECAST)) {
            (Some(narrow), _) => narrow,
            (None, Some(cast)) => self.func.arg(cast, 0),
            (None, None) => self.func.constant(Type::I32, space.null()),
        }
    }

    /// Puts a copy in 32 bits after each derivation that needs one, and compares those where it can.
    fn add_narrow_pointers(&mut self, derivations: &[Inst]) {
        for &inst in derivations {
            let pointer = self.func.result(inst);
            if self.is_narrow(pointer) {
                self.narrow[pointer] = self.func.new_value(Type::I32).into();
            }
        }
        let mut added = Vec::new();
        for block in self.func.blocks().filter(|_| !self.narrow.is_empty()).collect::<Vec<Block>>() {
            for place in 0..self.func[block].insts.len() {
                let inst = self.func[block].insts[place];
                let narrow = self.func.results(inst).next().and_then(|result| self.narrow[result].expand());
                if let Some(narrow) = narrow {
                    self.derive_narrow(inst, narrow, |new| added.push((place + 1, new)));
                } else if matches!(self.func.opcode(inst), Opcode::G_EQ | Opcode::G_NE) {
                    self.compare_narrow(inst);
                }
            }
            self.func.insert_each(block, &mut added);
        }
    }

    fn derive_narrow(&mut self, inst: Inst, narrow: Value, mut add: impl FnMut(Inst)) {
        let head = self.func[inst];
        let space = self.space(self.func.result(inst)).expect("a narrow pointer has a space");
        let mut args: SmallVec<[Value; 4]> = self.func.args(inst).collect();
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = match (head.opcode, index) {
                (Opcode::G_SELECT, 0) => continue,
                (Opcode::G_PTRADD, 1) if let Some(bits) = self.func.constant_bits(*arg) => {
                    self.func.constant(Type::I32, bits)
                }
                (Opcode::G_PTRADD, 1) => {
                    let offset = self.func.new_value(Type::I32);
                    let cut = Head::new(Opcode::G_TRUNC, head.source).typed(Type::I64);
                    add(self.func.new_inst(cut, [offset], [*arg]));
                    offset
                }
                _ => self.narrowed(*arg, space),
            };
        }
        add(self.func.new_inst(if head.opcode == Opcode::PHI { head } else { head.typed(Type::I32) }, [narrow], args));
    }

    fn compare_narrow(&mut self, inst: Inst) {
        let (a, b) = (self.func.arg(inst, 0), self.func.arg(inst, 1));
        if let Some(space) =
            self.space(a).filter(|_| self.is_narrow(a) && self.is_narrow(b) && self.space(a) == self.space(b))
        {
            let args = [a, b].map(|pointer| self.narrowed(pointer, space).into());
            self.func.set_uses(inst, args);
            self.func[inst].ty = Type::I32;
        }
    }

    fn specialize(&mut self, inst: Inst, at: usize) {
        let opcode = self.func.opcode(inst);
        let pointer = self.func.arg(inst, at);
        let space = match self.space(pointer) {
            None | Some(Space::Flat) => return,
            Some(Space::Constant) if opcode != Opcode::G_LOAD && at == 0 || !self.func[inst].memory.is_simple() => {
                Space::Global
            }
            Some(space) => space,
        };
        if space.pointer_bits() == 32 {
            let narrow = self.narrowed(pointer, space);
            self.func.replace_arg(inst, at, narrow);
        }
        if at == 0 {
            self.func[inst].memory.space = space;
        }
        if matches!(opcode, Opcode::G_MEMCPY | Opcode::G_MEMMOVE | Opcode::G_MEMSET) {
            let number = self.func.constant(Type::I32, space as u64);
            self.func.replace_arg(inst, 3 + at, number);
            self.func[inst].ty = self.func.ty(self.func.arg(inst, 0));
            if opcode == Opcode::G_MEMSET {
                self.func.replace_arg(inst, 4, number);
            }
        }
    }
}

/// Whether a value is a kernel's argument, or comes from constant memory.
fn is_from_host(func: &Function, def: Inst) -> bool {
    match func.opcode(def) {
        Opcode::G_ARGUMENT => func.attributes.is_kernel && func.attributes.shader.is_none(),
        Opcode::G_LOAD => func[def].memory.space == Space::Constant,
        Opcode::G_EXTRACT_BITS | Opcode::G_EXTRACT_ELEMENT | Opcode::G_BITCAST => {
            func.def_inst(func.arg(def, 0)).is_some_and(|whole| {
                matches!(func.opcode(whole), Opcode::G_ARGUMENT | Opcode::G_LOAD) && is_from_host(func, whole)
            })
        }
        _ => false,
    }
}
