//! What a person gets to see: statistics, traces and stops.

use gcn_emulator::{Cause, Observer, Progress};

use crate::kernel::Kernel;

/// The instructions and cycles of `body` alone.
fn cost(cpu: &str, body: &str) -> (u64, u64) {
    let [with, without] = [body, ""].map(|body| Kernel::new(cpu, body).stats());
    (with.instructions - without.instructions, with.cycles - without.cycles)
}

#[test]
fn hints_are_free_and_nops_only_take_time() {
    assert_eq!(cost("gfx1100", "s_delay_alu 0 | s_clause 1 | s_waitcnt_depctr 0 | s_waitcnt 0"), (0, 0));
    assert_eq!(cost("gfx942", "s_nop 6"), (0, 7));
}

#[test]
fn slow_instructions_take_four_cycles() {
    for slow in ["v_rcp_f32 v2, v0", "v_mul_lo_u32 v2, v0, v0", "v_add_f64 v[2:3], 1.0, 1.0", "s_branch 0"] {
        assert_eq!(cost("gfx1100", slow), (1, 4), "{slow}");
    }
    for plain in ["s_cbranch_execz 0", "v_lshlrev_b64 v[2:3], 1, 1", "v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v1"] {
        assert_eq!(cost("gfx1100", plain), (1, 1), "{plain}");
    }
}

#[test]
fn a_wait_lasts_until_the_result_arrives() {
    assert_eq!(cost("gfx942", "global_load_dword v2, v1, s[4:5] | s_waitcnt vmcnt(0)"), (1, 204));
    assert_eq!(cost("gfx942", "ds_read_b32 v2, v1 | ds_read_b32 v3, v1 | s_waitcnt lgkmcnt(1)"), (2, 24));
    assert_eq!(cost("gfx942", "s_load_dword s6, s[4:5], 0 | s_nop 7 | s_waitcnt lgkmcnt(0)"), (1, 41));
}

#[test]
fn matrix_instructions_wait_for_their_unit() {
    let mfma = "v_mfma_f32_16x16x16_f16 a[0:3], v[4:5], v[4:5], a[0:3]";
    assert_eq!(cost("gfx942", &format!("{mfma} | {mfma}")), (2, 4 + 1));
    let wmma = "v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[8:15], v[16:23]";
    assert_eq!(cost("gfx1100", &format!("{wmma} | {wmma}")), (2, 16 + 1));
}

#[derive(Default)]
struct Notes {
    lines: Vec<String>,
    groups_done: Vec<u64>,
}

impl Observer for Notes {
    fn progress(&mut self, progress: Progress) {
        self.groups_done.push(progress.groups_done);
    }

    fn trace(&mut self, line: &str) {
        self.lines.push(line.split_whitespace().skip(1).collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn a_trace_has_the_results_of_one_wave() {
    let mut kernel = Kernel::new("gfx942", "v_mov_b32 v2, s2 | s_mov_b64 exec, 5 | v_mov_b32 v2, v1").grid(&[12], &[4]);
    kernel.launch.trace = Some(1);
    let mut notes = Notes::default();
    kernel.launch.run_observed(&kernel.code_object(), &mut notes).unwrap();
    let expected = [
        "v_mov_b32_e32 v2, s2 ; v2 = 0x1",
        "s_mov_b64 exec, 5 ; exec = 0x5",
        "v_mov_b32_e32 v2, v1 ; v2 = [0 - 8]",
        "s_endpgm",
    ];
    assert_eq!(notes.lines[3..], expected);
    assert_eq!(notes.groups_done, [1, 2, 3]);
}

#[test]
fn a_missing_wait_shows_the_load_at_fault() {
    let body = "global_load_b32 v2, v1, s[4:5] | .rept 5 | s_nop 0 | .endr | v_mov_b32 v3, v2";
    let stop = Kernel::new("gfx1100", body).stop(Cause::MissingWait);
    let without_address =
        |line: &str| line.split_whitespace().filter(|word| !word.ends_with(':')).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = stop.listing.lines().map(without_address).collect();
    assert_eq!(stop.message, "missing wait: v2 is read while a load may still write it; wait for vmcnt(0) first");
    assert_eq!(stop.place, "test+0x2c");
    assert_eq!(lines[..3], ["global_load_b32 v2, v1, s[4:5] <- the load", "...", "s_nop 0"]);
    assert_eq!(lines[6..], ["=> v_mov_b32_e32 v3, v2", "s_endpgm"]);
}
