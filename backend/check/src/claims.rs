//! Tries what traits claim of semantics: `Commutative`, `Swapped` and `Saturates`.
//!
//! A dag is the same on every processor, so one evaluation serves them all.

use gcn_codegen::model::{Instruction, Model};
use gcn_codegen::semantics::{Described, Expr, ExprKind, Meaning, Semantics, Values};
use gcn_codegen::tablegen::Error;
use gcn_isa::{Flags, Opcode, Operator, Type};

use crate::load;
use crate::random::{Random, ones};
use crate::reference::widen;

const SAMPLES: u32 = 400;

/// The values of an instruction's sources, and then of the controls.
type Inputs<'a> = Vec<(&'a str, u64)>;

/// Gives the number of claims that were tried.
pub fn check(model: &Model<'_>, semantics: &Semantics) -> Result<usize, Error> {
    let mut outcomes = Vec::new();
    for instruction in &model.instructions {
        let Some((described, values)) = values_of(instruction, semantics) else { continue };
        let claim = ["Swapped", "Commutative"]
            .into_iter()
            .find(|&claim| instruction.has_trait(claim) || instruction.traits_of(claim).next().is_some());
        if let Some((claim, other)) = claim.zip(instruction.swapped.map(|other| &model.instructions[other])) {
            let fault = swapping_fault([instruction, other], semantics);
            outcomes.push(fault.map(|fault| blame(instruction, claim, &fault)));
        }
        if let Some(saturated) = &values.saturated {
            let fault =
                samples(described, values, semantics).find_map(|inputs| saturation_fault(values, saturated, &inputs));
            outcomes.push(fault.map(|fault| blame(instruction, "Saturates", &fault)));
        }
    }
    for operation in &model.operations {
        let opcode = Opcode::from_name(&operation.name).filter(|_| operation.record.is_a("Pure"));
        let claims = model
            .flags
            .all()
            .iter()
            .enumerate()
            .any(|(bit, flag)| flag.name() == "Commutative" && operation.flags >> bit & 1 != 0);
        if let Some(opcode) = opcode.filter(|opcode| claims && opcode.flags().contains(Flags::GENERIC)) {
            let message = |fault| format!("`{}` is not `Commutative`: {fault}", operation.record);
            outcomes.push(commuting_fault(opcode).map(|fault| operation.record.error(message(fault))));
        }
    }
    let count = outcomes.len();
    Error::merge_all(outcomes.into_iter().flatten()).map(|()| count)
}

fn blame(instruction: &Instruction<'_>, claim: &str, fault: &str) -> Error {
    instruction.record.error_at(&[claim], format!("`{claim}` does not hold for `{}`: {fault}", instruction.name))
}

fn values_of<'a>(instruction: &Instruction<'_>, semantics: &'a Semantics) -> Option<(&'a Described, &'a Values)> {
    let described = semantics.described(instruction.name)?;
    if let Meaning::Values(values) = &described.meaning { Some((described, values)) } else { None }
}

fn samples<'a>(
    described: &'a Described,
    values: &Values,
    semantics: &'a Semantics,
) -> impl Iterator<Item = Inputs<'a>> + use<'a> {
    let sources = &described.operands[values.results.len()..];
    let mut random = Random::new(0, &described.name);
    (0..SAMPLES).map(move |_| {
        let mut inputs = Inputs::new();
        for (name, ty) in sources.iter().map(|it| (&it.0, &it.1)).chain(&semantics.controls) {
            let earlier: Vec<u64> = inputs.iter().map(|input| input.1).collect();
            inputs.push((name, random.value(load::ty(*ty), &earlier)));
        }
        inputs
    })
}

/// `None` for poison, and for an operation that this build lacks.
fn evaluate(expr: &Expr, inputs: &Inputs<'_>) -> Option<u64> {
    match &expr.kind {
        ExprKind::Const(bits) => Some(*bits),
        ExprKind::Var(name) => inputs.iter().find(|input| input.0 == name).map(|input| input.1),
        ExprKind::Op { args, .. } => {
            load::operator(expr)?.fold(&args.iter().map(|arg| evaluate(arg, inputs)).collect::<Option<Vec<_>>>()?)
        }
    }
}

fn elements(ty: Type, bits: u64) -> impl Iterator<Item = u64> {
    (0..ty.lanes()).map(move |lane| bits >> (lane * ty.scalar_bits()) & ones(ty.scalar_bits()))
}

