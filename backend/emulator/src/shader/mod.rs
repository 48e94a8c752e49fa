//! The library's entry point for a graphics shader: one wave, from its first registers to its exports.

mod graphics;

use std::collections::HashMap;

use gcn_isa::hazards::Groups;
use gcn_isa::{Counter, Feature, Flags, Modifier, Notation, Reg, System, Target};
use gcn_mc::descriptor::Descriptor;
use gcn_mc::object::{CONFIG_SECTION, CodeObject, Object, Place, SymbolKind};

pub(crate) use self::graphics::{Graphics, Op};
use crate::error::{Cause, Checked, Error};
use crate::launch::Launch;
use crate::memory::{self, Direction, Global, MAX_BUFFER_SIZE, MAX_BUFFERS, SCRATCH_BASE, View};
use crate::program::{Allocation, Program};
use crate::step::{Context, Shared, State};
use crate::wave::{FILE_SIZE, Lanes, MAX_LANES, Mode, Wave};
use crate::{dispatch, garbage, listing};

/// What one SGPR, or a pair of them, starts with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scalar {
    /// These bits.
    Word(u32),
    /// The address of this one of [`ShaderLaunch::memory`], in two SGPRs.
    Address(usize),
}

/// P0, P10 and P20 of each of the four channels of an attribute, as bits.
pub type Attribute = [[u32; 3]; 4];

/// What one lane asks of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// The instruction, which says what the words of an address mean.
    pub opcode: gcn_isa::Opcode,
    /// The words of the address in each lane of the quad, whether that is active or not. Other words may follow.
    pub quad: &'a [Vec<u32>; 4],
    /// The lane's own place in the quad.
    pub lane: usize,
}

/// One wave of a shader.
#[derive(Clone, Debug)]
pub struct ShaderLaunch {
    /// Whether the code is for 64 lanes, where the processor has the choice. The object does not say.
    pub is_wave64: bool,
    /// The `inreg` arguments. Mesa's implicit pointer, and the offset into scratch memory, are added.
    pub scalars: Vec<Scalar>,
    /// The first VGPRs, in all lanes.
    pub vectors: Vec<Lanes>,
    /// The lanes that are active at the start.
    pub live: u64,
    /// The attributes of each primitive. M0 says which quad belongs to which.
    pub primitives: Vec<Vec<Attribute>>,
    /// Buffers in global memory. After the run they are what the shader left there.
    pub memory: Vec<Vec<u8>>,
    /// Gives the four components of each sample and gather. Without it, those are not emulated.
    pub texture: Option<fn(Sample<'_>) -> [u32; 4]>,
    /// The floating-point mode.
    pub mode: Mode,
    /// The most instructions to run.
    pub max_steps: u64,
}

impl Default for ShaderLaunch {
    fn default() -> Self {
        Self {
            is_wave64: false,
            scalars: Vec::new(),
            vectors: Vec::new(),
            live: u64::MAX,
            primitives: Vec::new(),
            memory: Vec::new(),
            texture: None,
            mode: Mode::SHADER,
            max_steps: Launch::DEFAULT_GROUP_STEPS,
        }
    }
}

/// One export.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Export {
    /// Where it goes, as in assembly: `mrt0`, `pos0` or `null`.
    pub target: String,
    /// The active lanes.
    pub lanes: u64,
    /// The register of each component that is enabled. With `compr`, two components have the same.
    pub components: [Option<Lanes>; 4],
    /// Whether it is the last of its kind.
    pub is_done: bool,
}

/// What a shader has given.
pub struct Shaded {
    /// Its exports, in order.
    pub exports: Vec<Export>,
    /// The registers that it leaves to its epilog, unless it has ended the wave.
    pub returned: Option<Wave>,
}

/// The register settings of an object.
struct Settings {
    target: Target,
    pairs: Vec<[u32; 2]>,
}

impl Settings {
    fn new(object: &Object, target: Target) -> Self {
        let sections = object.sections.iter().filter(|section| section.name == CONFIG_SECTION);
        let words: Vec<u32> =
            sections.flat_map(|it| it.data.as_chunks().0).map(|&word| u32::from_le_bytes(word)).collect();
        Self { target, pairs: words.as_chunks().0.to_vec() }
    }

