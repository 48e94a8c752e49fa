//! What a kernel finds when it starts, and the launches that are refused.

use gcn_emulator::{Argument, Cause, Error};

use crate::kernel::Kernel;

/// Copies `count` words from the address in `s[{pair}]` to the buffer. Every group does the same.
fn copy_of(pair: &str, count: u32) -> String {
    format!(
        "v_cmpx_gt_u32 {count}, v0 | global_load_b32 v2, v1, s[{pair}] | s_waitcnt 0 | global_store_b32 v1, v2, s[4:5]"
    )
}

fn refusal(mut kernel: Kernel) -> String {
    match kernel.run() {
        Err(Error::Launch(message)) => message,
        other => panic!("{other:?}"),
    }
}

#[test]
fn work_item_ids_are_packed_or_apart() {
    let apart = "s_load_dwordx2 s[4:5], s[0:1], 0 | v_lshl_or_b32 v3, v2, 20, v0 | v_lshl_or_b32 v2, v1, 10, v3";
    let packed = "s_load_dwordx2 s[4:5], s[0:1], 0 | v_mov_b32 v2, v0";
    for (cpu, code) in [("gfx900", apart), ("gfx1030", apart), ("gfx942", packed), ("gfx1201", packed)] {
        let code = format!("{code} | v_mbcnt_lo_u32_b32 v1, -1, 0 | v_lshlrev_b32 v1, 2, v1");
        let ids = Kernel::bare(cpu, &code).with("system_vgpr_workitem_id 2").grid(&[2, 3, 2], &[2, 3, 2]).v2();
        assert_eq!([ids[1], ids[4], ids[11]], [1, 2 << 10, 1 << 20 | 2 << 10 | 1], "{cpu}");
    }
}

#[test]
fn group_ids_follow_the_user_sgprs_or_are_in_trap_registers() {
    let last = |cpu, sgpr| {
        Kernel::new(cpu, &format!("v_mov_b32 v2, {sgpr}"))
            .with("system_sgpr_workgroup_id_z 1")
            .grid(&[3, 2, 5], &[1])
            .v2()[0]
    };
    assert_eq!([last("gfx942", "s2"), last("gfx942", "s3")], [2, 4]);
    assert_eq!([last("gfx1201", "ttmp9"), last("gfx1201", "ttmp7")], [2, 4 << 16 | 1]);
}

#[test]
fn gfx1100_sets_its_system_sgprs_only_if_there_are_sixteen_in_all() {
    assert_eq!(Kernel::new("gfx1100", "v_mov_b32 v2, s15").with("user_sgpr_count 15").v2(), [0; 4]);
    assert_ne!(Kernel::new("gfx1100", "v_mov_b32 v2, s2").v2(), [0; 4]);
}

#[test]
fn a_partial_group_has_fewer_lanes_and_waves() {
    let kernel = || Kernel::new("gfx1100", "v_mov_b32 v2, exec_lo").grid(&[67], &[64]);
    assert_eq!(kernel().v2()[2..4], [0b111, u32::MAX]);
    assert_eq!(kernel().stats().waves, 3);
}

#[test]
fn hidden_arguments_describe_the_launch() {
    let mut kernel = Kernel::new("gfx1100", &copy_of("0:1", 9)).grid(&[35, 1], &[16]);
    let hidden = [
        (8, 4, "by_value"),
        (12, 4, "dynamic_shared_pointer"),
        (16, 4, "hidden_block_count_x"),
        (20, 2, "hidden_group_size_x"),
        (22, 2, "hidden_remainder_x"),
        (24, 4, "hidden_global_offset_y"),
        (28, 4, "hidden_grid_dims"),
        (32, 4, "hidden_dynamic_lds_size"),
    ];
    kernel.arguments = hidden
        .map(|(offset, size, kind)| {
            format!(", {{ .offset: {offset}, .size: {size}, .value_kind: {kind}, .pointee_align: 16 }}")
        })
        .concat();
    kernel.launch.arguments.extend([Argument::Value(vec![7, 0, 0, 0]), Argument::Lds(100)]);
    (kernel.launch.offset, kernel.launch.dynamic_lds) = (vec![0, 9], 1);
    assert_eq!(kernel.words()[2..9], [7, 1040, 2, 3 << 16 | 16, 9, 2, 116]);
}

#[test]
fn the_dispatch_packet_has_the_sizes() {
    let code = format!("s_load_b64 s[4:5], s[2:3], 0 | v_lshlrev_b32 v1, 2, v0 | s_waitcnt 0 | {}", copy_of("0:1", 8));
    let words =
        Kernel::bare("gfx1100", &code).with("user_sgpr_dispatch_ptr 1").with_scratch().grid(&[16, 3], &[8]).words();
    assert_eq!(words[..8], [2 << 16 | 2, 1 << 16 | 8, 1, 16, 3, 1, 64, 1024]);
}

