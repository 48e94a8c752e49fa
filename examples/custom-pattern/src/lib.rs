//! Two patterns of our own for gcn, and a compiler that uses them.

use gcn::{Compiler, Options, Patterns, gcn_pattern};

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

/// Both patterns.
pub static PATTERNS: [&Patterns; 2] = [&SHIFT_BELOW, &IS_ODD];

/// A compiler that tries them first.
pub fn compiler(options: Options) -> Compiler {
    Compiler::new(options).with_patterns(&PATTERNS)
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
