//! Patterns and a pass of our own for gcn, and a compiler that uses them.

use gcn::mir::{Function, InstFlags};
use gcn::{Compiler, Options, Pass, Patterns, gcn_pattern};

/// A renderer. Multiplying by `2^n + 1` is one shift and add, which takes a quarter of the time.
#[gcn_pattern(VectorPat<(mul i32:$x, $factor), (V_LSHL_ADD_U32 $x, (shift_below $factor), $x)>)]
fn shift_below(factor: u32) -> Option<u32> {
    factor.checked_sub(1).filter(|power| power.is_power_of_two()).map(u32::trailing_zeros)
}

/// A guard. Multiplying by an odd number keeps the lowest bit.
#[gcn_pattern(Combine<(and (mul i32:$x, $factor), 1), (and $x, 1), (all (is_odd $factor))>)]
fn is_odd(factor: u32) -> bool {
    factor % 2 == 1
}

/// A call by name. A library's function becomes one instruction where its amount is a constant.
#[gcn_pattern(VectorPat<(i32 (call "rotate_left", i32:$x, i32:$by)), (V_ALIGNBIT_B32 $x, $x, (to_the_right $by))>)]
fn to_the_right(by: u32) -> u32 {
    by.wrapping_neg() % 32
}

/// All three.
pub static PATTERNS: [&Patterns; 3] = [&SHIFT_BELOW, &IS_ODD, &TO_THE_RIGHT];

/// A pass. It lets every division and function of floats be approximate.
fn approximate(func: &mut Function) {
    for inst in func.all_insts().collect::<Vec<_>>() {
        func[inst].flags |= InstFlags::AFN;
    }
}

/// A compiler that tries the patterns first, and runs the pass.
pub fn compiler(options: Options) -> Compiler {
    let after = Pass::named("optimize").expect("gcn has this pass");
    Compiler::new(options).with_patterns(&PATTERNS).with_pass("approximate", after, |func, _| {
        approximate(func);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use gcn::emulator::{Argument, Launch};
    use gcn::{Compiler, FileType, Options};

    /// Each work-item turns its word `x` into `1025 * x ^ (77 * x & 1)`.
    const KERNEL: &str = "
        declare i32 @llvm.amdgcn.workitem.id.x()
        define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
          %old = load i32, ptr addrspace(1) %place
          %scaled = mul i32 %old, 1025
          %hash = mul i32 %old, 77
          %bit = and i32 %hash, 1
          %new = xor i32 %scaled, %bit
          store i32 %new, ptr addrspace(1) %place
          ret void
        }";

    fn compile(compiler: fn(Options) -> Compiler, file_type: FileType) -> Vec<u8> {
        let options = Options { cpu: Some("gfx1100".into()), file_type, ..Options::default() };
        compiler(options).compile(KERNEL.as_bytes()).unwrap().bytes
    }

    #[test]
    fn the_patterns_are_right() {
        assert_eq!(gcn::check_patterns(&super::PATTERNS).unwrap().checked.len(), 2);
    }

    #[test]
    fn the_code_changes() {
        let [before, after] =
            [Compiler::new, super::compiler].map(|it| String::from_utf8(compile(it, FileType::Asm)).unwrap());
        assert!(before.contains("v_mul_lo_u32"), "{before}");
        assert!(after.contains("v_lshl_add_u32") && !after.contains("v_mul"), "{after}");
    }

    #[test]
    fn the_call_and_the_division_are_short() {
        let source = "
            declare i32 @rotate_left(i32, i32)
            define float @f(i32 %x, float %y) {
              %turned = call i32 @rotate_left(i32 %x, i32 5)
              %float = bitcast i32 %turned to float
              %quotient = fdiv float %float, %y
              ret float %quotient
            }";
        let options = Options { file_type: FileType::Asm, ..Options::for_cpu("gfx1100") };
        let text = String::from_utf8(super::compiler(options).compile(source.as_bytes()).unwrap().bytes).unwrap();
        assert!(text.contains("v_alignbit_b32 v0, v0, v0, 27") && !text.contains("v_div_fixup"), "{text}");
    }

    #[test]
    fn the_result_does_not() {
        let inputs = || (0..64_u32).map(|id| id.wrapping_mul(0x9e37_79b9));
        let expected: Vec<u8> = inputs().flat_map(|old| (old.wrapping_mul(1025) ^ old & 1).to_le_bytes()).collect();
        for compiler in [Compiler::new, super::compiler] {
            let buffer = Argument::Buffer(inputs().flat_map(u32::to_le_bytes).collect());
            let mut launch = Launch::new(&[64], &[64], vec![buffer]);
            launch.run(&compile(compiler, FileType::Hsaco)).unwrap();
            assert_eq!(launch.arguments[0].as_buffer(), Some(&expected[..]));
        }
    }
}
