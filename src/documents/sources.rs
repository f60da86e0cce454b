//! Walks files, folders and zips, within limits, and hands over one file at a time.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use walkdir::WalkDir;
use zip::ZipArchive;

pub const MEGABYTE: u64 = 1 << 20;
const MAX_ZIP_NESTING: usize = 3;
const MAX_NESTED_ZIP: u64 = 500 * MEGABYTE;
/// Text shrinks about five times in a zip, and very repetitive tables twenty times.
const MAX_EXPANSION: u64 = 100;
const FREE_EXPANSION: u64 = 200 * MEGABYTE;
const MAX_ZIP_FILES: usize = 500_000;

/// One file, on disk or in a zip.
pub struct Source<'a> {
    /// As the user would name it: `intake.zip/cv/ada.pdf`.
    pub name: String,
    /// The same from the root of the file system, to recognise it when it is imported again.
    pub origin: String,
    /// It was found in a folder or zip rather than named.
    pub is_incidental: bool,
    pub size: u64,
    pub reader: &'a mut dyn Read,
}

impl Source<'_> {
    /// One named file, unless it is over `limit` bytes.
    pub fn read_path(path: &Path, limit: u64) -> Result<Vec<u8>> {
        let read = || {
            let mut file = File::open(path).map_err(|error| anyhow!(explain(&error)))?;
            ensure!(!path.is_dir(), "it is a folder");
            Source {
                name: String::new(),
                origin: String::new(),
                is_incidental: false,
                size: file.metadata()?.len(),
                reader: &mut file,
            }
            .bytes(limit)
        };
        read().with_context(|| path.display().to_string())
    }

    /// All of it, unless it is over `limit` bytes.
    pub fn bytes(&mut self, limit: u64) -> Result<Vec<u8>> {
        let too_large = || anyhow!("it is larger than {} MB", limit / MEGABYTE);
        ensure!(self.size <= limit, too_large());
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.reader.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= limit, too_large());
        Ok(bytes)
    }
}

/// The last part of a name, without its folders.
pub fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

pub fn stem(name: &str) -> &str {
    file_name(name).rsplit_once('.').map_or(file_name(name), |(stem, _)| stem)
}

pub fn extension(name: &str) -> String {
    file_name(name).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase())
}

/// Bytes as text, in whatever encoding they were saved.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    // Detection reads a few megabytes a second, and is sure long before the end of the first.
    let sample = &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + MEGABYTE as usize)];
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, chardetng::Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// What is called for each file: its name, and the file or why it cannot be opened. An error stops the walk.
pub type Visitor<'v> = dyn FnMut(&str, Result<Source<'_>>) -> Result<()> + 'v;

/// Visits every file under `paths`, in name order. `progress` counts bytes on disk.
pub fn walk(paths: &[PathBuf], progress: &ProgressBar, visit: &mut Visitor<'_>) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in
            entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || (entry.depth() > 0 && !entry.file_type().is_file()) => {}
                Ok(entry) => files.push((
                    entry.path().to_owned(),
                    entry.depth() > 0,
                    entry.metadata().map_or(0, |metadata| metadata.len()),
                )),
                Err(error) => {
                    let cause = error.io_error().map_or("its links form a loop".into(), explain);
                    visit(&error.path().unwrap_or(path).to_string_lossy(), Err(anyhow!(cause)))?;
                }
            }
        }
    }
    progress.set_length(files.iter().map(|(_, _, size)| size).sum());
    files.iter().try_for_each(|(path, is_incidental, size)| {
        let end = progress.position() + size;
        open(path, *is_incidental, *size, progress, visit)?;
        progress.set_position(end);
        Ok(())
    })
}

fn open(path: &Path, is_incidental: bool, size: u64, progress: &ProgressBar, visit: &mut Visitor<'_>) -> Result<()> {
    let name = path.to_string_lossy().into_owned();
    let origin = path.canonicalize().map_or(name.clone(), |path| path.to_string_lossy().into_owned());
    match File::open(path) {
        Ok(file) => walk_file(name, origin, is_incidental, size, progress.wrap_read(file), visit),
        Err(error) => visit(&name, Err(error.into())),
    }
}

/// Visits one file, or the files in it if it is a zip.
pub fn walk_file(
    name: String,
    origin: String,
    is_incidental: bool,
    size: u64,
    mut file: impl Read + Seek,
    visit: &mut Visitor<'_>,
) -> Result<()> {
    if extension(&name) == "zip" {
        let mut budget = Budget { bytes: FREE_EXPANSION + size * MAX_EXPANSION, files: MAX_ZIP_FILES };
        return unzip(&name, &origin, file, 1, &mut budget, visit);
    }
    visit(&name.clone(), Ok(Source { name, origin, is_incidental, size, reader: &mut file }))
}

fn explain(error: &std::io::Error) -> String {
    if error.kind() == std::io::ErrorKind::NotFound {
        "there is no such file or folder".into()
    } else {
        error.kind().to_string()
    }
}

/// What a zip and those inside it may still expand to.
struct Budget {
    bytes: u64,
    files: usize,
}

fn unzip(
    name: &str,
    origin: &str,
    file: impl Read + Seek,
    depth: usize,
    budget: &mut Budget,
    visit: &mut Visitor<'_>,
) -> Result<()> {
    let mut archive = match open_zip(file, depth, budget) {
        Ok(archive) => archive,
        Err(error) => return visit(name, Err(error)),
    };
    for index in 0..archive.len() {
        let inner = archive
            .by_index_raw(index)
            .ok()
            .and_then(|entry| Some(entry.name().ok()?.into_owned()))
            .unwrap_or(format!("file {index}"));
        if inner.ends_with('/') || inner.split('/').any(is_litter) {
            continue;
        }
        let (name, origin) = (format!("{name}/{inner}"), format!("{origin}/{inner}"));
        let entry = match archive.by_index(index) {
            Ok(entry) => entry,
            Err(error) => {
                visit(&name, Err(error).context("it cannot be unzipped"))?;
                continue;
            }
        };
        // The budget was charged the size that the zip declares, so no more than that is read.
        let size = entry.size();
        let mut source = Source {
            name: name.clone(),
            origin: origin.clone(),
            is_incidental: true,
            size,
            reader: &mut entry.take(size.saturating_add(1)),
        };
        if extension(&name) != "zip" {
            visit(&name, Ok(source))?;
            continue;
        }
        match source.bytes(MAX_NESTED_ZIP) {
            Ok(bytes) => unzip(&name, &origin, Cursor::new(bytes), depth + 1, budget, visit)?,
            Err(error) => visit(&name, Err(error))?,
        }
    }
    Ok(())
}

fn open_zip<R: Read + Seek>(file: R, depth: usize, budget: &mut Budget) -> Result<ZipArchive<R>> {
    ensure!(depth <= MAX_ZIP_NESTING, "it is a zip nested more than {MAX_ZIP_NESTING} deep");
    let mut archive = ZipArchive::new(file).context("it is not a readable zip")?;
    budget.files =
        budget.files.checked_sub(archive.len()).with_context(|| format!("it holds more than {MAX_ZIP_FILES} files"))?;
    let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
    match budget.bytes.checked_sub(sizes.fold(0, u64::saturating_add)) {
        Some(left) => budget.bytes = left,
        None => bail!("it expands to more than {MAX_EXPANSION} times its size"),
    }
    Ok(archive)
}

/// Hidden files, and what macOS, Windows and Office leave in folders.
fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && !matches!(name, "." | ".."))
        || name.starts_with("~$")
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}
