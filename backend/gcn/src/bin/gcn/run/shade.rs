//! `gcn shade`: runs one wave of a graphics shader on the emulator.

use std::path::{Path, PathBuf};

use gcn_emulator::wave::{Lanes, lanes_in};
use gcn_emulator::{Argument, Attribute, Sample, Scalar, Shaded, ShaderLaunch};
use gcn_isa::Feature;
use gcn_mc::object::CodeObject;

use super::argument::Spelled;
use super::element::Element;
use crate::failure::Failure;
use crate::target::TargetFlags;
use crate::{compile, files};

const HELP: &str = "\
Numbers and buffers are written as for `gcn run`. A sample gives the first two words of its address, and then how much
the first is greater in the lane beside it and the second in the lane above or below it, as integers.

Example:
  gcn shade pixel.ll --mcpu gfx1100 --live 0x7 --vgpr f32:0,1,0,1 --vgpr f32:0,0,1,1 --primitive 'f32[12]:5,1,2' u32:0";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A relocatable object with one shader, from any compiler, or IR to compile first
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    code: compile::CodeFlags,
    /// The lanes that are active at the start, as a hexadecimal mask [default: all]
    #[arg(long, value_name = "MASK", value_parser = parse_mask)]
    live: Option<u64>,
    /// The next VGPR. Its numbers repeat to fill the lanes
    #[arg(long, value_name = "NUMBERS")]
    vgpr: Vec<Spelled>,
    /// The attributes of the next primitive: P0, P10 and P20 of each channel of each
    #[arg(long, value_name = "NUMBERS")]
    primitive: Vec<Spelled>,
    /// How many of the SGPRs that the shader returns to print
    #[arg(long, value_name = "N", default_value_t = 0)]
    returned_sgprs: usize,
    /// The same for VGPRs
    #[arg(long, value_name = "N", default_value_t = 0)]
    returned_vgprs: usize,
    /// The type to print registers in
    #[arg(long, value_name = "TYPE", default_value = "f32", value_parser = parse_type)]
    show: Element,
    /// Stop after this many instructions [default: 100 million]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// The next SGPRs: the words of a value, or the address of a buffer
    #[arg(value_name = "ARG")]
    arguments: Vec<Spelled>,
}

fn parse_mask(text: &str) -> Result<u64, std::num::ParseIntError> {
    u64::from_str_radix(text.trim_start_matches("0x"), 16)
}

fn parse_type(text: &str) -> Result<Element, &'static str> {
    text.parse::<Element>()
        .ok()
        .filter(|element| element.size() <= 4)
        .ok_or("write a type of at most 32 bits, such as u32")
}

fn texture(Sample { quad, lane, .. }: Sample<'_>) -> [u32; 4] {
    let word = |lane: usize, index: usize| quad[lane].get(index).copied().unwrap_or(0);
    let [u, v] = [0, 1].map(|index| word(lane, index));
    [u, v, word(lane ^ 1, 0).wrapping_sub(u), word(lane ^ 2, 1).wrapping_sub(v)]
}

fn words(argument: &Argument) -> Result<Vec<u32>, Failure> {
    match argument {
        Argument::Value(bytes) | Argument::Buffer(bytes) if !bytes.is_empty() && bytes.len() % 4 == 0 => {
            Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
        }
        _ => Err(Failure::usage("registers and attributes take whole words of 32 bits")),
    }
}

fn attributes(numbers: &[u32]) -> Result<Vec<Attribute>, Failure> {
    let (channels, rest) = numbers.as_chunks();
    match channels.as_chunks() {
        (attributes, []) if rest.is_empty() => Ok(attributes.to_vec()),
        _ => Err(Failure::usage("a primitive takes twelve numbers for each attribute")),
    }
}

/// Runs the command.
pub fn run(call: Args) -> Result<(), Failure> {
    let code = super::code_object(&call.input, &call.code, &call.target)?;
    let name = files::display_name(&call.input);
    let object = CodeObject::parse(&code).map_err(|error| Failure::input(format_args!("{name}: {error}")))?.object;
    let usual = ShaderLaunch::default();
    let mut launch = ShaderLaunch {
        is_wave64: call.target.applied_to(object.target, &name)?.has(Feature::Wave64),
        live: call.live.unwrap_or(usual.live),
        max_steps: call.max_steps.unwrap_or(usual.max_steps),
        texture: Some(texture),
        ..usual
    };
    for spelled in &call.vgpr {
        let numbers = words(&spelled.clone().load()?.0)?;
        launch.vectors.push(std::array::from_fn(|lane| numbers[lane % numbers.len()]));
    }
    for spelled in &call.primitive {
        launch.primitives.push(attributes(&words(&spelled.clone().load()?.0)?)?);
    }
    let mut origins = Vec::new();
    for (index, spelled) in call.arguments.iter().enumerate() {
        match spelled.clone().load()? {
            (Argument::Buffer(bytes), origin) => {
                launch.scalars.push(Scalar::Address(launch.memory.len()));
                launch.memory.push(bytes);
                origins.push((index, origin));
            }
            (value, _) => launch.scalars.extend(words(&value)?.into_iter().map(Scalar::Word)),
        }
    }
    let shaded = launch.run(&code).map_err(|error| super::failure(error, &call.input))?;
    let mut lines = describe(&shaded, &call);
    for ((index, origin), bytes) in origins.iter().zip(&launch.memory) {
        lines.extend(origin.show_change(bytes).map(|numbers| format!("argument {index} = {numbers}\n")));
    }
    files::write(Path::new("-"), lines.concat().as_bytes())
}

/// The lines for the exports and the returned registers, with the numbers of the active lanes.
fn describe(shaded: &Shaded, call: &Args) -> Vec<String> {
    let show = |word: u32| call.show.show(&word.to_le_bytes()[..call.show.size()]);
    let list = |row: &Lanes, lanes| lanes_in(lanes).map(|lane| show(row[lane])).collect::<Vec<_>>().join(",");
    let mut lines = Vec::new();
    for export in &shaded.exports {
        let done = if export.is_done { " done" } else { "" };
        lines.push(format!("export {}{done} in lanes {:#x}\n", export.target, export.lanes));
        for (name, row) in ["x", "y", "z", "w"].iter().zip(&export.components) {
            lines.extend(row.map(|row| format!("  {name} = {}\n", list(&row, export.lanes))));
        }
    }
    if let Some(wave) = &shaded.returned {
        lines.push(format!("return in lanes {:#x}\n", wave.exec()));
        for (index, &word) in wave.scalars.iter().enumerate().take(call.returned_sgprs) {
            lines.push(format!("  s{index} = {}\n", show(word)));
        }
        for (index, row) in wave.vectors.iter().enumerate().take(call.returned_vgprs) {
            lines.push(format!("  v{index} = {}\n", list(row, wave.exec())));
        }
    }
    lines
}
