//! Which functions of a module call which. Requires generic code.

use cranelift_entity::SecondaryMap;
use gcn_isa::Opcode;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

use crate::{Function, Inst, Module, Symbol, SymbolKind, Value, ValueDef};

/// The calls among a module's functions, which are named by their places in [`Module::functions`].
///
/// A call through a pointer may reach any function whose address is taken. So may a function in another object.
pub struct CallGraph {
    /// A node for each function, then one for all calls through pointers, and one for all other objects.
    graph: DiGraph<(), ()>,
    definitions: SecondaryMap<Symbol, Option<usize>>,
}

impl CallGraph {
    /// Finds the calls.
    pub fn new(module: &Module) -> Self {
        let mut definitions = SecondaryMap::new();
        let mut graph = DiGraph::new();
        for func in &module.functions {
            definitions[func.symbol] = Some(graph.add_node(()).index());
        }
        let pointer = graph.add_node(());
        let foreign = graph.add_node(());
        graph.add_edge(foreign, pointer, ());
        let node_of = |symbol: Symbol| definitions[symbol].map_or(foreign, NodeIndex::new);

        let mut taken: Vec<Symbol> = module.symbols.values().flat_map(|data| data.pointees()).collect();
        for (index, func) in module.functions.iter().enumerate() {
            let mut callees = Vec::new();
            for inst in func.all_insts() {
                let callee = func.direct_callee(inst);
                if func.opcode(inst) == Opcode::G_CALL {
                    callees.push(callee.map_or(pointer, node_of));
                }
                for value in func.args(inst).skip(callee.is_some().into()) {
                    func.visit_symbols(value, &mut |symbol| taken.push(symbol));
                }
            }
            callees.sort_unstable();
            callees.dedup();
            graph.extend_with_edges(callees.into_iter().map(|callee| (NodeIndex::new(index), callee)));
        }
        taken.retain(|&symbol| module.symbols[symbol].kind == SymbolKind::Function);
        taken.sort_unstable();
        taken.dedup();
        graph.extend_with_edges(taken.into_iter().map(|symbol| (pointer, node_of(symbol))));
        Self { graph, definitions }
    }

    fn function_count(&self) -> usize {
        self.graph.node_count() - 2
    }

    /// The function that defines a symbol.
    pub fn definition(&self, symbol: Symbol) -> Option<usize> {
        self.definitions[symbol]
    }

    /// The functions of the module that a call through a pointer may reach.
    pub fn indirect_callees(&self) -> impl Iterator<Item = usize> {
        let nodes = self.graph.neighbors(NodeIndex::new(self.function_count()));
        nodes.map(NodeIndex::index).filter(|&index| index < self.function_count())
    }

    /// A function and all that it may come to call.
    pub fn reach(&self, function: usize) -> Reach {
        let mut reach = Reach::default();
        for node in Dfs::new(&self.graph, NodeIndex::new(function)).iter(&self.graph) {
            match node.index().checked_sub(self.function_count()) {
                None => reach.functions.push(node.index()),
                Some(0) => {}
                Some(_) => reach.has_foreign = true,
            }
        }
        reach
    }
}

/// What one function may come to call.
#[derive(Default)]
pub struct Reach {
    /// The function itself, and then the others.
    pub functions: Vec<usize>,
    /// Whether any of them calls a function in another object.
    pub has_foreign: bool,
}

impl Function {
    /// The symbol that an instruction calls, if it is a call that names one.
    #[inline]
    pub fn direct_callee(&self, inst: Inst) -> Option<Symbol> {
        if self.opcode(inst) != Opcode::G_CALL {
            return None;
        }
        if let ValueDef::Address(symbol, 0) = self.def(self.arg(inst, 0)) { Some(symbol) } else { None }
    }

    /// Hands over a symbol for each time that the code mentions it.
    pub fn visit_used_symbols(&self, mut visit: impl FnMut(Symbol)) {
        if self.symbols().next().is_some() {
            for value in self.all_insts().flat_map(|inst| self.args(inst)) {
                self.visit_symbols(value, &mut visit);
            }
        }
    }

    /// Hands over each symbol whose address is in a constant.
    #[inline]
    pub fn visit_symbols(&self, value: Value, visit: &mut impl FnMut(Symbol)) {
        match self.def(value) {
            ValueDef::Address(symbol, _) => visit(symbol),
            ValueDef::Elements(_) => self.visit_symbols_of_elements(value, visit),
            _ => {}
        }
    }

    fn visit_symbols_of_elements(&self, value: Value, visit: &mut dyn FnMut(Symbol)) {
        for &part in self.elements(value) {
            self.visit_symbols(part, &mut |symbol| visit(symbol));
        }
    }
}
