//! Formats a call of `printf` as the device library sends it: the format, then the arguments, each padded to 8 bytes.

use fish_printf::Arg;

/// A greater width or precision is cut to this.
const WIDEST: i32 = 1 << 12;

/// What is left of a message.
struct Arguments<'a>(&'a [u8]);

impl Arguments<'_> {
    fn word(&mut self) -> Option<u64> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_le_bytes(*word))
    }

    fn string(&mut self) -> Option<String> {
        let length = self.0.iter().position(|&byte| byte == 0)?;
        let (padded, rest) = self.0.split_at_checked((length + 1).next_multiple_of(8))?;
        self.0 = rest;
        Some(String::from_utf8_lossy(&padded[..length]).into_owned())
    }
}

/// The text of a call. From a conversion that is not known, or has no argument, the format is shown as it is.
pub fn format(call: &[u8]) -> String {
    let mut arguments = Arguments(call);
    let format = arguments.string().unwrap_or_default();
    let mut text = String::new();
    let mut rest = format.as_str();
    while let Some((plain, conversion)) = rest.split_once('%') {
        let Some((converted, after)) = convert(conversion, &mut arguments) else { break };
        text.extend([plain, &converted]);
        rest = after;
    }
    text + rest
}

/// Carries out the conversion that `format` starts with, and also returns what follows it.
fn convert<'a>(format: &'a str, arguments: &mut Arguments) -> Option<(String, &'a str)> {
    let (flags, rest) = format.split_at(format.find(|it| !"-+ #0".contains(it))?);
    let (width, rest) = number(rest, arguments)?;
    let mut layout = format!("%{flags}{}", width.filter(|&it| it != 0).map_or(String::new(), |it| it.to_string()));
    let rest = match rest.strip_prefix('.') {
        Some(digits) => {
            let (precision, rest) = number(digits, arguments)?;
            if precision.is_none_or(|it| it >= 0) {
                layout += &format!(".{}", precision.unwrap_or(0));
            }
            rest
        }
        None => rest,
    };
    let (size, rest) = rest.split_at(rest.find(|it| !"hljztL".contains(it))?);
    let unused_bits = match size {
        "hh" => 56,
        "h" => 48,
        "" => 32,
        _ => 0,
    };

    let mut letter = rest.chars().next()?;
    let after = &rest[letter.len_utf8()..];
    let argument = match letter {
        '%' => return Some(("%".into(), after)),
        'd' | 'i' => Arg::SInt((arguments.word()? << unused_bits) as i64 >> unused_bits, 64),
        'u' | 'o' | 'x' | 'X' => Arg::UInt(arguments.word()? << unused_bits >> unused_bits),
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Arg::Float(f64::from_bits(arguments.word()?)),
        's' => Arg::String(arguments.string()?),
        'c' | 'p' => {
            let word = arguments.word()?;
            let text = if letter == 'c' { char::from(word as u8).into() } else { format!("{word:#x}") };
            letter = 's';
            Arg::String(text)
        }
        _ => return None,
    };
    let mut text = String::new();
    fish_printf::printf_c_locale(&mut text, format!("{layout}{letter}").as_str(), &mut [argument]).ok()?;
    Some((text, after))
}

/// A width or a precision, if there is one, and what follows it.
fn number<'a>(format: &'a str, arguments: &mut Arguments) -> Option<(Option<i32>, &'a str)> {
    if let Some(rest) = format.strip_prefix('*') {
        return Some((Some((arguments.word()? as i32).clamp(-WIDEST, WIDEST)), rest));
    }
    let (digits, rest) = format.split_at(format.find(|it: char| !it.is_ascii_digit())?);
    Some(((!digits.is_empty()).then(|| digits.parse().unwrap_or(WIDEST).min(WIDEST)), rest))
}

#[cfg(test)]
mod tests {
    fn padded(text: &str) -> Vec<u8> {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(8), 0);
        bytes
    }

    fn format(text: &str, words: &[u64]) -> String {
        super::format(&[padded(text), words.iter().flat_map(|word| word.to_le_bytes()).collect()].concat())
    }

    #[test]
    fn integers_have_the_size_that_the_format_says() {
        assert_eq!(format("%d %hhu %lld %04x%%", &[0xffff_ffff, 0x1ff, 1 << 40, 0xab]), "-1 255 1099511627776 00ab%");
    }

    #[test]
    fn widths_may_be_arguments() {
        assert_eq!(format("%*d|%.*f|%c", &[-3_i64 as u64, 7, 2, 1.5_f64.to_bits(), 65]), "7  |1.50|A");
    }

    #[test]
    fn strings_are_in_the_message() {
        assert_eq!(
            super::format(&[padded("%s, %.2s"), padded("größer als"), padded("abc")].concat()),
            "größer als, ab"
        );
    }

    #[test]
    fn a_format_that_is_wrong_is_shown() {
        assert_eq!(format("%d %d %", &[1]), "1 %d %");
        assert_eq!(format("%ü", &[1]), "%ü");
    }
}
