//! Functions, kernels and data through a module.

use gcn_isa::{Opcode, Processor, Reg, RegFile, Target};

use super::{Code, CodeBuilder, CodeError, Data, FileType, Inputs, Kernel, Label, Module, Resources};
use crate::assembler::Assembler;
use crate::descriptor::DescriptorField;
use crate::object::{Binding, CodeObjectVersion, Image, Object, Relocation, RelocationKind, SymbolId, Visibility};
use crate::{Inst, Operand, OperandKind, decode};

const PAIR: Reg = Reg::new(RegFile::Scalar, 4, 2);

fn target(cpu: &str) -> Target {
    Target::new(cpu, "").unwrap()
}

/// Takes the low word of the address 8 bytes into `symbol`, in a loop.
fn address_of(target: Target, symbol: SymbolId) -> Code {
    let low = Operand::reg(PAIR.part(0, 2));
    let add = Inst::with_operands(Opcode::S_ADD_U32, [low, Operand::OFF, low, Operand::new(OperandKind::Symbol(0))]);
    let mut code = CodeBuilder::new(target);
    code.bind(Label(3));
    code.push(&Inst::with_operands(Opcode::S_GETPC_B64, [PAIR.into()])).unwrap();
    code.pad_to(12);
    code.push_with_symbol(&add, RelocationKind::Rel32Lo, symbol, 8).unwrap();
    code.branch(Opcode::S_CBRANCH_SCC1, Label(3)).unwrap();
    code.finish(None).unwrap()
}

/// A kernel that refers to a function, which refers to a constant, and a variable of each kind.
fn module(target: Target) -> Object {
    let mut module = Module::new(target, CodeObjectVersion::V6);
    let kernel = module.declare("kernel", Binding::Global, Visibility::Default);
    let [function, constant, pointer, zeros, alias] = ["function", ".Lconstant", "pointer", "zeros", "an alias"]
        .map(|name| module.declare(name, Binding::Local, Visibility::Default));
    module.declare("unused", Binding::Global, Visibility::Default);
    let data = Data { size: 16, alignment: 8, ..Data::default() };
    let relocations = vec![Relocation { offset: 8, kind: RelocationKind::Abs64, symbol: alias, addend: 0 }];
    module.define_data(constant, Data { bytes: vec![1, 2, 3], is_constant: true, ..data.clone() });
    module.define_data(pointer, Data { relocations, is_constant: true, ..data.clone() });
    module.define_data(zeros, data);
    module.define_alias(alias, zeros, 4);
    module.define_function(function, address_of(target, constant), 0);
    let resources = Resources { sgprs: 21, vgprs: 9, uses_vcc: true, scratch_bytes: 12, ..Resources::default() };
    let inputs = Inputs { dispatch_ptr: true, kernarg_segment_ptr: true, ..Inputs::default() };
    module
        .define_kernel(kernel, address_of(target, function), Kernel { resources, inputs, ..Kernel::default() })
        .unwrap();
    module.add_printf_format("1:1:4:%d; \"n\"\n");
    module.finish().unwrap()
}

#[test]
fn a_kernel_loads_with_its_resources() {
    let image = Image::load(&module(target("gfx1100")).write(FileType::Hsaco).unwrap(), 0).unwrap();
    let kernel = image.kernel("kernel").unwrap();
    assert_eq!((kernel.entry % 256, image.function_at(kernel.entry)), (0, Some(("kernel", 0))));
    let fields =
        [DescriptorField::UserSgprCount, DescriptorField::EnablePrivateSegment, DescriptorField::WavefrontSize32];
    assert_eq!(fields.map(|field| kernel.descriptor.get(field)), [4, 1, 1]);
    assert_eq!(kernel.descriptor.vgpr_count(image.target), 16);
}

#[test]
fn a_relative_literal_counts_from_the_last_getpc() {
    let image = Image::load(&module(target("gfx942")).write(FileType::Hsaco).unwrap(), 0).unwrap();
    let entry = image.kernels[0].entry;
    let code = image.segments.iter().find(|it| it.executable).unwrap();
    let literal = i32::from_le_bytes(*code.data[(entry - code.address) as usize + 16..].first_chunk().unwrap());
    assert_eq!(image.function_at((entry + 4).wrapping_add_signed(literal.into())), Some(("function", 8)));
}

#[test]
fn the_assembly_gives_the_same_sections_on_every_processor() {
    for target in Processor::all().iter().map(Processor::target) {
        let direct = module(target);
        let text = direct.to_assembly();
        let again =
            Assembler::new(target).assemble("t.s", &text).object.unwrap_or_else(|errors| panic!("{}", errors[0]));
        let contents = |object: Object| object.sections.into_iter().map(|it| (it.size(), it.name, it.data));
        assert!(text.contains(".amdhsa_next_free_vgpr 9\n") && contents(direct).eq(contents(again)), "{text}");
    }
}

