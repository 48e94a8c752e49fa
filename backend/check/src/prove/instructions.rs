//! An instruction in a result, as the terms of its semantics.

use gcn_codegen::semantics::{Expr, ExprKind, Meaning};
use gcn_isa::rules::{Node, Term};
use gcn_isa::{Modifier, Opcode, OperandInfo, Type};

use super::operations;
use super::rule::{Result, Translation, Value};
use super::script::Bits;
use crate::load;

const UNKNOWN_MODIFIER: &str = "it has a modifier that the solver is not told the meaning of";

impl Translation<'_> {
    pub(super) fn instruction(&mut self, opcode: Opcode, term: Term) -> Result<Value> {
        let Some(Meaning::Values(values)) = self.semantics.get(opcode.name()) else {
            return Err("the semantics of an instruction are a routine of the emulator".into());
        };
        let (results, sources) = opcode.operands().split_at(opcode.def_count());
        let (modifiers, given): (Vec<Term>, Vec<Term>) =
            term.args().partition(|arg| matches!(arg.node(), Node::Modifier(_)));
        if given.len() != sources.len() {
            return Err(UNKNOWN_MODIFIER.into());
        }

        let mut inputs: Vec<(String, Bits)> = Vec::new();
        for (info, arg) in sources.iter().zip(given) {
            let bits = self.source_of(info, arg, &mut inputs)?;
            inputs.push((info.name().into(), bits));
        }
        let mut is_clamped = None;
        for modifier in modifiers {
            let bits = self.computed(modifier.arg(0), true)?;
            match modifier.node() {
                Node::Modifier(Modifier::Clamp) if values.saturated.is_some() => {
                    is_clamped = Some(self.script.not(self.script.is(bits, 0)))
                }
                Node::Modifier(Modifier::Bitop3) => {
                    inputs.push(("truth_table".into(), self.script.resize(bits, 32, false)))
                }
                _ => return Err(UNKNOWN_MODIFIER.into()),
            }
        }

        let mut first = self.meaning(&values.results[0], &inputs)?;
        if let Some((is_clamped, saturated)) = is_clamped.zip(values.saturated.as_ref()) {
            first = self.script.choose(is_clamped, self.meaning(saturated, &inputs)?, first);
        }
        let second = values.results.get(1).map(|second| self.meaning(second, &inputs)).transpose()?;
        Ok(Value { second: second.map(|bits| (bits, results[1].is_mask)), ..self.plain(first, results[0].is_mask) })
    }

    /// What an operand reads, through its modifier. The sign of an integer's elements is added to `inputs`.
    fn source_of(&mut self, info: &OperandInfo, arg: Term, inputs: &mut Vec<(String, Bits)>) -> Result<Bits> {
        if !matches!(arg.node(), Node::NegIf | Node::HighIf) {
            let value = self.result(arg)?;
            return Ok(self.read(Value { is_mask: value.is_mask || info.is_mask, ..value }, info.ty));
        }
        let is_set = self.computed(arg.arg(0), true)?;
        let value = self.result(arg.arg(1))?;
        let s = &self.script;
        let plain = self.read(value, info.ty);
        let modified = match (arg.node(), info.ty.bits()) {
            _ if info.ty.is_vector() => return Err(UNKNOWN_MODIFIER.into()),
            (Node::HighIf, 16) => s.extract(self.read(value, Type::I32), 16, 16),
            (Node::NegIf, width) if info.ty.is_float() => s.with("bvxor", plain, 1 << (width - 1)),
            (Node::NegIf, _) => {
                inputs.push((format!("{}_signed", info.name()), is_set));
                plain
            }
            _ => return Err(UNKNOWN_MODIFIER.into()),
        };
        Ok(s.choose(is_set, modified, plain))
    }

    fn meaning(&self, expr: &Expr, inputs: &[(String, Bits)]) -> Result<Bits> {
        let s = &self.script;
        let width = expr.ty.bits();
        Ok(match &expr.kind {
            ExprKind::Const(bits) => s.constant(width, *bits),
            ExprKind::Var(name) if let Some(input) = inputs.iter().find(|input| input.0 == *name) => input.1,
            ExprKind::Var(name) if name == "lane_id" => self.lane(width),
            ExprKind::Var(name) if name.starts_with("exec") => s.resize(self.exec(), width, false),
            // A modifier that is not set.
            ExprKind::Var(_) => s.constant(width, 0),
            ExprKind::Op { args, .. } => {
                let args = args.iter().map(|arg| self.meaning(arg, inputs)).collect::<Result<Vec<_>>>()?;
                let outcome =
                    load::operator(expr).and_then(|it| operations::outcome(s, &self.semantics.operators, it, &args));
                outcome.ok_or("this build lacks one of its operations")?.bits
            }
        })
    }
}
