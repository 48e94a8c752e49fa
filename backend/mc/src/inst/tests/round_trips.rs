//! Properties that hold for all instructions: bytes and text lead back to themselves, and nothing panics.

use std::collections::BTreeMap;

use gcn_isa::encoding::{Encoding, Form};
use gcn_isa::{Feature, Flags, Modifier, Opcode, Target};
use proptest::prelude::{Rng, Strategy, any, prop_oneof};
use proptest::test_runner::{Config, RngAlgorithm, TestCaseError, TestRng, TestRunner};

use super::target;
use crate::{Constants, EncodeError, Packet, check, check_dual, decode, encode, encode_dual, parse, print};

/// One of each generation and wave size. Without `real-true16` some of gfx12's encodings have no text.
const TARGETS: [&str; 10] = [
    "gfx700",
    "gfx803",
    "gfx900",
    "gfx90a",
    "gfx950",
    "gfx1030",
    "gfx1100",
    "gfx1151 +wavefrontsize64",
    "gfx1201 +real-true16",
    "gfx1200 +real-true16,+wavefrontsize64",
];

fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift))
}

fn bytes_of(target: Target, packet: &Packet) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = Vec::new();
    let encoded = match packet {
        Packet::Single(inst) => encode(target, inst, &mut bytes),
        Packet::Dual(x, y) => encode_dual(target, x, y, &mut bytes),
    };
    encoded.map(|()| bytes)
}

/// Checks both round trips of a decoded instruction. The error says what went wrong.
fn round_trip(target: Target, (packet, size): (Packet, usize)) -> Result<(), String> {
    let bytes = bytes_of(target, &packet).map_err(|error| format!("{target:?}: {packet:?}: {error}"))?;
    // On gfx7 a scalar load may have a literal for an offset that needs none.
    let is_short = target.has(Feature::Gfx7)
        && packet.first().opcode.flags().contains(Flags::SMEM)
        && (0..256).contains(&packet.first().modifier(Modifier::Offset));
    if decode(target, &bytes) != Some((packet, if is_short { 4 } else { size })) {
        return Err(format!("{target:?}: {packet:?} comes back as {:?}", decode(target, &bytes)));
    }

    let mut text = String::new();
    print(target, &packet, &mut text).unwrap();
    let checked = match &packet {
        Packet::Single(inst) => check(target, inst),
        Packet::Dual(x, y) => check_dual(target, x, y),
    };
    let parsed = parse(target, &text, &mut Constants).map(|parsed| parsed.code.bytes().collect::<Vec<_>>());
    // The parser refuses exactly what the hardware cannot execute.
    if parsed.as_ref().ok() == checked.is_ok().then_some(&bytes) {
        return Ok(());
    }
    Err(format!("{target:?}: `{text}` is {bytes:02x?} and {checked:?}, but is read as {parsed:02x?}"))
}

/// The bits that identify an encoding, with random ones elsewhere. Few of those are set, so that most are valid.
fn sample(encoding: Encoding, random: &mut TestRng) -> Vec<u8> {
    let layout = encoding.layout;
    let sparseness = random.next_u32() % 4;
    let mut words = [0; 6].map(|_| (0..sparseness).fold(random.next_u32(), |word, _| word & random.next_u32()));
    for (word, (base, mask)) in words.iter_mut().zip(layout.base.into_iter().zip(layout.mask)) {
        *word = *word & !mask | base & mask;
    }
    for slot in layout.slots().filter(|slot| slot.field.width() == 9) {
        // Operands that are VGPRs only have the top bit of their code set.
        let value = slot.field.read(&words) | if random.next_u32().is_multiple_of(4) { 0 } else { 0x100 };
        slot.field.write(&mut words, value);
    }
    for slot in layout.modifiers() {
        let words_of = || slot.notation.words(target("gfx90a")).filter(|_| slot.modifier.default_value() < 0);
        if let Some(word) = words_of().next().filter(|_| words_of().count() == 1) {
            slot.field.write(&mut words, word.value as u32);
        }
    }
    layout.opcode.write(&mut words, encoding.number.into());
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn every_instruction_round_trips_in_every_form() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut failures = BTreeMap::new();
    for target in TARGETS.map(target) {
        for opcode in Opcode::all() {
            let is_usable =
                |it: &Encoding| target.wave_size() == 32 || ![Form::DualX, Form::DualY].contains(&it.layout.form);
            let mut unseen: Vec<_> = target.encodings(opcode).filter(is_usable).collect();
            for attempt in 0..2000 {
                let Some(&encoding) = unseen.get(attempt % unseen.len().max(1)) else { break };
                let decoded = decode(target, &sample(encoding, &mut random));
                if let Some(Err(failure)) = decoded.map(|decoded| round_trip(target, decoded)) {
                    failures.entry(opcode).or_insert(failure);
                }
                let is_it = |(packet, _): (Packet, _)| {
                    packet.insts().any(|it| (it.opcode, it.form) == (opcode, Some(encoding.layout.form)))
                };
                // The first attempts go on after a success, to see more than one sample of each.
                if decoded.is_some_and(is_it) && attempt >= 2 {
                    unseen.retain(|other| other.layout.form != encoding.layout.form);
                }
            }
            if let Some(encoding) = unseen.first() {
                failures.insert(opcode, format!("{target:?} never decodes {opcode} as {:?}", encoding.layout.form));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.into_values().collect::<Vec<_>>().join("\n"));
}

#[test]
fn any_bytes_decode_without_a_panic() {
    let targets = TARGETS.map(target);
    let strategy = (0..targets.len(), proptest::collection::vec(any::<u8>(), 0..24));
    let outcome = runner(5000).run(&strategy, |(index, bytes)| {
        let decoded = decode(targets[index], &bytes);
        decoded.map_or(Ok(()), |decoded| round_trip(targets[index], decoded)).map_err(TestCaseError::fail)
    });
    outcome.unwrap();
}

#[test]
fn damaged_text_is_refused_at_a_place_in_it() {
    const LINES: [&str; 9] = [
        "v_add_f32_e64 v0, -|v1|, neg(2.0) clamp mul:2",
        "v_dual_mov_b32 v0, 0x1234 :: v_dual_fmaak_f32 v1, s2, v3, 0x1234",
        "v_mov_b32_dpp v0, v1 quad_perm:[0,1,2,3] row_mask:0xf",
        "image_sample v[0:3], [v4, v6], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D",
        "ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,\"01pi0\")",
        "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_32_FLOAT] glc",
        "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 1)",
        "s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 4)",
        "s_waitcnt vmcnt(1) & lgkmcnt(0)",
    ];
    let pieces = ["", "-", "|", "(", ")", "[", "]", ":", ",", "é", " ", "0", "99999999999", "1e", "v", "\0"];
    let piece =
        prop_oneof![proptest::sample::select(pieces.to_vec()).boxed(), proptest::sample::select(&LINES[..]).boxed()];
    let strategy = (0..TARGETS.len(), proptest::sample::select(&LINES[..]), 0..80_usize, 0..6_usize, piece);
    let outcome = runner(5000).run(&strategy, |(index, line, start, length, piece)| {
        let start = start.min(line.len());
        let text = [&line[..start], piece, &line[(start + length).min(line.len())..]].concat();
        if let Err(error) = parse(target(TARGETS[index]), &text, &mut Constants) {
            assert!(text.get(error.range.clone()).is_some(), "{text:?}: {error:?}");
        }
        Ok(())
    });
    outcome.unwrap();
}
