//! Floating-point operations that do not simply round to the nearest.

use gcn_isa::{Opcode, Type};
use gcn_mir::{InstFlags, Result, Value};

use super::{Argument, Call, Cast, Class, GlobalId, Node, Translator, Typed, ValueAttributes};
use crate::error::{quoted, unsupported};

impl Translator {
    /// An `llvm.experimental.constrained.*`, which rounds as the wave's mode says at that point.
    ///
    /// Its sources and its result are pinned, so it is not folded, fused, shared or moved past a change of the mode.
    pub(super) fn call_constrained(
        &mut self,
        id: GlobalId,
        opcode: Opcode,
        count: usize,
        call: &Call,
    ) -> Result<Typed> {
        let Some(sources) = call.arguments.get(..count) else { return self.wrong_signature(id) };
        let mut types: Vec<Type> = sources.iter().map(|source| self.types[source.0.ty].mir).collect();
        types.insert(0, self.types[call.result].mir);
        let is_single = |ty| self.types[ty].is_single();
        let fits = is_single(call.result) && sources.iter().all(|source| is_single(source.0.ty));
        if !fits || !opcode.takes(1, &types) || !follows_the_mode(opcode, &types) {
            return self.wrong_signature(id);
        }
        let pinned =
            sources.iter().map(|source| Ok(self.pin(source.0, call)?.value())).collect::<Result<Vec<Value>>>()?;
        let result = self.emit(opcode, InstFlags::empty(), call.result, &pinned);
        self.pin(result, call)
    }

    /// The same value, from a statement of assembly that has no instruction.
    fn pin(&mut self, value: Typed, call: &Call) -> Result<Typed> {
        if self.types[value.ty].mir.scalar_bits() < 8 {
            return Ok(value);
        }
        let arguments: &[Argument] = &[(value, ValueAttributes::NONE)];
        let statement = Call { result: value.ty, arguments, convention: call.convention.clone(), name: None, ..*call };
        self.call_assembly(b"", b"=v,0", &statement)
    }

    /// `llvm.experimental.constrained.fcmp` and `fcmps`. No exception is raised, so they are plain comparisons.
    pub(super) fn call_comparison(&mut self, id: GlobalId, call: &Call) -> Result<Typed> {
        let predicate = name(call).and_then(|name| crate::text::float_predicate(name.as_bytes()));
        let (Some(predicate), &[(left, _), (right, _), ..]) = (predicate, call.arguments) else {
            return self.wrong_signature(id);
        };
        let result = self.compare(predicate, InstFlags::empty(), left, right)?;
        self.types.expect(result.ty, call.result).map(|()| result)
    }

    /// `llvm.fptrunc.round`: the nearest number, or its neighbour if that lies on the wrong side.
    pub(super) fn call_rounding_truncation(&mut self, id: GlobalId, call: &Call) -> Result<Typed> {
        let (Some(mode), &[(exact, _), _]) = (name(call), call.arguments) else { return self.wrong_signature(id) };
        let leads_outwards = match mode {
            "round.upward" => Some(Opcode::G_FOGT),
            "round.downward" => Some(Opcode::G_FOLT),
            "round.towardzero" | "round.tonearest" => None,
            _ => return unsupported(format_args!("the rounding {}", quoted(mode.as_bytes()))),
        };
        self.expect_class(call.result, Class::Float)?;
        let nearest = self.cast(Cast::Same(Opcode::G_FPTRUNC), InstFlags::empty(), exact, call.result)?;
        if mode == "round.tonearest" {
            return Ok(nearest);
        }
        let wide = self.types[exact.ty].mir;
        let narrow = self.types[call.result].mir;
        let truth = Type::I1.with_lanes(wide.lanes());
        let integer = Type::int(narrow.scalar_bits()).with_lanes(wide.lanes());
        let b = &mut self.body.builder;

        let widened = b.op(Opcode::G_FPEXT, wide, &[nearest.value()]);
        let magnitudes = [widened, exact.value()].map(|value| b.op(Opcode::G_FABS, wide, &[value]));
        let mut steps = |comparison| {
            let holds = b.op(comparison, truth, &magnitudes);
            b.op(Opcode::G_ZEXT, integer, &[holds])
        };
        let inwards = steps(Opcode::G_FOGT);
        let outwards = steps(Opcode::G_FOLT);
        let bits = b.op(Opcode::G_BITCAST, integer, &[nearest.value()]);
        let mut rounded = b.op(Opcode::G_SUB, integer, &[bits, inwards]);
        if let Some(comparison) = leads_outwards {
            let zero = b.func.constant(wide, 0);
            let goes_outwards = b.op(comparison, truth, &[exact.value(), zero]);
            let larger = b.op(Opcode::G_ADD, integer, &[bits, outwards]);
            rounded = b.op(Opcode::G_SELECT, integer, &[goes_outwards, larger, rounded]);
        }
        Ok(self.emit(Opcode::G_BITCAST, InstFlags::empty(), call.result, &[rounded]))
    }
}

fn name<'a>(call: &'a Call) -> Option<&'a str> {
    call.name.as_ref().and_then(Node::as_str)
}

/// Whether the code for an operation rounds by the wave's mode, if it rounds. `types` start with that of the result.
fn follows_the_mode(opcode: Opcode, types: &[Type]) -> bool {
    let result = types[0].scalar();
    let source = types[1].scalar();
    match opcode {
        Opcode::G_FPEXT | Opcode::G_FPTOSI | Opcode::G_FPTOUI => true,
        Opcode::G_FPTRUNC => matches!((source, result), (Type::F64, Type::F32) | (Type::F32, Type::F16)),
        Opcode::G_SITOFP | Opcode::G_UITOFP => source.bits() <= 32 && result != Type::BF16,
        _ => result != Type::BF16,
    }
}
