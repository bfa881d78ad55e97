//! Creating and opening a run, and refusing one that is not ours to change.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::facts::{Fact, Identity};
use crate::{Error, Result};

/// The database's name within a run's folder.
pub const FILE_NAME: &str = "run.sqlite";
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
    _lock: File,
}

impl std::ops::Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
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

impl Writer {
    /// Opens the run in `folder` if its identity is the same, or creates one. `method` names the
    /// calculator for people, and `reporting` is how the user last wanted yields computed.
    pub fn open(
        folder: &Path,
        identity: &Identity,
        method: &str,
        reporting: &impl serde::Serialize,
    ) -> Result<Self> {
        let unusable = |source| Error::Folder {
            path: folder.into(),
            source,
        };
        fs::create_dir_all(folder).map_err(unusable)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(folder.join(".lock"))
            .map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(folder.into()),
            TryLockError::Error(source) => unusable(source),
        })?;

        let path = folder.join(FILE_NAME);
        let mut database = Connection::open_with_flags(
            &path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        )?;
        if holds_run(&database, &path)? {
            let differences = identity.differences(&Fact::Identity.require(&database)?);
            if !differences.is_empty() {
                return Err(Error::Mismatch {
                    folder: folder.into(),
                    differences: differences.join(", "),
                });
            }
            Fact::Reporting.set(&database, reporting)?;
        } else {
            database.pragma_update(None, "journal_mode", "WAL")?;
            let creation = database.transaction()?;
            creation.execute_batch(include_str!("schema.sql"))?;
            creation.execute("INSERT INTO jobs (id) VALUES (0)", [])?;
            creation.pragma_update(None, "application_id", APPLICATION)?;
            creation.pragma_update(None, "user_version", FORMAT)?;
            Fact::Identity.set(&creation, identity)?;
            Fact::Method.set(&creation, method)?;
            Fact::Reporting.set(&creation, reporting)?;
            creation.commit()?;
        }
        database.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self {
            reader: Reader { database },
            _lock: lock,
        })
    }
}
