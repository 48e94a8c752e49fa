//! Buffer accesses that convert: between the components of a format in memory, and floats or integers in registers.
//!
//! A format's name in `defs/` says all about it: `2_10_10_10_SNORM` has those widths, the last component first.

use gcn_isa::{Access, MemoryOp, Modifier, Notation, Target};
use gcn_mc::Inst;
use half::f16;

use super::lanes::Memory;
use super::transfer::{self, Destination, Located};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::{Lanes, MAX_LANES, Wave};

/// The selections that leave the four components where they are.
const IDENTITY: u32 = 0o7654;

/// How the bits of a component are read.
#[derive(Clone, Copy)]
enum Number {
    Normalized { signed: bool },
    Scaled { signed: bool },
    Integer { signed: bool },
    Float,
}

/// The layout of one element in memory.
pub struct Format {
    /// The bits of each component, from the lowest.
    widths: Vec<u32>,
    number: Number,
    /// For each register, in three bits: 0 or 1 for that constant, or 4 and up for a component.
    selections: u32,
}

impl Format {
    /// Whether the format field of a descriptor says that nothing is bound.
    pub fn is_invalid(target: Target, field: u32) -> bool {
        (if Self::has_two_parts(target) { field >> 3 } else { field }) == 0
    }

    fn has_two_parts(target: Target) -> bool {
        Notation::BufferFormat.subfields(target).next().is_some()
    }

    /// The format in a typed instruction. If it has two parts, that of the data comes first.
    pub fn of_instruction(target: Target, field: u32) -> Checked<Self> {
        Self::new(target, field, (field & 15, field >> 4), IDENTITY)
    }

    /// The format in a descriptor whose last dword is `options`. If it has two parts, that of the number comes first.
    pub fn of_descriptor(target: Target, field: u32, options: u32) -> Checked<Self> {
        Self::new(target, field, (field >> 3, field & 7), options)
    }

    fn new(target: Target, unified: u32, (data, number): (u32, u32), selections: u32) -> Checked<Self> {
        let name = |notation: Notation, value: u32| notation.word(target, value as i32).map_or("", |word| word.text());
        let (components, number) = match Self::has_two_parts(target) {
            true => (name(Notation::DataFormat, data), name(Notation::NumberFormat, number)),
            false => (name(Notation::BufferFormat, unified), name(Notation::BufferFormat, unified)),
        };
        if components.ends_with("INVALID") {
            return Ok(Self { widths: vec![32], number: Number::Float, selections: 0 });
        }
        let widths: Vec<u32> = components.rsplit('_').filter_map(|part| part.parse().ok()).collect();
        let kind = number.rsplit('_').next().unwrap_or_default();
        let signed = kind.starts_with('S');
        let number = match kind {
            "UNORM" | "SNORM" => Some(Number::Normalized { signed }),
            "USCALED" | "SSCALED" => Some(Number::Scaled { signed }),
            "UINT" | "SINT" => Some(Number::Integer { signed }),
            "FLOAT" if widths.iter().all(|&width| width >= 10) => Some(Number::Float),
            _ => None,
        };
        let is_whole = !widths.is_empty() && widths.iter().sum::<u32>().is_multiple_of(8);
        let format = number.filter(|_| is_whole).map(|number| Self { widths, number, selections });
        format.ok_or_else(|| Cause::NotEmulated.fault(format_args!("the buffer format {unified} is not defined")))
    }

    /// The bytes of one element.
    pub fn size(&self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    /// The width of a component, and the bit at which it starts.
    fn component(&self, index: usize) -> Option<(u32, u32)> {
        Some((*self.widths.get(index)?, self.widths[..index].iter().sum()))
    }

    fn is_integer(&self) -> bool {
        matches!(self.number, Number::Integer { .. })
    }

    /// What the `register`th register gets from an element, or from none if the lane is out of range.
    fn unpack(&self, element: Option<u128>, register: usize) -> u32 {
        let one = if self.is_integer() { 1 } else { 1.0_f32.to_bits() };
        match (self.selections >> (3 * register) & 7, element) {
            (1, _) => one,
            (selection @ 4.., Some(element)) => match self.component(selection as usize - 4) {
                Some((width, start)) => self.number.widen(((element >> start) & ((1 << width) - 1)) as u32, width),
                None if selection == 7 => one,
                None => 0,
            },
            _ => 0,
        }
    }

    /// The bits that the `register`th register adds to an element.
    fn pack(&self, value: u32, register: usize) -> u128 {
        let selection = (self.selections >> (3 * register) & 7) as usize;
        let component = selection.checked_sub(4).and_then(|index| self.component(index));
        component
            .map_or(0, |(width, start)| (u128::from(self.number.narrow(value, width)) & ((1 << width) - 1)) << start)
    }
}

impl Number {
    /// The least and the greatest integer that a component holds.
    fn range(signed: bool, width: u32) -> (f64, f64) {
        let count = (1_u64 << width) as f64;
        if signed { (-count / 2.0, count / 2.0 - 1.0) } else { (0.0, count - 1.0) }
    }

