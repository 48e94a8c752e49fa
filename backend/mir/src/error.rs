//! What goes wrong with an input.

/// A fault in the input, or something in it that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The byte offset in the source of what is at fault.
    pub offset: u32,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is in the user's own program, as in `at k.hip:7:3`, if the input has debug information.
    pub origin: Option<String>,
    /// Whether the input is valid, so that another compiler may take it.
    pub is_unsupported: bool,
}

/// The result of reading or compiling. The error is boxed to keep the good path's result in registers.
pub type Result<T, E = Box<Error>> = std::result::Result<T, E>;

impl Error {
    /// Invalid input.
    #[cold]
    pub fn invalid(offset: u32, message: impl ToString) -> Box<Self> {
        Box::new(Self { offset, message: message.to_string(), help: None, origin: None, is_unsupported: false })
    }

    /// Valid input that gcn cannot compile. `what` names it.
    #[cold]
    pub fn unsupported(offset: u32, what: impl std::fmt::Display) -> Box<Self> {
        Box::new(Self {
            offset,
            message: format!("unsupported: {what}"),
            help: None,
            origin: None,
            is_unsupported: true,
        })
    }

    /// Adds advice.
    pub fn with_help(mut self: Box<Self>, help: impl ToString) -> Box<Self> {
        self.help = Some(help.to_string());
        self
    }
}
