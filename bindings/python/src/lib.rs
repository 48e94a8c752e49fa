//! The native half of `gcn_backend`. It takes and gives plain values; the Python half gives them their shape.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use gcn::check::Source;
use gcn::emulator::{self, Argument, Launch};
use gcn::isa::Target;
use gcn::mc::descriptor::DescriptorField;
use gcn::mc::object::Image;
use gcn::{Compiler, Contraction, Error, FileType, Input, KernelReport, Options, PatternFiles};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

pyo3::import_exception!(gcn_backend.errors, InvalidInput);
pyo3::import_exception!(gcn_backend.errors, Unsupported);
pyo3::import_exception!(gcn_backend.errors, KernelStopped);

/// The keywords of `compile`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    cpu: Option<String>,
    features: String,
    file_type: String,
    optimize: bool,
    optimize_ir: bool,
    contract: bool,
    dynamic_lds: u32,
    threads: Option<NonZeroUsize>,
    verify: bool,
}

impl Settings {
    fn into_options(self) -> PyResult<Options> {
        let Self { cpu, features, file_type, optimize, optimize_ir, contract, dynamic_lds, threads, verify } = self;
        let contraction = if contract { Contraction::Fast } else { Contraction::Flagged };
        let file_type = parse_file_type(&file_type)?;
        Ok(Options {
            cpu,
            features,
            file_type,
            optimize,
            optimize_ir,
            contraction,
            dynamic_lds,
            threads,
            verify,
            ..Options::default()
        })
    }
}

fn parse_file_type(name: &str) -> PyResult<FileType> {
    match name {
        "hsaco" => Ok(FileType::Hsaco),
        "obj" => Ok(FileType::Obj),
        "asm" => Ok(FileType::Asm),
        _ => Err(PyValueError::new_err(format!("file_type must be 'hsaco', 'obj' or 'asm', and not {name:?}"))),
    }
}

/// The fields of a `Kernel`.
#[derive(IntoPyObject)]
struct Kernel {
    name: String,
    sgprs: u32,
    vgprs: u32,
    agprs: u32,
    spilled_sgprs: u32,
    spilled_vgprs: u32,
    lds_bytes: u32,
    scratch_bytes: u32,
    occupancy: u32,
    limited_by: &'static str,
}

impl From<KernelReport> for Kernel {
    fn from(report: KernelReport) -> Self {
        let KernelReport { name, target, resources, occupancy, limit, .. } = report;
        let gcn::mc::emit::Resources { vgprs, agprs, spilled_sgprs, spilled_vgprs, lds_bytes, scratch_bytes, .. } =
            resources;
        let sgprs = resources.total_sgprs(target);
        let limited_by = limit.name();
        Self {
            name,
            sgprs,
            vgprs,
            agprs,
            spilled_sgprs,
            spilled_vgprs,
            lds_bytes,
            scratch_bytes,
            occupancy,
            limited_by,
        }
    }
}

fn exception(error: &Error, input: &[u8]) -> PyErr {
    let text = error.render("input", input);
    let text = text.strip_prefix("error: ").unwrap_or(&text).to_owned();
    match error {
        _ if error.is_unsupported() => Unsupported::new_err(text),
        Error::Target(_) | Error::NoProcessor => PyValueError::new_err(text),
        _ => InvalidInput::new_err(text),
    }
}

#[pyclass(frozen)]
struct Library(gcn::Library);

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python<'_>, name: &str, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| gcn::Library::new(name, bytes.to_vec())).map(Self).map_err(|error| exception(&error, bytes))
    }
}

#[pyclass(frozen)]
struct Patterns(PatternFiles);

#[pymethods]
impl Patterns {
    #[new]
    fn new(py: Python<'_>, files: Vec<PatternFile>) -> PyResult<Self> {
        let sources: Vec<Source<'_>> = files.iter().map(PatternFile::source).collect();
        let refuse = |text: String| InvalidInput::new_err(text.trim_start_matches("error: ").to_owned());
        py.detach(|| PatternFiles::load(&sources)).map(Self).map_err(|error| refuse(error.to_string()))
    }

    fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}

/// A name and a text, or a path.
#[derive(FromPyObject)]
enum PatternFile {
    Text(PathBuf, String),
    Path(PathBuf),
}

impl PatternFile {
    fn source(&self) -> Source<'_> {
        match self {
            Self::Text(name, text) => Source::Text(name, text),
            Self::Path(path) => Source::Path(path),
        }
    }
}

