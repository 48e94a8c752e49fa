//! A launch comes out the same on several threads as on one.

use std::num::NonZeroUsize;

use gcn_emulator::{Observer, Progress};

use crate::kernel::Kernel;

const GROUPS: u32 = 100;

/// Counts the reports. While threads share the work, there is none for each group.
struct Reports(u32);

impl Observer for Reports {
    fn progress(&mut self, _: Progress) {
        self.0 += 1;
    }
}

/// The buffer's bytes, the statistics or the error, and whether groups ran side by side.
///
/// Each group has one work-item, which takes its time before `body`. It has the group's number in `v2`, and four times
/// that in `v3`.
fn run(body: &str, max_steps: Option<u64>, threads: usize) -> (Vec<u8>, String, bool) {
    let delay = "s_movk_i32 s8, 1000 | delay: | s_sub_u32 s8, s8, 1 | s_cmp_lg_u32 s8, 0 | s_cbranch_scc1 delay";
    let code = format!("v_mov_b32 v2, s2 | v_lshlrev_b32 v3, 2, v2 | {delay} | {body}");
    let mut kernel = Kernel::new("gfx900", &code).grid(&[GROUPS], &[1]);
    kernel.launch.threads = NonZeroUsize::new(threads);
    kernel.launch.max_steps = max_steps;
    let mut reports = Reports(0);
    let outcome = kernel.launch.run_observed(&kernel.code_object(), &mut reports);
    (kernel.launch.arguments[0].as_buffer().unwrap().into(), format!("{outcome:?}"), reports.0 < GROUPS / 2)
}

#[track_caller]
fn assert_same(body: &str, max_steps: Option<u64>, expected: &str) {
    let (bytes, outcome, _) = run(body, max_steps, 1);
    assert!(outcome.contains(expected), "{outcome}");
    for threads in [2, 3] {
        let shared = run(body, max_steps, threads);
        assert_eq!((&bytes, &outcome), (&shared.0, &shared.1));
    }
}

#[test]
fn groups_that_change_neighbouring_bytes_run_side_by_side() {
    let body =
        "global_load_ubyte v4, v2, s[4:5] | s_waitcnt 0 | v_add_u32 v4, v4, v2 | global_store_byte v2, v4, s[4:5]";
    assert_same(body, None, "Ok");
    assert!(run(body, None, 3).2 && !run(body, None, 1).2);
}

#[test]
fn a_group_reads_its_own_store_across_two_lines() {
    let body = "global_store_dword v3, v2, s[4:5] offset:2 | global_load_dword v4, v3, s[4:5] offset:2 | s_waitcnt 0 \
                | global_store_dword v3, v4, s[4:5] offset:512";
    assert_same(body, None, "Ok");
    assert!(run(body, None, 3).2);
}

#[test]
fn the_last_group_to_write_a_word_wins() {
    assert_same("global_store_dword v1, v2, s[4:5]", None, "Ok");
}

#[test]
fn a_group_reads_what_an_earlier_one_wrote() {
    let store = "v_lshl_add_u32 v4, v4, 1, v4 | global_store_dword v3, v4, s[4:5] offset:4";
    let vector = "global_load_dword v4, v3, s[4:5] | s_waitcnt 0 | v_add_u32 v4, 7, v4";
    let scalar = "s_lshl_b32 s9, s2, 2 | s_load_dword s10, s[4:5], s9 | s_waitcnt 0 | v_add_u32_e64 v4, 7, s10";
    for load in [vector, scalar] {
        assert_same(&format!("{load} | {store}"), None, "Ok");
    }
}

#[test]
fn atomics_keep_their_order() {
    let vector = "global_atomic_add v4, v1, v2, s[4:5] glc | s_waitcnt 0";
    let scalar = "s_mov_b32 s10, s2 | s_atomic_add s10, s[4:5], 0 glc | s_waitcnt 0 | v_mov_b32 v4, s10";
    for atomic in [vector, scalar] {
        assert_same(&format!("{atomic} | global_store_dword v3, v4, s[4:5] offset:4"), None, "Ok");
    }
}

#[test]
fn a_group_may_wait_for_an_earlier_one() {
    let body = "spin: | global_load_dword v4, v3, s[4:5] | s_waitcnt 0 | v_cmp_ne_u32 vcc, 0, v4 | s_cbranch_vccnz spin \
                | global_store_dword v3, v4, s[4:5] offset:4";
    assert_same(body, None, "Ok");
}

#[test]
fn a_stop_is_at_the_same_place_and_leaves_the_same_memory() {
    let store = "global_store_dword v3, v3, s[4:5] offset:700";
    assert_same(store, None, "Address");
    assert_same(store, Some(200_000), "StepLimit");
}