    fn widen(self, bits: u32, width: u32) -> u32 {
        let unused = 32 - width;
        let integer = |signed| if signed { f64::from((bits << unused) as i32 >> unused) } else { f64::from(bits) };
        match self {
            Self::Normalized { signed } => {
                ((integer(signed) / Self::range(signed, width).1).max(-1.0) as f32).to_bits()
            }
            Self::Scaled { signed } => (integer(signed) as f32).to_bits(),
            Self::Integer { signed } => integer(signed) as i64 as u32,
            Self::Float if width == 32 => bits,
            // Floats of 10 and 11 bits are an f16 without its sign and its last bits.
            Self::Float => f16::from_bits((bits << 15_u32.saturating_sub(width)) as u16).to_f32().to_bits(),
        }
    }

    fn narrow(self, value: u32, width: u32) -> u32 {
        let float = f32::from_bits(value);
        let saturate =
            |number: f64, (least, most): (f64, f64)| number.round_ties_even().clamp(least, most) as i64 as u32;
        match self {
            Self::Normalized { signed } => {
                let (least, most) = Self::range(signed, width);
                saturate(f64::from(float) * most, (least.max(-most), most))
            }
            Self::Scaled { signed } => saturate(float.into(), Self::range(signed, width)),
            Self::Integer { signed: true } => saturate((value as i32).into(), Self::range(true, width)),
            Self::Integer { signed: false } => saturate(value.into(), Self::range(false, width)),
            Self::Float if width == 32 => value,
            Self::Float if width == 16 => f16::from_f32(float).to_bits().into(),
            Self::Float if float < 0.0 => 0,
            Self::Float => u32::from(f16::from_f32(float).to_bits() & 0x7fff) >> (15 - width),
        }
    }
}

/// The registers of an instruction that converts.
pub struct Formatted {
    access: Access,
    result: Option<Destination>,
    data: Option<usize>,
    offset: i32,
    /// How many components share a register.
    per_register: usize,
}

impl Formatted {
    pub fn new(target: Target, inst: &Inst, access: Access) -> Self {
        let result = operand::row(inst, "vdst").map(|row| Destination::new(target, row, access.half));
        let per_register =
            if access.ty.scalar_bits() == 16 && access.unpacked_dwords(target).is_none() { 2 } else { 1 };
        Self {
            access,
            result,
            data: operand::row(inst, "vdata"),
            offset: inst.modifier(Modifier::Offset),
            per_register,
        }
    }

    /// An element is in range as a whole, or not at all.
    pub fn run(&self, format: &Format, at: &Located, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let size = format.size();
        let mask = at.in_range(format.size());
        let pieces = (0..size).step_by(4).map(|offset| {
            let mut request = at.request.advanced(offset);
            request.mask = mask;
            (request, (size - offset).min(4) as usize, 8 * offset)
        });
        if self.access.op == MemoryOp::StoreFormat {
            let elements: [u128; MAX_LANES] = std::array::from_fn(|lane| self.element(format, wave, lane));
            return { pieces }.try_for_each(|(request, size, bit)| {
                memory.write(&request, size, &elements.map(|element| (element >> bit) as u32))
            });
        }
        let mut elements = [0; MAX_LANES];
        for (request, size, bit) in pieces {
            for (element, part) in elements.iter_mut().zip(memory.read(&request, size)?) {
                *element |= u128::from(part) << bit;
            }
        }
        let register = |dword| -> Lanes {
            std::array::from_fn(|lane| self.register(format, (mask >> lane & 1 != 0).then_some(elements[lane]), dword))
        };
        match self.result {
            Some(result) => {
                let dwords = 0..(self.access.ty.lanes() as usize).div_ceil(self.per_register);
                for dword in dwords {
                    result.write(wave, dword, register(dword), at.request.mask);
                }
                Ok(())
            }
            None => transfer::store_to_lds(&[register(0)], self.offset, at.request.mask, wave, memory),
        }
    }

    fn is_narrow(&self) -> bool {
        self.access.ty.scalar_bits() == 16
    }

    /// The `dword`th register of a load.
    fn register(&self, format: &Format, element: Option<u128>, dword: usize) -> u32 {
        if !self.is_narrow() {
            return format.unpack(element, dword);
        }
        let halves = (self.per_register * dword..self.access.ty.lanes() as usize)
            .take(self.per_register)
            .map(|index| format.unpack(element, index));
        let narrow = |value| if format.is_integer() { value & 0xffff } else { Number::Float.narrow(value, 16) };
        halves.map(narrow).zip([0, 16]).map(|(half, shift)| half << shift).sum()
    }

    /// The element that a lane stores.
    fn element(&self, format: &Format, wave: &Wave, lane: usize) -> u128 {
        let register = |dword: usize| self.data.map_or(0, |row| wave.vectors[row + dword][lane]);
        let wide = if format.is_integer() { format.number } else { Number::Float };
        let value = |index: usize| match self.is_narrow() {
            true => wide.widen(
                register(index / self.per_register)
                    >> (16 * (index % self.per_register) as u32 + transfer::shift_of(self.access.half))
                    & 0xffff,
                16,
            ),
            false => register(index),
        };
        (0..self.access.ty.lanes() as usize).fold(0, |element, index| element | format.pack(value(index), index))
    }
}
