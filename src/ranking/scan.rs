//! Combines the criteria's columns into scores, and keeps the people to show.

use multiversion::multiversion;
use rayon::prelude::*;

use super::filters::{NO, UNKNOWN, YES};
use super::query::{Aggregate, Query, Selection};
use crate::pool::{BLOCK, Block, Roster, VACANT};

/// The people whose totals are worked out, and mostly dismissed, together.
const TILE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub position: usize,
    pub score: f32,
}

#[derive(Debug, Default)]
pub struct Ranking {
    /// Best or first drawn first.
    pub people: Vec<Ranked>,
    /// How many pass the filters.
    pub passing: usize,
    /// How many more would, if their resume said.
    pub unknown: usize,
    /// How many of those passing score a half or more.
    pub good: usize,
    /// How many who were left out score the same as the last one kept.
    pub tied: usize,
}

pub(super) struct Scan<'a> {
    pub query: &'a Query,
    /// Each criterion's scores and weight.
    pub columns: Vec<(&'a [u8], u16)>,
    pub verdicts: Vec<&'a [u8]>,
    pub count: usize,
}

impl Scan<'_> {
    pub fn run(&self, roster: &Roster) -> Ranking {
        let blocks = roster.blocks.par_iter().enumerate();
        // One run of blocks for each thread: a longer run has a higher floor, and dismisses more tiles.
        let runs = blocks.with_min_len(roster.blocks.len().div_ceil(2 * rayon::current_num_threads()).max(1));
        let mut kept = runs
            .fold(|| Kept::new(self.count), |kept, (index, block)| scan_block(self, index * BLOCK, block, kept))
            .reduce(|| Kept::new(self.count), Kept::merge);
        kept.trim();
        kept.entries.sort_unstable_by(|a, b| b.cmp(a));
        let people = kept
            .entries
            .iter()
            .map(|entry| Ranked {
                position: entry.position as usize,
                score: entry.total as f32 / self.full_total() as f32,
            })
            .collect();
        Ranking { people, tied: if self.query.selection == Selection::Top { kept.tied } else { 0 }, ..kept.counts }
    }

    /// The total of someone who meets every criterion in full.
    fn full_total(&self) -> u32 {
        let weights: u32 = self.columns.iter().map(|&(_, weight)| u32::from(weight)).sum();
        255 * if self.query.aggregate == Aggregate::Average { weights.max(1) } else { 1 }
    }

    #[inline(always)]
    fn totals(&self, first: usize, totals: &mut [u32]) {
        let span = first..first + totals.len();
        totals.fill(if self.query.aggregate == Aggregate::Min && !self.columns.is_empty() { u32::MAX } else { 0 });
        if self.query.aggregate == Aggregate::Average {
            // Two weighted bytes fit in 16 bits, where twice as many are multiplied at once.
            for pair in self.columns.chunks(2) {
                let ((one, one_weight), (other, other_weight)) = (pair[0], *pair.get(1).unwrap_or(&(pair[0].0, 0)));
                for ((total, &a), &b) in totals.iter_mut().zip(&one[span.clone()]).zip(&other[span.clone()]) {
                    *total = total.wrapping_add(u32::from(
                        u16::from(a).wrapping_mul(one_weight).wrapping_add(u16::from(b).wrapping_mul(other_weight)),
                    ));
                }
            }
            return;
        }
        for (column, _) in &self.columns {
            let scores = totals.iter_mut().zip(&column[span.clone()]);
            match self.query.aggregate {
                Aggregate::Min => scores.for_each(|(total, &score)| *total = u32::from(score).min(*total)),
                _ => scores.for_each(|(total, &score)| *total = u32::from(score).max(*total)),
            }
        }
    }

    /// Sets the totals of those who fail a filter to 0, and counts the others.
    #[inline(always)]
    fn filter(&self, first: usize, block: &Block, totals: &mut [u32], counts: &mut Ranking) {
        if self.verdicts.is_empty() && !block.has_vacancies {
            counts.passing += totals.len();
            return;
        }
        let mut verdicts = [YES; TILE];
        let verdicts = &mut verdicts[..totals.len()];
        verdicts
            .iter_mut()
            .zip(&block.keys[first % BLOCK..])
            .for_each(|(verdict, &key)| *verdict = if key == VACANT { NO } else { YES });
        for column in &self.verdicts {
            verdicts.iter_mut().zip(&column[first..]).for_each(|(verdict, &own)| *verdict = own.min(*verdict));
        }
        let least = if self.query.includes_unknown { UNKNOWN } else { YES };
        totals
            .iter_mut()
            .zip(&*verdicts)
            .for_each(|(total, &verdict)| *total = if verdict >= least { *total } else { 0 });
        counts.passing += verdicts.iter().map(|&verdict| u32::from(verdict >= least)).sum::<u32>() as usize;
        counts.unknown += verdicts.iter().map(|&verdict| u32::from(verdict == UNKNOWN)).sum::<u32>() as usize;
    }
}

