//! Which waits are enough, and which are missing.

use gcn_emulator::Cause;

use crate::kernel::Kernel;

const TWO_LOADS: &str = "global_load_dword v2, v1, s[4:5] | global_load_dword v3, v1, s[4:5] offset:16";

#[track_caller]
fn misses(cpu: &str, body: &str, wait: &str) {
    let message = Kernel::new(cpu, body).stop(Cause::MissingWait).message;
    assert!(message.contains(wait), "{message}");
}

#[track_caller]
fn suffices(cpu: &str, body: &str) {
    assert_eq!(Kernel::new(cpu, body).stats().waves, 1);
}

#[test]
fn vector_loads_finish_in_order() {
    suffices("gfx1100", &format!("{TWO_LOADS} | s_waitcnt vmcnt(1) | v_mov_b32 v4, v2"));
    misses("gfx1100", &format!("{TWO_LOADS} | s_waitcnt vmcnt(1) | v_mov_b32 v4, v3"), "vmcnt(0)");
    misses("gfx1201", &format!("{TWO_LOADS} | v_mov_b32 v4, v2"), "loadcnt(1)");
}

#[test]
fn a_pending_result_may_not_be_overwritten() {
    misses("gfx942", &format!("{TWO_LOADS} | v_mov_b32 v2, 0"), "v2 is written");
}

#[test]
fn a_load_may_overwrite_a_pending_one_before_gfx12() {
    let body = "global_load_dword v2, v1, s[4:5] | global_load_dword v2, v1, s[4:5]";
    suffices("gfx1100", body);
    misses("gfx1201", body, "loadcnt(0)");
    misses("gfx1100", "ds_read_b32 v2, v1 | global_load_dword v2, v1, s[4:5]", "lgkmcnt(0)");
}

#[test]
fn stores_count_among_loads_only_on_gfx9() {
    let body =
        "global_load_dword v2, v1, s[4:5] | global_store_dword v1, v0, s[4:5] | s_waitcnt vmcnt(1) | v_mov_b32 v3, v2";
    suffices("gfx900", body);
    misses("gfx1030", body, "vmcnt(0)");
}

#[test]
fn a_pending_scalar_load_makes_only_zero_count() {
    let body = "ds_read_b32 v2, v1 | s_load_dword s6, s[4:5], 0 | s_waitcnt lgkmcnt(1) | v_mov_b32 v3, v2";
    misses("gfx1100", body, "lgkmcnt(0)");
    suffices("gfx1100", "ds_read_b32 v2, v1 | ds_read_b32 v4, v1 | s_waitcnt lgkmcnt(1) | v_mov_b32 v3, v2");
}

#[test]
fn flat_counts_twice_and_on_gfx9_out_of_order() {
    let loads = "v_mov_b32 v6, s4 | v_mov_b32 v7, s5 | flat_load_dword v2, v[6:7] | flat_load_dword v3, v[6:7]";
    misses("gfx1100", &format!("{loads} | s_waitcnt vmcnt(0) | v_mov_b32 v4, v2"), "lgkmcnt(1)");
    let counted = format!("{loads} | s_waitcnt vmcnt(1) lgkmcnt(1) | v_mov_b32 v4, v2");
    suffices("gfx1100", &counted);
    misses("gfx942", &counted, "vmcnt(0) and lgkmcnt(0)");
}

#[test]
fn on_rdna_a_load_may_overwrite_a_flat_one_once_the_lds_has_answered() {
    let loads = |wait| {
        format!(
            "v_mov_b32 v6, s4 | v_mov_b32 v7, s5 | flat_load_dword v2, v[6:7] | {wait} | global_load_dword v2, v1, s[4:5]"
        )
    };
    suffices("gfx1030", &loads("s_waitcnt lgkmcnt(0)"));
    misses("gfx1030", &loads("s_nop 0"), "lgkmcnt(0)");
    misses("gfx942", &loads("s_waitcnt lgkmcnt(0)"), "vmcnt(0)");
}

#[test]
fn a_half_load_affects_its_whole_register() {
    misses("gfx1100", "global_load_d16_b16 v2, v1, s[4:5] | v_mov_b16 v3.l, v2.h", "v2.h is read");
}

#[test]
fn a_branch_on_vcc_needs_the_load_into_it() {
    let load = "s_load_dwordx2 vcc, s[4:5], 0";
    misses("gfx942", &format!("{load} | s_cbranch_vccz 0"), "vcc is read");
    let body = format!("{load} | s_waitcnt lgkmcnt(0) | v_mov_b32 v2, vcc_hi");
    assert_eq!(Kernel::new("gfx942", &body).v2(), [1; 4]);
}

#[test]
fn a_full_counter_proves_that_the_oldest_has_finished() {
    let after = |count| format!("ds_read_b32 v2, v1 | .rept {count} | ds_write_b32 v1, v0 | .endr | v_mov_b32 v3, v2");
    misses("gfx900", &after(14), "lgkmcnt(14)");
    suffices("gfx900", &after(15));
}

#[test]
fn gfx9_needs_idle_counters_at_a_barrier() {
    misses("gfx900", "ds_write_b32 v1, v0 | s_barrier", "lgkmcnt(0)");
    suffices("gfx942", "ds_write_b32 v1, v0 | s_barrier");
}

#[test]
fn lds_that_a_load_writes_needs_vmcnt() {
    let load = "s_mov_b32 m0, 64 | s_nop 0 | global_load_lds_dword v1, s[4:5]";
    misses("gfx942", &format!("{load} | ds_read_b32 v2, v1 offset:64"), "vmcnt");
    suffices("gfx942", &format!("{load} | ds_read_b32 v2, v1 offset:80"));
    let body = format!("{load} | s_waitcnt vmcnt(0) | ds_read_b32 v2, v1 offset:64");
    assert_eq!(Kernel::new("gfx942", &body).v2(), [0, 1, 2, 3]);
}

#[test]
fn vgprs_are_not_released_under_a_scratch_store() {
    let kernel = |wait| {
        Kernel::new(
            "gfx1100",
            &format!("scratch_store_b32 off, v0, off | {wait} | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"),
        )
    };
    assert!(kernel("").with_scratch().stop(Cause::MissingWait).message.contains("vscnt(0)"));
    assert_eq!(kernel("s_waitcnt_vscnt null, 0").with_scratch().stats().waves, 1);
}

#[test]
fn both_halves_of_a_vgpr_may_be_loaded_from_the_lds_at_once() {
    let loads = "ds_store_b32 v1, v0 | ds_load_u16_d16 v2, v1 | ds_load_u16_d16_hi v2, v1";
    assert_eq!(Kernel::new("gfx1100", loads).v2(), [0, 0x10001, 0x20002, 0x30003]);
}

#[test]
fn far_cycles_wait_longer_for_memory() {
    let stats = Kernel::new("gfx1100", "global_load_b32 v2, v1, s[4:5] | s_waitcnt 0").stats();
    assert_eq!(stats.far_cycles - stats.cycles, 60 + 400);
}
