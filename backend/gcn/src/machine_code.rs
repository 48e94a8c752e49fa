//! Assembly text to code objects, and back.

use gcn_isa::Target;
use gcn_mc::assembler::Assembler;
use gcn_mc::object::CodeObject;

use crate::{Error, FileType, Options};

/// Assembles text in LLVM's AMDGPU syntax.
///
/// Of the options, the processor, the features and the file type count. Without a processor, `.amdgcn_target` decides.
/// No file is opened; [`mc::assembler`](crate::mc::assembler) can follow `.include`.
///
/// ```
/// let code = gcn::assemble("double:\n v_add_f32 v0, v0, v0\n s_setpc_b64 s[30:31]", &gcn::Options::for_cpu("gfx942"))?;
/// assert!(gcn::disassemble(&code)?.contains("v_add_f32_e32 v0, v0, v0"));
/// # Ok::<(), gcn::Error>(())
/// ```
pub fn assemble(text: &str, options: &Options) -> Result<Vec<u8>, Error> {
    let cpu = options.cpu.as_deref().or_else(|| Assembler::stated_processor(text)).ok_or(Error::NoProcessor)?;
    let self_contained = options.file_type == FileType::Hsaco;
    let assembler = Assembler { self_contained, ..Assembler::new(Target::new(cpu, &options.features)?) };
    Ok(assembler.assemble("assembly", text).object.map_err(Error::Assembly)?.write(options.file_type)?)
}

/// Prints a code object or a relocatable object as text that [`assemble`] takes.
pub fn disassemble(object: &[u8]) -> Result<String, Error> {
    Ok(CodeObject::parse(object)?.disassemble(false))
}
