//! DPP and the instructions that move values between lanes.

use super::{Bench, check};

/// v0, which starts as 99, in some lanes after a program.
fn lanes<const N: usize>(cpu: &str, program: &str, lanes: [usize; N]) -> [u64; N] {
    let mut bench = Bench::new(cpu);
    bench.run("v0 = 0x63").run(program);
    lanes.map(|lane| bench.get("v0", lane))
}

#[test]
fn each_dpp_pattern_reads_its_lane() {
    let cases = [
        ("gfx900", "quad_perm:[3,2,1,1]", [3, 13, 19, 61]),
        ("gfx900", "row_shl:2", [2, 99, 18, 99]),
        ("gfx900", "row_shr:2", [99, 13, 99, 61]),
        ("gfx900", "row_shr:2 bound_ctrl:1", [0, 13, 0, 61]),
        ("gfx900", "row_ror:1", [15, 14, 31, 62]),
        ("gfx900", "wave_shl:1", [1, 16, 17, 99]),
        ("gfx900", "wave_ror:1", [63, 14, 15, 62]),
        ("gfx900", "row_mirror", [15, 0, 31, 48]),
        ("gfx900", "row_half_mirror", [7, 8, 23, 56]),
        ("gfx900", "row_bcast:15 row_mask:0xa", [99, 99, 15, 47]),
        ("gfx900", "row_bcast:31 row_mask:0xc", [99, 99, 99, 31]),
        ("gfx900", "row_mirror bank_mask:0x8", [99, 0, 99, 48]),
        ("gfx1100-w64", "row_share:5", [5, 5, 21, 53]),
        ("gfx1100-w64", "row_xmask:6", [6, 9, 22, 57]),
        ("gfx1100-w64", "dpp8:[7,0,0,0,0,0,0,2]", [7, 10, 23, 58]),
    ];
    for (cpu, pattern, expected) in cases {
        assert_eq!(lanes(cpu, &format!("v_mov_b32_dpp v0, v255 {pattern}"), [0, 15, 16, 63]), expected, "{pattern}");
    }
}

#[test]
fn an_inactive_source_lane_is_out_of_bounds_unless_fetched() {
    let read = |controls| lanes("gfx1100", &format!("exec_lo = 0x1; v_mov_b32_dpp v0, v255 row_shl:1 {controls}"), [0]);
    assert_eq!(["", "bound_ctrl:1", "fi:1"].map(read), [[99], [0], [1]]);
}

#[test]
fn dpp_moves_only_the_first_source() {
    assert_eq!(lanes("gfx1100", "v_sub_nc_u32_dpp v0, v255, v255 row_shl:3", [4]), [3]);
    check("gfx1100", &["v_cmp_lt_u32_dpp vcc_lo, v255, v255 row_shr:1 => vcc_lo 0xfffefffe"]);
}

#[test]
fn single_lanes_are_read_and_written_whatever_exec_is() {
    check(
        "gfx942",
        &[
            "exec = 0x100_00000000; v_readfirstlane_b32 s0, v255 => s0 0x28",
            "exec = 0x0; s1 = 0x45; v_readlane_b32 s0, v255, s1 => s0 0x5",
        ],
    );
    assert_eq!(lanes("gfx1100", "exec_lo = 0x0; v_writelane_b32 v0, 7, 33", [0, 1]), [99, 7]);
}

#[test]
fn mbcnt_counts_lower_lanes() {
    let program = "v_mbcnt_lo_u32_b32 v0, -1, 0; v_mbcnt_hi_u32_b32 v0, 5, v0";
    assert_eq!(lanes("gfx942", program, [0, 31, 33, 63]), [0, 31, 33, 34]);
}

#[test]
fn rows_and_halves_are_permuted() {
    let table = "s0 = 0x87654321; s1 = 0x0fedcba9";
    assert_eq!(lanes("gfx1100", &format!("{table}; v_permlane16_b32 v0, v255, s0, s1"), [0, 15, 24]), [1, 0, 25]);
    assert_eq!(lanes("gfx1100", &format!("{table}; v_permlanex16_b32 v0, v255, s0, s1"), [0, 15, 24]), [17, 16, 9]);
    assert_eq!(lanes("gfx1201", "v_permlanex16_var_b32 v0, v255, v255", [3, 20]), [19, 4]);
    assert_eq!(lanes("gfx1100-w64", "v_permlane64_b32 v0, v255", [1, 63]), [33, 31]);
    assert_eq!(lanes("gfx1100", "v_permlane64_b32 v0, v255", [1]), [99]);
    assert_eq!(lanes("gfx950", "v_permlane16_swap_b32 v0, v255", [0, 17, 32, 63]), [99, 1, 99, 47]);
    assert_eq!(lanes("gfx950", "v_permlane32_swap_b32 v255, v0", [1, 40]), [33, 99]);
}
