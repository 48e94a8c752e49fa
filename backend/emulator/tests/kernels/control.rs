//! Branches, calls, barriers, traps, and registers that M0 indexes.

use gcn_emulator::Cause;

use crate::kernel::Kernel;

#[test]
fn a_loop_runs_until_no_lane_is_left() {
    let body = "v_mov_b32 v2, 0 | again: | v_add_nc_u32 v2, 10, v2 | v_subrev_nc_u32 v0, 1, v0 | v_cmpx_le_i32 0, v0
        s_cbranch_execnz again | s_mov_b32 exec_lo, 15";
    assert_eq!(Kernel::new("gfx1100", body).v2(), [10, 20, 30, 40]);
}

#[test]
fn a_call_returns_to_the_next_instruction() {
    let body = "s_branch start | double: | v_lshlrev_b32 v2, 1, v2 | s_setpc_b64 s[30:31] | start: | v_mov_b32 v2, v0
        s_call_b64 s[30:31], double | s_getpc_b64 s[30:31] | here: | s_sub_u32 s30, s30, here - double
        s_subb_u32 s31, s31, 0 | s_swappc_b64 s[30:31], s[30:31]";
    assert_eq!(Kernel::new("gfx942", body).v2(), [0, 4, 8, 12]);
}

#[test]
fn a_barrier_orders_the_waves_of_a_group() {
    for (cpu, barrier) in
        [("gfx900", "s_barrier"), ("gfx1100", "s_barrier"), ("gfx1201", "s_barrier_signal -1 | s_barrier_wait -1")]
    {
        let body =
            format!("ds_write_b32 v1, v0 | s_waitcnt 0 | {barrier} | v_xor_b32 v3, 508, v1 | ds_read_b32 v2, v3");
        assert_eq!(Kernel::new(cpu, &body).items(128).v2(), (0..128).rev().collect::<Vec<_>>(), "{cpu}");
    }
}

#[test]
fn a_wave_that_has_ended_does_not_hold_up_the_barrier() {
    let body = "v_cmp_gt_u32 vcc_lo, 32, v0 | s_cbranch_vccz done | s_barrier | done:";
    assert_eq!(Kernel::new("gfx1100", body).items(64).stats().waves, 2);
}

#[test]
fn a_barrier_that_nobody_signals_is_stopped() {
    let stop = Kernel::new("gfx1201", "s_barrier_wait -1").items(64).stop(Cause::Barrier);
    assert!(stop.listing.lines().any(|line| line.contains("=>") && line.contains("s_barrier_wait")), "{stop}");
}

#[test]
fn a_wave_that_spins_lets_the_others_run() {
    let body = "v_mov_b32 v3, 0 | v_cmp_gt_u32 vcc_lo, 32, v0 | s_cbranch_vccnz spin | global_store_b32 v3, v0, s[4:5]
        spin: | global_load_b32 v2, v3, s[4:5] | s_waitcnt 0 | v_cmp_eq_u32 vcc_lo, 0, v2 | s_cbranch_vccnz spin";
    assert_eq!(Kernel::new("gfx1100", body).items(33).v2(), [32; 33]);
}

#[test]
fn an_endless_loop_is_stopped() {
    let mut kernel = Kernel::new("gfx1100", "again: | s_branch again");
    kernel.launch.max_steps = Some(1000);
    kernel.stop(Cause::StepLimit);
}

#[test]
fn traps_and_what_is_no_instruction_are_stopped() {
    Kernel::new("gfx942", "s_trap 2").stop(Cause::Trap);
    Kernel::new("gfx942", ".long 0xffffffff").stop(Cause::UnknownInstruction);
    Kernel::new("gfx942", "s_setpc_b64 s[4:5]").stop(Cause::UnknownInstruction);
    let stop = Kernel::new("gfx900", "image_load v2, v0, s[8:15] dmask:1").stop(Cause::NotEmulated);
    assert_eq!(stop.message, "`image_load` is not emulated");
}

#[test]
fn registers_beyond_the_descriptor_are_stopped() {
    for (cpu, body) in [
        ("gfx1100", "v_mov_b32 v48, 0"),
        ("gfx900", "s_mov_b32 s40, 0"),
        ("gfx942", "v_mov_b32 v40, 0"),
        ("gfx942", "v_accvgpr_write_b32 a8, 0"),
    ] {
        Kernel::new(cpu, body).stop(Cause::Register);
    }
    assert_eq!(
        Kernel::new("gfx942", "v_mov_b32 v39, 0 | v_accvgpr_write_b32 a7, 0 | s_mov_b32 ttmp0, 0").stats().waves,
        1
    );
}

