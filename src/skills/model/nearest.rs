//! The ontology's skills as the student sees them. Built from labels alone, it suits any imported ontology.

use std::sync::OnceLock;

use multiversion::multiversion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::student::Student;
use super::vectors::{DIMENSIONS, Packed, add_scaled, cosines, normalise, pack};
use crate::ontology::{Kind, Name, Ontology, SkillId};
use crate::text::fold;

/// How many skills, picked by their centre, have their labels looked at one by one.
const SHORTLIST: usize = 40;
const CENTRE_SHARE: f32 = 0.5;
const LABEL_SHARE: f32 = 0.35;
const LETTERS_SHARE: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub struct Near {
    pub skill: SkillId,
    /// Near 1 for the same meaning, near 0 for none in common.
    pub closeness: f32,
}

/// The mean of each skill's labels.
#[derive(Serialize, Deserialize)]
pub struct Centres {
    skills: Vec<SkillId>,
    /// One [`Packed`] vector after another.
    vectors: Vec<i8>,
}

impl Centres {
    pub fn new(ontology: &Ontology, student: &Student) -> Self {
        let skills: Vec<SkillId> = ontology
            .skills()
            .filter(|&skill| !ontology.is_role(skill) && ontology[skill].kind != Kind::Heading)
            .collect();
        let centre = |&skill: &SkillId| {
            let mut centre = [0.0; DIMENSIONS];
            for (position, name) in ontology[skill].names.iter().enumerate() {
                add_scaled(&mut centre, &student.encode(&name.text), if position == 0 { 3.0 } else { 1.0 });
            }
            normalise(&mut centre);
            pack(&centre)
        };
        Self { vectors: skills.par_iter().map(centre).collect::<Vec<_>>().into_flattened(), skills }
    }
}

pub struct SkillSpace {
    centres: Centres,
    /// Each skill's labels, encoded when it first comes near a text.
    labels: Vec<OnceLock<(Vec<Packed>, Vec<Trigrams>)>>,
}

impl SkillSpace {
    pub fn new(centres: Centres) -> Self {
        Self { labels: centres.skills.iter().map(|_| OnceLock::new()).collect(), centres }
    }

    /// The skills nearest to the text, nearest first.
    pub fn nearest(&self, ontology: &Ontology, student: &Student, text: &str) -> Vec<Near> {
        let query = pack(&student.encode(text));
        let mut best: Vec<(usize, f32)> = Vec::with_capacity(SHORTLIST + 1);
        let mut floor = f32::MIN;
        cosines(&query, self.centres.vectors.as_chunks().0, |position, cosine| {
            if cosine > floor {
                best.insert(best.partition_point(|&(_, better)| better >= cosine), (position, cosine));
                best.truncate(SHORTLIST);
                floor = best.get(SHORTLIST - 1).map_or(floor, |&(_, last)| last);
            }
        });
        let letters = Trigrams::of(text);
        let refine = |(position, centre): (usize, f32)| {
            let skill = self.centres.skills[position];
            let encode = |name: &Name| (pack(&student.encode(&name.text)), Trigrams::of(&name.text));
            let (vectors, trigrams) =
                self.labels[position].get_or_init(|| ontology[skill].names.iter().map(encode).unzip());
            let mut label = 0.0_f32;
            cosines(&query, vectors, |_, cosine| label = label.max(cosine));
            let spelling = best_overlap(&letters, trigrams);
            Near { skill, closeness: CENTRE_SHARE * centre + LABEL_SHARE * label + LETTERS_SHARE * spelling }
        };
        let mut nearest: Vec<Near> = best.into_iter().map(refine).collect();
        nearest.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
        nearest
    }
}

/// A text's runs of three letters, hashed into a small set.
struct Trigrams([u64; 8]);

impl Trigrams {
    fn of(text: &str) -> Self {
        let mut bits = [0; 8];
        for run in [" ", &fold(text), " "].concat().as_bytes().windows(3).take(120) {
            let bit = u32::from_le_bytes([run[0], run[1], run[2], 0]).wrapping_mul(0x9e37_79b1) >> 23;
            bits[bit as usize / 64] |= 1 << (bit % 64);
        }
        Self(bits)
    }
}

/// The processor's own instruction for counting bits is not among the baseline ones.
#[multiversion(targets("x86_64+popcnt"))]
fn best_overlap(own: &Trigrams, others: &[Trigrams]) -> f32 {
    let mut best = 0.0_f32;
    for other in others {
        let (mut shared, mut either) = (0, 0);
        for (a, b) in own.0.iter().zip(other.0) {
            (shared, either) = (shared + (a & b).count_ones(), either + (a | b).count_ones());
        }
        best = best.max(2.0 * shared as f32 / (either + shared).max(1) as f32);
    }
    best
}
