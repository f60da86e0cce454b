//! Opens SQLite files the same careful way: private, versioned, and never replaced when damaged.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OpenFlags};

/// Long enough to wait out another process's erasure, which rewrites the file.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn open(path: &Path, schema: &str, version: u32) -> Result<Connection> {
    if !path.exists() {
        create(path, schema, version).with_context(|| format!("cannot create {}", path.display()))?;
    }
    let damaged = || format!("{} is damaged; restore it with `shortlister restore`", path.display());
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)
            .with_context(|| format!("cannot open {}", path.display()))?;
    connection.busy_timeout(PATIENCE)?;
    let found: u32 = match connection.pragma_query_value(None, "user_version", |row| row.get(0)) {
        Err(error) if is_corruption(&error) => bail!(damaged()),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    ensure!(
        found <= version,
        "{} was written by a newer Shortlister (format {found}, where this one reads {version}); upgrade Shortlister",
        path.display()
    );
    ensure!(found == version, damaged());
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608; PRAGMA cache_size = -32768").with_context(damaged)?;
    connection.set_prepared_statement_cache_capacity(40);
    Ok(connection)
}

pub fn is_corruption(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(rusqlite::ErrorCode::DatabaseCorrupt | rusqlite::ErrorCode::NotADatabase))
}

/// On a full disk, even reading fails, when the log's shared memory cannot be given its size.
pub fn is_lack_of_space(error: &rusqlite::Error) -> bool {
    use rusqlite::ffi::{SQLITE_FULL, SQLITE_IOERR_SHMSIZE};
    error.sqlite_error().is_some_and(|error| matches!(error.extended_code, SQLITE_FULL | SQLITE_IOERR_SHMSIZE))
}

/// The file appears whole or not at all, so an empty one always means damage.
fn create(path: &Path, schema: &str, version: u32) -> Result<()> {
    let draft = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    let connection = Connection::open(draft.path())?;
    connection.execute_batch(&format!(
        "PRAGMA synchronous = OFF; BEGIN; {schema} PRAGMA user_version = {version}; COMMIT; PRAGMA journal_mode = WAL"
    ))?;
    drop(connection);
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        // Another process got there first.
        Err(_) if path.exists() => Ok(()),
        persisted => Ok(persisted.map(drop)?),
    }
}

/// Rewrites the file and empties its log, so that no deleted byte is left in either.
pub fn scrub(connection: &Connection) -> Result<()> {
    connection.execute_batch("VACUUM")?;
    empty_log(connection)
}

pub fn empty_log(connection: &Connection) -> Result<()> {
    let is_blocked: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    ensure!(!is_blocked, "another process is still reading the database; run the command again");
    Ok(())
}

/// A consistent copy, also while others write.
pub fn copy(connection: &Connection, destination: &Path) -> Result<()> {
    connection.execute("VACUUM INTO ?", [destination.to_string_lossy()])?;
    Connection::open(destination)?.execute_batch("PRAGMA journal_mode = WAL")?;
    Ok(())
}

/// SQLite's own check of the whole file.
pub fn is_sound(connection: &Connection) -> Result<bool> {
    match connection.query_row("PRAGMA quick_check", [], |row| row.get::<_, String>(0)) {
        Err(error) if is_corruption(&error) => Ok(false),
        checked => Ok(checked? == "ok"),
    }
}
