//! Errors as the user sees them: where, what, and the fix.

use std::fmt;

pub type Result<T> = std::result::Result<T, Failure>;

/// Where a piece of input came from.
#[derive(Clone, Debug)]
pub struct Place {
    /// A file's path, or a flag as it was typed.
    pub source: String,
    /// The line's number, from 1, and its text.
    pub line: Option<(usize, String)>,
}

impl Place {
    /// A whole file, or a flag.
    pub fn whole(source: impl fmt::Display) -> Self {
        Self {
            source: source.to_string(),
            line: None,
        }
    }
}

/// A value, and where the user stated it.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

impl<T> Located<T> {
    pub fn is_from_flag(&self) -> bool {
        self.place.line.is_none()
    }
}

/// Why a command ended early.
#[derive(Debug)]
pub struct Failure {
    place: Option<Box<Place>>,
    problem: String,
    fix: Option<String>,
    closed_pipe: bool,
}

impl Failure {
    pub fn new(problem: impl fmt::Display) -> Self {
        Self {
            place: None,
            problem: problem.to_string(),
            fix: None,
            closed_pipe: false,
        }
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    /// A failed write to stdout.
    pub fn output(error: std::io::Error) -> Self {
        Self {
            closed_pipe: error.kind() == std::io::ErrorKind::BrokenPipe,
            ..Self::new(format!("cannot write the output: {error}"))
        }
    }

    /// Whether the reader of stdout has left, as `head` does. That is no fault.
    pub fn is_closed_pipe(&self) -> bool {
        self.closed_pipe
    }

    /// The problem and its fix on one line, without the place.
    pub fn brief(&self) -> String {
        let fix = self.fix.iter().map(|fix| format!("; {fix}"));
        self.problem.clone() + &fix.collect::<String>()
    }
}

impl From<afirhost_runtime::SetupError> for Failure {
    fn from(error: afirhost_runtime::SetupError) -> Self {
        Self::new(error.problem).fix(error.fix)
    }
}

impl From<afirhost_search::Error> for Failure {
    fn from(error: afirhost_search::Error) -> Self {
        use afirhost_search::Error;
        let fix = match error {
            Error::Calculator(_) => {
                "mend the cause and run the same command; finished work is kept"
            }
            Error::Start(_) => "check the geometry, the charge and the multiplicity",
            Error::KeepsFailing(_) => {
                "try other calculator settings in a new run, or run the same command to go on"
            }
            Error::NoReactants => "try single points, or check the calculator with `afirhost eval`",
            _ => return Self::new(error),
        };
        Self::new(error).fix(fix)
    }
}

impl From<afirhost_store::Error> for Failure {
    fn from(error: afirhost_store::Error) -> Self {
        let fix = error.fix();
        Self {
            fix,
            ..Self::new(error)
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "error: ")?;
        match self.place.as_deref() {
            None => write!(out, "{}", self.problem)?,
            Some(Place { source, line: None }) => write!(out, "{source}: {}", self.problem)?,
            Some(Place {
                source,
                line: Some((number, text)),
            }) => write!(
                out,
                "{source}:{number}: {}\n{number:>5} | {text}",
                self.problem
            )?,
        }
        match &self.fix {
            Some(fix) => write!(out, "\n  fix: {fix}"),
            None => Ok(()),
        }
    }
}
