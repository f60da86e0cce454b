//! Unit vectors, and their 8-bit form for fast scans.

use multiversion::multiversion;

pub const DIMENSIONS: usize = 128;
/// A unit vector's components rarely pass 0.35, so this uses the range of a byte without clipping.
const SCALE: f32 = 320.0;

pub type Vector = [f32; DIMENSIONS];
pub type Packed = [i8; DIMENSIONS];

/// Scales to length 1, and returns the length that it had.
#[inline]
pub fn normalise(vector: &mut [f32]) -> f32 {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-9);
    vector.iter_mut().for_each(|x| *x /= length);
    length
}

#[inline]
pub fn add_scaled(sum: &mut [f32], vector: &[f32], scale: f32) {
    sum.iter_mut().zip(vector).for_each(|(total, x)| *total += scale * x);
}

pub fn pack(vector: &Vector) -> Packed {
    vector.map(|x| (x * SCALE).round_ties_even() as i8)
}

/// Calls `each` with the position and cosine of every row.
#[multiversion(targets = "simd")]
pub fn cosines<F: FnMut(usize, f32)>(query: &Packed, rows: &[Packed], mut each: F) {
    // A quarter of the product of two unit vectors fits in 16 bits, and twice as many of those fit in a register.
    let query = query.map(i16::from);
    for (position, row) in rows.iter().enumerate() {
        let quarter = query.iter().zip(row).map(|(&a, &b)| (a * i16::from(b)) >> 2).fold(0, i16::wrapping_add);
        each(position, f32::from(quarter) * (4.0 / (SCALE * SCALE)));
    }
}
