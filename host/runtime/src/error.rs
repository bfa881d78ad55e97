//! Why a plugin cannot be set up.

/// A fault in a plugin's library or table, with what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}; {fix}")]
pub struct SetupError {
    pub problem: String,
    pub fix: String,
    /// The name of the table at fault, and then its key, as far as they are known.
    pub keys: Vec<String>,
}

impl SetupError {
    pub(crate) fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            fix: fix.into(),
            keys: Vec::new(),
        }
    }

    /// Blames this key, unless a nested plugin's is blamed already.
    pub(crate) fn at(mut self, table: &str, key: &str) -> Self {
        if self.keys.is_empty() {
            self.keys = vec![table.to_owned(), key.to_owned()];
        }
        self
    }
}
