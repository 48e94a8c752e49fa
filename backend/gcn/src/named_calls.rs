//! Turns the calls that patterns match by name into operations, which those patterns then replace.

use gcn_isa::rules::{Node, Patterns, Term};
use gcn_isa::{Opcode, Type};
use gcn_mir::{Function, Head, Inst, Module, Operand, Symbols};

/// The nodes of sources that are calls.
pub(crate) fn calls_in(patterns: &[&'static Patterns]) -> Vec<Term> {
    let rules = patterns.iter().filter(|it| it.has_calls()).flat_map(|it| it.rules());
    let is_call = |node: &Term| node.args().next().and_then(Term::callee).is_some();
    rules.flat_map(|rule| rule.source().nodes()).filter(is_call).collect()
}

pub(crate) fn replace_calls(module: &mut Module, calls: &[Term]) {
    for func in module.functions.iter_mut().filter(|_| !calls.is_empty()) {
        for inst in func.all_insts().filter(|&inst| func.opcode(inst) == Opcode::G_CALL).collect::<Vec<_>>() {
            let Some(call) = calls.iter().find(|&&call| is_match(func, &module.symbols, inst, call)) else { continue };
            let (Node::Operation(operator), Node::Constant(number)) = (call.node(), call.arg(0).node()) else {
                continue;
            };
            func[inst] = Head::new(operator.opcode, func[inst].source).typed(Type::I32);
            func.uses_mut(inst)[0] = Operand::from(func.constant(Type::I32, number));
        }
    }
}

fn is_match(func: &Function, symbols: &Symbols, inst: Inst, call: Term) -> bool {
    let Some(callee) = func.direct_callee(inst) else { return false };
    let has_result = match func.results(inst).map(|result| func.ty(result)).collect::<Vec<_>>()[..] {
        // An instruction with no result has a boolean in the place of one.
        [] => call.ty() == Type::I1 && matches!(call.node(), Node::Operation(it) if it.opcode == Opcode::G_NAMED_CALL),
        [ty] => ty == call.ty(),
        _ => false,
    };
    call.arg(0).callee() == Some(symbols[callee].name_in_source())
        && has_result
        && func.args(inst).skip(1).map(|arg| func.ty(arg)).eq(call.args().skip(1).map(Term::ty))
}
