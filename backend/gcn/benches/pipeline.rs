//! The whole compiler, from IR text to a code object, on kernels of growing size.

use std::fmt::Write;
use std::num::NonZeroUsize;

use criterion::{BenchmarkId, Criterion, Throughput};
use gcn::{Compiler, Options};

/// A loop of `steps` unrolled steps. Each loads, computes, and stores in some lanes only.
fn unrolled(steps: usize) -> String {
    let mut text = String::from(
        "define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) {
         entry:
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           br label %step0
         step0:
           %i = phi i32 [0, %entry], [%next, %latch]
           %sum0 = phi float [0.0, %entry], [%total, %latch]
           %index = add i32 %i, %lane
           %row = getelementptr float, ptr addrspace(1) %data, i32 %index\n",
    );
    for step in 0..steps {
        let next = step + 1;
        let _ = writeln!(
            text,
            "  %at{step} = getelementptr float, ptr addrspace(1) %row, i64 {step}
               %x{step} = load float, ptr addrspace(1) %at{step}
               %square{step} = fmul contract float %x{step}, %x{step}
               %sum{next} = fadd contract float %sum{step}, %square{step}
               %is_large{step} = fcmp ogt float %x{step}, 1.0
               br i1 %is_large{step}, label %write{step}, label %step{next}
             write{step}:
               store float %sum{next}, ptr addrspace(1) %at{step}
               br label %step{next}
             step{next}:"
        );
    }
    text + &format!(
        "  br label %latch
         latch:
           %total = fmul float %sum{steps}, 0.5
           %next = add i32 %i, 64
           %goes_on = icmp ult i32 %next, %n
           br i1 %goes_on, label %step0, label %done
         done:
           ret void
         }}"
    )
}

fn pipeline(criterion: &mut Criterion) {
    let saxpy = include_str!("../../../examples/saxpy.ll").to_owned();
    let mut kernels = vec![("saxpy".to_owned(), saxpy)];
    kernels.extend([5, 100, 1000].map(|steps| (format!("unrolled-{steps}"), unrolled(steps))));
    for (level, optimize) in [("O0", false), ("O2", true)] {
        let mut group = criterion.benchmark_group(level);
        for cpu in ["gfx1100", "gfx942"] {
            let options =
                Options { cpu: Some(cpu.into()), optimize, threads: NonZeroUsize::new(1), ..Options::default() };
            let compiler = Compiler::new(options);
            for (name, text) in &kernels {
                group.throughput(Throughput::Elements(text.lines().count() as u64));
                group.bench_function(BenchmarkId::new(name, cpu), |bencher| {
                    bencher.iter(|| compiler.compile(text.as_bytes()).unwrap())
                });
            }
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    pipeline(&mut criterion);
    criterion.final_summary();
}
