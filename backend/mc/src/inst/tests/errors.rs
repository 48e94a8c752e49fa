//! A refusal says which rule is broken, and points at the text that breaks it.

use super::read;

#[track_caller]
fn assert_refused(cpu: &str, text: &str, place: &str, message: &str) {
    let error = read(cpu, text).unwrap_err();
    assert!(error.message.contains(message), "{}", error.message);
    assert_eq!(&text[error.range], place);
}

#[test]
fn the_constant_bus_shows_both_values() {
    let text = "v_fma_f32 v0, s0, s1, v2";
    assert_refused("gfx900", text, "s1", "reads two scalar registers or literals; gfx900 allows one");
    assert_eq!(&text[read("gfx900", text).unwrap_err().notes[0].0.clone()], "s0");
    assert!(read("gfx1030", text).is_ok());
    assert_refused("gfx1030", "v_lshlrev_b64 v[0:1], s0, s[2:3]", "s[2:3]", "allows one");
}

#[test]
fn a_missing_instruction_names_the_processors_that_have_it() {
    assert_refused(
        "gfx900",
        "v_mov_b64 v[0:1], 0",
        "v_mov_b64",
        "gfx900 does not have `v_mov_b64`; gfx942, gfx950, gfx1250, gfx1251, gfx9-4-generic do",
    );
    let help = |text| read("gfx942", text).unwrap_err().help.unwrap();
    assert_eq!(help("global_load_b32 v0, v[0:1], off"), "on gfx942 it is called `global_load_dword`");
    assert_eq!(help("v_mov_b33 v0, v1"), "did you mean `v_mov_b32`?");
}

#[test]
fn registers_must_have_the_size_and_alignment() {
    assert_refused("gfx900", "s_mov_b64 s[1:2], 0", "s[1:2]", "must start at a multiple of 2");
    assert_refused("gfx942", "v_ceil_f64 v[1:2], 0", "v[1:2]", "must start at a multiple of 2");
    assert_refused("gfx900", "v_ceil_f64 v0, 0", "v0", "must have 64 bits");
    assert_refused("gfx900", "s_mov_b32 s102, 0", "s102", "cannot be this register on gfx900");
    assert_refused("gfx900", "v_mov_b32 v256, 0", "v256", "there is no such register");
    assert_refused("gfx942", "ds_write2_b32 v0, a1, v2", "v2", "same register file");
}

#[test]
fn constants_must_fit() {
    assert_refused("gfx900", "s_add_u32 s0, 100, 200", "200", "second literal");
    assert_refused(
        "gfx900",
        "v_fma_f32 v0, v1, v2, 100",
        "100",
        "must be a scalar register, a VGPR or an inline constant",
    );
    assert_refused("gfx900", "v_add_f16 v0, 1e9, v1", "1e9", "cannot hold this constant");
    assert_refused("gfx900", "buffer_load_dword v0, off, s[0:3], 0 offset:4096", "offset:4096", "from 0 to 4095");
}

#[test]
fn modifiers_must_go_with_the_instruction() {
    assert_refused("gfx900", "v_and_b32_e64 v0, v1, v2 clamp", "clamp", "does not take `clamp`");
    assert_refused("gfx900", "v_and_b32_e64 v0, -v1, v2", "-v1", "does not take the modifier `neg`");
    assert_refused("gfx900", "ds_read_b32 v0, v1 gds gds", "gds", "given twice");
    assert_refused("gfx900", "flat_atomic_add v0, v[2:3], v1", "flat_atomic_add", "needs `glc`");
    assert_refused("gfx900", "v_mov_b32 v0", "v_mov_b32", "has 2 operands");
}

#[test]
fn the_halves_of_a_pair_must_be_in_different_banks() {
    assert_refused("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2", "v2", "modulo 2");
    assert_refused("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v5", "v5", "modulo 4");
    assert_refused("gfx1100 +wavefrontsize64", "v_dual_mov_b32 v0, v1", "v_dual_mov_b32", "needs wave32");
}
