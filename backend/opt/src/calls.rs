//! The order in which a module's functions are simplified: each after those that it calls.

use cranelift_entity::SecondaryMap;
use gcn_mir::{Module, Symbol};
use petgraph::graph::{DiGraph, NodeIndex};

/// What the optimizer needs to know of the calls. Functions are named by their places in the module.
pub struct Calls {
    /// Groups of functions, none of which calls one of its own group or of a later one but in recursion.
    pub levels: Vec<Vec<usize>>,
    pub is_recursive: Vec<bool>,
    /// How often each symbol is mentioned.
    pub mentions: SecondaryMap<Symbol, u32>,
}

impl Calls {
    pub fn new(module: &Module) -> Self {
        let mut graph = DiGraph::<(), ()>::new();
        let mut nodes: SecondaryMap<Symbol, Option<NodeIndex>> = SecondaryMap::new();
        for func in &module.functions {
            nodes[func.symbol] = Some(graph.add_node(()));
        }
        let mut mentions: SecondaryMap<Symbol, u32> = SecondaryMap::new();
        for (caller, func) in graph.node_indices().zip(&module.functions) {
            func.visit_used_symbols(|symbol| mentions[symbol] += 1);
            for callee in func.all_insts().filter_map(|inst| nodes[func.direct_callee(inst)?]) {
                graph.add_edge(caller, callee, ());
            }
        }
        let in_data = module.symbols.values().flat_map(|data| data.pointees());
        for symbol in in_data.chain(module.aliases.iter().map(|alias| alias.symbol)) {
            mentions[symbol] += 1;
        }

        let count = module.functions.len();
        let mut this = Self { levels: Vec::new(), is_recursive: vec![false; count], mentions };
        let mut heights = vec![0; count];
        // Callees come first.
        for cycle in petgraph::algo::kosaraju_scc(&graph) {
            let callees = || cycle.iter().flat_map(|&caller| graph.neighbors(caller));
            let is_recursive = cycle.len() > 1 || callees().any(|callee| callee == cycle[0]);
            let level = callees().map(|callee| heights[callee.index()]).max().unwrap_or(0);
            this.levels.resize_with(this.levels.len().max(level + 1), Vec::new);
            for node in &cycle {
                heights[node.index()] = level + 1;
                this.is_recursive[node.index()] = is_recursive;
                this.levels[level].push(node.index());
            }
        }
        for level in this.levels.iter_mut() {
            level.sort_unstable();
        }
        this
    }
}