/// Which NaN comes out may depend on the order.
fn differ(ty: Type, a: Option<u64>, b: Option<u64>) -> bool {
    let is_nan = |bits| ty.is_float() && widen(ty.scalar(), bits).is_nan();
    a.zip(b)
        .is_some_and(|(a, b)| elements(ty, a).zip(elements(ty, b)).any(|(a, b)| a != b && !(is_nan(a) && is_nan(b))))
}

fn show(inputs: &[(&str, u64)]) -> String {
    inputs.iter().map(|(name, bits)| format!("${name} = {bits:#x}")).collect::<Vec<_>>().join(", ")
}

fn swapping_fault([own, other]: [&Instruction<'_>; 2], semantics: &Semantics) -> Option<String> {
    let shapes = [own, other].map(|it| it.operands.iter().map(|operand| operand.ty.bits()).collect::<Vec<_>>());
    let [mut exchanged, theirs] = shapes;
    if own.sources().len() < 2 {
        return Some("it has fewer than two sources".into());
    }
    exchanged.swap(own.result_count, own.result_count + 1);
    if exchanged != theirs {
        return Some(format!(
            "with its first two sources exchanged, it does not have the operands of `{}`",
            other.name
        ));
    }

    let ((described, values), (_, other_values)) = values_of(own, semantics).zip(values_of(other, semantics))?;
    let all = |values: &'_ Values| -> Vec<Expr> {
        values.results.iter().chain(&values.saturated).chain(&values.exec).cloned().collect()
    };
    let pairs: Vec<(Expr, Expr)> = all(values).into_iter().zip(all(other_values)).collect();
    samples(described, values, semantics).find_map(|mut inputs| {
        // A modifier that says how to read a source moves with that.
        let signs = ["a_signed", "b_signed"].map(|name| inputs.iter().position(|input| input.0 == name));
        if let [Some(a), Some(b)] = signs {
            inputs[b].1 = inputs[a].1;
        }
        let mut given = inputs.clone();
        given.swap(0, 1);
        for (input, source) in given.iter_mut().zip(other.sources()) {
            input.0 = source.name;
        }
        let outcome =
            |(ours, theirs): &(Expr, Expr)| (load::ty(ours.ty), evaluate(ours, &inputs), evaluate(theirs, &given));
        let (_, ours, theirs) = pairs.iter().map(outcome).find(|&(ty, ours, theirs)| differ(ty, ours, theirs))?;
        let sources = show(&inputs[..own.sources().len()]);
        let ours = ours?;
        let theirs = theirs?;
        Some(format!(
            "with {sources} it gives {ours:#x}, and `{}` with the first two exchanged gives {theirs:#x}",
            other.name
        ))
    })
}

/// Each element of a saturated integer is the plain one, or else one of the limits of its type.
fn saturation_fault(values: &Values, saturated: &Expr, inputs: &Inputs<'_>) -> Option<String> {
    let ty = load::ty(saturated.ty);
    let (plain, clamped) = evaluate(&values.results[0], inputs).zip(evaluate(saturated, inputs))?;
    let most = ones(ty.scalar_bits());
    let is_right = |(plain, clamped)| plain == clamped || [0, most, most / 2, most / 2 + 1].contains(&clamped);
    let used: Inputs<'_> =
        inputs.iter().copied().filter(|it| saturated.nodes().any(|node| node.variable() == Some(it.0))).collect();
    let is_integer = saturated.nodes().all(|node| !load::ty(node.ty).is_float());
    (is_integer && !elements(ty, plain).zip(elements(ty, clamped)).all(is_right))
        .then(|| format!("with {} it gives {plain:#x}, and with `clamp` {clamped:#x}, which is no limit", show(&used)))
}

fn commuting_fault(opcode: Opcode) -> Option<String> {
    let mut random = Random::new(0, opcode.name());
    let (result, sources) = opcode.operands().split_first()?;
    (0..SAMPLES).find_map(|round| {
        let ty = [Type::I32, Type::F32][round as usize % 2];
        let own = |fixed: Type| if fixed == Type::VOID { ty } else { fixed };
        let mut values: Vec<u64> = sources.iter().map(|source| random.value(own(source.ty), &[])).collect();
        let operator = Operator { opcode, ty: own(sources.first()?.ty), result: own(result.ty) };
        let plain = operator.fold(&values);
        values.get_mut(..2)?.reverse();
        differ(operator.result, plain, operator.fold(&values))
            .then(|| format!("the order matters for {values:#x?}").replace(['\n', ' '], " "))
    })
}
