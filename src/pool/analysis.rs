//! Reads a resume for evidence: which skills, roles and phrases it shows, where, and how strongly.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::passages::{Job, Passage, Setting, passages};
use super::person::Person;
use super::phrases::{Phrase, phrases};
use crate::ontology::SkillId;
use crate::skills::Vocabulary;
use crate::text::{Word, words};

/// The strength of a label in a structured field. Evidence in running text stays below it.
pub const FULL: u8 = u8::MAX;
/// Strengths come in 15 steps, because the index has one term for each strength of a phrase.
const STEP: u8 = FULL / 15;

/// What one use in the latest job is worth. The other weights are relative to it.
const LATEST_JOB: f32 = 1.0;
const OLDEST_JOB: f32 = 0.7;
/// A job is among the oldest once it ended this long before the person's latest.
const FADING_MONTHS: f32 = 120.0;
const TITLE: f32 = 2.0;
const OUTSIDE_JOBS: f32 = 0.5;
/// The weight at which a resume of the usual length reaches half strength.
const HALF_STRENGTH: f32 = 0.6;
const USUAL_WORDS: f32 = 500.0;
const LENGTH_EFFECT: f32 = 0.6;

/// Everything that a score can rest on, for one person.
pub struct Analysis<'a> {
    pub jobs: Vec<Job<'a>>,
    pub passages: Vec<Passage<'a>>,
    pub skills: FxHashMap<SkillId, Evidence>,
    pub phrases: FxHashMap<Phrase, Evidence>,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub strength: u8,
    /// One bit for each of the first 32 jobs that show it.
    pub jobs: u32,
    /// The passage that shows it best, and the words there.
    pub passage: usize,
    pub span: Range<usize>,
    weight: f32,
    best_weight: f32,
    last_job: Option<usize>,
    is_outside_jobs: bool,
}

impl<'a> Analysis<'a> {
    pub fn of(person: &'a Person, vocabulary: &Vocabulary) -> Self {
        let (jobs, passages) = passages(person, vocabulary);
        let mut analysis = Self { skills: FxHashMap::default(), phrases: FxHashMap::default(), jobs, passages };
        analysis.phrases.reserve(analysis.passages.iter().map(|passage| passage.text.len()).sum::<usize>() / 8);
        let own_name = words(person.resume.name.as_deref().unwrap_or_default());
        let latest = analysis.jobs.iter().filter_map(Job::last_month).max();
        let mut length = 0;
        for index in 0..analysis.passages.len() {
            length += analysis.read(index, latest, &own_name, vocabulary);
        }
        for label in &person.corrections.removed {
            if let Some(skill) = vocabulary.named(label) {
                analysis.skills.remove(&skill);
            }
            phrases(&words(label)).last().map(|(phrase, _)| analysis.phrases.remove(&phrase));
        }
        let half = HALF_STRENGTH * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / USUAL_WORDS);
        for evidence in analysis.skills.values_mut().chain(analysis.phrases.values_mut()) {
            let share = evidence.weight / (evidence.weight + half);
            evidence.strength = if evidence.weight.is_infinite() {
                FULL
            } else {
                (share * f32::from(FULL / STEP - 1)).ceil() as u8 * STEP
            };
        }
        analysis
    }

    /// Adds one passage's evidence, and returns how many words it counts for.
    fn read(&mut self, index: usize, latest: Option<u16>, own_name: &[Word], vocabulary: &Vocabulary) -> usize {
        let passage = self.passages[index].clone();
        let recency = passage.job.map_or(OUTSIDE_JOBS, |job| {
            let months_before = latest.zip(self.jobs[job].last_month()).map_or(0, |(latest, last)| latest - last);
            LATEST_JOB - (LATEST_JOB - OLDEST_JOB) * (f32::from(months_before) / FADING_MONTHS).min(1.0)
        });
        let weight = match passage.setting {
            Setting::Label => f32::INFINITY,
            Setting::Title => TITLE * recency,
            Setting::Prose => recency,
        };
        let sighting = Sighting { passage: index, job: passage.job, weight };
        if passage.setting == Setting::Label {
            let linked = vocabulary.skills_of_label(passage.text);
            for &skill in &linked.skills {
                sighting.add_to(&mut self.skills, skill, 0..passage.text.len());
            }
            if linked.is_known {
                return 0;
            }
        }
        let mut written = words(passage.text);
        remove_name(&mut written, own_name);
        if passage.setting != Setting::Label {
            let roles = if passage.setting == Setting::Title {
                vocabulary.roles_in(passage.text, &written)
            } else {
                Vec::new()
            };
            for mention in vocabulary.skills_in(passage.text, &written).into_iter().chain(roles) {
                sighting.add_to(&mut self.skills, mention.skill, mention.span);
            }
        }
        let before = self.phrases.len();
        for (phrase, span) in phrases(&written) {
            sighting.add_to(&mut self.phrases, phrase, span.clone());
            if passage.setting == Setting::Title {
                sighting.add_to(&mut self.phrases, phrase.in_title(), span);
            }
        }
        // Length counts distinct phrases, so that repeating a word changes nothing at all.
        self.phrases.len() - before
    }

    pub fn written(&self, evidence: &Evidence) -> &'a str {
        &self.passages[evidence.passage].text[evidence.span.clone()]
    }

    pub fn quote(&self, evidence: &Evidence) -> String {
        crate::text::quote(self.passages[evidence.passage].text, evidence.span.clone())
    }

    pub fn job_of(&self, evidence: &Evidence) -> Option<&Job<'a>> {
        self.passages[evidence.passage].job.map(|job| &self.jobs[job])
    }
}

/// A Ruby or a Julia gains nothing from her name. Single words stay, since Ruby may well write Ruby.
fn remove_name(written: &mut Vec<Word>, name: &[Word]) {
    let is_name = |word: &Word| name.iter().any(|part| part.form == word.form);
    if name.is_empty() || !written.iter().any(is_name) {
        return;
    }
    let in_name: Vec<bool> = written.iter().map(is_name).collect();
    let mut at = 0;
    written.retain(|_| {
        at += 1;
        let has_company = name.len() == 1 || in_name.get(at) == Some(&true) || (at > 1 && in_name[at - 2]);
        !(in_name[at - 1] && has_company)
    });
}

struct Sighting {
    passage: usize,
    job: Option<usize>,
    weight: f32,
}

impl Sighting {
    /// A thing counts once in each job and once outside jobs: repeating it earns nothing.
    fn add_to<K: Eq + std::hash::Hash>(&self, all: &mut FxHashMap<K, Evidence>, key: K, span: Range<usize>) {
        let evidence = all.entry(key).or_insert(Evidence {
            strength: 0,
            jobs: 0,
            passage: 0,
            span: 0..0,
            weight: 0.0,
            best_weight: 0.0,
            last_job: None,
            is_outside_jobs: false,
        });
        let is_repeat = if self.job.is_some() { evidence.last_job == self.job } else { evidence.is_outside_jobs };
        if !is_repeat || self.weight.is_infinite() {
            evidence.weight += self.weight;
        }
        match self.job {
            Some(job) => {
                evidence.last_job = self.job;
                evidence.jobs |= 1_u32.checked_shl(job as u32).unwrap_or(0);
            }
            None => evidence.is_outside_jobs = true,
        }
        if self.weight > evidence.best_weight {
            (evidence.best_weight, evidence.passage, evidence.span) = (self.weight, self.passage, span);
        }
    }
}
