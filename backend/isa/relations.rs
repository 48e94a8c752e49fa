//! The tables from one opcode to another.

use crate::opcode::Opcode;
use crate::table::generated;

generated!("relations");
