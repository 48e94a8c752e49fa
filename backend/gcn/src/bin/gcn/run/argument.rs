//! Kernel arguments as the command line spells them.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use gcn_emulator::{Argument, MAX_BUFFER_SIZE};

use super::element::Element;
use super::npy;
use crate::failure::Failure;
use crate::files;

const SPELLINGS: &str = "write buf:FILE, hex:BYTES, null, lds:BYTES, a value such as f32:2.5, \
    or a buffer such as i32[]:1,2,3 or f32[64]:0";

/// An argument whose file, if it has one, is not read yet.
#[derive(Clone, PartialEq, Debug)]
pub enum Spelled {
    /// `buf:FILE`.
    File(PathBuf),
    /// `TYPE[COUNT]:NUMBERS`, whose numbers repeat until there are `count`.
    Typed { element: Element, count: usize, numbers: Vec<u8> },
    /// Anything that is no buffer.
    Plain(Argument),
}

/// What is needed to show or save a buffer after the run.
pub enum Origin {
    /// Not a buffer.
    Plain,
    /// The bytes of a file.
    Bytes,
    /// The data of a `.npy` file with this header.
    Npy(Vec<u8>),
    /// Numbers from the command line.
    Typed { element: Element, before: Vec<u8> },
}

impl FromStr for Spelled {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = |argument| Ok(Self::Plain(argument));
        match text.split_once(':') {
            None if text == "null" => plain(Argument::Null),
            None => Err(SPELLINGS.into()),
            Some(("buf", path)) => Ok(Self::File(path.into())),
            Some(("hex", digits)) => plain(Argument::Value(hex(digits).ok_or("write two hexadecimal digits a byte")?)),
            Some(("lds", size)) => plain(Argument::Lds(size.parse().or(Err("write the size as a number of bytes"))?)),
            Some((ty, numbers)) => typed(ty, numbers),
        }
    }
}

fn hex(digits: &str) -> Option<Vec<u8>> {
    let digit = |digit: u8| char::from(digit).to_digit(16);
    let (pairs, odd) = digits.as_bytes().as_chunks();
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8));
    odd.is_empty().then(|| bytes.collect())?
}

fn typed(ty: &str, numbers: &str) -> Result<Spelled, String> {
    let (name, count) =
        ty.strip_suffix(']').and_then(|ty| ty.split_once('[')).map_or((ty, None), |(a, b)| (a, Some(b)));
    let element: Element = name.parse().or(Err(SPELLINGS))?;
    let numbers = numbers.split(',').map(|number| element.parse(number)).collect::<Result<Vec<_>, _>>()?;
    let count = match count {
        None => return Ok(Spelled::Plain(Argument::Value(numbers.concat()))),
        Some("") => numbers.len(),
        Some(count) => count.parse().map_err(|_| format!("`{count}` is not a number of elements"))?,
    };
    if count < numbers.len() {
        return Err(format!("{} numbers do not fit in {count} elements", numbers.len()));
    }
    if count as u64 > MAX_BUFFER_SIZE / element.size() as u64 {
        return Err(format!("a buffer has at most {MAX_BUFFER_SIZE} bytes"));
    }
    Ok(Spelled::Typed { element, count, numbers: numbers.concat() })
}

fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "npy")
}

impl Spelled {
    /// Whether the kernel gets a buffer.
    pub fn is_buffer(&self) -> bool {
        !matches!(self, Self::Plain(_))
    }

    /// Reads the file, or lays out the numbers.
    pub fn load(self) -> Result<(Argument, Origin), Failure> {
        Ok(match self {
            Self::Plain(argument) => (argument, Origin::Plain),
            Self::File(path) if is_npy(&path) => {
                let file = files::read(&path)?;
                let refuse = |cause| Failure::input(format_args!("cannot use {}: {cause}", path.display()));
                let (header, data) = npy::split(&file).map_err(refuse)?;
                (Argument::Buffer(data.to_vec()), Origin::Npy(header.to_vec()))
            }
            Self::File(path) => (Argument::Buffer(files::read(&path)?), Origin::Bytes),
            Self::Typed { element, count, numbers } => {
                let size = count * element.size();
                let mut bytes = numbers.repeat(size.div_ceil(numbers.len()));
                bytes.truncate(size);
                (Argument::Buffer(bytes.clone()), Origin::Typed { element, before: bytes })
            }
        })
    }
}

impl Origin {
    /// Writes the buffer to a file: with a header if its name ends in `.npy`, and otherwise as plain bytes.
    pub fn save(&self, bytes: &[u8], path: &Path) -> Result<(), Failure> {
        let flat = |element: Element| npy::header(&element.numpy_type(), bytes.len() / element.size());
        let header = match self {
            _ if !is_npy(path) => return files::write(path, bytes),
            Self::Npy(header) => header.clone(),
            Self::Typed { element, .. } => flat(*element),
            Self::Plain | Self::Bytes => flat(Element::BYTE),
        };
        files::write(path, &[&header, bytes].concat())
    }

    /// A typed buffer that has changed, spelled as an argument.
    pub fn show_change(&self, bytes: &[u8]) -> Option<String> {
        let Self::Typed { element, before } = self else { return None };
        (before != bytes).then(|| {
            let numbers: Vec<_> = bytes.chunks(element.size()).map(|number| element.show(number)).collect();
            format!("{element}[{}]:{}", numbers.len(), numbers.join(","))
        })
    }
}

#[cfg(test)]
mod tests {
    use gcn_emulator::Argument;

    use super::Spelled;

    fn load(text: &str) -> Option<Argument> {
        Some(text.parse::<Spelled>().ok()?.load().ok()?.0)
    }

    #[test]
    fn values_are_little_endian_bytes() {
        assert_eq!(load("hex:01fF"), Some(Argument::Value(vec![1, 255])));
        assert_eq!(load("i16:-2"), Some(Argument::Value(vec![254, 255])));
        assert_eq!(load("u8:1,2,3,4"), Some(Argument::Value(vec![1, 2, 3, 4])));
    }

    #[test]
    fn numbers_repeat_to_fill_a_buffer() {
        assert_eq!(load("u8[5]:1,2"), Some(Argument::Buffer(vec![1, 2, 1, 2, 1])));
        assert_eq!(load("u8[]:1,2"), Some(Argument::Buffer(vec![1, 2])));
    }

    #[test]
    fn misspelled_arguments_are_refused() {
        for text in ["", "7", "hex:1", "hex:é", "lds:-1", "f32:", "f32[1]:1,2", "f32[x]:1", "f64[9999999999]:0", "q:1"]
        {
            assert!(text.parse::<Spelled>().is_err(), "{text}");
        }
    }
}
