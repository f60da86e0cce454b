//! Backing up and restoring the pool, the ontology and the sessions, as one zip.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::journal::{self, Journal};
use super::{Workspace, create_private_folder};
use crate::engine::{InUse, Seat, Sessions};
use crate::pool::{self, Pool};
use crate::settings::Settings;

const SEATS: [Seat; 2] = [Seat::Server, Seat::Terminal];

fn export_name(seat: Seat) -> String {
    format!("{}.json", seat.store())
}

impl Workspace {
    /// Returns the stores that were left out because a terminal chat has them open.
    pub fn backup(&self, destination: &Path) -> Result<Vec<&'static str>> {
        ensure!(!destination.exists(), "{} exists already", destination.display());
        // Beside the destination, so that a killed backup leaves no copy of anyone in the data folder.
        let folder = destination.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let scratch = tempfile::tempdir_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
        let mut skipped = Vec::new();
        // Sessions first: they may then lag behind the pool, but never name someone that it lacks.
        for seat in SEATS.into_iter().filter(|seat| self.path(seat.store()).exists()) {
            let export = match Sessions::open(&self.path(seat.store())) {
                Err(error) if error.is::<InUse>() && seat == Seat::Server => {
                    crate::chat::control::export_sessions(&self.settings.data)?
                }
                Err(error) if error.is::<InUse>() => {
                    skipped.push(seat.store());
                    continue;
                }
                opened => opened?.export()?,
            };
            fs::write(scratch.path().join(export_name(seat)), serde_json::to_vec(&export)?)?;
        }
        self.journal.copy_to(scratch.path())?;
        self.pool.copy_to(scratch.path())?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        let mut zip = ZipWriter::new(std::io::BufWriter::new(draft.as_file()));
        for entry in fs::read_dir(scratch.path())? {
            let entry = entry?;
            zip.start_file(
                entry.file_name().to_string_lossy(),
                SimpleFileOptions::default().compression_level(Some(1)).large_file(true).unix_permissions(0o600),
            )?;
            let progress = crate::progress::bytes("Writing the backup");
            progress.set_length(entry.metadata()?.len());
            std::io::copy(&mut progress.wrap_read(File::open(entry.path())?), &mut zip)?;
        }
        zip.finish()?.into_inner().map_err(|error| error.into_error())?.sync_all()?;
        draft.persist_noclobber(destination)?;
        Ok(skipped)
    }

    /// Every store of the backup is checked before any is replaced. Returns how many people it holds.
    pub fn restore(settings: &Settings, backup: &Path, replaces: bool) -> Result<usize> {
        let folder = &settings.data;
        create_private_folder(folder)?;
        let _locks: Vec<File> = SEATS
            .iter()
            .map(|seat| Sessions::lock(&folder.join(seat.store())))
            .collect::<Result<_>>()
            .context("stop the bot and any terminal chat first")?;
        let is_empty = !folder.join(pool::FILE).exists()
            || Pool::open(folder).and_then(|pool| pool.count()).is_ok_and(|people| people == 0);
        ensure!(
            is_empty || replaces,
            "{} holds a pool already; add --replace to discard it for the backup",
            folder.display()
        );
        let scratch = tempfile::Builder::new().prefix(Self::RESTORING).tempdir_in(folder)?;
        let people = unpack(backup, scratch.path())
            .with_context(|| format!("{} cannot be restored, and nothing has changed", backup.display()))?;
        let stores = [pool::FILE, journal::FILE].into_iter().chain(SEATS.map(Seat::store));
        for name in stores
            .clone()
            .flat_map(|store| ["-wal", "-shm", ""].map(|suffix| format!("{store}{suffix}")))
            .chain(["index".into()])
        {
            crate::remove(&folder.join(name))?;
        }
        stores
            .filter(|store| scratch.path().join(store).exists())
            .try_for_each(|store| fs::rename(scratch.path().join(store), folder.join(store)))?;
        Self::open(settings)?.update_index(&crate::progress::steps("Indexing"))?;
        Ok(people)
    }
}

fn unpack(backup: &Path, folder: &Path) -> Result<usize> {
    let mut zip = ZipArchive::new(File::open(backup)?).context("it is not a backup")?;
    for name in [pool::FILE, journal::FILE] {
        std::io::copy(&mut zip.by_name(name).context("it is not a backup")?, &mut File::create(folder.join(name))?)
            .context("it is damaged")?;
    }
    for seat in SEATS {
        if let Ok(export) = zip.by_name(&export_name(seat)) {
            Sessions::restore(
                &folder.join(seat.store()),
                serde_json::from_reader(std::io::BufReader::new(export)).context("it is damaged")?,
            )?;
        }
    }
    let pool = Pool::open(folder)?;
    ensure!(pool.is_sound()? && Journal::open(folder)?.is_sound()?, "it is damaged");
    pool.count()
}
