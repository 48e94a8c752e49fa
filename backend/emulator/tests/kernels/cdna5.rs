//! What only gfx1250 has.

use gcn_emulator::Cause;

use crate::kernel::{Kernel, stops, v2};

/// The body starts as that of [`Kernel::new`]. What it leaves in `v2` is stored.
fn kernel(body: &str) -> Kernel {
    let start = "s_load_b64 s[4:5], s[0:1], 0 | s_wait_kmcnt 0 | v_lshlrev_b32 v1, 2, v0";
    Kernel::bare("gfx1250", &format!("{start} | {body} | s_wait_idle | global_store_b32 v1, v2, s[4:5]"))
}

#[test]
fn each_kind_of_operand_has_its_own_bank() {
    let body = "v_mov_b32 v2, 100 | s_set_vgpr_msb 0xc0 | v_mov_b32 v2, v0 | s_set_vgpr_msb 0x0c \
                | v_sub_nc_u32 v2, v2, v2 | s_set_vgpr_msb 0";
    assert_eq!(v2(kernel(body).with("next_free_vgpr 1024")), [100, 99, 98, 97]);
    stops(kernel(body).with("next_free_vgpr 768"), Cause::Register, "v770 is beyond");
}

#[test]
fn a_source_may_be_overwritten_once_it_is_translated() {
    let loads = "v_mov_b32 v3, v1 | global_load_b32 v2, v3, s[4:5] offset:4 | global_load_b32 v4, v1, s[4:5]";
    stops(kernel(&format!("{loads} | v_mov_b32 v3, 0")), Cause::MissingWait, "xcnt(1)");
    stops(kernel(&format!("{loads} | s_wait_xcnt 1 | s_mov_b32 exec_lo, 15")), Cause::MissingWait, "xcnt(0)");
    for wait in ["s_wait_xcnt 1", "s_wait_loadcnt 1"] {
        assert_eq!(v2(kernel(&format!("{loads} | {wait} | v_mov_b32 v3, 0"))), [1, 2, 3, 4]);
    }
}

#[test]
fn an_asynchronous_copy_has_a_counter_of_its_own() {
    let body =
        |wait| format!("global_load_async_to_lds_b32 v1, v1, s[4:5] offset:8 | {wait} | ds_load_b32 v2, v1 offset:8");
    assert_eq!(v2(kernel(&body("s_wait_asynccnt 0"))), [2, 3, 4, 5]);
    stops(kernel(&body("s_wait_loadcnt 0")), Cause::MissingWait, "asynccnt");
}

#[test]
fn an_index_has_a_sign_and_may_be_scaled() {
    let body = "v_sub_nc_u32 v3, 0, v0 | global_load_b32 v2, v3, s[4:5] offset:40 scale_offset";
    assert_eq!(v2(kernel(body)), [10, 9, 8, 7]);
}

#[test]
fn only_a_literal_of_one_word_is_extended() {
    let upper = |literal| v2(kernel(&format!("s_ashr_i64 s[6:7], {literal}, 32 | v_mov_b32 v2, s6")))[0];
    assert_eq!(["lit(0x80000000)", "0x80000000", "0x1200000000"].map(upper), [u32::MAX, 0, 0x12]);
}

#[test]
fn a_flat_address_reaches_the_scratch_of_another_lane() {
    let body = "scratch_store_b32 off, v0, off offset:8 | v_xor_b32 v5, 1, v0 | v_lshlrev_b32 v5, 20, v5 | v_mov_b32 v4, 8 \
                | v_add_nc_u64 v[4:5], src_flat_scratch_base_lo, v[4:5] | flat_load_b32 v2, v[4:5]";
    assert_eq!(v2(kernel(body).with_scratch()), [1, 0, 3, 2]);
}

#[test]
fn a_buffer_has_its_size_after_57_bits_of_address() {
    let body = "s_mov_b32 s8, s4 | s_or_b32 s9, s5, 0x18000000 | s_mov_b64 s[10:11], 0 \
                | buffer_load_b32 v2, v1, s[8:11], null offen offset:4";
    assert_eq!(v2(kernel(body)), [1, 2, 0, 0]);
}

#[test]
fn lanes_move_within_groups() {
    let moved = |name| v2(kernel(&format!("v_permlane_{name}_b32 v2, v0, 1, 2")));
    assert_eq!(["bcast", "up", "down", "xor"].map(moved), [[1, 1, 3, 3], [0, 0, 2, 2], [1, 1, 3, 3], [1, 0, 3, 2]]);
}

