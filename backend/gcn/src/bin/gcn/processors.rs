//! `gcn processors`: what `--mcpu` and `--mattr` take.

use std::path::Path;

use gcn_isa::Processor;

use crate::failure::Failure;
use crate::files;

/// Runs the subcommand.
pub fn run() -> Result<(), Failure> {
    let row = |processor: &Processor| {
        let options: Vec<&str> = processor.options.iter().filter_map(|option| option.attribute()).collect();
        let name = processor.name;
        let lanes = processor.target().wave_size();
        let lds = processor.lds_size >> 10;
        format!("{name:15} {lanes:5} {lds:3} KiB  {}\n", options.join(", "))
    };
    let rows: String = Processor::all().iter().map(row).collect();
    files::write(Path::new("-"), format!("processor       lanes     LDS  --mattr\n{rows}").as_bytes())
}
