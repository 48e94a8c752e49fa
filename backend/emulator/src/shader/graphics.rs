//! The instructions that reach the rest of the graphics pipeline: for attributes, for samples, and to export.

use gcn_isa::{Flags, Modifier, Notation, Opcode, Reg, Target};
use gcn_mc::Inst;

use super::{Attribute, Export, Sample};
use crate::alu::{Interpolation, Parameters};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::{MAX_LANES, Wave, lanes_in};

/// In words.
const LONGEST_ADDRESS: usize = 16;

/// The rest of the pipeline.
pub struct Graphics {
    pub primitives: Vec<Vec<Attribute>>,
    pub texture: Option<fn(Sample<'_>) -> [u32; 4]>,
    pub exports: Vec<Export>,
}

/// Such an instruction, ready to run.
pub struct Op {
    target: Target,
    inst: Inst,
    kind: Kind,
}

enum Kind {
    Export,
    LoadAttribute,
    Interpolate(Interpolation),
    Sample,
}

impl Op {
    /// `None` if it is no such instruction, or one that is not emulated.
    pub fn new(target: Target, inst: &Inst) -> Option<Box<Self>> {
        let is_plain =
            [Modifier::D16, Modifier::Tfe, Modifier::Lwe, Modifier::RowEn].iter().all(|&it| inst.modifier(it) == 0);
        let kind = match inst.opcode {
            _ if !is_plain => return None,
            Opcode::EXP => Kind::Export,
            Opcode::LDS_PARAM_LOAD => Kind::LoadAttribute,
            opcode if opcode.flags().contains(Flags::IMAGE) => inst.operand("ssamp").map(|_| Kind::Sample)?,
            _ => Kind::Interpolate(Interpolation::new(target, inst)?),
        };
        Some(Box::new(Self { target, inst: *inst, kind }))
    }

    /// A kernel has no `graphics`.
    pub fn execute(&self, wave: &mut Wave, graphics: Option<&mut Graphics>) -> Checked {
        let not_emulated = || crate::program::not_emulated(self.target, &self.inst);
        let graphics = graphics.ok_or_else(not_emulated)?;
        match &self.kind {
            Kind::Export => graphics.exports.push(self.export(wave)),
            Kind::Interpolate(step) => {
                let parameters = self.parameters(wave, graphics)?;
                step.execute(wave, &parameters);
            }
            Kind::LoadAttribute => {
                let parameters = self.parameters(wave, graphics)?;
                let row = operand::row(&self.inst, "d").ok_or_else(not_emulated)?;
                for quad in lanes_in(wave.exec()).map(|lane| lane / 4) {
                    let [p0, p10, p20] = parameters[quad];
                    wave.vectors[row][4 * quad..][..4].copy_from_slice(&[p0, p10, p20, 0]);
                }
            }
            Kind::Sample => self.sample(wave, graphics.texture.ok_or_else(not_emulated)?),
        }
        Ok(())
    }

    fn number(&self, name: &str) -> Option<usize> {
        Some(self.inst.operand(name)?.as_imm()? as usize)
    }

    fn export(&self, wave: &Wave) -> Export {
        let number = self.number("target").unwrap_or(0) as i32;
        let target = Notation::ExportTarget.word(self.target, number).map_or(number.to_string(), |word| {
            let index = if word.numbers.is_some() { (number - word.value).to_string() } else { String::new() };
            [word.text(), &index].concat()
        });
        let components =
            ["src0", "src1", "src2", "src3"].map(|name| Some(wave.vectors[operand::row(&self.inst, name)?]));
        Export { target, lanes: wave.exec(), components, is_done: self.inst.modifier(Modifier::Done) != 0 }
    }

    /// Those of the channel that the instruction names, if it names one, in each quad that has an active lane.
    fn parameters(&self, wave: &Wave, graphics: &Graphics) -> Checked<Parameters> {
        let mut parameters = [[0; 3]; MAX_LANES / 4];
        let Some(number) = self.number("attr") else { return Ok(parameters) };
        let field = |notation: Notation, name, word: u32| {
            notation.subfield(self.target, name).expect("the notation has the field").extract(word) as usize
        };
        let [attribute, channel] = ["attr", "channel"].map(|name| field(Notation::Attribute, name, number as u32));
        let starts = field(Notation::PrimitiveMask, "starts", wave.scalar(Reg::M0));
        for quad in lanes_in(wave.exec()).map(|lane| lane / 4) {
            let primitive = (starts & ((1 << quad) - 1)).count_ones() as usize;
            let found = graphics.primitives.get(primitive).and_then(|attributes| attributes.get(attribute));
            let missing = || Cause::Address.fault(format_args!("primitive {primitive} has no attribute {attribute}"));
            parameters[quad] = found.ok_or_else(missing)?[channel];
        }
        Ok(parameters)
    }

    fn sample(&self, wave: &mut Wave, texture: fn(Sample<'_>) -> [u32; 4]) {
        let inst = &self.inst;
        let Some(result) = operand::row(inst, "vdst") else { return };
        let registers = operand::register(inst, "vaddr").into_iter().chain(inst.addresses.iter());
        let rows = registers.flat_map(|reg| Wave::row(reg)..Wave::row(reg) + usize::from(reg.dwords()));
        let mut rows: Vec<_> = rows.collect();
        // Before gfx10 the image's descriptor says how long an address is.
        if let [first] = rows[..] {
            rows.extend(first + 1..(first + LONGEST_ADDRESS).min(wave.vectors.len()));
        }
        let address: Vec<_> = rows.iter().map(|&row| wave.vectors[row]).collect();
        let is_gather = inst.opcode.image_shape().is_some_and(|shape| shape.gathers);
        let wanted = if is_gather { 0xf } else { inst.modifier(Modifier::Dmask) as u64 };
        for lane in lanes_in(wave.exec()) {
            let quad = std::array::from_fn(|place| address.iter().map(|word| word[lane / 4 * 4 + place]).collect());
            let texel = texture(Sample { opcode: inst.opcode, quad: &quad, lane: lane % 4 });
            for (row, component) in (result..).zip(lanes_in(wanted)) {
                wave.vectors[row][lane] = texel[component];
            }
        }
    }
}
