//! A strict emulator of AMD GPU kernels and [shaders](ShaderLaunch).
//!
//! It runs a code object from any compiler, and stops at what a GPU would get wrong only now and then: a missing wait,
//! a hazard, an access out of bounds. `docs/emulator.md` lists what is checked and what is not modelled.
//!
//! ```no_run
//! use gcn_emulator::{Argument, Launch};
//!
//! let code_object = std::fs::read("scale.hsaco")?;
//! let factor = Argument::Value(2.5_f32.to_le_bytes().into());
//! let mut launch = Launch::new(&[1024], &[64], vec![Argument::Buffer(vec![0; 4096]), factor]);
//! let stats = launch.run(&code_object)?;
//! println!("{} instructions wrote {:?}", stats.instructions, launch.arguments[0].as_buffer());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod alu;
mod barrier;
mod calls;
mod control;
#[cfg(test)]
mod coverage;
mod dispatch;
mod error;
mod fork;
mod garbage;
mod grid;
mod group;
mod hardware_registers;
mod hazards;
mod host;
mod indirect;
mod launch;
mod listing;
mod memory;
mod operand;
mod program;
mod replays;
mod shader;
mod start;
mod step;
mod threads;
mod timing;
mod trace;
mod waits;
pub mod wave;

pub use error::{Cause, Error, Stop};
pub use launch::{Argument, Launch, Observer, Progress, Stream};
pub use memory::{MAX_BUFFER_SIZE, MAX_BUFFERS};
pub use shader::{Attribute, Export, Sample, Scalar, Shaded, ShaderLaunch};
pub use timing::Stats;
