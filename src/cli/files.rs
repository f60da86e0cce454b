//! The tables and models that commands read, and the files that they write.

use std::path::Path;

use anyhow::{Context, Result};

use crate::documents::sources::Source;
use crate::documents::table::{MAX_TABLE_BYTES, Table, column_key};
use crate::documents::worker::Workers;
use crate::screening::Model;
use crate::settings::Settings;

/// `expected` names columns that help to find the header.
pub(super) fn read_table(path: &Path, expected: &[&str], settings: &Settings) -> Result<Table> {
    let (bytes, keys) =
        (Source::read_path(path, MAX_TABLE_BYTES)?, expected.iter().map(|name| column_key(name)).collect::<Vec<_>>());
    Workers::new(settings.reading)
        .table(&path.to_string_lossy(), &bytes, |key| keys.iter().any(|known| known == key))
        .with_context(|| path.display().to_string())
}

pub(super) fn read_model(path: &Path) -> Result<Model> {
    Model::from_json(&Source::read_path(path, MAX_TABLE_BYTES)?).with_context(|| path.display().to_string())
}

/// Never over one of the `inputs`, which a slip in the arguments would otherwise destroy.
pub(super) fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<()> {
    anyhow::ensure!(
        !inputs.iter().any(|input| path.exists() && input.canonicalize().ok() == path.canonicalize().ok()),
        "{} is an input, so it is not written over",
        path.display()
    );
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
