//! Digests the code and data that read resumes, so that what another build derived is made again rather than trusted.

use std::hash::{DefaultHasher, Hash, Hasher};

const READERS: [&str; 7] =
    ["src/text", "src/ontology", "src/skills", "src/skills/model", "src/documents", "src/pool", "ontology"];
const STUDENT: &str = "models/student.bin";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={STUDENT}");
    let mut files = vec![STUDENT.into()];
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
    println!("cargo::rustc-env=BUILD_DIGEST={:x}", hasher.finish());
    Ok(())
}