#[pyfunction]
fn compile(
    py: Python<'_>,
    inputs: Vec<(String, Bound<'_, PyBytes>)>,
    libraries: Vec<Bound<'_, Library>>,
    patterns: Option<Bound<'_, Patterns>>,
    settings: Settings,
) -> PyResult<(Vec<u8>, Vec<Kernel>)> {
    let mut compiler = Compiler::new(settings.into_options()?);
    if let Some(patterns) = patterns {
        compiler = compiler.with_patterns(&patterns.get().0.patterns);
    }
    for library in libraries {
        compiler = compiler.with_library(&library.get().0);
    }
    let inputs: Vec<Input<'_>> = inputs.iter().map(|(name, bytes)| Input { name, bytes: bytes.as_bytes() }).collect();
    let compiled = py.detach(|| compiler.compile_all(&inputs)).map_err(|error| exception(&error, &[]))?;
    Ok((compiled.bytes, compiled.kernels.into_iter().map(Kernel::from).collect()))
}

#[pyfunction]
fn assemble(py: Python<'_>, text: &str, cpu: Option<String>, features: String, file_type: &str) -> PyResult<Vec<u8>> {
    let options = Options { cpu, features, file_type: parse_file_type(file_type)?, ..Options::default() };
    py.detach(|| gcn::assemble(text, &options)).map_err(|error| exception(&error, text.as_bytes()))
}

#[pyfunction]
fn disassemble(py: Python<'_>, code: &[u8]) -> PyResult<String> {
    py.detach(|| gcn::disassemble(code)).map_err(|error| exception(&error, code))
}

/// An argument: an index and an offset into the memory, a value's bytes, or a size of LDS. `None` is a null pointer.
#[derive(FromPyObject)]
enum Given<'py> {
    Pointer(usize, u64),
    Value(Bound<'py, PyBytes>),
    Lds(u32),
}

/// The keywords of `run`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Shape {
    kernel: Option<String>,
    global_size: Vec<u32>,
    local_size: Vec<u32>,
    dynamic_lds: u32,
    max_steps: Option<u64>,
}

/// The memory, the instructions that ran, and their cycles.
type Outcome = (Vec<Vec<u8>>, u64, u64);

#[pyfunction]
fn run(
    py: Python<'_>,
    code: &[u8],
    arguments: Vec<Option<Given<'_>>>,
    memory: Vec<Bound<'_, PyBytes>>,
    shape: Shape,
) -> PyResult<Outcome> {
    let argument = |given| match given {
        Some(Given::Pointer(memory, offset)) => Argument::Pointer { memory, offset },
        Some(Given::Value(bytes)) => Argument::Value(bytes.as_bytes().into()),
        Some(Given::Lds(size)) => Argument::Lds(size),
        None => Argument::Null,
    };
    let Shape { kernel, global_size, local_size, dynamic_lds, max_steps } = shape;
    let launch = Launch::new(&global_size, &local_size, arguments.into_iter().map(argument).collect());
    let memory = memory.iter().map(|bytes| bytes.as_bytes().into()).collect();
    let mut launch = Launch { kernel, memory, dynamic_lds, max_steps, ..launch };
    let stats = py.detach(|| launch.run(code)).map_err(|error| match error {
        emulator::Error::CodeObject(cause) => InvalidInput::new_err(cause),
        emulator::Error::Launch(cause) => PyValueError::new_err(cause),
        emulator::Error::Stopped(stop) => KernelStopped::new_err(stop.to_string()),
    })?;
    Ok((launch.memory, stats.instructions, stats.cycles))
}

/// A processor's default wave size, its bytes of LDS, and the most work-items in a group.
#[pyfunction]
fn processor(cpu: &str) -> PyResult<(u32, u32, u32)> {
    let target = Target::new(cpu, "").map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok((target.wave_size(), target.processor().lds_size, target.processor().max_workgroup_size))
}

/// The VGPRs and the bytes of scratch that a kernel of a code object asks for.
#[pyfunction]
fn resources(code: &[u8], kernel: &str) -> PyResult<(u32, u32)> {
    let image = Image::load(code, 0).map_err(|error| InvalidInput::new_err(error.to_string()))?;
    let found = image.kernel(kernel).ok_or_else(|| PyValueError::new_err(format!("there is no kernel `{kernel}`")))?;
    Ok((found.descriptor.vgpr_count(image.target), found.descriptor.get(DescriptorField::PrivateSegmentFixedSize)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Library, Patterns, assemble, compile, disassemble, processor, resources, run};

    #[pymodule_export]
    const VERSION: &str = gcn::VERSION;

    #[pymodule_export]
    const FINGERPRINT: &str = gcn::FINGERPRINT;
}
