//! Errors, sorted by what the caller should do next.

/// What the caller should do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// This geometry failed, as when an SCF does not converge. Others may work.
    DropPath,
    /// These elements, this charge or this spin can never work.
    RefuseSystem,
    /// Nothing will work until the user acts, as with a bad setting or a missing program.
    StopRun,
}

/// A failure inside a plugin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What the caller should do.
    pub kind: ErrorKind,
    /// The cause and, where there is one, the fix, in words for the user.
    pub message: String,
}

/// The result of a plugin call.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error of kind [`ErrorKind::DropPath`].
    pub fn drop_path(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::DropPath,
            message: message.into(),
        }
    }

    /// An error of kind [`ErrorKind::RefuseSystem`].
    pub fn refuse_system(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::RefuseSystem,
            message: message.into(),
        }
    }

    /// An error of kind [`ErrorKind::StopRun`].
    pub fn stop_run(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::StopRun,
            message: message.into(),
        }
    }
}
