//! Immediates that pack several values, taken apart and put together for the printer and the parser.

use gcn_isa::encoding::Field;
use gcn_isa::{Notation, Target};

/// The spelling of the DPP controls that permute each four lanes.
pub(super) const QUAD_PERM: &str = "quad_perm";

/// The number of the last attribute. Its field holds more.
pub(super) const LAST_ATTRIBUTE: u32 = 32;

/// The first subfields of a notation, in their order in `defs/`. Those that the target lacks have no bits.
pub(super) fn fields<const COUNT: usize>(target: Target, notation: Notation) -> [Field; COUNT] {
    let mut parts = notation.subfields(target);
    std::array::from_fn(|_| parts.next().map_or(Field::new(0, 0), |part| part.field))
}

/// Whether the notation's names can spell every bit of a value.
pub(super) fn is_covered(target: Target, notation: Notation, value: u32) -> bool {
    if notation == Notation::IndexMode {
        return value >> notation.words(target).count() == 0;
    }
    let is_named = |part: &gcn_isa::Subfield| {
        part.notation == Notation::Integer || part.notation.word(target, part.field.extract(value) as i32).is_some()
    };
    notation.subfields(target).filter(|part| is_named(part)).fold(value, |rest, part| part.field.insert(rest, 0)) == 0
}

/// The name of a temporal hint, which for some values depends on the scope.
pub(super) fn hint(target: Target, notation: Notation, value: i32, scope: i32) -> Option<&'static str> {
    let reaches = |name| Notation::CacheScope.value(target, name).is_some_and(|least| scope >= least);
    let mut names = notation.words(target).filter(|word| word.value == value).map(|word| word.text());
    let name = names.next()?;
    match names.find(|name| name.ends_with("BYPASS")) {
        Some(bypass) if reaches("SCOPE_SYS") => Some(bypass),
        _ => Some(name).filter(|name| !name.contains("CASCADE") || reaches("SCOPE_DEV")),
    }
}

/// The immediate of `s_sendmsg`.
#[derive(Clone, Copy)]
pub(super) struct Message {
    pub id: u32,
    pub operation: u32,
    pub stream: u32,
}

impl Message {
    pub fn unpack(target: Target, value: u32) -> Self {
        let [id, operation, stream] = fields(target, Notation::Message).map(|field| field.extract(value));
        Self { id, operation, stream }
    }

    /// The immediate, if the parts fit in it.
    pub fn pack(self, target: Target) -> Option<u32> {
        let mut parts = fields::<3>(target, Notation::Message).into_iter().zip([self.id, self.operation, self.stream]);
        parts.try_fold(0, |value, (field, part)| (part <= field.max()).then(|| field.insert(value, part)))
    }

    /// The notation of the operation, for a message that has one.
    pub fn operations(target: Target, id: u32) -> Option<Notation> {
        match Notation::Message.word(target, id as i32)?.text() {
            "MSG_GS" | "MSG_GS_DONE" => Some(Notation::GeometryOperation),
            "MSG_SYSMSG" => Some(Notation::SystemOperation),
            _ => None,
        }
    }

    /// For a message that can be written with names: the notation of its operation, and whether it has a stream.
    pub fn named_parts(self, target: Target) -> Option<(Option<Notation>, bool)> {
        let name = Notation::Message.word(target, self.id as i32)?.text();
        let operations = Self::operations(target, self.id);
        let has_stream = operations == Some(Notation::GeometryOperation) && self.operation != 0;
        let is_valid = match operations {
            Some(operations) => {
                operations.word(target, self.operation as i32).is_some() && (has_stream || name != "MSG_GS")
            }
            None => self.operation == 0,
        };
        (is_valid && (has_stream || self.stream == 0)).then_some((operations, has_stream))
    }
}

/// The offset of `ds_swizzle_b32`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Swizzle {
    /// The lane that each of four reads.
    Quad([u32; 4]),
    /// For each bit of the lane number, highest first: `0`, `1`, `p` to preserve it, or `i` to invert it.
    Bitmask([u8; 5]),
    /// The size of a group, and the lane that all of it reads.
    Broadcast(u32, u32),
    /// The size of the groups that change places with their neighbours.
    Swap(u32),
    /// The size of the groups that are reversed.
    Reverse(u32),
    /// The direction and the distance.
    Rotate(u32, u32),
    Fft(u32),
}

impl Swizzle {
    /// The least offset of a mode, if the target has it.
    fn base(target: Target, mode: &str) -> Option<u32> {
        Notation::Swizzle.value(target, mode).map(|value| value as u32)
    }

