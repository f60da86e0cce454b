//! The student: a text's vector is the sum of one row for each of its words, word pairs and letter runs.

use std::borrow::Cow;

use multiversion::multiversion;
use xxhash_rust::xxh3::xxh3_64;

use super::vectors::{DIMENSIONS, Vector, normalise};
use crate::text::{fold, hash_path, words};

pub const ROWS: usize = 1 << 17;
/// A row is its scale as a little-endian `f32`, then one signed byte for each dimension.
const ROW_BYTES: usize = 4 + DIMENSIONS;
/// Labels are short. The rest of a longer text is passed over.
const MOST_WORDS: usize = 48;
const MOST_LETTERS: usize = 40;

#[derive(Clone)]
pub struct Student {
    rows: Cow<'static, [u8]>,
}

impl Student {
    /// The one in `models/`, which `models/README.md` describes.
    pub fn built_in() -> Self {
        static FILE: &[u8; ROWS * ROW_BYTES] = include_bytes!("../../../models/student.bin");
        Self { rows: Cow::Borrowed(FILE) }
    }

    pub fn quantise(rows: &[Vector]) -> Self {
        let mut bytes = Vec::with_capacity(ROWS * ROW_BYTES);
        for row in rows {
            let scale = row.iter().fold(f32::MIN_POSITIVE, |most, x| most.max(x.abs())) / 127.0;
            bytes.extend(scale.to_le_bytes());
            bytes.extend(row.map(|x| (x / scale).round() as i8 as u8));
        }
        Self { rows: Cow::Owned(bytes) }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.rows
    }

    pub fn encode(&self, text: &str) -> Vector {
        let mut vector = sum_rows(&self.rows, &features(text));
        normalise(&mut vector);
        vector
    }
}

#[multiversion(targets = "simd")]
fn sum_rows(rows: &[u8], features: &[(u32, f32)]) -> Vector {
    let rows = rows.as_chunks::<ROW_BYTES>().0;
    let mut sum = [0.0; DIMENSIONS];
    for &(row, weight) in features {
        let row = &rows[row as usize];
        let scale = weight * f32::from_le_bytes([row[0], row[1], row[2], row[3]]);
        sum.iter_mut().zip(&row[4..]).for_each(|(total, &x)| *total += scale * f32::from(x as i8));
    }
    sum
}

/// Rows and their weights. A long word weighs no more than a short one.
pub fn features(text: &str) -> Vec<(u32, f32)> {
    let row = |hash: u64| (hash >> (64 - ROWS.ilog2())) as u32;
    let mut features = Vec::with_capacity(text.len().min(400) * 3 + 4);
    let mut previous = None;
    for word in words(&text[..text.floor_char_boundary(MOST_WORDS * 12)]).iter().take(MOST_WORDS) {
        features.push((row(hash_path(1, word.singular)), 1.0));
        features.extend(
            previous.replace(word.stem).map(|previous| (row(hash_path(hash_path(2, previous), word.stem)), 0.4)),
        );
        let marked = ["<", &fold(word.text(text)), ">"].concat();
        let marked = &marked.as_bytes()[..marked.len().min(MOST_LETTERS)];
        let weight = 1.0 / (marked.len() as f32).sqrt();
        features.extend((3..=5).flat_map(|length| marked.windows(length)).map(|run| (row(xxh3_64(run)), weight)));
    }
    features
}
