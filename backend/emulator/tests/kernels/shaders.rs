//! Shaders in assembly: what they export, and which waits they miss.

use gcn_emulator::{Cause, Error, Export, Scalar, ShaderLaunch};
use gcn_isa::Target;
use gcn_mc::assembler::Assembler;

/// Lanes 0 and 5 are live, and each quad has its own primitive. v0 and v1 are 2.0 and 3.0.
fn run(cpu: &str, code: &str) -> Result<Vec<Export>, Error> {
    let text = format!(
        ".amd_amdgpu_isa \"amdgcn-unknown-unknown--{cpu}\"\n.globl main\n.type main,@function\nmain:\n{}\ns_endpgm\n\
         .size main, .-main\n.section .AMDGPU.config\n.long 0xb028, 0x41\n",
        code.replace('|', "\n")
    );
    let assembly = Assembler::new(Target::new(cpu, "").unwrap()).assemble("test.s", &text);
    let object = assembly.object.unwrap_or_else(|errors| panic!("{errors:#?}"));
    let primitive = |first: f32| vec![[[first, 10.0, 100.0].map(f32::to_bits); 4]];
    let mut launch = ShaderLaunch {
        live: 0b10_0001,
        scalars: vec![Scalar::Word(1 << 16)],
        vectors: [2.0, 3.0].map(|weight| [f32::to_bits(weight); 64]).into(),
        primitives: vec![primitive(1.0), primitive(2.0)],
        ..Default::default()
    };
    Ok(launch.run(&object.write_relocatable().unwrap())?.exports)
}

#[track_caller]
fn misses_a_wait(cpu: &str, code: &str) {
    assert!(matches!(run(cpu, code), Err(Error::Stopped(stop)) if stop.cause == Cause::MissingWait));
}

const EXPORT: &str = "exp mrt0 v2, off, off, off done";
const LOAD: &str = "s_mov_b32 m0, s0 | s_mov_b32 s1, exec_lo | s_wqm_b32 exec_lo, exec_lo | lds_param_load v3, attr0.y";

#[test]
fn each_quad_interpolates_its_own_primitive() {
    let from_the_lds = "s_mov_b32 m0, s0 | s_nop 0 | v_interp_p1_f32 v2, v0, attr0.y | v_interp_p2_f32 v2, v1, attr0.y";
    let in_registers = format!(
        "{LOAD} | s_mov_b32 exec_lo, s1 | v_interp_p10_f32 v2, v3, v0, v3 | v_interp_p2_f32 v2, v3, v1, v2 wait_exp:7"
    );
    for (cpu, code) in [("gfx900", from_the_lds), ("gfx1030", from_the_lds), ("gfx1100", &in_registers)] {
        let [export] = &run(cpu, &format!("{code} | {EXPORT}")).unwrap()[..] else { panic!("one export") };
        assert_eq!((&export.target[..], export.lanes, export.is_done), ("mrt0", 0b10_0001, true));
        let [Some(x), None, None, None] = export.components else { panic!("one component") };
        assert_eq!([x[0], x[5]].map(f32::from_bits), [321.0, 322.0]);
    }
}

#[test]
fn an_export_holds_its_source_and_exec() {
    for write in ["v_mov_b32 v2, 0", "s_mov_b32 exec_lo, 1"] {
        misses_a_wait("gfx1030", &format!("{EXPORT} | {write}"));
        run("gfx1030", &format!("{EXPORT} | s_waitcnt expcnt(0) | {write}")).unwrap();
    }
}

#[test]
fn an_attribute_must_be_awaited() {
    misses_a_wait("gfx1100", &format!("{LOAD} | v_interp_p10_f32 v2, v3, v0, v3 wait_exp:1"));
}
