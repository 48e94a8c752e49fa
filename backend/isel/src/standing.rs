//! The constants that all accesses of a kind read on gfx7 and gfx8. A function makes each once, when it starts.

use gcn_isa::{Bank, Context, Notation, Opcode, Reg, Type};
use gcn_mir::{Block, Inst, Operand, Value};

use crate::Selection;

/// Those that the function has turned out to need.
#[derive(Default)]
pub struct Standing {
    lds_limit: Option<Value>,
    global_resource: Option<Value>,
    /// The instructions that make them.
    insts: Vec<Inst>,
}

impl Selection<'_> {
    /// Gives an access an M0 that lets it reach all of the LDS.
    pub(crate) fn lift_lds_limit(&mut self, inst: Inst) {
        let limit = self.standing.lds_limit.unwrap_or_else(|| self.make_standing(&[u32::MAX]));
        self.standing.lds_limit = Some(limit);
        self.add_source(inst, Operand::fixed(limit, Reg::M0));
    }

    /// The resource of a buffer that starts at address zero, for `addr64`.
    pub(crate) fn global_resource(&mut self) -> Value {
        let resource = self.standing.global_resource.unwrap_or_else(|| {
            let system = if self.func.attributes.shader.is_some() { "mesa" } else { "hsa" };
            let options =
                Notation::Addr64Options.value(self.target, system).expect("a processor with `addr64` has these");
            self.make_standing(&[0, 0, 0, options as u32])
        });
        self.standing.global_resource = Some(resource);
        resource
    }

    fn make_standing(&mut self, words: &[u32]) -> Value {
        let start = self.pending.len();
        let constants: Vec<Value> = words.iter().map(|&word| self.constant(Type::I32, word.into())).collect();
        let copies: Vec<Value> = constants.into_iter().map(|word| self.private_copy(word, Bank::Sgpr)).collect();
        let value = self.collect(&copies, Bank::Sgpr);
        self.standing.insts.extend(self.pending.drain(start..));
        value
    }

    /// Puts their instructions into the entry block, once all blocks are selected.
    pub(crate) fn place_standing(&mut self) {
        let start =
            self.func[Block::ENTRY].insts.iter().take_while(|&&it| self.func.opcode(it) == Opcode::LIVE_IN).count();
        self.func[Block::ENTRY].insts.insert_many(start, self.standing.insts.drain(..));
    }
}
