//! NumPy's `.npy` files: a header that gives the element type and the shape, and then the data.

const MAGIC: &[u8] = b"\x93NUMPY";

/// Splits a `.npy` file into its header, magic included, and its data.
pub fn split(file: &[u8]) -> Result<(&[u8], &[u8]), &'static str> {
    let length_size = match file.strip_prefix(MAGIC) {
        Some([1, ..]) => 2,
        Some([2 | 3, ..]) => 4,
        _ => return Err("it is not a .npy file of version 1, 2 or 3"),
    };
    let cut_short = "its header is cut short";
    let start = MAGIC.len() + 2 + length_size;
    let length_bytes = file.get(MAGIC.len() + 2..start).ok_or(cut_short)?;
    let length = length_bytes.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let (header, data) = file.split_at_checked(start.saturating_add(length)).ok_or(cut_short)?;

    let text: String = String::from_utf8_lossy(&header[start..]).replace('"', "'").split_whitespace().collect();
    if text.contains("'descr':'>") {
        Err("its data is big-endian; save it with a little-endian type")
    } else if text.contains("'descr':'|O") {
        Err("it holds Python objects; save it with a numeric type")
    } else {
        Ok((header, data))
    }
}

/// The header for a one-dimensional array of `count` elements of a NumPy type such as `<f4`.
pub fn header(numpy_type: &str, count: usize) -> Vec<u8> {
    let text = format!("{{'descr': '{numpy_type}', 'fortran_order': False, 'shape': ({count},), }}");
    let before_text = MAGIC.len() + 4;
    let length = (before_text + text.len() + 1).next_multiple_of(64) - before_text;
    let padded = format!("{text:width$}\n", width = length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::{header, split};

    #[test]
    fn a_written_file_splits_where_the_data_starts() {
        let file = [header("<u2", 2), vec![1, 0, 2, 0]].concat();
        let (head, data) = split(&file).unwrap();
        assert_eq!((head.len() % 64, data), (0, &[1, 0, 2, 0][..]));
    }

    #[test]
    fn every_cut_in_the_header_is_refused() {
        let file = header("<f4", 0);
        assert!((0..file.len()).all(|length| split(&file[..length]).is_err()));
    }

    #[test]
    fn big_endian_data_is_refused() {
        assert!(split(&header(">f4", 0)).unwrap_err().contains("big-endian"));
    }
}
