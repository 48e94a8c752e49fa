//! Each rule stops a short sequence, and lets the mended one pass.

use gcn_isa::Target;
use gcn_mc::{Constants, decode, parse};

use super::{Checks, Tracker};

/// The message of the first hazard in instructions that are separated by semicolons.
fn hazard(target: Target, code: &str) -> Option<String> {
    first_hazard(Checks::new(target, 64, false), code)
}

fn first_hazard(mut checks: Checks, code: &str) -> Option<String> {
    let target = checks.target;
    let mut tracker = Tracker::default();
    code.split(';').map(str::trim).filter(|text| !text.is_empty()).enumerate().find_map(|(index, text)| {
        let mut bytes = Vec::new();
        parse(target, text, &mut Constants)
            .unwrap_or_else(|error| panic!("{text}: {error:?}"))
            .code
            .append_to(&mut bytes);
        checks.add(&decode(target, &bytes).unwrap().0, index as u64);
        tracker.step(&checks, index).err().map(|fault| fault.message)
    })
}

fn target(name: &str) -> Target {
    let (cpu, features) = name.split_once(' ').unwrap_or((name, ""));
    Target::new(cpu, features).unwrap()
}

/// Checks that `before; after` is stopped with a message that has `words`, and passes with `fix` in between.
#[track_caller]
fn needs(cpu: &str, before: &str, fix: &str, after: &str, words: &str) {
    let message = hazard(target(cpu), &format!("{before}; {after}")).expect("the sequence is stopped");
    assert!(message.contains(words), "{message}");
    assert_eq!(hazard(target(cpu), &format!("{before}; {fix}; {after}")), None);
}

#[track_caller]
fn needs_nop(cpu: &str, before: &str, nop: u32, after: &str) {
    let fix = format!("s_nop {nop}");
    needs(cpu, before, &fix, after, &format!("`{fix}`"));
}

#[track_caller]
fn passes(cpu: &str, code: &str) {
    assert_eq!(hazard(target(cpu), code), None);
}

#[test]
fn scalar_results_of_the_vector_alu_need_wait_states() {
    needs_nop("gfx900", "v_readfirstlane_b32 s1, v0", 4, "global_load_dword v1, v0, s[0:1]");
    needs_nop("gfx900", "v_readfirstlane_b32 s1, v0; s_mov_b32 s9, 0", 2, "v_readlane_b32 s2, v1, s1");
    needs_nop("gfx942", "v_cmp_eq_u32 vcc, v0, v1", 1, "v_cndmask_b32 v2, v0, v1, vcc");
    passes("gfx90a", "v_cmp_eq_u32 vcc, v0, v1; v_cndmask_b32 v2, v0, v1, vcc");
}

#[test]
fn conditions_tell_forms_of_one_opcode_apart() {
    needs_nop("gfx900", "v_mov_b32 v0, 1", 1, "v_mov_b32 v1, v0 row_shr:1");
    needs_nop("gfx942", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1", 0, "v_mov_b32 v2, v0");
    needs_nop("gfx900", "buffer_store_dwordx4 v[0:3], off, s[0:3], 0", 0, "v_mov_b32 v2, 0");
    passes("gfx900", "buffer_store_dwordx4 v[0:3], off, s[0:3], s4; v_mov_b32 v2, 0; v_mov_b32 v1, v2");
}

#[test]
fn only_the_same_hardware_register_needs_wait_states() {
    needs_nop("gfx900", "s_setreg_b32 hwreg(HW_REG_MODE), s0", 1, "s_getreg_b32 s1, hwreg(HW_REG_MODE, 4, 2)");
    passes("gfx900", "s_setreg_b32 hwreg(HW_REG_MODE), s0; s_getreg_b32 s1, hwreg(HW_REG_HW_ID)");
}

#[test]
fn a_matrix_result_can_only_be_accumulated_onto_at_once() {
    let mfma = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]";
    needs_nop("gfx942", mfma, 6, "v_accvgpr_read_b32 v0, a2");
    needs_nop("gfx942", mfma, 4, "v_mfma_f32_16x16x16_f16 a[8:11], v[0:1], v[2:3], a[2:5]");
    passes("gfx942", &format!("{mfma}; {mfma}"));
}

#[test]
fn narrow_formats_halve_the_passes() {
    let read = "v_accvgpr_read_b32 v0, a2";
    needs_nop("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:11], a[0:3] blgp:4", 11, read);
    needs_nop("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[8:11], a[0:3] cbsz:4 blgp:4", 7, read);
}

#[test]
fn a_call_ends_hazards() {
    passes("gfx900", "v_readfirstlane_b32 s1, v0; s_swappc_b64 s[30:31], s[4:5]; global_load_dword v1, v0, s[0:1]");
}

#[test]
fn a_run_must_be_replayable_unless_xnack_is_off() {
    let first = "s_load_dword s2, s[0:1], 0";
    let second = "s_load_dword s0, s[0:1], 4";
    needs("gfx942", first, "s_nop 0", second, "replayed");
    passes("gfx942 -xnack", &format!("{first}; {second}"));
}

