//! Creating and opening a run, and refusing one that is not ours to change.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::facts::{Fact, Identity};
use crate::{Error, Result};

/// The database's name within a run's folder.
pub const FILE_NAME: &str = "run.sqlite";
/// The name of the summary that is kept beside it.
pub const SUMMARY_NAME: &str = "summary.json";
const LOCK_NAME: &str = ".lock";
/// SQLite's `user_version`.
pub(crate) const FORMAT: i32 = 1;
/// SQLite's `application_id`.
const APPLICATION: i32 = i32::from_be_bytes(*b"AFIR");

/// A view of a run.
pub struct Reader {
    pub(crate) database: Connection,
}

/// The one process that may add to a run.
pub struct Writer {
    reader: Reader,
    folder: std::path::PathBuf,
    _lock: File,
}

impl std::ops::Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

/// Whether writing to `path` would damage some run.
pub fn is_file_of_a_run(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_reserved = match name.strip_prefix(FILE_NAME) {
        Some(suffix) => ["", "-wal", "-shm", "-journal"].contains(&suffix),
        None => [SUMMARY_NAME, LOCK_NAME].contains(&&*name),
    };
    (is_reserved && path.with_file_name(FILE_NAME).is_file()) || has_our_header(&path)
}

/// Whether a file is a run's database under any name. SQLite keeps `application_id` in bytes 68
/// to 71. Closing the file would release this process's SQLite locks on it, so ask before opening
/// a run.
fn has_our_header(path: &Path) -> bool {
    let mut header = [0; 72];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut header).is_ok())
        && header.starts_with(b"SQLite format 3")
        && header.ends_with(&APPLICATION.to_be_bytes())
}

/// Whether the database holds a run (true) or nothing at all (false).
fn holds_run(database: &Connection, path: &Path) -> Result<bool> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match database.query_row(header, [], |row| <(i32, i32, i32)>::try_from(row)) {
        Ok((0, 0, 0)) => Ok(false),
        Ok((APPLICATION, FORMAT, _)) => Ok(true),
        Ok((APPLICATION, found, _)) if found > FORMAT => Err(Error::Newer {
            path: path.into(),
            found,
        }),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            Err(error.into())
        }
        _ => Err(Error::Foreign(path.into())),
    }
}

impl Reader {
    /// Opens the run in a folder, or its database, as it stands at this moment.
    pub fn open(run: &Path) -> Result<Self> {
        let path = if run.is_file() {
            run.into()
        } else {
            run.join(FILE_NAME)
        };
        if !path.is_file() {
            return Err(Error::Missing(run.into()));
        }
        // Opened for writing where that is allowed, since only then does SQLite tidy its log away.
        let database = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if !holds_run(&database, &path)? {
            return Err(Error::Missing(run.into()));
        }
        database.execute_batch("PRAGMA query_only = ON; BEGIN")?;
        Ok(Self { database })
    }
}

fn unusable(folder: &Path, source: std::io::Error) -> Error {
    Error::Folder {
        path: folder.into(),
        source,
    }
}

fn lock(folder: &Path) -> Result<File> {
    let lock = File::options()
        .create(true)
        .append(true)
        .open(folder.join(LOCK_NAME))
        .map_err(|source| unusable(folder, source))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::Busy(folder.into()),
        TryLockError::Error(source) => unusable(folder, source),
    })?;

    Ok(lock)
}

impl Writer {
    /// Opens the run that is in `folder`, to add refinements.
    pub fn reopen(folder: &Path) -> Result<Self> {
        let reader = Reader::open(folder)?;
        let lock = lock(folder)?;
        reader
            .database
            .execute_batch("COMMIT; PRAGMA query_only = OFF")?;
        Ok(Self {
            reader,
            folder: folder.into(),
            _lock: lock,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Opens the run in `folder` if its identity is the same or it has no result yet, or creates
    /// one. `method` names the calculator for people, and `reporting` is how the user last wanted
    /// yields computed.
    pub fn open(
        folder: &Path,
        identity: &Identity,
        method: &str,
        reporting: &impl serde::Serialize,
    ) -> Result<Self> {
        let (path, summary) = (folder.join(FILE_NAME), folder.join(SUMMARY_NAME));
        if summary.exists() && !path.exists() {
            return Err(Error::Foreign(summary));
        }
        fs::create_dir_all(folder).map_err(|source| unusable(folder, source))?;
        let lock = lock(folder)?;

        let mut database = Connection::open_with_flags(
            &path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        )?;
        let is_new = !holds_run(&database, &path)?;
        if is_new {
            database.pragma_update(None, "journal_mode", "WAL")?;
        }
        let change = database.transaction()?;
        if is_new {
            change.execute_batch(include_str!("schema.sql"))?;
            change.execute("INSERT INTO jobs (id) VALUES (0)", [])?;
            change.pragma_update(None, "application_id", APPLICATION)?;
            change.pragma_update(None, "user_version", FORMAT)?;
        }
        let has_results = "SELECT gradients IS NOT NULL FROM jobs WHERE id = 0";
        if change.query_row(has_results, [], |row| row.get(0))? {
            let differences = identity.differences(&Fact::Identity.require(&change)?);
            if !differences.is_empty() {
                return Err(Error::Mismatch {
                    folder: folder.into(),
                    differences,
                });
            }
        } else {
            Fact::Identity.set(&change, identity)?;
            Fact::Method.set(&change, method)?;
        }
        Fact::Reporting.set(&change, reporting)?;
        change.commit()?;
        database.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self {
            reader: Reader { database },
            folder: folder.into(),
            _lock: lock,
        })
    }
}
