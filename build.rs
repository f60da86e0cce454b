//! Digests the code that reads resumes, so that an index written by other code is rebuilt rather than trusted.

use std::hash::{DefaultHasher, Hash, Hasher};

const READERS: [&str; 4] = ["src/text", "src/skills", "src/documents", "src/pool"];

fn main() -> std::io::Result<()> {
    let mut files = Vec::new();
    for folder in READERS {
        println!("cargo::rerun-if-changed={folder}");
        for entry in std::fs::read_dir(folder)? {
            files.push(entry?.path());
        }
    }
    files.sort();
    let mut hasher = DefaultHasher::new();
    for file in files.iter().filter(|path| path.is_file()) {
        std::fs::read(file)?.hash(&mut hasher);
    }
    println!("cargo::rustc-env=READER_DIGEST={:x}", hasher.finish());
    // `include_dir!` does not notice a file that is added or removed.
    println!("cargo::rerun-if-changed=ontology");
    Ok(())
}