#[multiversion(targets = "simd")]
fn scan_block(scan: &Scan<'_>, first: usize, block: &Block, mut kept: Kept) -> Kept {
    let (full, selection) = (scan.full_total(), scan.query.selection);
    let (mut totals, mut chances) = ([0; TILE], [0; TILE]);
    for (tie_keys, first) in block.tie_keys.chunks(TILE).zip((first..).step_by(TILE)) {
        let totals = &mut totals[..tie_keys.len()];
        scan.totals(first, totals);
        scan.filter(first, block, totals, &mut kept.counts);
        kept.counts.good += totals.iter().map(|&total| u32::from(total >= full.div_ceil(2))).sum::<u32>() as usize;
        // No one's priority is above their bound, which is cheap to compute for all.
        let bounds = if selection == Selection::Top {
            &*totals
        } else {
            let draws = chances.iter_mut().zip(&*totals).zip(tie_keys);
            draws.for_each(|((chance, &total), &tie_key)| {
                *chance = draw_bound(selection, total as f32 / full as f32, luck(scan.query.seed, tie_key)).to_bits()
            });
            &chances[..tie_keys.len()]
        };
        if bounds.iter().fold(0, |most, &bound| bound.max(most)) < kept.floor.priority {
            continue;
        }
        for (offset, (&bound, &total)) in bounds.iter().zip(&*totals).enumerate() {
            if bound >= kept.floor.priority && total > 0 {
                let tie_key = tie_keys[offset];
                let priority = if selection == Selection::Top {
                    total
                } else {
                    draw(selection, total as f32 / full as f32, luck(scan.query.seed, tie_key)).to_bits()
                };
                kept.offer(Entry { priority, tie_key, position: (first + offset) as u32, total });
            }
        }
    }
    kept
}

/// A number between 0 and 1 that depends only on the seed and the person.
#[inline(always)]
fn luck(seed: u32, tie_key: u32) -> f32 {
    let mut bits = tie_key ^ seed.wrapping_mul(0x9e37_79b9);
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    ((bits >> 9) as i32 as f32 + 0.5) / (1 << 23) as f32
}

/// The highest values of weight over an exponential variate are a weighted draw without replacement.
fn draw(selection: Selection, score: f32, luck: f32) -> f32 {
    (if selection == Selection::Exponential { score.exp() } else { score }) / -(-luck).ln_1p()
}

#[inline(always)]
fn draw_bound(selection: Selection, score: f32, luck: f32) -> f32 {
    1.001 * (if selection == Selection::Exponential { std::f32::consts::E } else { score }) / luck
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u32,
    tie_key: u32,
    position: u32,
    total: u32,
}

/// The best entries so far.
struct Kept {
    count: usize,
    entries: Vec<Entry>,
    /// The least of the best `count`, as of the last trim.
    floor: Entry,
    /// How many with the floor's priority were let go.
    tied: usize,
    counts: Ranking,
}

impl Kept {
    fn new(count: usize) -> Self {
        Self {
            count: count.max(1),
            entries: Vec::new(),
            floor: Entry { priority: 1, ..Entry::default() },
            tied: 0,
            counts: Ranking::default(),
        }
    }

    #[inline(always)]
    fn offer(&mut self, entry: Entry) {
        if entry < self.floor {
            self.tied += usize::from(entry.priority == self.floor.priority);
            return;
        }
        self.entries.push(entry);
        if self.entries.len() >= self.count.saturating_mul(2) {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.entries.len() < self.count {
            return;
        }
        let (_, &mut floor, rest) = self.entries.select_nth_unstable_by(self.count - 1, |a, b| b.cmp(a));
        let already = if floor.priority == self.floor.priority { self.tied } else { 0 };
        self.tied = already + rest.iter().filter(|entry| entry.priority == floor.priority).count();
        self.floor = floor;
        self.entries.truncate(self.count);
    }

    fn merge(self, other: Self) -> Self {
        let (mut higher, lower) = if self.floor >= other.floor { (self, other) } else { (other, self) };
        higher.tied += if lower.floor.priority == higher.floor.priority { lower.tied } else { 0 };
        lower.entries.into_iter().for_each(|entry| higher.offer(entry));
        higher.counts.passing += lower.counts.passing;
        higher.counts.unknown += lower.counts.unknown;
        higher.counts.good += lower.counts.good;
        higher
    }
}
