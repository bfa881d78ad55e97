//! Why a run cannot be opened, read or written.

use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no run in {}; give the folder that the search wrote", .0.display())]
    Missing(PathBuf),
    #[error("{} is not an afirhost run; choose another folder", .0.display())]
    Foreign(PathBuf),
    #[error("{} has format {found}, and this afirhost reads format {}; upgrade afirhost", path.display(), crate::open::FORMAT)]
    Newer { path: PathBuf, found: i32 },
    #[error("another afirhost is working in {}; wait for it, or choose another folder with --out", .0.display())]
    Busy(PathBuf),
    #[error(
        "the run in {} was made with a different {differences}, and results cannot be mixed; \
         undo that change to go on with it, or start a new run with --out",
        folder.display()
    )]
    Mismatch {
        folder: PathBuf,
        differences: String,
    },
    #[error("cannot use {}: {source}", path.display())]
    Folder {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("cannot use the run's database: {0}")]
    Database(#[from] rusqlite::Error),
}