#[test]
fn the_code_is_padded_and_the_descriptor_starts_the_constants() {
    for (cpu, size) in [("gfx900", 280), ("gfx942", 320 + 1024), ("gfx1030", 320 + 192), ("gfx1201", 384 + 384)] {
        let object = module(target(cpu));
        assert_eq!(object.sections[0].size(), size, "{cpu}");
        let descriptor = object.descriptors().next().unwrap().1;
        assert!(object.sections[1].name == ".rodata" && object.sections[1].data.starts_with(descriptor.as_bytes()));
    }
}

#[test]
fn an_input_that_the_processor_lacks_is_refused() {
    let mut module = Module::new(target("gfx1100"), CodeObjectVersion::V6);
    let symbol = module.declare("kernel", Binding::Global, Visibility::Default);
    let kernel = Kernel { inputs: Inputs { flat_scratch_init: true, ..Inputs::default() }, ..Kernel::default() };
    let error = module.define_kernel(symbol, Code::default(), kernel).unwrap_err();
    assert_eq!(error.to_string(), "`.amdhsa_user_sgpr_flat_scratch_init` is not for gfx1100");
}

/// A forward and a backward branch across `gap` bytes, and a near one. Each goes to an `s_sleep` of its label's number.
fn branches(target: Target, gap: usize) -> CodeBuilder {
    let mut code = CodeBuilder::new(target);
    let land = |code: &mut CodeBuilder, number: u32| {
        code.bind(Label(number));
        code.push(&Inst::with_operands(Opcode::S_SLEEP, [Operand::imm(number.into())])).unwrap();
    };
    code.branch(Opcode::S_CBRANCH_SCC1, Label(2)).unwrap();
    land(&mut code, 0);
    code.pad_to(gap);
    land(&mut code, 2);
    code.branch(Opcode::S_CBRANCH_SCC1, Label(1)).unwrap();
    code.branch(Opcode::S_BRANCH, Label(0)).unwrap();
    land(&mut code, 1);
    code
}

/// Runs scalar code from `at` to the next `s_sleep`. Returns its number, the offset after it, and SCC.
fn run_to_sleep(target: Target, code: &[u8], mut at: usize, mut scc: bool) -> (u64, usize, bool) {
    const BASE: u64 = 0xffff_0000;
    let mut pair = [0_u64; 2];
    loop {
        let (packet, size) = decode(target, &code[at..]).unwrap();
        let inst = packet.first();
        let start = at + size;
        let immediate = inst.operands.iter().find_map(|operand| operand.as_imm()).unwrap_or(0);
        at = start;
        match inst.opcode {
            Opcode::S_SLEEP => return (immediate, at, scc),
            Opcode::S_CBRANCH_SCC1 if !scc => {}
            Opcode::S_BRANCH | Opcode::S_CBRANCH_SCC1 => {
                at = start.strict_add_signed(4 * isize::from(immediate as i16))
            }
            Opcode::S_GETPC_B64 => pair = [(BASE + at as u64) & 0xffff_ffff, (BASE + at as u64) >> 32],
            Opcode::S_ADDC_U32 => {
                let half = &mut pair[usize::from(inst.operands[0].as_reg().unwrap().index() - PAIR.index())];
                let sum = *half + immediate + u64::from(scc);
                (*half, scc) = (sum & 0xffff_ffff, sum >> 32 != 0);
            }
            Opcode::S_BITCMP1_B32 => scc = pair[0] & 1 != 0,
            Opcode::S_BITSET0_B32 => pair[0] &= !1,
            Opcode::S_SETPC_B64 => at = ((pair[1] << 32 | pair[0]) - BASE) as usize,
            _ => {}
        }
    }
}

#[test]
fn branches_arrive_and_keep_scc_at_any_distance() {
    for target in ["gfx900", "gfx1201"].map(target) {
        for gap in [64, (1 << 17) - 16, (1 << 17) - 4, 1 << 17, 1 << 18] {
            let code = branches(target, gap).finish(Some(PAIR)).unwrap();
            let run = |at, scc| run_to_sleep(target, code.bytes(), at, scc);
            let (landed, after_gap, scc) = run(0, true);
            assert_eq!((landed, scc, run(0, false).0), (2, true, 0));
            assert_eq!(run(after_gap, true).0, 1);
            assert!(matches!(run(after_gap, false), (0, _, false)));
        }
    }
}

#[test]
fn a_branch_that_cannot_arrive_is_an_error() {
    assert_eq!(branches(target("gfx900"), 1 << 18).finish(None), Err(CodeError::BranchTooFar));
    let mut code = CodeBuilder::new(target("gfx900"));
    code.branch(Opcode::S_BRANCH, Label(7)).unwrap();
    assert_eq!(code.finish(None), Err(CodeError::UnboundLabel(Label(7))));
}
