//! Files that only save time. One that is missing, damaged or out of date is made again.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Derived {
    pub path: PathBuf,
    /// A digest of everything that the content is made from.
    pub key: u64,
}

impl Derived {
    /// One checksum tells both a damaged file and one of another key.
    fn checksum(&self, bytes: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(bytes, self.key).to_le_bytes()
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let file = fs::read(&self.path).ok()?;
        let (_, bytes) = file.split_first_chunk().filter(|(sum, bytes)| **sum == self.checksum(bytes))?;
        postcard::from_bytes(bytes).ok()
    }

    /// Hands the value back. Where it cannot be written, the next run only has to make it again.
    pub fn keep<T: Serialize>(&self, value: T) -> T {
        if let Ok(bytes) = postcard::to_stdvec(&value) {
            _ = fs::write(&self.path, [&self.checksum(&bytes)[..], &bytes].concat());
        }
        value
    }
}
