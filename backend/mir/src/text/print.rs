//! Prints modules, functions and blocks. It takes broken functions too, since those are the ones to look at.

use gcn_isa::Target;

use super::print_operands::InstPrinter;
use super::properties::{Output, Property, Record, write_field, write_fields};
use super::{VERSION, defaults};
use crate::{Block, Function, Graph, Inst, Module, Phase, Resources, Symbol, SymbolKind};

/// The text of a module. The target gives the counters of wait instructions their names.
pub fn print(module: &Module, target: Target) -> String {
    let mut out = Output { text: format!("mir {VERSION}\n"), module };
    let properties = module.fields();
    if !properties.is_empty() {
        out.put("\nmodule {\n  ");
        out.join(properties, "\n  ", write_field);
        out.put("\n}\n");
    }
    let mut bodies = vec![None; module.symbols.len()];
    for func in module.functions.iter() {
        bodies[func.symbol.index()] = Some(func);
    }
    for (symbol, body) in module.symbols.keys().zip(bodies) {
        out.put("\n");
        match body {
            Some(func) => function(&mut out, func, target),
            None => declaration(&mut out, symbol),
        }
    }
    out.text
}

/// The text of one function, which need not be among the module's.
pub fn print_function(module: &Module, func: &Function, target: Target) -> String {
    let mut out = Output { text: String::new(), module };
    function(&mut out, func, target);
    out.text
}

/// Gives the text of single instructions, even those that the function has dropped. Values have one number in all.
pub fn instruction_printer(module: &Module, func: &Function, target: Target) -> impl FnMut(Block, Inst) -> String {
    let mut printer = InstPrinter::new(func, target);
    move |block, inst| {
        let mut out = Output { text: String::new(), module };
        printer.instruction(&mut out, block, inst);
        out.text.trim().to_owned()
    }
}

fn declaration(out: &mut Output, symbol: Symbol) {
    let data = &out.module.symbols[symbol];
    let mut fields = data.fields();
    let is_global = match &data.kind {
        SymbolKind::Function => false,
        SymbolKind::Global(global) => {
            fields.extend(global.fields());
            true
        }
    };
    if data.is_defined != is_global {
        fields.push(("is_defined", &data.is_defined));
    }
    out.put(if is_global { "global " } else { "declare " });
    symbol.write(out);
    if !fields.is_empty() {
        out.put(" ");
        write_fields(out, fields);
    }
    out.put("\n");
}

fn function(out: &mut Output, func: &Function, target: Target) {
    out.put(if func.attributes.is_kernel { "kernel " } else { "function " });
    func.symbol.write(out);
    out.put(" {\n");
    let mut fields = vec![("phase", &func.phase as &dyn Property)];
    fields.extend(out.module.symbols[func.symbol].fields());
    fields.extend(func.attributes.fields());
    if func.resources != Resources::default() {
        fields.push(("resources", &func.resources));
    }
    for field in fields {
        out.put("  ");
        write_field(out, field);
        out.put("\n");
    }

    let [lane_preds, wave_preds] = [Graph::Lanes, Graph::Wave].map(|graph| defaults::predecessors(func, graph));
    let mut printer = InstPrinter::new(func, target);
    for block in func.blocks() {
        let data = &func[block];
        out.put(format_args!("\n{block}:\n"));
        if !data.lanes.succs.is_empty() || !defaults::successors(func, block).is_empty() {
            edges(out, "successors", &data.lanes.succs);
        }
        if data.lanes.preds[..] != lane_preds[block] {
            edges(out, "predecessors", &data.lanes.preds);
        }
        if func.phase >= Phase::Structurized && data.wave.succs != data.lanes.succs {
            edges(out, "wave_successors", &data.wave.succs);
        }
        if func.phase >= Phase::Structurized && data.wave.preds[..] != wave_preds[block] {
            edges(out, "wave_predecessors", &data.wave.preds);
        }
        for &inst in data.insts.iter() {
            printer.instruction(out, block, inst);
        }
    }
    out.put("}\n");
}

fn edges(out: &mut Output, name: &str, blocks: &[Block]) {
    out.put(format_args!("  {name}:"));
    out.join(blocks, ",", |out, block| out.put(format_args!(" {block}")));
    out.put("\n");
}