    /// The setting of the register whose name has this part.
    fn get(&self, part: &str) -> Option<u32> {
        let is_meant = |address: u32| {
            Notation::ShaderRegister.word(self.target, address as i32).is_some_and(|word| word.text().contains(part))
        };
        self.pairs.iter().find(|pair| is_meant(pair[0])).map(|pair| pair[1])
    }

    /// The bytes that a field of that register stands for.
    fn size(&self, part: &str, field: &str) -> usize {
        let known =
            Notation::ShaderSize.subfield(self.target, field).zip(Notation::ShaderSize.value(self.target, field));
        known.zip(self.get(part)).map_or(0, |((field, unit), word)| field.extract(word) as usize * unit as usize)
    }
}

impl ShaderLaunch {
    /// Runs the shader of a relocatable object for Mesa, which must have no other function.
    pub fn run(&mut self, object: &[u8]) -> Result<Shaded, Error> {
        let refuse = |problem: &str| Error::CodeObject(problem.into());
        let mut object = CodeObject::parse(object).map_err(|error| refuse(&error.to_string()))?.object;
        let target = object.target.with(Feature::Wave64, true).filter(|_| self.is_wave64).unwrap_or(object.target);
        let settings = Settings::new(&object, target);
        let functions: Vec<_> = object.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function).collect();
        let (&[function], Some(counts)) = (&functions[..], settings.get("RSRC1")) else {
            return Err(refuse("the object must have one function, and the register settings of a shader"));
        };
        let size = function.size;
        let allocation = Allocation::new(target, &Descriptor::of_shader(target, counts));
        let scratch = memory::scratch_resource(target);
        for (name, word) in System::SCRATCH_SYMBOLS.into_iter().zip(scratch) {
            for symbol in object.symbols.iter_mut().filter(|symbol| symbol.name == name) {
                symbol.place = Place::Absolute(word.into());
            }
        }
        let (image, image_base, mut global) =
            dispatch::load(&object.link().map_err(|error| refuse(&error.to_string()))?)?;
        let entry = image.functions.first().ok_or_else(|| refuse("the shader is not defined"))?.0;

        let mut words = Vec::new();
        if object.system == System::Mesa && settings.get("COMPUTE").is_some() {
            words.extend(&scratch[..2]);
        } else if object.system == System::Mesa {
            let bytes = scratch.map(u32::to_le_bytes).concat();
            words.extend(halves(global.allocate("the scratch resource", bytes, Direction::Read)));
        }
        self.check(allocation, words.len()).map_err(Error::Launch)?;
        let addresses = self.place_memory(&mut global);
        for &scalar in &self.scalars {
            match scalar {
                Scalar::Word(word) => words.push(word),
                Scalar::Address(index) => words.extend(halves(addresses[index])),
            }
        }
        let mut context = self.start(target, settings.size("TMPRING", "scratch"), words, entry);
        let lds_bytes = settings.size("COMPUTE_PGM_RSRC2", "lds") + settings.size("RSRC2_PS", "pixel_lds");
        let mut shared =
            Shared::new(target, allocation, image.is_compiled_by_gcn, View::Direct(&mut global), lds_bytes);
        shared.local.barrier = crate::barrier::Barrier::new(1);
        shared.graphics =
            Some(Graphics { primitives: self.primitives.clone(), texture: self.texture, exports: Vec::new() });

