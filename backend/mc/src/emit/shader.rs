//! What Mesa is told about a shader: pairs of a register's address and its setting, in the order of LLVM's.

use gcn_isa::Notation;

use super::{Code, Kernel, Module};
use crate::descriptor::{Descriptor, DescriptorField as Field};
use crate::object::{CONFIG_SECTION, SymbolId};

/// The stage of a shader, with what only that stage has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ShaderStage {
    /// A compute shader.
    Compute,
    /// A vertex shader.
    Vertex,
    /// A pixel shader.
    Pixel {
        /// The inputs that have VGPRs.
        placed_inputs: u32,
        /// Those of them that the hardware must fill in.
        enabled_inputs: u32,
    },
}

impl Module {
    /// Defines a shader, which takes of the GPU what a kernel of this description would.
    pub fn define_shader(
        &mut self,
        symbol: SymbolId,
        code: Code,
        stage: ShaderStage,
        like: &Kernel,
    ) -> Result<(), String> {
        let target = self.object.target;
        let descriptor = like.descriptor(target, code.bytes.len()).map_err(|error| error.to_string())?;
        let size = |name: &str, bytes: u32| {
            let known = Notation::ShaderSize.subfield(target, name).zip(Notation::ShaderSize.value(target, name));
            let (field, unit) = known.expect("each generation has the field and its unit");
            let units = Some(bytes.div_ceil(unit as u32)).filter(|&units| units <= field.max());
            units
                .map(|units| field.insert(0, units))
                .ok_or_else(|| format!("a shader cannot have {bytes} bytes of {name}"))
        };
        let resources = &like.resources;
        let scratch = size("scratch", resources.scratch_bytes * target.wave_size())?;
        let [modes, inputs] = descriptor.program_resources();
        let counts = descriptor.only(&[Field::VgprBlocks, Field::SgprBlocks]);
        let mut settings = match stage {
            ShaderStage::Compute => vec![
                ("COMPUTE_PGM_RSRC1", modes),
                ("COMPUTE_PGM_RSRC2", inputs | size("lds", resources.lds_bytes)?),
                ("COMPUTE_TMPRING_SIZE", scratch),
            ],
            ShaderStage::Vertex => vec![("SPI_SHADER_PGM_RSRC1_VS", counts), ("SPI_TMPRING_SIZE", scratch)],
            ShaderStage::Pixel { placed_inputs, enabled_inputs } => vec![
                ("SPI_SHADER_PGM_RSRC1_PS", counts),
                ("SPI_TMPRING_SIZE", scratch),
                ("SPI_SHADER_PGM_RSRC2_PS", size("pixel_lds", resources.lds_bytes)?),
                ("SPI_PS_INPUT_ENA", enabled_inputs),
                ("SPI_PS_INPUT_ADDR", placed_inputs),
            ],
        };
        settings.extend([("SPILLED_SGPRS", resources.spilled_sgprs), ("SPILLED_VGPRS", resources.spilled_vgprs)]);

        self.define_function(symbol, code, Descriptor::ENTRY_ALIGNMENT);
        let section = self.aligned_section(CONFIG_SECTION, 1);
        for (name, setting) in settings {
            let address = Notation::ShaderRegister.value(target, name).expect("each generation has the register");
            self.object[section].data.extend([address as u32, setting].map(u32::to_le_bytes).concat());
        }
        Ok(())
    }
}
