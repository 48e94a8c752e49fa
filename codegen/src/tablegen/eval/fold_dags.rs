//! Folds the operators on dags. A dag's operands are its operator and its arguments, each followed by a name or `?`.

use super::fold::{Call, Folded, known};
use super::{Evaluator, Operand};
use crate::tablegen::failure::Result;
use crate::tablegen::store::{Id, Op, Ty};

impl Evaluator<'_> {
    pub(super) fn fold_dag(&mut self, call: &Call<'_>) -> Folded {
        if call.operands.get(1).is_some_and(|&key| self.store.as_symbol(key).is_some()) {
            self.spend_on_operands(call)?;
        }
        let store = &self.store;
        let operands = call.operands;
        if call.op == Op::MakeDag {
            let parts = known!(self.dag_from_lists(call));
            return self.aggregate(Op::Dag, Ty::DAG, &parts, call.span).map(Some);
        }
        let dag = known!(store.operands_of(Op::Dag, operands[0]));
        let with = |position: usize, value: Id| [&dag[..position], &[value], &dag[position + 1..]].concat();
        let name = |id: Id| (id == Id::UNSET || store.as_str(id).is_some()).then_some(id);
        let parts = match call.op {
            Op::GetDagOperator if dag[0] == Id::UNSET || store.is_subtype(store.ty(dag[0]), call.ty) => {
                return Ok(Some(dag[0]));
            }
            Op::GetDagOperator => {
                let expected = format!("an operator of type `{}`", store.type_text(call.ty));
                return Err(self.mismatch(&expected, Operand { id: dag[0], span: call.span }));
            }
            Op::GetDagOpName => return Ok(Some(dag[1])),
            Op::GetDagArg => {
                let argument = dag[known!(self.argument_position(dag, call)?)];
                return Ok(Some(if store.is_convertible(store.ty(argument), call.ty) { argument } else { Id::UNSET }));
            }
            Op::GetDagName => return Ok(Some(dag[known!(self.argument_position(dag, call)?) + 1])),
            Op::SetDagOperator => {
                [&[known!(store.as_def(operands[1]).map(|_| operands[1])), Id::UNSET], &dag[2..]].concat()
            }
            Op::SetDagOpName => with(1, known!(name(operands[1]))),
            Op::SetDagArg => with(known!(self.argument_position(dag, call)?), operands[2]),
            Op::SetDagName => with(known!(self.argument_position(dag, call)?) + 1, known!(name(operands[2]))),
            _ => {
                let other = known!(store.operands_of(Op::Dag, operands[1]));
                if dag[0].is_open() || other[0].is_open() {
                    return Ok(None);
                }
                if dag[0] != other[0] && dag[0] != Id::UNSET && other[0] != Id::UNSET {
                    let left = store.brief(dag[0]);
                    let right = store.brief(other[0]);
                    return call.fail(format!("`!con` needs dags with one operator, found {left} and {right}"));
                }
                let either = |index: usize| if dag[index] == Id::UNSET { other[index] } else { dag[index] };
                [&[either(0), either(1)], &dag[2..], &other[2..]].concat()
            }
        };
        self.aggregate(Op::Dag, Ty::DAG, &parts, call.span).map(Some)
    }

    fn dag_from_lists(&self, call: &Call<'_>) -> Option<Vec<Id>> {
        let list = |id| if id == Id::UNSET { Some(None) } else { self.store.operands_of(Op::List, id).map(Some) };
        let values = list(call.operands[1])?;
        let names = list(call.operands[2])?;
        let count = values.or(names)?.len();
        if names.is_some_and(|names| names.len() != count || names.iter().any(|name| name.is_open())) {
            return None;
        }
        let item = |list: Option<&[Id]>, index: usize| list.map_or(Id::UNSET, |list| list[index]);
        let arguments = (0..count).flat_map(|index| [item(values, index), item(names, index)]);
        Some([call.operands[0], Id::UNSET].into_iter().chain(arguments).collect())
    }

    /// Where `dag` has the argument that the second operand of `call` selects, by number or by name.
    fn argument_position(&self, dag: &[Id], call: &Call<'_>) -> Result<Option<usize>> {
        let store = &self.store;
        let key = call.operands[1];
        let count = dag.len() / 2 - 1;
        let index = match store.as_symbol(key) {
            Some(name) => dag[2..].chunks(2).position(|argument| store.as_symbol(argument[1]) == Some(name)),
            None => usize::try_from(known!(store.as_int(key))).ok().filter(|&index| index < count),
        };
        match index {
            Some(index) => Ok(Some(2 * index + 2)),
            None => call.fail(format!("{} has no argument {}", store.brief(call.operands[0]), store.brief(key))),
        }
    }
}
