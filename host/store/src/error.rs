//! Why a run cannot be opened, read or written.

use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no run in {}", .0.display())]
    Missing(PathBuf),
    #[error("{} is not part of an afirhost run", .0.display())]
    Foreign(PathBuf),
    #[error("{} has format {found}, and this afirhost reads format {}", path.display(), crate::open::FORMAT)]
    Newer { path: PathBuf, found: i32 },
    #[error("another afirhost is working in {}", .0.display())]
    Busy(PathBuf),
    #[error(
        "the run in {} was made with different {}, and results cannot be mixed",
        folder.display(),
        differences.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
    )]
    Mismatch {
        folder: PathBuf,
        differences: Vec<String>,
    },
    #[error("cannot use {}: {source}", path.display())]
    Folder {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("cannot use the run's database: {0}")]
    Database(#[from] rusqlite::Error),
}

impl Error {
    /// What the user can do about it.
    pub fn fix(&self) -> Option<String> {
        let fix = match self {
            Self::Missing(_) => "give the folder that the search wrote",
            Self::Foreign(_) => "choose another folder, or move that file away",
            Self::Newer { .. } => "upgrade afirhost",
            Self::Busy(_) => "wait for it, or choose another folder with --out",
            Self::Mismatch { differences, .. } => {
                let differs = |name: &str| differences.iter().any(|it| it == name);
                let hint = if differs("calculator") {
                    "; a calculator includes its version, its settings and the content of its files"
                } else if differs("temperatures") || differs("time") {
                    "; `afirhost kinetics RUN` gives this network's yields under other conditions"
                } else {
                    ""
                };
                return Some(format!(
                    "undo the change to go on with it, or start a new run with --out{hint}"
                ));
            }
            Self::Folder { .. } | Self::Database(_) => return None,
        };
        Some(fix.into())
    }
}
