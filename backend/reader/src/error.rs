//! Errors made where the place is not known. They get that of the statement or record being read.

use std::fmt::Display;

use gcn_mir::{Error, Result};

const UNPLACED: u32 = u32::MAX;

/// Fails because the input is not valid IR.
#[cold]
pub fn invalid<T>(message: impl ToString) -> Result<T> {
    Err(Error::invalid(UNPLACED, message))
}

/// Fails because the input has something that gcn cannot compile.
#[cold]
pub fn unsupported<T>(what: impl Display) -> Result<T> {
    Err(Error::unsupported(UNPLACED, what))
}

/// Gives an error a place, unless it has one.
#[cold]
pub fn place(mut error: Box<Error>, offset: u32) -> Box<Error> {
    if error.offset == UNPLACED {
        error.offset = offset;
    }
    error
}

/// Bytes of the input as they appear in a message.
pub fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 120;
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).replace(char::is_control, "?");
    format!("`{shown}{}`", if bytes.len() > LONGEST { "..." } else { "" })
}
