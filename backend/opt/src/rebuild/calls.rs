//! Puts a copy of a callee in the place of a call.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Head, Inst, Memory, Space, Value, ValueDef};
use gcn_simplify::Values;

use super::merge::Incoming;
use super::{Frame, Walk};
use crate::inline::{Callee, Site};

/// The call that a function is copied for.
pub struct CallSite {
    /// Those that the callee has yet to read, from the last.
    arguments: Values,
    /// That of the call.
    pub source: u32,
    /// Whether all instructions get that.
    pub hides_callee: bool,
    /// The new source offset for each of the callee's, where inlining is tracked.
    pub copies: rustc_hash::FxHashMap<u32, u32>,
    /// The edges from its returns, which carry its results.
    pub returns: Incoming,
}

impl CallSite {
    pub fn next_argument(&mut self) -> Value {
        self.arguments.pop().expect("the call has the callee's types")
    }
}

impl Walk<'_> {
    /// Copies a call, or inlines it. Says whether the code after it can be reached.
    pub(super) fn copy_call(&mut self, frame: &mut Frame<'_>, inst: Inst, head: Head) -> bool {
        let old = frame.old;
        let context = self.context;
        let args = self.args(frame, inst);
        let results: Vec<Type> = old.results(inst).map(|result| old.ty(result)).collect();
        let site = Site { aliasing: self.aliasing(), arguments: &args[1..], results: &results, room: *self.room };
        let callee = match self.out.func.def(args[0]) {
            ValueDef::Address(symbol, 0) => context.callee_to_inline(symbol, &site).ok(),
            _ => None,
        };
        let Some(callee) = callee else {
            self.copy_as_it_is(frame, inst, head);
            return true;
        };

        *self.room = self.room.saturating_sub(callee.insts);
        let returns = self.inline(callee, &args[1..], head.source);
        if returns.is_empty() {
            return false;
        }
        self.out.source = head.source;
        let values = self.merge(&returns, results.len(), Block::ENTRY);
        for (result, value) in old.results(inst).zip(values) {
            self.define(frame, result, value);
        }
        true
    }

    fn inline(&mut self, callee: &Callee, arguments: &[Value], source: u32) -> Incoming {
        let resources = &mut self.out.func.resources;
        resources.agprs = resources.agprs.max(callee.func.resources.agprs);
        let mut arguments: Values = arguments.iter().map(|&argument| self.receive(argument)).collect();
        arguments.reverse();
        // The inside of a library means nothing to its users.
        let hides_callee = callee.func.source >= self.context.settings.first_library;
        let call = CallSite { arguments, source, hides_callee, copies: Default::default(), returns: Incoming::new() };
        let mut frame = Frame::new(&callee.func, &callee.plan, Some(call));
        self.copy_blocks(&mut frame);
        frame.call.expect("the frame is that of a call").returns
    }

    /// What the callee gets for an argument.
    fn receive(&mut self, argument: Value) -> Value {
        let Some(def) = self.out.func.def_inst(argument) else { return argument };
        let func = &*self.out.func;
        match func.opcode(def) {
            Opcode::G_IN_REGISTER => func.arg(def, 0),
            Opcode::G_BY_VALUE => {
                let memory = func[def].memory;
                let original = func.arg(def, 0);
                let bytes = func.arg(def, 1);
                let size = func.constant_bits(bytes).expect("the inliner has checked it");
                let copy = self.fixed_alloca(Head { memory, ..self.out.head(Opcode::G_ALLOCA, Type::I32) }, size, true);
                let space = self.out.func.constant(Type::I32, Space::Private as u64);
                let head = Head { memory, ..self.out.head(Opcode::G_MEMCPY, Type::I32) };
                let inst = self.out.func.new_inst::<Value, _>(head, [], [copy, original, bytes, space, space]);
                self.append(inst);
                copy
            }
            _ => argument,
        }
    }

    /// An alloca in the entry block. One that `is_inlined` holds nothing when its function starts.
    pub(super) fn fixed_alloca(&mut self, head: Head, bytes: u64, is_inlined: bool) -> Value {
        let address = self.out.new_value(Type::I32);
        let bytes = self.out.func.constant(Type::I32, bytes);
        self.allocas.push(self.out.func.new_inst(head, [address], [bytes]));
        if is_inlined && self.out.block() != Block::ENTRY {
            let head = Head { memory: Memory::default(), ..self.out.head(Opcode::G_LIFETIME_START, Type::I32) };
            self.out.effect(head, None, &[address]);
        }
        address
    }
}
