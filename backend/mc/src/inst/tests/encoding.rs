//! The encoder as a compiler uses it: with the form left open and the hidden operands left out.

use gcn_isa::{Modifier, Opcode, Processor, Reg, SourceMods};

use super::{target, text_of};
use crate::{Culprit, Inst, Modifiers, Operand, Problem, decode, encode};

fn inst(opcode: Opcode, operands: &[&str]) -> Inst {
    let operand = |text: &&str| match (text.parse::<Reg>(), text.parse()) {
        (Ok(reg), _) => Operand::reg(reg),
        (_, Ok(bits)) => Operand::imm(bits),
        _ => Operand::OFF,
    };
    Inst::with_operands(opcode, operands.iter().map(operand))
}

fn encoded(cpu: &str, inst: &Inst) -> String {
    let mut bytes = Vec::new();
    encode(target(cpu), inst, &mut bytes).unwrap();
    text_of(target(cpu), &bytes)
}

#[test]
fn a_carry_in_vcc_gets_the_short_form() {
    let add = |carry| inst(Opcode::V_ADD_CO_U32, &["v0", carry, "1", "v1"]);
    assert_eq!(encoded("gfx942", &add("vcc")), "v_add_co_u32_e32 v0, vcc, 1, v1");
    assert_eq!(encoded("gfx942", &add("s[2:3]")), "v_add_co_u32_e64 v0, s[2:3], 1, v1");
    assert_eq!(encoded("gfx1100", &add("vcc_lo")), "v_add_co_u32 v0, vcc_lo, 1, v1");
}

#[test]
fn the_operands_decide_the_address_mode_and_the_return_bit() {
    let add = |result| inst(Opcode::GLOBAL_ATOMIC_ADD_U32, &[result, "v1", "v2", "s[4:5]"]);
    assert_eq!(encoded("gfx1100", &add("off")), "global_atomic_add_u32 v1, v2, s[4:5]");
    assert_eq!(encoded("gfx942", &add("v0")), "global_atomic_add v0, v1, v2, s[4:5] sc0");
    assert_eq!(encoded("gfx1201", &add("v0")), "global_atomic_add_u32 v0, v1, v2, s[4:5] th:TH_ATOMIC_RETURN");
}

#[test]
fn a_high_half_is_a_name_or_a_modifier() {
    let mut by_modifier = inst(Opcode::V_FMA_F16, &["v0", "v1", "v2", "v3"]);
    by_modifier.operands[1].mods = SourceMods::HIGH;
    for inst in [by_modifier, inst(Opcode::V_FMA_F16, &["v0.l", "v1.h", "v2.l", "v3.l"])] {
        assert_eq!(encoded("gfx1100", &inst), "v_fma_f16 v0.l, v1.h, v2.l, v3.l op_sel:[1,0,0,0]");
        assert_eq!(encoded("gfx942", &inst), "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,0]");
    }
}

#[test]
fn the_decoder_fills_in_hidden_operands() {
    let mut bytes = Vec::new();
    let gfx1100 = target("gfx1100");
    encode(gfx1100, &inst(Opcode::S_ADDK_I32, &["s3", "off", "off", "7"]), &mut bytes).unwrap();
    let (packet, _) = decode(gfx1100, &bytes).unwrap();
    assert_eq!(packet.first().operands, inst(Opcode::S_ADDK_I32, &["s3", "scc", "s3", "7"]).operands);
}

#[test]
fn a_tied_source_in_another_register_is_refused() {
    let error = encode(target("gfx1100"), &inst(Opcode::V_FMAC_F32, &["v0", "v1", "v2", "v3"]), &mut Vec::new());
    assert_eq!(error.map_err(|it| (it.culprit, it.problem)), Err((Culprit::Operand(3), Problem::NotTied)));
}

#[test]
fn the_fields_hold_exactly_the_offsets_that_each_processor_states() {
    for processor in Processor::all() {
        let loads = [
            (inst(Opcode::GLOBAL_LOAD_B32, &["v0", "v[2:3]"]), &processor.global_offset),
            (inst(Opcode::SCRATCH_LOAD_B32, &["v0", "v2"]), &processor.global_offset),
            (inst(Opcode::FLAT_LOAD_B32, &["v0", "v[2:3]"]), &processor.flat_offset),
            (inst(Opcode::BUFFER_LOAD_B32, &["v0", "off", "s[0:3]", "s4"]), &processor.buffer_offset),
            (inst(Opcode::S_LOAD_B32, &["s0", "s[2:3]"]), &processor.smem_offset),
        ];
        // The literal offset of gfx7 counts words, so it holds more than any range of bytes.
        let is_literal = |load: &Inst| load.opcode == Opcode::S_LOAD_B32 && processor.smem_offset_unit > 1;
        let is_bounded = |load: &Inst| processor.target().supports(load.opcode) && !is_literal(load);
        for (mut load, range) in loads.into_iter().filter(|(load, _)| is_bounded(load)) {
            for offset in [range.start() - 1, *range.start(), *range.end(), range.end() + 1] {
                load.set_modifier(Modifier::Offset, offset);
                let fits = encode(processor.target(), &load, &mut Vec::new()).is_ok();
                assert_eq!(fits, range.contains(&offset), "{}: {load:?}", processor.name);
            }
        }
    }
}

#[test]
fn a_modifier_with_its_default_is_absent() {
    let mut modifiers = Modifiers::default();
    for (modifier, value) in [(Modifier::Glc, 1), (Modifier::Clamp, 1), (Modifier::Offset, -4), (Modifier::RowMask, 15)]
    {
        modifiers.set(modifier, value);
    }
    modifiers.set(Modifier::Clamp, 0);
    assert_eq!(modifiers.iter().collect::<Vec<_>>(), [(Modifier::Offset, -4), (Modifier::Glc, 1)]);
    assert_eq!(modifiers.get(Modifier::RowMask), 15);
}

#[test]
fn no_layout_has_more_modifiers_than_an_instruction_holds() {
    let layouts = Processor::all().iter().flat_map(|it| Opcode::all().flat_map(|opcode| it.target().encodings(opcode)));
    assert!(layouts.map(|encoding| encoding.layout.modifiers().len()).max() <= Some(Modifiers::CAPACITY));
}
