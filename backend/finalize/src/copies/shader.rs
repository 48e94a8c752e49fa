//! What a shader does before its first instruction, and before its epilog.

use gcn_isa::{Notation, Opcode, Reg, RegFile, System};
use gcn_mir::{Error, Memory, Operand, Result, Shader, Space, Stage, Symbols};

use super::Lowering;
use super::moves::word;

impl Lowering<'_> {
    pub(super) fn start_shader(&mut self, shader: Shader, symbols: &Symbols) -> Result<()> {
        let resources = self.frame.resources;
        if let Some(resource) = resources.scratch_resource(self.target).filter(|_| resources.scratch_bytes > 0) {
            self.make_scratch_resource(shader, resource, symbols)?;
        }
        // This comes before any copy of an input, which would leave out the helpers.
        if let Some(first_lanes) = self.frame.resources.first_lanes(self.target) {
            let opcodes = self.target.mask_opcodes();
            let exec = Operand::from(self.target.exec());
            self.frame.count(first_lanes);
            self.push(opcodes.mov, &[first_lanes.into(), exec]);
            self.push(opcodes.whole_quads, &[exec, Reg::SCC.into(), exec]);
        }
        Ok(())
    }

    /// The driver gives the first two words: as the implicit pointer, behind it, or as the values of two symbols.
    fn make_scratch_resource(&mut self, shader: Shader, resource: Reg, symbols: &Symbols) -> Result<()> {
        let source = self.source;
        let lacks = |what: &str| Error::invalid(source, format!("the scratch memory of this shader needs {what}"));
        let base = Operand::from(resource.part(0, 4));
        let pointer = Operand::from(Shader::IMPLICIT_POINTER);
        if !shader.has_implicit_pointer {
            for (index, name) in (0..).zip(System::SCRATCH_SYMBOLS) {
                let (symbol, _) = symbols.iter().find(|(_, data)| data.name == name).ok_or_else(|| lacks(name))?;
                self.push(Opcode::S_MOV_B32, &[word(base, index), Operand::Symbol(symbol)]);
            }
        } else if shader.stage == Stage::Compute {
            self.push(Opcode::S_MOV_B64, &[base, pointer]);
        } else {
            let load = self.push(Opcode::S_LOAD_B64, &[base, pointer, Operand::Off]);
            self.func[load].memory = Memory::plain(Space::Constant, 2);
        }
        let options = Notation::ScratchOptions.value(self.target, "options");
        let stride = Notation::BufferOptions.subfield(self.target, "index_stride");
        let (options, stride) = options.zip(stride).expect("scratch memory is a buffer here");
        let options = stride.insert(options as u32, (self.target.wave_size() / 8).ilog2());
        for (index, bits) in [(2, u32::MAX), (3, options)] {
            self.push(Opcode::S_MOV_B32, &[word(resource.into(), index), Operand::imm(bits)]);
        }
        let registers = self.frame.resources.shader.ok_or_else(|| lacks("its fixed registers"))?;
        self.add_to_pair(resource, resource, Reg::new(RegFile::Scalar, registers.input_sgprs, 1));
        Ok(())
    }

    /// The epilog is out of sight, as a caller is. So a return stands for it until waits and hazards are settled.
    pub(super) fn return_to_epilog(&mut self) {
        let exec = Operand::from(self.target.exec());
        let returns_whole_quads = self.func.attributes.shader.is_some_and(|shader| shader.returns_whole_quads);
        if let Some(first_lanes) = self.frame.resources.first_lanes(self.target).filter(|_| returns_whole_quads) {
            self.push(self.target.mask_opcodes().mov, &[exec, first_lanes.into()]);
        }
        self.push(Opcode::S_SETPC_B64, &[Reg::EXEC.into()]);
    }
}
