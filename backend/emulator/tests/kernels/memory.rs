//! Global, flat, scratch and scalar memory.

use gcn_emulator::{Argument, Cause};

use crate::kernel::Kernel;

const CPUS: [&str; 6] = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1100-w64", "gfx1201"];

#[test]
fn wide_and_unaligned_accesses_keep_their_bytes_in_order() {
    for cpu in CPUS {
        let body = "global_load_dwordx4 v[4:7], v1, s[4:5] offset:63 | s_waitcnt 0 | v_mov_b32 v2, v7";
        assert_eq!(Kernel::new(cpu, body).v2(), [19 << 8, 20 << 8, 21 << 8, 22 << 8], "{cpu}");
    }
}

#[test]
fn narrow_loads_extend_by_their_sign() {
    let load = |mnemonic| Kernel::new("gfx1100", &format!("{mnemonic} v2, v1, s[4:5] offset:508")).v2();
    assert_eq!(load("global_load_i8"), [127, -128, -127, -126].map(|value: i32| value as u32));
    assert_eq!(load("global_load_u8"), [127, 128, 129, 130]);
}

#[test]
fn a_half_load_keeps_the_other_half_unless_memory_has_ecc() {
    let body = "v_mov_b32 v2, -1 | global_load_short_d16_hi v2, v1, s[4:5] offset:4";
    assert_eq!(Kernel::new("gfx900", body).v2()[0], 0x1_ffff);
    assert_eq!(Kernel::new("gfx942", body).v2()[0], 0x1_0000);
}

#[test]
fn inactive_lanes_neither_load_nor_fault() {
    let body = "v_mov_b32 v2, 9 | v_lshlrev_b32 v3, 20, v0 | s_mov_b32 exec_lo, 1 | global_load_b32 v2, v3, s[4:5] | s_mov_b32 exec_lo, 15";
    assert_eq!(Kernel::new("gfx1100", body).v2(), [0, 9, 9, 9]);
}

#[test]
fn only_reads_may_run_on_to_the_end_of_a_cache_line() {
    let kernel = |access: &str| {
        let mut kernel = Kernel::new("gfx1100", access).items(1);
        kernel.launch.arguments[0] = Argument::Buffer(vec![0; 6]);
        kernel
    };
    assert_eq!(kernel("global_load_b32 v2, v1, s[4:5] offset:60").stats().waves, 1);
    kernel("global_load_b32 v2, v1, s[4:5] offset:61").stop(Cause::Address);
    kernel("global_load_b32 v2, v1, s[4:5] offset:-4").stop(Cause::Address);
    let stop = kernel("global_store_b32 v1, v0, s[4:5] offset:4").stop(Cause::Address);
    assert_eq!(stop.message, "lane 0 writes 4 bytes at offset 4 of argument 0, which has 6 bytes");
}

#[test]
fn arguments_are_read_only() {
    let stop = Kernel::new("gfx1100", "global_store_b32 v1, v0, s[0:1]").items(1).stop(Cause::Address);
    assert!(stop.message.contains("read-only"), "{stop}");
}

#[test]
fn an_address_that_drops_its_carry_is_outside_the_buffer() {
    Kernel::new("gfx1100", "s_add_u32 s4, s4, 1000 | global_load_b32 v2, v1, s[4:5]").stop(Cause::Address);
}

#[test]
fn lanes_do_their_atomics_one_after_another() {
    let body = "v_mov_b32 v3, 0 | v_mov_b32 v4, 2 | global_atomic_inc_u32 v2, v3, v4, s[4:5] offset:4 glc";
    assert_eq!(Kernel::new("gfx1100", body).v2(), [1, 2, 0, 1]);
}

#[test]
fn a_global_compare_and_swap_has_the_new_value_first() {
    let body = "v_mov_b32 v2, 77 | v_mov_b32 v3, 1 | global_atomic_cmpswap v1, v[2:3], s[4:5]";
    assert_eq!(Kernel::new("gfx942", body).words()[..3], [0, 77, 2]);
}

#[test]
fn a_global_float_addition_flushes_denormals_only_on_gfx90a() {
    let sum = |cpu| Kernel::new(cpu, "global_atomic_add_f32 v1, v0, s[4:5]").words()[3];
    assert_eq!([sum("gfx90a"), sum("gfx1100")], [0, 6]);
}

#[test]
fn an_atomic_must_be_aligned() {
    Kernel::new("gfx1100", "global_atomic_add_u32 v1, v0, s[4:5] offset:2").stop(Cause::Address);
}