#[test]
fn m0_indexes_relative_moves() {
    let kernel =
        |m0| Kernel::new("gfx1100", &format!("s_mov_b32 m0, {m0} | v_movreld_b32 v4, v1 | v_movrels_b32 v2, v4"));
    assert_eq!(kernel(43).v2(), [0, 4, 8, 12]);
    kernel(44).stop(Cause::Register);
    let scalar = "s_mov_b32 s9, 7 | s_mov_b32 m0, 3 | s_movrels_b32 s12, s6 | v_mov_b32 v2, s12";
    assert_eq!(Kernel::new("gfx1100", scalar).v2(), [7; 4]);
}

#[test]
fn the_indexing_mode_applies_to_the_operands_that_it_names() {
    let body = "s_set_gpr_idx_on 1, gpr_idx(SRC0,DST) | v_add_u32 v1, v0, v0 | s_set_gpr_idx_off";
    assert_eq!(Kernel::new("gfx900", body).v2(), [0, 5, 10, 15]);
}

#[test]
fn an_indexed_register_needs_its_wait() {
    Kernel::new("gfx1100", "ds_load_b32 v5, v1 | s_mov_b32 m0, 1 | v_movrels_b32 v2, v4").stop(Cause::MissingWait);
}

#[test]
fn the_mode_starts_from_the_descriptor_and_can_be_set() {
    let read = "s_getreg_b32 s6, hwreg(HW_REG_MODE, 0, 8) | v_mov_b32 v2, s6";
    assert_eq!(Kernel::new("gfx1100", read).with("float_round_mode_32 2").v2()[0], 0xf2);
    let set = format!("s_denorm_mode 3 | s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 7 | {read}");
    assert_eq!(Kernel::new("gfx1100", &set).v2()[0], 0x3c);
}

#[test]
fn the_hardware_supplies_the_state_of_masks() {
    assert_eq!(Kernel::new("gfx900", "s_mov_b64 vcc, 0 | v_mov_b32 v2, src_vccz").v2(), [1; 4]);
}

#[test]
fn both_sides_of_a_fork_run_before_the_join() {
    let body = "s_mov_b64 s[6:7], 2 | s_cbranch_i_fork s[6:7], taken | v_mov_b32 v2, 5 | s_branch join | taken: | v_mov_b32 v2, 6
        join: | s_mov_b32 s8, 0 | s_cbranch_join s8 | s_mov_b64 exec, 15";
    assert_eq!(Kernel::new("gfx900", body).v2(), [5, 6, 5, 5]);
}

#[test]
fn a_subvector_loop_runs_each_half_by_itself() {
    let body = "s_mov_b32 s7, 0 | s_subvector_loop_begin s6, done | again: | s_add_u32 s7, s7, 1 | v_mov_b32 v2, s7
        s_subvector_loop_end s6, again | done:";
    assert_eq!(Kernel::new("gfx1030-w64", body).items(64).v2()[31..33], [1, 2]);
}

#[test]
fn vector_instructions_can_be_skipped() {
    assert_eq!(
        Kernel::new("gfx900", "v_mov_b32 v2, 1 | s_setvskip 2, 1 | v_mov_b32 v2, 2 | s_setvskip 0, 0").v2(),
        [1; 4]
    );
}

#[test]
fn a_pedantic_run_checks_what_a_callee_preserves() {
    let calling = |body: &str| {
        let call = "s_getpc_b64 s[8:9] | s_add_u32 s8, s8, 16 | s_addc_u32 s9, s9, 0 | s_swappc_b64 s[30:31], s[8:9]";
        let mut kernel = Kernel::new("gfx1030", &format!("{call} | s_endpgm | {body} | s_setpc_b64 s[30:31]"));
        kernel.launch.pedantic = true;
        kernel
    };
    calling("v_mov_b32 v2, v40 | v_mov_b32 v40, 1 | v_mov_b32 v40, v2").stats();
    assert!(calling("v_mov_b32 v40, 1").stop(Cause::Convention).message.contains("v40"));
    assert!(calling("v_writelane_b32 v2, 1, 9").stop(Cause::Convention).message.contains("lane 9 of v2"));
}