#[test]
fn the_result_of_a_transcendental_needs_an_instruction_before_its_use() {
    let body = |between| format!("v_rcp_f32 v3, 2.0 | {between} | v_mov_b32 v2, v3");
    assert_eq!(v2(kernel(&body("v_nop")))[0], 0.5_f32.to_bits());
    stops(kernel(&body("s_nop 7")), Cause::Hazard, "v_nop");
}

#[test]
fn a_swizzled_buffer_interleaves_16_bytes_of_32_records() {
    let body = "s_mov_b64 s[8:9], s[4:5] | s_mov_b32 s10, 0 | s_mov_b32 s11, 0x10020000 \
                | buffer_load_b32 v2, v0, s[8:11], null idxen offset:20";
    assert_eq!(v2(kernel(body)), [129, 133, 137, 141]);
}

#[test]
fn a_tensor_copy_iterates_within_the_tensor_and_then_arrives() {
    // Three tiles of one word, two rows apart in a tensor of three rows of four. The barrier is at 64, and waits for one.
    let groups = [
        (8, [1, 0, 0, 0]),
        (12, [0xe_0000, 0x4_0008, 0x3_0000, 0x1_0000]),
        (16, [1, 4, 0, 0]),
        (20, [0, 1, 8, 0x2_0000]),
        (24, [0; 4]),
    ];
    let words = groups.iter().flat_map(|&(first, words)| (first..).zip(words));
    let moves: String = words.map(|(sgpr, word)| format!("s_mov_b32 s{sgpr}, {word} | ")).collect();
    let body = format!(
        "{moves} s_add_co_u32 s10, s4, 4 | s_mov_b32 s11, s5 | v_mov_b64 v[4:5], 0 | ds_store_b64 v4, v[4:5] offset:64 \
         | s_wait_dscnt 0 | tensor_load_to_lds s[8:11], s[12:19], s[20:23], s[24:27] \
         | v_cmp_eq_u32 vcc_lo, 3, v0 | v_cndmask_b32 v3, v1, 64, vcc_lo | ds_load_b32 v2, v3"
    );
    assert_eq!(v2(kernel(&body)), [1, 9, 0, 0xe000_0000]);
}

#[test]
fn transposing_loads_of_4_and_6_bits_take_their_rows_from_lanes_in_turns() {
    // Each lane's row starts with its own number, so the lanes that get the first column show who read it.
    let first_columns = |load| {
        let body = format!(
            "v_lshlrev_b32 v3, 4, v0 | v_mov_b64 v[8:9], 0 | v_mov_b64 v[10:11], 0 | v_lshrrev_b32 v8, 1, v0 \
             | ds_store_b128 v3, v[8:11] | {load}, v3 | s_wait_dscnt 0 | v_mov_b32 v2, v4"
        );
        let words = kernel(&body).items(32).words();
        [words[0], words[16]]
    };
    assert_eq!(first_columns("ds_load_tr4_b64 v[4:5]"), [0x3322_1100, 0x7766_5544]);
    let packed = |fields: [u32; 5]| (0..).step_by(6).zip(fields).map(|(shift, field)| field << shift).sum::<u32>();
    assert_eq!(
        first_columns("ds_load_tr6_b96 v[4:6]").map(|word| word << 2 >> 2),
        [packed([0, 0, 1, 1, 4]), packed([2, 2, 3, 3, 6])]
    );
}

#[test]
fn the_barrier_of_a_cluster_waits_for_every_work_group_that_has_not_ended() {
    let in_pairs = |body: &str| {
        let mut kernel = kernel(body).grid(&[8], &[4]);
        kernel.metadata = ".cluster_dims: [2, 1, 1],".into();
        kernel
    };
    let first_signals =
        "s_and_b32 s6, ttmp6, 15 | s_cbranch_scc1 other | s_barrier_signal -3 | s_barrier_wait -3 | other:";
    assert_eq!(v2(in_pairs(&format!("{first_signals} | v_mov_b32 v2, 7"))), [7; 4]);
    stops(in_pairs(&format!("{first_signals} | s_barrier_wait -3")), Cause::Barrier, "cluster");
}

#[test]
fn a_pair_with_doubles_must_not_read_the_last_vgpr() {
    let mut pair = kernel("v_dual_add_f64 v[4:5], v[8:9], v[8:9] :: v_dual_mov_b32 v2, v47");
    pair.launch.pedantic = true;
    stops(pair, Cause::Hazard, "last VGPR");
}
