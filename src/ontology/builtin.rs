//! The files of `ontology/`, compiled in.

use include_dir::{Dir, include_dir};

use super::entry::{Entry, Problem};
use super::outline;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/ontology");

pub fn entries() -> (Vec<Entry>, Vec<Problem>) {
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for file in FILES.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "skills")) {
        let (read, faults) = outline::parse(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
        entries.extend(read);
        problems.extend(faults);
    }
    (entries, problems)
}
