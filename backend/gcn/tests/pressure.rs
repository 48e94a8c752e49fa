//! Generated kernels with more live values than registers. Each must give what it gives with room to spare.

use std::fmt::Write;

use gcn::emulator::{Argument, Launch};
use gcn::{Compiled, Compiler, Options};

const LANES: u32 = 64;

/// A kernel whose body has the buffer at `%at`, which is `stride` bytes further for each lane.
fn compile(cpu: &str, attributes: &str, stride: u32, body: &str) -> Compiled {
    let source = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %data) \"amdgpu-flat-work-group-size\"=\"64,64\" {attributes} {{
         entry:
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           %at = getelementptr [{stride} x i8], ptr addrspace(1) %data, i32 %lane
           {body}
           ret void
         }}"
    );
    let options = Options { verify: true, ..Options::for_cpu(cpu) };
    Compiler::new(options).compile(source.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// The buffer afterwards. It starts as small positive numbers of half or single precision.
fn run(compiled: &Compiled, stride: u32) -> Vec<u8> {
    let halves = (0..LANES * stride / 2).map(|index| 0x3800 + (index * 37 % 1024) as u16);
    let mut launch =
        Launch::new(&[LANES], &[LANES], vec![Argument::Buffer(halves.flat_map(u16::to_le_bytes).collect())]);
    launch.run(&compiled.bytes).unwrap();
    launch.arguments[0].as_buffer().unwrap().to_vec()
}

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn halves_are_moved_and_spilled_beside_words() {
    let made = lines(60, |i| {
        format!(
            "%w{i} = load volatile float, ptr addrspace(1) %at
             %s{i} = fadd float %w{i}, {i}.0
             %h{i} = fptrunc float %s{i} to half"
        )
    });
    let used = lines(60, |i| {
        format!(
            "%wide{i} = load volatile <8 x half>, ptr addrspace(1) %at
             %e{i} = extractelement <8 x half> %wide{i}, i32 {}
             %m{i} = fmul half %h{}, %e{i}
             %t{} = fsub half %m{i}, %t{i}",
            i % 8,
            i * 7 % 60,
            i + 1
        )
    });
    let between = "call void asm sideeffect \"\", \"\"()\n %t0 = fadd half %h0, %h1";
    let body = format!("{made}{between}\n{used} store half %t60, ptr addrspace(1) %at");
    let expected = run(&compile("gfx1030", "", 16, &body), 16);
    let roomy = compile("gfx1100", "", 16, &body);
    let tight = compile("gfx1100", "\"amdgpu-num-vgpr\"=\"20\"", 16, &body);
    assert!(
        roomy.kernels[0].resources.vgprs < 60 && tight.kernels[0].resources.spilled_vgprs > 0,
        "{}{}",
        roomy.kernels[0],
        tight.kernels[0]
    );
    assert_eq!([run(&roomy, 16), run(&tight, 16)], [expected.clone(), expected]);
}

#[test]
fn sums_go_to_agprs_when_the_vgprs_are_too_few() {
    const SUM: &str = "<32 x float>";
    let phis = lines(9, |i| format!("%c{i} = phi {SUM} [splat (float {i}.5), %entry], [%d{i}, %loop]"));
    let products = lines(9, |i| {
        format!(
            "%d{i} = call {SUM} @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %a, {SUM} %c{i}, i32 0, i32 0, i32 0)"
        )
    });
    let stores = lines(9, |i| {
        format!(
            "%p{i} = getelementptr {SUM}, ptr addrspace(1) %at, i32 {i}\n store {SUM} %d{i}, ptr addrspace(1) %p{i}"
        )
    });
    let body = format!(
        "br label %loop
         loop:
           %i = phi i32 [0, %entry], [%next, %loop]
           {phis}
           %a = load volatile float, ptr addrspace(1) %at
           {products}
           %next = add i32 %i, 1
           %goes_on = icmp ult i32 %next, 3
           br i1 %goes_on, label %loop, label %done
         done:
           {stores}"
    );
    let [with, without] = ["\"amdgpu-agpr-alloc\"=\"0\"", "\"amdgpu-agpr-alloc\"=\"0,0\""]
        .map(|attribute| compile("gfx942", attribute, 1152, &body));
    let text = gcn::disassemble(&with.bytes).unwrap();
    assert!(
        text.contains("v_mfma_f32_32x32x1_2b_f32 a[") && with.kernels[0].resources.scratch_bytes == 0,
        "{}",
        with.kernels[0]
    );
    assert!(
        without.kernels[0].resources.agprs == 0 && without.kernels[0].resources.scratch_bytes > 0,
        "{}",
        without.kernels[0]
    );
    assert_eq!(run(&with, 1152), run(&without, 1152));
}

#[test]
fn the_loads_of_a_function_with_parked_values_share_their_waits() {
    const DEPTH: u32 = 600;
    let opening = lines(DEPTH, |i| {
        format!(
            "%x{i} = mul i32 %lane, {}
             %c{i} = icmp ne i32 %x{i}, 1000
             br i1 %c{i}, label %then{i}, label %join{i}
             then{i}:",
            2 * i + 3,
        )
    });
    let closing = lines(DEPTH, |level| {
        let i = DEPTH - 1 - level;
        format!("br label %join{i}\njoin{i}:\nstore i32 %x{i}, ptr addrspace(1) %at")
    });
    let waiting = |loads: u32| {
        let chain = lines(loads, |i| {
            format!(
                "%p{i} = getelementptr i32, ptr addrspace(1) %at, i32 {}
                 %w{i} = load i32, ptr addrspace(1) %p{i}
                 %sum{} = mul i32 %sum{i}, %w{i}",
                2 * i + 2,
                i + 1
            )
        });
        let end = format!("%sum0 = add i32 %lane, 1\n{chain}store i32 %sum{loads}, ptr addrspace(1) %at");
        let compiled = compile("gfx942", "", 128, &format!("{opening}{closing}{end}"));
        let buffer = Argument::Buffer(vec![0; 128 * LANES as usize]);
        Launch::new(&[LANES], &[LANES], vec![buffer]).run(&compiled.bytes).unwrap().stall_cycles
    };
    // One by one, each further load would wait 200 cycles.
    assert!(waiting(8) < waiting(1) + 200);
}

#[test]
fn masks_and_values_of_a_deep_nest_are_parked() {
    const DEPTH: u32 = 500;
    let opening = lines(DEPTH, |i| {
        format!(
            "%x{i} = mul i32 %lane, {}
             %c{i} = icmp ugt i32 %lane, {}
             br i1 %c{i}, label %then{i}, label %join{i}
             then{i}:",
            2 * i + 3,
            i / 10
        )
    });
    let closing = lines(DEPTH, |level| {
        let i = DEPTH - 1 - level;
        format!(
            "br label %join{i}
             join{i}:
               %old{i} = load i32, ptr addrspace(1) %at
               %new{i} = add i32 %old{i}, %x{i}
               store i32 %new{i}, ptr addrspace(1) %at"
        )
    });
    let compiled = compile("gfx942", "", 4, &format!("store i32 0, ptr addrspace(1) %at\n{opening}{closing}"));
    let total =
        |lane: u32| (0..DEPTH).filter(|&i| i == 0 || lane > (i - 1) / 10).map(|i| lane * (2 * i + 3)).sum::<u32>();
    assert_eq!(run(&compiled, 4), (0..LANES).flat_map(|lane| total(lane).to_le_bytes()).collect::<Vec<_>>());
}

/// `count` values are live across `middle`, which makes `%t0` from any of them. Then each goes into one sum.
fn crowded(count: u32, middle: &str) -> String {
    let made = lines(count, |i| format!("%w{i} = load volatile i32, ptr addrspace(1) %at\n%x{i} = add i32 %w{i}, {i}"));
    let used = lines(count, |i| {
        format!(
            "%y{i} = load volatile i32, ptr addrspace(1) %at
             %m{i} = mul i32 %t{i}, %y{i}
             %t{} = sub i32 %m{i}, %x{}",
            i + 1,
            i * 7 % count
        )
    });
    format!("{made}{middle}\n{used} store i32 %t{count}, ptr addrspace(1) %at")
}

#[test]
fn gfx1250_spills_only_beyond_its_1024_vgprs() {
    for (count, spills) in [(300, false), (1000, false), (1100, true)] {
        let body = crowded(count, "%t0 = add i32 %x0, %x299");
        let compiled = compile("gfx1250", "", 4, &body);
        let resources = &compiled.kernels[0].resources;
        assert!(resources.vgprs > 256 && (resources.scratch_bytes > 0) == spills, "{}", compiled.kernels[0]);
        assert_eq!(run(&compiled, 4), run(&compile("gfx1201", "", 4, &body), 4));
    }
}

#[test]
fn operands_of_inline_assembly_come_down_from_high_vgprs() {
    let middle = r#"%u = call i32 asm sideeffect "v_xor_b32 $0, $1, $2", "=&v,v,v"(i32 %x599, i32 %x1)
                    %t0 = call i32 asm sideeffect "v_sub_nc_u32 $0, $0, $2", "=v,0,v"(i32 %x400, i32 %u)"#;
    let [high, low] = ["gfx1250", "gfx1201"].map(|cpu| compile(cpu, "", 4, &crowded(600, middle)));
    assert_eq!(high.kernels[0].resources.scratch_bytes, 0);
    assert_eq!(run(&high, 4), run(&low, 4));
}

#[test]
fn scales_of_a_matrix_product_come_down_from_high_vgprs() {
    let middle = "%scale_a = and i32 %x599, u0x7f7f7f7f
                  %scale_b = or i32 %w598, u0x7f7f7f7f
                  %a = load volatile <16 x i32>, ptr addrspace(1) %at
                  %d = call <8 x float> @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4(i32 0, <16 x i32> %a, i32 0,
                      <16 x i32> %a, i16 0, <8 x float> zeroinitializer, i32 0, i32 0, i32 %scale_a, i32 0, i32 0,
                      i32 %scale_b, i1 false, i1 false)
                  %first = extractelement <8 x float> %d, i32 0
                  %t0 = bitcast float %first to i32";
    let [high, low] =
        ["", "\"amdgpu-num-vgpr\"=\"256\""].map(|attribute| compile("gfx1250", attribute, 64, &crowded(600, middle)));
    assert!(high.kernels[0].resources.vgprs > 600 && low.kernels[0].resources.vgprs <= 256);
    assert_eq!(run(&high, 64), run(&low, 64));
}
