//! Wraps a few instructions as a kernel with one buffer of 32-bit words.
//!
//! They start with the buffer's address in `s[4:5]`, the work-item's id in `v0`, and four times that in `v1`.

#![allow(dead_code, reason = "the benchmark uses a part")]

use gcn_emulator::{Argument, Cause, Error, Launch, Stats, Stop};
use gcn_isa::{Feature, Target};
use gcn_mc::assembler::Assembler;

/// The words of the buffer. Each starts as its own index.
pub const WORDS: u32 = 256;

pub struct Kernel {
    target: Target,
    code: String,
    directives: Vec<String>,
    /// Further entries of `.args`, and further keys of the kernel's metadata.
    pub arguments: String,
    pub metadata: String,
    pub metadata_group_size: u32,
    pub launch: Launch,
}

impl Kernel {
    /// `cpu` may end in `-w64`. Instructions are separated by `|`. Four work-items run them.
    pub fn new(cpu: &str, body: &str) -> Self {
        Self::bare(cpu, &format!("s_load_dwordx2 s[4:5], s[0:1], 0 | s_waitcnt 0 | v_lshlrev_b32 v1, 2, v0 | {body}"))
    }

    /// The same without the instructions that set `s[4:5]` and `v1`.
    pub fn bare(cpu: &str, code: &str) -> Self {
        let (cpu, mattr) = cpu.strip_suffix("-w64").map_or((cpu, ""), |cpu| (cpu, "+wavefrontsize64"));
        let target = Target::new(cpu, if cpu.starts_with("gfx9") { "-xnack" } else { mattr }).unwrap();
        let words = (0..WORDS).flat_map(u32::to_le_bytes).collect();
        let launch = Launch::new(&[4], &[4], vec![Argument::Buffer(words)]);
        let code = code.replace('|', "\n");
        let kernel = Self {
            target,
            code,
            directives: Vec::new(),
            arguments: String::new(),
            metadata: String::new(),
            metadata_group_size: 256,
            launch,
        };
        let kernel = kernel.with("user_sgpr_kernarg_segment_ptr 1").with("next_free_vgpr 48").with("next_free_sgpr 32");
        let kernel = kernel.with("group_segment_fixed_size 1024").with("float_denorm_mode_32 3");
        if target.has(Feature::Agprs) { kernel.with("accum_offset 40") } else { kernel }
    }

    /// Sets an `.amdhsa_` directive.
    pub fn with(mut self, directive: &str) -> Self {
        self.directives.retain(|old| old.split(' ').next() != directive.split(' ').next());
        self.directives.push(directive.into());
        self
    }

    /// Gives each lane 64 bytes of scratch, on a processor that sets it up by itself.
    pub fn with_scratch(self) -> Self {
        self.with("enable_private_segment 1").with("private_segment_fixed_size 64")
    }

    /// Launches one group of this many work-items.
    pub fn items(self, count: u32) -> Self {
        self.grid(&[count], &[count])
    }

    pub fn grid(mut self, global: &[u32], local: &[u32]) -> Self {
        (self.launch.global, self.launch.local) = (global.into(), local.into());
        self
    }

    pub fn code_object(&self) -> Vec<u8> {
        let Self { code, arguments, metadata, metadata_group_size, .. } = self;
        let directives: String = self.directives.iter().map(|directive| format!(".amdhsa_{directive}\n")).collect();
        let text = format!(
            ".text\n.globl test\n.p2align 8\n.type test,@function\ntest:\n{code}\ns_endpgm\n\
             .rodata\n.p2align 6\n.amdhsa_kernel test\n{directives}.end_amdhsa_kernel\n\
             .amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n  - {{ {metadata} .name: test, .symbol: test.kd, \
             .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: {}, \
             .kernarg_segment_size: 8, .kernarg_segment_align: 8, .max_flat_workgroup_size: {metadata_group_size}, .sgpr_count: 0, \
             .vgpr_count: 0, .args: [{{ .offset: 0, .size: 8, .value_kind: global_buffer }} {arguments}] }}\n\
             .end_amdgpu_metadata\n",
            self.target.wave_size()
        );
        let assembly = Assembler::new(self.target).assemble("test.s", &text);
        assembly.object.unwrap_or_else(|errors| panic!("{errors:#?}")).link().unwrap()
    }

    pub fn run(&mut self) -> Result<Stats, Error> {
        self.launch.run(&self.code_object())
    }

    /// The buffer after a run that must succeed.
    #[track_caller]
    pub fn words(mut self) -> Vec<u32> {
        self.run().unwrap_or_else(|error| panic!("{error}"));
        self.launch.arguments[0].as_buffer().unwrap().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// What each work-item has in `v2` at the end.
    #[track_caller]
    pub fn v2(mut self) -> Vec<u32> {
        self.code += "\ns_waitcnt 0\ns_nop 7\nglobal_store_dword v1, v2, s[4:5]";
        let items = self.launch.local.iter().product::<u32>() as usize;
        self.words()[..items].to_vec()
    }

    /// The stop of a run that must be stopped for this cause.
    #[track_caller]
    pub fn stop(mut self, cause: Cause) -> Stop {
        match self.run() {
            Err(Error::Stopped(stop)) if stop.cause == cause => *stop,
            other => panic!("expected a stop for {cause:?}, but got {other:#?}"),
        }
    }

    #[track_caller]
    pub fn stats(mut self) -> Stats {
        self.run().unwrap_or_else(|error| panic!("{error}"))
    }
}

/// What the first four lanes have stored.
#[track_caller]
pub fn v2(kernel: Kernel) -> Vec<u32> {
    kernel.words()[..4].to_vec()
}

/// Asserts that a kernel stops for this cause, with a message that has this text.
#[track_caller]
pub fn stops(kernel: Kernel, cause: Cause, text: &str) {
    let message = kernel.stop(cause).message;
    assert!(message.contains(text), "{message}");
}