#[test]
fn both_entries_of_a_kernel_with_preloaded_arguments_must_agree() {
    let kernel = |prologue: &str| {
        let code = format!(
            "{prologue} | s_branch body | .p2align 8 | body: | s_mov_b64 s[4:5], s[2:3] | v_lshlrev_b32 v1, 2, v0 | v_mov_b32 v2, 5"
        );
        Kernel::bare("gfx942", &code).with("user_sgpr_kernarg_preload_length 2").grid(&[8], &[4])
    };
    assert_eq!(kernel("s_load_dwordx2 s[2:3], s[0:1], 0 | s_waitcnt 0").v2(), [5; 4]);
    kernel("s_load_dwordx2 s[2:3], s[0:1], 0").stop(Cause::MissingWait);
    kernel("s_load_dword s2, s[0:1], 0 | s_waitcnt 0").stop(Cause::Preload);
}

#[test]
fn global_variables_are_loaded_and_keep_their_permissions() {
    let kernel = |section: &str, access: &str| {
        let body = format!("s_getpc_b64 s[6:7] | s_add_u32 s6, s6, table@rel32@lo+4 | s_addc_u32 s7, s7, table@rel32@hi+12
            {access} | global_load_b32 v2, v1, s[6:7] | .pushsection {section} | table: | .long 3, 1, 4, 1 | .popsection");
        Kernel::new("gfx1100", &body)
    };
    assert_eq!(kernel(".rodata", "").v2(), [3, 1, 4, 1]);
    assert_eq!(kernel(".data", "global_atomic_add_u32 v1, v0, s[6:7]").v2(), [3, 2, 6, 4]);
    kernel(".rodata", "global_store_b32 v1, v0, s[6:7]").stop(Cause::Address);
}

#[test]
fn sizes_that_the_kernel_does_not_allow_are_refused() {
    let kernel = |metadata: &str, global: &[u32], local: &[u32]| {
        let mut kernel = Kernel::new("gfx1100", "").grid(global, local);
        kernel.metadata = metadata.into();
        refusal(kernel)
    };
    assert!(kernel("", &[0], &[1]).contains("at least 1"));
    assert!(kernel("", &[1; 4], &[1]).contains("three dimensions"));
    assert!(kernel("", &[u32::MAX; 3], &[1]).contains("2^64"));
    assert!(kernel("", &[512], &[512]).contains("allows 256"));
    assert!(kernel(".reqd_workgroup_size: [8, 2, 1],", &[16], &[16]).contains("8,2,1"));
    assert!(kernel(".uniform_work_group_size: 1,", &[17], &[16]).contains("whole work-groups"));
}

#[test]
fn arguments_that_do_not_fit_are_refused() {
    let with = |arguments| {
        let mut kernel = Kernel::new("gfx1100", "");
        kernel.launch.arguments = arguments;
        refusal(kernel)
    };
    assert_eq!(with(vec![]), "`test` takes 1 argument, not 0");
    assert_eq!(
        with(vec![Argument::Value(vec![0; 4])]),
        "argument 0 of `test` must be a buffer, not a value of 4 bytes"
    );
}

#[test]
fn an_unknown_kernel_and_too_much_lds_are_refused() {
    let mut kernel = Kernel::new("gfx1100", "");
    kernel.launch.kernel = Some("tset".into());
    assert_eq!(refusal(kernel), "there is no kernel `tset`; did you mean `test`?");
    let mut kernel = Kernel::new("gfx1100", "");
    kernel.launch.dynamic_lds = u32::MAX;
    assert!(refusal(kernel).contains("the limit is 65536"));
}

#[test]
fn no_damage_to_a_code_object_makes_the_emulator_panic() {
    let kernel = Kernel::new("gfx942", "global_load_dword v2, v1, s[4:5] | s_waitcnt 0 | ds_write_b32 v1, v2");
    let sound = kernel.code_object();
    let failures = (0..sound.len()).filter(|&position| {
        let mut damaged = sound.clone();
        let mut launch = kernel.launch.clone();
        damaged[position] ^= 0x55 << (position % 2);
        launch.max_steps = Some(100);
        launch.run(&damaged).is_err()
    });
    assert!(failures.count() > 100);
}

#[test]
fn the_registers_of_a_work_group_must_fit() {
    let mut kernel = Kernel::new("gfx942", "").with("next_free_vgpr 136");
    kernel.metadata_group_size = 1024;
    assert!(kernel.items(1024).stop(Cause::Register).message.contains("room for 128"));
}
