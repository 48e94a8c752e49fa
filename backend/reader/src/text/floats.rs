//! Floating-point literals, in the spellings of LLVM 15 to 24.

use gcn_isa::Type;
use half::{bf16, f16};

/// The length of the literal at the start of a text.
pub fn literal_length(text: &[u8]) -> usize {
    let length = text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte)).count();
    match text[..length].ends_with(b"nan") && text.get(length) == Some(&b'(') {
        true => length + text[length..].iter().take(24).position(|&byte| byte == b')').map_or(0, |end| end + 1),
        false => length,
    }
}

/// The bits of a literal of a scalar type.
pub fn parse(literal: &[u8], ty: Type) -> Option<u64> {
    let literal = str::from_utf8(literal).ok()?;
    let hexadecimal = |digits: &str, bits: u32| {
        let is_valid = digits.len() <= bits as usize / 4 && !digits.starts_with('+');
        u64::from_str_radix(digits, 16).ok().filter(|_| is_valid)
    };
    let fraction_bits = match ty {
        Type::F16 => 10,
        Type::BF16 => 7,
        Type::F32 => 23,
        _ => 52,
    };
    let sign_bit = 1u64 << (ty.bits() - 1);
    let infinity = sign_bit - (1 << fraction_bits);
    let quiet_bit = 1u64 << (fraction_bits - 1);
    let signed = |is_negative: bool, magnitude| if is_negative { sign_bit | magnitude } else { magnitude };
    let payload = |rest: &str| hexadecimal(rest.strip_suffix(')')?, 64).filter(|&payload| payload < quiet_bit);

    match literal.as_bytes() {
        [b'f', b'0', b'x', ..] => hexadecimal(&literal[3..], ty.bits()),
        [b'0', b'x', b'H', ..] => hexadecimal(&literal[3..], 16).filter(|_| ty == Type::F16),
        [b'0', b'x', b'R', ..] => hexadecimal(&literal[3..], 16).filter(|_| ty == Type::BF16),
        // The bits of the `double` of the same value. A NaN keeps the top of its payload, and may stay signalling.
        [b'0', b'x', ..] => hexadecimal(&literal[2..], 64).map(|bits| match f64::from_bits(bits) {
            nan if nan.is_nan() => {
                let fraction = (bits << 12 >> (64 - fraction_bits)).max(1);
                signed(nan.is_sign_negative(), infinity | fraction)
            }
            number => round(number, ty),
        }),
        &[sign @ (b'+' | b'-'), b'a'..=b'z', ..] => {
            let fraction = match literal[1..].split_once("(0x") {
                None if &literal[1..] == "inf" => 0,
                None if &literal[1..] == "qnan" => quiet_bit,
                Some(("nan", rest)) => quiet_bit | payload(rest)?,
                Some(("snan", rest)) => payload(rest).filter(|&payload| payload != 0)?,
                _ => return None,
            };
            Some(signed(sign == b'-', infinity | fraction))
        }
        [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..] if literal.contains(['.', 'e', 'E']) => match ty {
            Type::F32 => literal.parse::<f32>().ok().map(|number| number.to_bits().into()),
            _ => literal.parse().ok().map(|number| round(number, ty)),
        },
        _ => None,
    }
}

fn round(number: f64, ty: Type) -> u64 {
    match ty {
        Type::F16 => f16::from_f64(number).to_bits().into(),
        Type::BF16 => bf16::from_f64(number).to_bits().into(),
        Type::F32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Type, literal_length, parse};

    #[test]
    fn every_spelling_gives_its_bits() {
        for (literal, ty, bits) in [
            ("1.000000e+00", Type::F32, 0x3f80_0000),
            ("-2.5", Type::F64, 0xc004_0000_0000_0000),
            ("0.1", Type::F16, 0x2e66),
            ("0x3FB99999A0000000", Type::F32, 0x3dcc_cccd),
            ("0xFFF0000000000000", Type::F16, 0xfc00),
            ("0x7FF4000000000000", Type::F32, 0x7fa0_0000),
            ("0xH3C00", Type::F16, 0x3c00),
            ("0xR3F80", Type::BF16, 0x3f80),
            ("f0x3F317218", Type::F32, 0x3f31_7218),
            ("-inf", Type::F32, 0xff80_0000),
            ("+qnan", Type::F64, 0x7ff8_0000_0000_0000),
            ("+nan(0x3F)", Type::BF16, 0x7fff),
            ("-snan(0x1)", Type::F16, 0xfc01),
        ] {
            assert_eq!(literal_length(format!("{literal}), 1").as_bytes()), literal.len());
            assert_eq!(parse(literal.as_bytes(), ty), Some(bits), "{literal}");
        }
    }

    #[test]
    fn malformed_literals_are_refused() {
        for literal in ["1", "0xH3C00", "f0x123456789", "+nan(0x400000)", "+snan(0x0)", "inf", "1.0.0", "0x", ""] {
            assert_eq!(parse(literal.as_bytes(), Type::F32), None, "{literal}");
        }
    }
}
