//! Modifiers, and the names that assembly text has for the values of modifiers and immediates.

use crate::encoding::Field;
use crate::table::{Span, Text, generated};
use crate::target::Target;

generated!("notations");

impl Modifier {
    /// Its name in assembly text, such as `row_mask`.
    #[inline]
    pub fn name(self) -> &'static str {
        MODIFIERS[self as usize].0.get()
    }

    /// The value that it has where it is absent. -1 for one that its forms cannot do without.
    #[inline]
    pub fn default_value(self) -> i32 {
        MODIFIERS[self as usize].1
    }

    /// Its usual notation. An instruction may have another for it.
    #[inline]
    pub fn notation(self) -> Notation {
        MODIFIERS[self as usize].2
    }
}

/// A name for a value, such as `HW_REG_MODE`, or for a run of values, such as `mrt0` to `mrt7`.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Its value, to which the number after it is added.
    pub value: i32,
    /// The least and the greatest number that may follow it, if one does.
    pub numbers: Option<(u8, u8)>,
    text: Text,
    generations: crate::target::Generations,
}

impl Word {
    /// How it is spelled.
    #[inline]
    pub fn text(&self) -> &'static str {
        self.text.get()
    }

    /// Whether it stands for this value, with some number if it takes one.
    #[inline]
    pub fn covers(&self, value: i32) -> bool {
        let (least, most) = self.numbers.unwrap_or_default();
        (self.value + i32::from(least)..=self.value + i32::from(most)).contains(&value)
    }
}

/// A part of an immediate that has a name, such as `instid0` of `s_delay_alu`.
#[derive(Clone, Copy, Debug)]
pub struct Subfield {
    /// Its bits in the immediate.
    pub field: Field,
    /// How its value is written.
    pub notation: Notation,
    name: Text,
    generations: crate::target::Generations,
}

impl Subfield {
    /// What it is called.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name.get()
    }
}

impl Notation {
    /// The names that the target has for values. Where several have one value, the first is printed.
    #[inline]
    pub fn words(self, target: Target) -> impl Iterator<Item = &'static Word> + Clone {
        let all = NOTATIONS[self as usize].0.of(&WORDS);
        all.iter().filter(move |word| word.generations >> target.generation() & 1 != 0)
    }

    /// The name of a value.
    #[inline]
    pub fn word(self, target: Target, value: i32) -> Option<&'static Word> {
        self.words(target).find(|word| word.covers(value))
    }

    /// The value of a name that takes no number.
    pub fn value(self, target: Target, name: &str) -> Option<i32> {
        self.words(target).find(|word| word.numbers.is_none() && word.text() == name).map(|word| word.value)
    }

    /// The parts of the immediate on the target, in the order in which they are written.
    #[inline]
    pub fn subfields(self, target: Target) -> impl Iterator<Item = &'static Subfield> + Clone {
        let all = NOTATIONS[self as usize].1.of(&SUBFIELDS);
        all.iter().filter(move |part| part.generations >> target.generation() & 1 != 0)
    }

    /// The bits of the part with this name.
    pub fn subfield(self, target: Target, name: &str) -> Option<Field> {
        self.subfields(target).find(|part| part.name() == name).map(|part| part.field)
    }
}

/// The geometry of an image.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    /// How many coordinates address it, the slice and the sample included.
    pub coordinates: u8,
    /// How many of them have gradients.
    pub gradients: u8,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// Whether it has slices or faces.
    pub layered: bool,
    suffix: Text,
}

impl Dimension {
    /// The value of [`Modifier::Dim`] that the name of an intrinsic ends with.
    pub fn value_of_suffix(suffix: &str) -> Option<u8> {
        DIMENSIONS.iter().position(|dimension| dimension.suffix.get() == suffix).map(|value| value as u8)
    }

    /// The geometry that a value of [`Modifier::Dim`] stands for.
    pub fn from_value(value: i32) -> Option<Self> {
        DIMENSIONS.get(usize::try_from(value).ok()?).copied()
    }
}
