//! What the solver is told of each operation, against the constant folder, and wrong patterns that it must not prove.

use std::path::Path;
use std::time::Duration;

use gcn_codegen::definitions::{self, Base};
use gcn_codegen::patterns::PatternSet;
use gcn_codegen::tablegen::Source;
use gcn_isa::{DEFINITION_FILES, Opcode, Operator, Type};

use super::floats::Float;
use super::integers;
use super::linear::{Effort, System};
use super::operations::outcome;
use super::question::Question;
use super::rule::Translation;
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
        let s = Script::default();
        let mut random = Random::new(0, operator.opcode.name());
        let own = |fixed: Type| if fixed == Type::VOID { operator.ty } else { fixed };
        let types: Vec<Type> = operator.opcode.operands()[1..].iter().map(|source| own(source.ty)).collect();
        let mut samples = Vec::new();
        let mut faults = Vec::new();
        for _ in 0..SAMPLES {
            let mut values = Vec::new();
            for &ty in types.iter() {
                values.push(random.value(ty, &values));
            }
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
        if s.unknown_function().is_some() {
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

/// That theory may allow more values than an operation has, but never fewer. Only a refutation would make a false proof,
/// so an operation that the solver does not finish is no fault, and does not count.
#[test]
#[ignore = "needs z3"]
fn the_theory_of_integers_allows_what_the_folder_computes() {
    let solver = Solver { timeout: Duration::from_secs(1), ..Solver::default() };
    let is_integer = |it: &Operator| !it.ty.is_float() && !it.result.is_float();
    let mut compared = 0;
    for operator in Opcode::all().flat_map(operators).filter(is_integer) {
        let s = Script::default();
        let mut random = Random::new(1, &format!("{operator:?}"));
        let mut values = Vec::new();
        let mut args = Vec::new();
        for source in &operator.opcode.operands()[1..] {
            let ty = if source.ty == Type::VOID { operator.ty } else { source.ty };
            values.push(random.value(ty, &values));
            args.push(s.free(ty.bits(), args.len()));
        }
        let Some(expected) = operator.fold(&values) else { continue };
        let found = outcome(&s, &built_in_semantics().operators, operator, &args).unwrap();
        let is_expected = s.is(found.bits, expected);
        let is_sample = args.iter().zip(&values).fold(is_expected, |all, (&arg, &value)| s.and(s.is(arg, value), all));

        // With the signs of the sources as cases, and without.
        let mut is_finished = true;
        for variables in [&args[..], &[]] {
            let systems = integers::systems(&s.shapes(), is_sample, None, variables);
            let mut answers = systems.iter().map(|system: &System| solver.ask(&system.question(Effort::Integers)));
            match answers.find(|answer| !matches!(answer, Answer::Unsatisfiable)) {
                Some(Answer::Satisfiable(_)) => {}
                Some(Answer::Unknown(_)) => is_finished = false,
                _ => panic!("{operator:?} of {values:x?}"),
            }
        }
        compared += u32::from(is_finished);
    }
    assert!(compared > 100, "only {compared} were compared");
}

/// Whether the theory of integers alone proves a pattern. Samples and bits would catch a wrong one before it is asked.
fn holds_in_integers(pattern: &str, seconds: u64) -> bool {
    let text = format!("def : {pattern}");
    let file = Source::Text(Path::new("test.td"), &text);
    let records = definitions::load(Base::Embedded(DEFINITION_FILES), &[file]).unwrap();
    let set = PatternSet::new(&records, definitions::added(&records)).unwrap();
    let rule = crate::load::look_up(&set.table_of(0).unwrap()).unwrap().distinct()[0];
    let mut translation = Translation::new(rule, 32, built_in_semantics()).forbidding_poison();
    let goal = translation.goal().unwrap();
    let solver = Solver { timeout: Duration::from_secs(seconds), ..Solver::default() };
    let question = Question { script: &translation.script, goal: &goal, solver: &solver };
    match translation.script.cases() {
        Some(_) => question.is_refuted_by_cases_in_integers(),
        None => question.is_refuted_in_integers(),
    }
}

/// The pattern is proved, and is not after any one of the replacements.
#[track_caller]
fn assert_only_right_one_holds(pattern: &str, mistakes: &[(&str, &str)]) {
    assert!(holds_in_integers(pattern, 60));
    for (right, wrong) in mistakes {
        assert!(pattern.contains(right));
        assert!(!holds_in_integers(&pattern.replace(right, wrong), 3), "with {wrong}");
    }
}

#[test]
#[ignore = "needs z3"]
fn an_identity_of_products_is_proved_only_if_it_is_one() {
    assert_only_right_one_holds(
        "Combine<(smulh i64:$x, $y), (sub (sub (umulh $x, $y), (and (ashr $x, 63), $y)), (and (ashr $y, 63), $x))>;",
        &[("(ashr $y, 63)", "(ashr $x, 63)"), ("(ashr $y, 63)", "(lshr $y, 63)")],
    );
    assert_only_right_one_holds(
        "Combine<(srem i64:$x, $y), (sub $x, (mul (sdiv $x, $y), $y))>;",
        &[("sdiv", "udiv"), ("srem", "urem")],
    );
}

#[test]
#[ignore = "needs z3"]
fn a_product_is_proved_to_keep_its_flags_only_if_it_cannot_wrap() {
    assert_only_right_one_holds(
        "Canonical<(mul (add i64:$x, $k), $n), (add (mul $x, $n), (mul $k, $n)),
                   (all (slt (known_zeros $x), 0), (sge $k, 0), (is_constant $n))> { let KeepsFlags = 1; }",
        &[("(sge $k, 0)", "(sge $k, -1)"), ("(slt (known_zeros $x), 0), ", "")],
    );
    assert_only_right_one_holds(
        "Canonical<(sdiv (mul i32:$x, $y):$p, $y), (i32 $x), (all (has_nsw $p))>;",
        &[("has_nsw", "has_nuw")],
    );
}

#[test]
#[ignore = "needs z3"]
fn a_division_by_cases_is_proved_only_with_the_right_reciprocal() {
    assert_only_right_one_holds(
        "Combine<(udiv i32:$x, $k), (seq
           (sub 32, (ctlz (sub $k, 1))):$bits,
           (add (lo (udiv (pair 0, (sub (shl 2, (sub $bits, 1)), $k)), (pair $k, 0))), 1):$reciprocal,
           (umulh $x, $reciprocal):$part,
           (lshr (add (lshr (sub $x, $part), 1), $part), (sub $bits, 1))), (all (ugt $k, 2))>;",
        // The last is wrong only outside the cases, where the amount of the shifts is -1.
        &[("1):$reciprocal", "0):$reciprocal"), ("1):$reciprocal", "2):$reciprocal"), ("(ugt $k, 2)", "(ugt $k, 0)")],
    );
}