#[test]
fn each_lane_has_its_own_scratch_at_any_alignment() {
    let body = "v_add_nc_u32 v3, 0x04030200, v0 | scratch_store_b32 off, v3, off offset:3 | scratch_load_u16 v2, off, off offset:3";
    assert_eq!(Kernel::new("gfx1100", body).with_scratch().v2(), [0x200, 0x201, 0x202, 0x203]);
}

#[test]
fn scratch_ends_where_the_descriptor_says_unless_the_stack_is_dynamic() {
    let kernel = || Kernel::new("gfx942", "scratch_store_dword off, v0, off offset:64").with_scratch();
    assert!(kernel().stop(Cause::Address).message.contains("scratch offset 64; each lane has 64 bytes"));
    assert_eq!(kernel().with("uses_dynamic_stack 1").stats().scratch_bytes, 68);
}

#[test]
fn scratch_addresses_that_the_hardware_gets_wrong_are_stopped() {
    let cases = [
        ("gfx942", "s_mov_b32 s6, 8 | scratch_load_dword v2, off, s6 offset:-4"),
        ("gfx1100", "v_mov_b32 v3, -4 | scratch_load_b32 v2, v3, off offset:8"),
        ("gfx1100", "v_mov_b32 v3, 3 | s_mov_b32 s6, 1 | scratch_load_u8 v2, v3, s6"),
    ];
    for (cpu, body) in cases {
        Kernel::new(cpu, body).with_scratch().stop(Cause::Address);
        assert_eq!(Kernel::new("gfx1201", body).with_scratch().stats().waves, 1);
    }
}

#[test]
fn a_flat_access_goes_to_each_lanes_own_segment() {
    let body = "v_mov_b32 v3, 11 | ds_store_b32 v1, v3 | v_mov_b32 v3, 22 | scratch_store_b32 v1, v3, off
        v_mov_b32 v6, v1 | s_mov_b64 s[6:7], src_shared_base | s_mov_b64 s[8:9], src_private_base | v_mov_b32 v7, s7
        v_writelane_b32 v7, s9, 1 | v_writelane_b32 v6, s4, 2 | v_writelane_b32 v7, s5, 2 | flat_load_b32 v2, v[6:7]";
    assert_eq!(Kernel::new("gfx1100", body).with_scratch().v2(), [11, 22, 0, 11]);
}

#[test]
fn a_block_load_skips_the_registers_that_m0_leaves_out() {
    let body = "v_mov_b32 v9, 50 | s_mov_b32 m0, 5 | global_load_block v[8:39], v1, s[4:5] | s_wait_loadcnt 0 | v_add_nc_u32 v2, v9, v10";
    assert_eq!(Kernel::new("gfx1201", body).v2(), [52, 53, 54, 55]);
}

#[test]
fn scalar_loads_round_their_offsets_down_and_extend_by_sign() {
    let load = |cpu, load: &str| {
        Kernel::new(cpu, &format!("s_mov_b32 s6, 7 | s_waitcnt 0 | {load} | s_waitcnt 0 | v_mov_b32 v2, s8")).v2()[0]
    };
    assert_eq!(load("gfx942", "s_load_dword s8, s[4:5], s6 offset:9"), 3);
    assert_eq!(load("gfx1201", "s_load_i8 s8, s[4:5], 0x3fc"), u32::MAX);
}

#[test]
fn scalar_offsets_must_not_add_up_to_less_than_zero() {
    Kernel::new("gfx1100", "s_add_u32 s4, s4, 8 | s_load_b32 s8, s[4:5], -4").stop(Cause::Address);
}

#[test]
fn gfx9_stores_and_does_atomics_from_sgprs() {
    let body = "s_mov_b32 s6, 40 | s_store_dword s6, s[4:5], 0 | s_atomic_add s6, s[4:5], 8 glc | s_waitcnt 0 | s_store_dword s6, s[4:5], 4";
    assert_eq!(Kernel::new("gfx900", body).words()[..3], [40, 2, 42]);
}

#[test]
fn an_atomic_may_run_to_the_end_of_its_word() {
    let mut kernel = Kernel::new("gfx942", "v_mov_b32 v2, 1 | global_atomic_add v1, v2, s[4:5]").items(1);
    kernel.launch.arguments[0] = gcn_emulator::Argument::Buffer(vec![7, 0]);
    kernel.run().unwrap();
    assert_eq!(kernel.launch.arguments[0].as_buffer(), Some(&[8, 0][..]));
}
