//! Folds the operators on lists.

use rustc_hash::FxHashSet;

use super::fold::{Call, Folded, known};
use super::substitute::Binding;
use super::{Evaluator, within};
use crate::tablegen::failure::Result;
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, Ty};
use crate::tablegen::syntax::Span;

/// A key by which runs of digits sort as numbers.
fn natural_order(name: &str) -> Vec<(u8, usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run)).collect()
}

/// The integers from `first` to `last`, upwards or downwards.
pub fn through(first: i64, last: i64, span: Span) -> Result<impl Iterator<Item = i64>> {
    let distance = first.abs_diff(last);
    within((distance as usize).saturating_add(1), limits::LIST_LENGTH, "elements in a range", span)?;
    Ok((0..=distance as i64).map(move |offset| if first <= last { first + offset } else { first - offset }))
}

impl Evaluator<'_> {
    pub(super) fn fold_list(&mut self, call: &Call<'_>) -> Folded {
        if matches!(call.op, Op::ListRemove | Op::ListFlatten | Op::Slice | Op::Filter) {
            self.spend_on_operands(call)?;
        }
        let store = &self.store;
        let operands = call.operands;
        let list = |index: usize| store.operands_of(Op::List, operands[index]);
        let int = |index: usize| store.as_int(operands[index]);
        let first_type = store.ty(operands[0]);
        let (ty, items) = match call.op {
            // What is out of range waits for ever. That is an error only if a def needs it.
            Op::Head => return Ok(known!(list(0)).first().copied()),
            Op::Element => return Ok(element(known!(list(0)), known!(int(1)))),
            Op::Tail => match known!(list(0)) {
                [] => return call.fail("an empty list has no tail"),
                [_, tail @ ..] => (first_type, tail.to_vec()),
            },
            Op::Slice => {
                let whole = known!(list(0));
                let mut items = Vec::new();
                for &index in known!(list(1)) {
                    items.push(known!(element(whole, known!(store.as_int(index)))));
                }
                (first_type, items)
            }
            Op::ListConcat => (first_type, [known!(list(0)), known!(list(1))].concat()),
            Op::ListSplat => {
                let count = known!(int(1).filter(|_| first_type != Ty::NONE));
                let Ok(count) = usize::try_from(count) else {
                    return call.fail("the count of `!listsplat` is negative");
                };
                within(count, limits::LIST_LENGTH, "elements", call.span)?;
                (self.store.list_type(first_type), vec![operands[0]; count])
            }
            Op::ListRemove => {
                let key = |&id: &Id| {
                    Some((store.as_int(id), store.as_symbol(id), store.as_def(id)))
                        .filter(|key| *key != (None, None, None))
                };
                let whole = known!(list(0));
                let unwanted = known!(list(1));
                let unwanted: FxHashSet<_> = unwanted.iter().filter_map(key).collect();
                (
                    first_type,
                    whole.iter().filter(|id| !key(id).is_some_and(|key| unwanted.contains(&key))).copied().collect(),
                )
            }
            Op::ListFlatten => {
                let lists = known!(list(0));
                let Some(inner) = store.element_type(first_type).filter(|&ty| store.element_type(ty).is_some()) else {
                    return Ok(Some(operands[0]));
                };
                let mut items = Vec::new();
                for &list in lists {
                    items.extend(known!(store.operands_of(Op::List, list)));
                    within(items.len(), limits::LIST_LENGTH, "elements", call.span)?;
                }
                (inner, items)
            }
            Op::Through => {
                let numbers = through(known!(int(0)), known!(int(1)), call.span)?;
                (Ty::INTS, numbers.map(|number| self.store.int(number)).collect())
            }
            Op::Range => (Ty::INTS, self.range(known!(int(0)), known!(int(1)), known!(int(2)), call)?),
            Op::Instances => (call.ty, known!(self.instances_of(call)?)),
            Op::Foreach if store.op(operands[1]) == Op::Dag => return self.map_dag(operands[1], call).map(Some),
            Op::Foreach | Op::Filter => {
                let items = known!(list(1)).to_vec();
                (call.ty, known!(self.map_or_filter(items, call)?))
            }
            Op::Foldl => {
                let mut total = operands[0];
                for item in known!(list(1)).to_vec() {
                    total =
                        self.run_body(&[Binding::new(operands[2], total), Binding::new(operands[3], item)], call)?;
                }
                return Ok(Some(total));
            }
            _ => return Ok(None),
        };
        self.aggregate(Op::List, ty, &items, call.span).map(Some)
    }

    fn range(&mut self, start: i64, end: i64, step: i64, call: &Call<'_>) -> Result<Vec<Id>> {
        if step == 0 {
            return call.fail("the step of `!range` is 0");
        }
        let count = if (start < end) == (step > 0) { start.abs_diff(end).div_ceil(step.unsigned_abs()) } else { 0 };
        within(count as usize, limits::LIST_LENGTH, "elements in a range", call.span)?;
        Ok((0..count as i64).map(|index| self.store.int(start.wrapping_add(index.wrapping_mul(step)))).collect())
    }

    fn instances_of(&mut self, call: &Call<'_>) -> Result<Option<Vec<Id>>> {
        if call.setting.record.is_some() && !call.setting.is_last {
            return Ok(None);
        }
        let regex = self.regex(known!(self.store.as_symbol(call.operands[0])), call)?;
        self.spend(4 * self.store.defs.len(), call.span)?;
        let store = &self.store;
        let ty = known!(store.element_type(call.ty));
        let mut records = store.defs.clone();
        records.retain(|&def| store.is_subtype(store.type_of_record(def), ty) && regex.is_match(store.name_of(def)));
        records.sort_by_cached_key(|&def| natural_order(store.name_of(def)));
        Ok(Some(records.into_iter().map(|def| self.store.def(def)).collect()))
    }

    /// The last operand of `call`, with its variables bound.
    fn run_body(&mut self, bindings: &[Binding], call: &Call<'_>) -> Result<Id> {
        self.iterate(call.span)?;
        let pass = self.pass(bindings, call.setting.record);
        self.substitute(call.operands[call.operands.len() - 1], &pass)
    }

    fn map_or_filter(&mut self, items: Vec<Id>, call: &Call<'_>) -> Result<Option<Vec<Id>>> {
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            let result = self.run_body(&[Binding::new(call.operands[0], item)], call)?;
            if call.op == Op::Foreach {
                results.push(result);
            } else if known!(self.store.as_int(result)) != 0 {
                results.push(item);
            }
        }
        Ok(Some(results))
    }

    /// `!foreach` on a dag changes its operator and its leaves.
    fn map_dag(&mut self, dag: Id, call: &Call<'_>) -> Result<Id> {
        self.descend(call.span)?;
        let mut operands = self.store.operands(dag).to_vec();
        for (index, operand) in operands.iter_mut().step_by(2).enumerate() {
            *operand = match self.store.op(*operand) {
                Op::Dag if index > 0 => self.map_dag(*operand, call)?,
                _ => self.run_body(&[Binding::new(call.operands[0], *operand)], call)?,
            };
        }
        self.depth -= 1;
        self.aggregate(Op::Dag, Ty::DAG, &operands, call.span)
    }
}

fn element(list: &[Id], index: i64) -> Option<Id> {
    list.get(usize::try_from(index).ok()?).copied()
}
