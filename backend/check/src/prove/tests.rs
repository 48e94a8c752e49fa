//! What the solver is told of each operation, against the constant folder.

use std::time::Duration;

use gcn_isa::{Opcode, Operator, Type};

use super::floats::Float;
use super::operations::outcome;
use super::script::Script;
use super::solver::{Answer, Solver};
use crate::definitions::built_in_semantics;
use crate::random::Random;
use crate::reference::has_meaning;

const TYPES: [Type; 9] =
    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::BF16, Type::F32, Type::F64];
const SAMPLES: u32 = 40;

/// The operation in each of the types that it takes.
fn operators(opcode: Opcode) -> Vec<Operator> {
    let name = opcode.name().trim_start_matches("G_").to_lowercase();
    let Some(signature) = built_in_semantics().operators.get(&name).filter(|it| it.is_pure).map(|it| &it.signature)
    else {
        return Vec::new();
    };
    let choices = |slot: &gcn_codegen::semantics::Slot| match slot {
        gcn_codegen::semantics::Slot::Fixed(ty) => vec![crate::load::ty(*ty)],
        _ => TYPES.to_vec(),
    };
    let working = &signature.sources[usize::from(opcode == Opcode::G_SELECT)];
    let spelled = |ty: Type| ty.to_string().parse().expect("both spell types alike");
    let fits = |it: &Operator| {
        let is_sized = signature.size.is_none_or(|size| size.holds(spelled(it.result), spelled(it.ty)));
        is_sized && (*working != signature.result || it.ty == it.result) && has_meaning(*it, signature.sources.len())
    };
    let results = choices(&signature.result);
    let all =
        choices(working).into_iter().flat_map(|ty| results.iter().map(move |&result| Operator { opcode, ty, result }));
    all.filter(fits).collect()
}

#[test]
#[ignore = "needs z3"]
fn each_operation_means_what_the_folder_computes() {
    let solver = Solver { timeout: Duration::from_secs(300), ..Solver::default() };
    let mut compared = 0;
    for operator in Opcode::all().flat_map(operators) {
        let (s, mut random) = (Script::default(), Random::new(0, operator.opcode.name()));
        let own = |fixed: Type| if fixed == Type::VOID { operator.ty } else { fixed };
        let types: Vec<Type> = operator.opcode.operands()[1..].iter().map(|source| own(source.ty)).collect();
        let (mut samples, mut faults) = (Vec::new(), Vec::new());
        for _ in 0..SAMPLES {
            let mut values = Vec::new();
            types.iter().for_each(|&ty| values.push(random.value(ty, &values)));
            let args: Vec<_> = types.iter().zip(&values).map(|(ty, &bits)| s.constant(ty.bits(), bits)).collect();
            let found = outcome(&s, &built_in_semantics().operators, operator, &args).unwrap();
            faults.push(match operator.fold(&values) {
                None => s.not(found.is_poison),
                Some(bits) if operator.result.is_float() && crate::reference::widen(operator.result, bits).is_nan() => {
                    s.not(Float::new(&s, operator.result, found.bits).is_nan())
                }
                Some(bits) => s.or(found.is_poison, s.not(s.is(found.bits, bits))),
            });
            samples.push(values);
        }
        if s.has_unknown_functions() {
            continue;
        }
        match solver.ask(&s.text(s.any(faults.iter().copied()), &faults)) {
            Answer::Unsatisfiable => compared += 1,
            Answer::Satisfiable(wrong) => {
                panic!("{operator:?} of {:x?}", samples.iter().zip(wrong).find(|it| it.1 != 0))
            }
            Answer::Unknown(why) | Answer::Broken(why) => panic!("{operator:?}: {why}"),
        }
    }
    assert!(compared > 400, "only {compared} were compared");
}

/// That theory may allow more values than an operation has, but never fewer.
#[test]
#[ignore = "needs z3"]
fn the_theory_of_integers_allows_what_the_folder_computes() {
    let solver = Solver { timeout: Duration::from_secs(300), ..Solver::default() };
    let is_integer = |it: &Operator| !it.ty.is_float() && !it.result.is_float() && it.ty.bits() <= 32;
    let mut compared = 0;
    for operator in Opcode::all().flat_map(operators).filter(is_integer) {
        let (s, mut random) = (Script::default(), Random::new(1, operator.opcode.name()));
        let own = |fixed: Type| if fixed == Type::VOID { operator.ty } else { fixed };
        let mut faults = Vec::new();
        for _ in 0..3 {
            let (mut values, mut args) = (Vec::new(), Vec::new());
            for source in &operator.opcode.operands()[1..] {
                let value = random.value(own(source.ty), &values);
                values.push(value);
                args.push(s.constant(own(source.ty).bits(), value));
            }
            let found = outcome(&s, &built_in_semantics().operators, operator, &args).unwrap();
            faults.extend(operator.fold(&values).map(|bits| s.not(s.is(found.bits, bits))));
        }
        let answer = solver.ask(&s.in_integers(s.not(s.any(faults)), None, ""));
        assert!(matches!(answer, Answer::Satisfiable(_)), "{operator:?}");
        compared += 1;
    }
    assert!(compared > 100, "only {compared} were compared");
}
