//! How many wave-instructions a second the emulator runs, with every check on, and how long it takes to start.

#[path = "../tests/kernels/kernel.rs"]
mod kernel;

use criterion::{Criterion, Throughput};

use crate::kernel::Kernel;

const ALU: &str = "v_fma_f32 v2, v2, 0.5, v3 | v_add_f32 v3, 1.0, v2 | v_xor_b32 v4, v0, v4 | v_lshl_add_u32 v5, v4, 2, v5
    v_max_f32 v6, v2, v3 | v_cmp_lt_u32 v4, v5 | v_mul_f32 v3, 0.5, v3 | v_and_b32 v7, 63, v5 | v_cndmask_b32 v8, v4, v5";
const MEMORY: &str =
    "global_load_dwordx4 v[4:7], v1, s[4:5] | global_load_dword v2, v1, s[4:5] offset:256 | s_waitcnt vmcnt(1)
    ds_write_b64 v1, v[4:5] | ds_read_b32 v3, v1 offset:4 | s_waitcnt 0 | global_store_dword v1, v3, s[4:5]";
const WMMA: &str = "v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[8:15], v[16:23]";
const MFMA: &str = "v_mfma_f32_16x16x16_f16 v[16:19], v[8:9], v[10:11], v[16:19]";

/// Runs `body` four times in each of 250 rounds, on registers that start at zero.
fn repeated(cpu: &str, body: &str) -> Kernel {
    let zeros: String = (2..24).map(|register| format!("v_mov_b32 v{register}, 0 |")).collect();
    let rounds = format!(
        "s_movk_i32 s6, 250 | s_nop 1 | again: | .rept 4 | {body} | .endr | s_sub_u32 s6, s6, 1 | s_cmp_lg_u32 s6, 0 | s_cbranch_scc1 again"
    );
    Kernel::new(cpu, &(zeros + &rounds)).items(128)
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("emulator");
    let kernels = [
        ("alu/wave32", repeated("gfx1100", ALU)),
        ("alu/wave64", repeated("gfx942", ALU)),
        ("memory/wave32", repeated("gfx1100", MEMORY)),
        ("memory/wave64", repeated("gfx942", MEMORY)),
        ("matrix/wmma", repeated("gfx1100", WMMA)),
        ("matrix/mfma", repeated("gfx942", MFMA)),
        ("start", Kernel::new("gfx1100", "")),
    ];
    for (name, mut kernel) in kernels {
        let code_object = kernel.code_object();
        let mut run = || kernel.launch.run(&code_object).unwrap_or_else(|error| panic!("{error}"));
        group.throughput(Throughput::Elements(run().instructions));
        group.bench_function(name, |bencher| bencher.iter(&mut run));
    }
    group.finish();
    criterion.final_summary();
}