#[test]
fn vccz_is_stale_after_half_of_vcc_is_written() {
    needs("gfx900", "s_mov_b32 vcc_lo, 0", "s_mov_b64 vcc, vcc", "s_cbranch_vccz 0", "VCCZ");
}

#[test]
fn a_wide_shift_must_not_take_its_amount_from_the_last_vgpr() {
    assert!(hazard(target("gfx90a"), "v_lshlrev_b64 v[0:1], v63, v[0:1]").is_some());
    passes("gfx90a", "v_lshlrev_b64 v[0:1], v7, v[0:1]");
}

#[test]
fn a_transcendental_result_needs_a_wait_a_distance_or_a_memory_instruction() {
    for fix in ["s_waitcnt_depctr 0xfff", "ds_store_b32 v2, v3", &"v_mov_b32 v4, 0;".repeat(6)] {
        needs("gfx1100", "v_exp_f32 v0, v1", fix, "v_add_f32 v2, v0, v0", "va_vdst");
    }
    passes("gfx1150", "v_exp_f32 v0, v1; v_add_f32 v2, v0, v0");
}

#[test]
fn writes_on_both_sides_of_a_change_of_exec_are_not_forwarded_together() {
    let writes = "v_mov_b32 v0, 0; s_mov_b64 exec, -1; v_mov_b32 v1, 0";
    needs("gfx1100 +wavefrontsize64", writes, "s_waitcnt_depctr 0xfff", "v_add_f32 v2, v0, v1", "EXEC");
    passes("gfx1100 +wavefrontsize64", &format!("{writes}; v_add_f32 v2, v0, v3"));
}

#[test]
fn v_nop_does_not_separate_v_cmpx_from_v_permlane() {
    needs("gfx1201", "v_cmpx_eq_u32 v0, v1; v_nop", "v_mov_b32 v1, v1", "v_permlane16_b32 v0, v1, s0, s1", "v_cmpx");
}

#[test]
fn an_overwritten_mask_needs_a_wait_in_wave64() {
    let overwrite = "v_cndmask_b32 v0, v1, v2, s[2:3]; s_mov_b32 s3, 0";
    needs("gfx1100 +wavefrontsize64", overwrite, "s_waitcnt_depctr 0xfffe", "s_mov_b32 s4, s3", "sa_sdst");
}

#[test]
fn a_pair_that_the_vector_alu_has_read_needs_a_wait_on_gfx12() {
    for fix in ["s_wait_alu 0xfffe", "s_load_b32 s9, s[4:5], 0"] {
        needs("gfx1201", "v_mov_b32 v0, s0; s_mov_b32 s1, 0", fix, "v_mov_b32 v0, s1", "sa_sdst");
    }
    passes("gfx1201", "v_mov_b32 v0, s0; s_mov_b32 s2, 0; v_mov_b32 v0, s2");
}

#[test]
fn on_gfx12_only_the_vector_alu_is_held_to_a_wait_for_vcc() {
    let write = "v_cndmask_b32 v0, v1, v2, vcc_lo; s_mov_b32 vcc_lo, 0";
    needs("gfx1201", write, "s_wait_alu 0xfffe", "v_mov_b32 v0, vcc_lo", "sa_sdst");
    passes("gfx1201", &format!("{write}; s_mov_b32 s0, vcc_lo"));
}

#[test]
fn errata_stop_only_pedantic_checks() {
    let errata = [
        ("gfx942", "v_lshlrev_b64 v[0:1], v63, v[0:1]", "64-bit shift"),
        ("gfx942", "s_load_dwordx2 s[0:1], s[0:1], 0", "replayed"),
        ("gfx942", "v_mfma_f32_16x16x16_f16 v[0:3], v[2:3], v[4:5], v[0:3]", "overlaps a factor"),
        ("gfx950", "v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[6:7] op_sel:[0,1,0]", "upper word"),
        (
            "gfx900",
            "v_readfirstlane_b32 s1, v0; s_swappc_b64 s[30:31], s[4:5]; global_load_dword v1, v0, s[0:1]",
            "s_nop",
        ),
        ("gfx1100", "v_dual_add_f32 v0, v2, v3 :: v_dual_add_f32 v1, v4, v6", "even"),
        ("gfx1100", "v_dot2_f32_f16 v0, 1.0, v1, v2", "inline constant"),
        ("gfx1100 +wavefrontsize64", "v_cmp_eq_u32 s[0:1], s0, v0", "wave64"),
        ("gfx1150", "v_mov_b32_dpp v2, v9 row_shl:1; v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3", "DPP"),
        ("gfx1201", "v_dual_mov_b32 v0, v3 :: v_dual_mov_b32 v1, v0", "overwrites"),
        ("gfx1201", "v_s_rcp_f32 vcc_lo, s0", "VCC"),
    ];
    for (cpu, code, words) in errata {
        passes(cpu, code);
        let message = first_hazard(Checks::new(target(cpu), 64, true), code).unwrap_or_default();
        assert!(message.contains(words), "{code}: {message}");
    }
}
