//! Why a compilation fails, and how that is shown.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use gcn_isa::TargetError;
use gcn_mc::assembler::Diagnostic;
use gcn_mc::object::{LinkError, ReadError};

/// The most bytes of a source line that a diagnostic shows on either side of its place.
const CONTEXT_BYTES: usize = 400;

/// Why compiling, assembling or disassembling fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is invalid, or uses something that is not supported.
    #[error(transparent)]
    Input(#[from] Box<gcn_mir::Error>),
    /// The same, in a library or in an input that has a name.
    #[error("{name}: {error}")]
    InFile {
        /// The fault, with its offset in that file.
        error: Box<gcn_mir::Error>,
        /// The name of the file.
        name: String,
        /// What [`Error::render`] gives.
        diagnostic: String,
    },
    /// The options name no target.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// Neither the options nor the input name a processor.
    #[error("the input names no processor; choose one, as in --mcpu gfx942")]
    NoProcessor,
    /// The function that was asked for is not there.
    #[error("the input defines no function `{0}`")]
    NoFunction(String),
    /// Some lines of assembly text are wrong.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
    Assembly(Vec<Diagnostic>),
    /// What was assembled cannot be made a code object.
    #[error(transparent)]
    Link(#[from] LinkError),
    /// The bytes are not a code object.
    #[error(transparent)]
    CodeObject(#[from] ReadError),
}

impl Error {
    pub(crate) fn in_file(error: Box<gcn_mir::Error>, name: &str, source: &[u8]) -> Self {
        Self::InFile { diagnostic: Self::Input(error.clone()).render(name, source), name: name.into(), error }
    }

    /// Whether gcn lacks what the input or the processor needs, so that another compiler may take it.
    pub fn is_unsupported(&self) -> bool {
        matches!(self, Self::Input(error) | Self::InFile { error, .. } if error.is_unsupported)
            || matches!(self, Self::Target(TargetError::UnknownProcessor(_)))
    }

    /// The diagnostic for people: the cause, the place in `source`, which is called `name`, and any advice.
    ///
    /// An error [in a file](Self::InFile) has its own place.
    pub fn render(&self, name: &str, source: &[u8]) -> String {
        let error = match self {
            Self::Input(error) => error,
            Self::InFile { diagnostic, .. } => return diagnostic.clone(),
            Self::Assembly(_) => return self.to_string(),
            _ => return format!("error: {self}"),
        };
        let offset = (error.offset as usize).min(source.len());
        if gcn_reader::is_bitcode(source) {
            let function = function_at(source, error.offset).map(|function| format!(", in `{function}`"));
            let help = error.help.as_ref().map(|help| format!("\n  = help: {help}"));
            let origin = error.origin.as_ref().map(|origin| format!("\n  = note: {origin}"));
            return format!(
                "error: {error}\n --> {name}{}",
                [function, origin, help].into_iter().flatten().collect::<String>()
            );
        }

        let (before, after) = source.split_at(offset);
        let line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
        let line_number = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let rest = after.split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();
        let head = String::from_utf8_lossy(&before[line_start..]);
        let tail = String::from_utf8_lossy(&rest[..rest.len().min(CONTEXT_BYTES)]);
        let token = tail.find(|c: char| c.is_whitespace() || c == ',' || c == '(').unwrap_or(tail.len());
        let line = format!("{head}{tail}");
        let snippet = Snippet::source(&line).path(name).line_start(line_number);
        let report = Level::ERROR
            .primary_title(&error.message)
            .element(snippet.annotation(AnnotationKind::Primary.span(head.len()..head.len() + token)))
            .elements(error.origin.iter().map(|origin| Level::NOTE.message(origin)))
            .elements(error.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[report])
    }
}

/// The name of the function of some bitcode that holds an offset, if the bitcode can be read.
fn function_at(source: &[u8], offset: u32) -> Option<String> {
    let module = gcn_reader::read_with(source, gcn_reader::Reading::on(&gcn_mir::Workers::new(None))).ok()?;
    let refused = module.symbols.values().find(|data| data.refusal.as_ref().is_some_and(|it| it.offset == offset));
    let function = module.functions.iter().rfind(|function| function.source <= offset);
    Some(refused.or(function.map(|function| &module.symbols[function.symbol]))?.name.clone())
}
