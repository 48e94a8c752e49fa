//! gcn, built with the definitions of `own.td`. `.cargo/config.toml` names that file.

pub use gcn::*;

#[cfg(test)]
mod tests {
    use gcn::emulator::{Argument, Launch};
    use gcn::{Compiler, FileType, Options};

    /// Each work-item mixes its word with its id five times. More values are alive than the class has members.
    const KERNEL: &str = "
        declare i32 @llvm.amdgcn.workitem.id.x()
        define amdgpu_kernel void @mix(ptr addrspace(1) %words) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %place = getelementptr i32, ptr addrspace(1) %words, i32 %id
          %x0 = load i32, ptr addrspace(1) %place
          %p1 = mul i32 %x0, %x0
          %x1 = xor i32 %p1, %id
          %p2 = mul i32 %x1, %x0
          %x2 = xor i32 %p2, %id
          %p3 = mul i32 %x2, %x1
          %x3 = xor i32 %p3, %x0
          %p4 = mul i32 %x3, %x2
          %x4 = xor i32 %p4, %x1
          %p5 = mul i32 %x4, %x0
          %x5 = xor i32 %p5, %x3
          store i32 %x5, ptr addrspace(1) %place
          ret void
        }";

    fn expected(x0: u32, id: u32) -> u32 {
        let mix = |a: u32, b, c| a.wrapping_mul(b) ^ c;
        let x1 = mix(x0, x0, id);
        let x2 = mix(x1, x0, id);
        let x3 = mix(x2, x1, x0);
        mix(mix(x3, x2, x1), x0, x3)
    }

    fn compile(cpu: &str, file_type: FileType) -> Vec<u8> {
        let options = Options { file_type, verify: true, ..Options::for_cpu(cpu) };
        Compiler::new(options).compile(KERNEL.as_bytes()).unwrap().bytes
    }

    /// The operands of each use of the new instruction.
    fn uses(cpu: &str) -> Vec<Vec<String>> {
        let text = String::from_utf8(compile(cpu, FileType::Asm)).unwrap();
        let operands = text.lines().filter_map(|line| line.trim().strip_prefix("v_mul_xor_b32 "));
        operands.map(|list| list.split(", ").map(str::to_owned).collect()).collect()
    }

    #[test]
    fn only_the_new_processor_has_the_instruction() {
        assert_eq!([uses("gfx1190").len(), uses("gfx1102").len()], [5, 0]);
    }

    #[test]
    fn the_allocator_keeps_to_the_class_and_takes_its_members_in_order() {
        let uses = uses("gfx1190");
        assert!(uses.iter().flat_map(|operands| &operands[..3]).all(|reg| ["v5", "v7", "v9"].contains(&reg.as_str())));
        let mut first_sources = uses[0][1..3].to_vec();
        first_sources.sort();
        assert_eq!(first_sources, ["v5", "v9"]);
    }

    #[test]
    fn the_assembler_keeps_to_it_too() {
        let assemble = |text| gcn::assemble(text, &Options::for_cpu("gfx1190"));
        assert!(assemble("v_mul_xor_b32 v5, v7, v9, v0").is_ok());
        assert!(assemble("v_mul_xor_b32 v5, v8, v9, v0").is_err());
    }

    #[test]
    fn the_emulator_runs_it() {
        let inputs = || (0..64_u32).map(|id| (id.wrapping_mul(0x9e37_79b9), id));
        let buffer = Argument::Buffer(inputs().flat_map(|(word, _)| word.to_le_bytes()).collect());
        let mut launch = Launch::new(&[64], &[64], vec![buffer]);
        launch.run(&compile("gfx1190", FileType::Hsaco)).unwrap();
        let wanted: Vec<u8> = inputs().flat_map(|(word, id)| expected(word, id).to_le_bytes()).collect();
        assert_eq!(launch.arguments[0].as_buffer(), Some(&wanted[..]));
    }
}