        let mut program = Program::new(target, &image, allocation, image.is_compiled_by_gcn);
        let outcome = run_to(entry + size, &mut context, &mut program, &mut shared, self.max_steps);
        let exports = shared.graphics.take().map(|graphics| graphics.exports).unwrap_or_default();
        self.memory = addresses.into_iter().map(|address| global.release(address)).collect();
        let code = listing::Code { target, image: &image, image_base };
        outcome.map_err(|fault| Error::Stopped(Box::new(listing::stop(code, &context, *fault, [0; 3], 0))))?;
        Ok(Shaded { exports, returned: (context.state != State::Ended).then_some(context.wave) })
    }

    fn check(&self, allocation: Allocation, first_sgpr: usize) -> Result<(), String> {
        let mut sgprs = first_sgpr;
        for &scalar in &self.scalars {
            sgprs += match scalar {
                Scalar::Word(_) => 1,
                Scalar::Address(index) if index < self.memory.len() => 2,
                Scalar::Address(index) => return Err(format!("there is no buffer {index} to take the address of")),
            };
        }
        if self.memory.len() > MAX_BUFFERS || self.memory.iter().any(|bytes| bytes.len() as u64 > MAX_BUFFER_SIZE) {
            return Err(format!("a launch has at most {MAX_BUFFERS} buffers of {MAX_BUFFER_SIZE} bytes"));
        }
        if sgprs > allocation.sgprs as usize || self.vectors.len() > allocation.vgprs as usize {
            let Allocation { sgprs, vgprs, .. } = allocation;
            return Err(format!("more registers are given than the shader has: {sgprs} SGPRs and {vgprs} VGPRs"));
        }
        Ok(())
    }

    fn place_memory(&mut self, global: &mut Global) -> Vec<u64> {
        let buffers = std::mem::take(&mut self.memory).into_iter().enumerate();
        buffers.map(|(index, bytes)| global.allocate(format!("buffer {index}"), bytes, Direction::Write)).collect()
    }

    fn start(&self, target: Target, scratch_bytes: usize, mut sgprs: Vec<u32>, entry: u64) -> Context {
        let mut context = Context::new(target, SCRATCH_BASE, scratch_bytes);
        context.state = State::Running;
        context.pc = entry;
        context.last_pc = entry;
        let wave = &mut context.wave;
        wave.scalars = garbage::scalars();
        for (row, lanes) in wave.vectors.iter_mut().enumerate().take(2 * FILE_SIZE) {
            *lanes = self.vectors.get(row).copied().unwrap_or_else(|| garbage::row(row));
        }
        if target.has(Feature::ArchitectedFlatScratch) {
            wave.set_pair(Reg::FLAT_SCRATCH, SCRATCH_BASE);
        } else {
            sgprs.push(0);
        }
        wave.scalars[..sgprs.len()].copy_from_slice(&sgprs);
        wave.set_pair(Reg::EXEC, self.live & u64::MAX >> (MAX_LANES - wave.lanes()));
        wave.mode = self.mode;
        context
    }
}

fn halves(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}

/// Runs a wave until it ends or comes to `end`. On the way it checks what only shaders can get wrong about waits.
fn run_to(end: u64, context: &mut Context, program: &mut Program, shared: &mut Shared, max_steps: u64) -> Checked {
    // What the export at each address reads.
    let mut exported: HashMap<u64, Vec<Reg>> = HashMap::new();
    while context.state != State::Ended {
        if context.pc == end {
            context.pc = context.last_pc;
            context.waits.check_exports(|_| true)?;
            return context.waits.check_loads("the epilog");
        }
        if shared.steps >= max_steps {
            return Err(Cause::StepLimit.fault(format_args!("the shader has not ended after {max_steps} instructions")));
        }
        let step = program.step(context.pc, context.wave.mode)?;
        let inst = step.packet.first();
        if shared.target.role(inst.opcode).groups.contains(Groups::READS_QUAD) {
            let allowed = inst.modifier(Modifier::WaitExp) as u32;
            if allowed < shared.target.counter_limit(Counter::Exp) {
                context.waits.wait(Counter::Exp, allowed as usize, &mut context.clock, &mut shared.local.lds_loads);
            }
        }
        let exec = inst.opcode.flags().contains(Flags::WRITES_EXEC).then_some(Reg::EXEC);
        let written: Vec<Reg> =
            step.uses.iter().filter(|used| used.is_result).map(|used| used.reg).chain(exec).collect();
        let is_overwritten = |reg: &Reg| written.iter().any(|other| other.overlaps(*reg));
        context
            .waits
            .check_exports(|pc| exported.get(&pc).is_some_and(|sources| sources.iter().any(is_overwritten)))?;
        if inst.opcode.flags().contains(Flags::EXPORT) {
            exported.insert(context.pc, step.uses.iter().map(|used| used.reg).chain([Reg::EXEC]).collect());
        }
        // The wave is alone, so it waits for no other.
        context.state = State::Running;
        context.run(program, shared, 1)?;
    }
    Ok(())
}