    /// The pattern, if one packs to exactly this value.
    pub fn unpack(target: Target, value: u32) -> Option<Self> {
        let fields @ [and_field, ..] = fields::<7>(target, Notation::Swizzle);
        let [and, or, xor, lanes, direction, distance, fft] = fields.map(|field| field.extract(value));
        let keeps_all = and == and_field.max() && or == 0;
        let group = and_field.max() - and + 1;
        let letter = |bit: usize| b"01pi"[(2 * ((and & !or) >> bit & 1) + ((or ^ xor) >> bit & 1)) as usize];
        let reaches = |mode| Self::base(target, mode).is_some_and(|base| value >= base);
        let swizzle = match value {
            _ if reaches("FFT") => Self::Fft(fft),
            _ if reaches("ROTATE") => Self::Rotate(direction, distance),
            _ if reaches("QUAD_PERM") => Self::Quad([0, 2, 4, 6].map(|low| lanes >> low & 3)),
            _ if keeps_all && xor.is_power_of_two() => Self::Swap(xor),
            _ if keeps_all && xor != 0 && (xor + 1).is_power_of_two() => Self::Reverse(xor + 1),
            _ if group > 1 && group.is_power_of_two() && or < group && xor == 0 => Self::Broadcast(group, or),
            _ => Self::Bitmask([4, 3, 2, 1, 0].map(letter)),
        };
        (swizzle.pack(target) == Some(value)).then_some(swizzle)
    }

    /// The offset, if the arguments are in range.
    pub fn pack(self, target: Target) -> Option<u32> {
        let [and, or, xor, lanes, direction, distance, fft] = fields(target, Notation::Swizzle);
        let all = and.max();
        let with = |base, parts: &[(Field, u32)]| {
            parts
                .iter()
                .try_fold(base, |value, &(field, part)| (part <= field.max()).then(|| field.insert(value, part)))
        };
        let masks = |kept, set, inverted| with(0, &[(and, kept), (or, set), (xor, inverted)]);
        let is_group = |size: u32| size >= 2 && size.is_power_of_two() && size <= all + 1;
        match self {
            Self::Quad(sources) => {
                let packed =
                    sources.iter().rev().try_fold(0, |packed, &lane| (lane < 4).then_some(packed << 2 | lane))?;
                with(Self::base(target, self.mode())?, &[(lanes, packed)])
            }
            Self::Bitmask(letters) if letters.iter().all(|letter| b"01pi".contains(letter)) => {
                let bits =
                    |set: &[u8]| letters.iter().fold(0, |bits, letter| bits << 1 | u32::from(set.contains(letter)));
                masks(bits(b"pi"), bits(b"1"), bits(b"i"))
            }
            Self::Broadcast(size, lane) if is_group(size) && lane < size => masks(all + 1 - size, lane, 0),
            Self::Swap(size) if size.is_power_of_two() => masks(all, 0, size),
            Self::Reverse(size) if is_group(size) => masks(all, 0, size - 1),
            Self::Rotate(way, steps) => with(Self::base(target, self.mode())?, &[(direction, way), (distance, steps)]),
            Self::Fft(pattern) => with(Self::base(target, self.mode())?, &[(fft, pattern)]),
            _ => None,
        }
    }

    /// The pattern with this mode and these numbers.
    pub fn from_arguments(mode: &str, arguments: &[u32]) -> Option<Self> {
        let candidates = match *arguments {
            [a] => vec![Self::Swap(a), Self::Reverse(a), Self::Fft(a)],
            [a, b] => vec![Self::Broadcast(a, b), Self::Rotate(a, b)],
            [a, b, c, d] => vec![Self::Quad([a, b, c, d])],
            _ => Vec::new(),
        };
        candidates.into_iter().find(|swizzle| swizzle.mode() == mode)
    }

    pub fn mode(self) -> &'static str {
        match self {
            Self::Quad(_) => "QUAD_PERM",
            Self::Bitmask(_) => "BITMASK_PERM",
            Self::Broadcast(..) => "BROADCAST",
            Self::Swap(_) => "SWAP",
            Self::Reverse(_) => "REVERSE",
            Self::Rotate(..) => "ROTATE",
            Self::Fft(_) => "FFT",
        }
    }

    /// The numbers that follow the mode.
    pub fn arguments(self) -> impl Iterator<Item = u32> {
        let (numbers, count) = match self {
            Self::Quad(lanes) => (lanes, 4),
            Self::Bitmask(_) => ([0; 4], 0),
            Self::Broadcast(a, b) | Self::Rotate(a, b) => ([a, b, 0, 0], 2),
            Self::Swap(a) | Self::Reverse(a) | Self::Fft(a) => ([a, 0, 0, 0], 1),
        };
        numbers.into_iter().take(count)
    }
}
