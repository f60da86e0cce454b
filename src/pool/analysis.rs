//! Reads a resume for evidence: which skills, roles and phrases it shows, where, and how strongly.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::passages::{Job, Passage, Setting, passages};
use super::person::Person;
use super::phrases::{Phrase, phrases};
use crate::ontology::SkillId;
use crate::skills::Vocabulary;
use crate::text::{Gap, Word, words};

/// The strength of a label in a structured field. Evidence in running text stays below it.
pub const FULL: u8 = u8::MAX;

/// One use in the latest job weighs 1, and each job before it this share of the next.
const FADING: f32 = 0.55;
const OLDEST_JOB: f32 = 0.12;
const OUTSIDE_JOBS: f32 = 0.1;
const TITLE: f32 = 2.0;
/// The weight at which a resume of the usual length reaches half strength.
const HALF_STRENGTH: f32 = 6.0;
/// A resume's length is the sum of its phrases' weights, and a little more so that a very short one gains no edge.
const USUAL_LENGTH: f32 = 270.0;
const LEAST_LENGTH: f32 = 30.0;
const LENGTH_EFFECT: f32 = 1.5;

/// Everything that a score can rest on, for one person.
#[derive(Default)]
pub struct Analysis<'a> {
    pub jobs: Vec<Job<'a>>,
    pub passages: Vec<Passage<'a>>,
    pub skills: FxHashMap<SkillId, Evidence>,
    pub phrases: FxHashMap<Phrase, Evidence>,
    /// The phrases of job titles. Their strength, like a role's, is their share of the career.
    pub title_phrases: FxHashMap<Phrase, Evidence>,
    /// The structured labels that the ontology does not list.
    pub unknown_labels: Vec<&'a str>,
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
        // Every start reads whoever the index lacks, so a panic here would put the whole pool out of reach.
        crate::contained(|| Self::read_whole(person, vocabulary)).unwrap_or_else(|| {
            tracing::error!("the resume with the key {} cannot be analysed, and scores nothing", person.key.0);
            Self::default()
        })
    }

    fn read_whole(person: &'a Person, vocabulary: &Vocabulary) -> Self {
        let (jobs, passages) = passages(person, vocabulary);
        let mut analysis = Self { jobs, passages, ..Self::default() };
        analysis.phrases.reserve(analysis.passages.iter().map(|passage| passage.text.len()).sum::<usize>() / 8);
        let own_name = words(person.resume.name.as_deref().unwrap_or_default());
        let recencies = recencies(&analysis.jobs);
        let mut career = 0.0;
        for index in 0..analysis.passages.len() {
            let Passage { job, setting, .. } = analysis.passages[index];
            // A headline stands for the job that the person has or wants.
            let outside = if setting == Setting::Title { FADING } else { OUTSIDE_JOBS };
            let recency = job.map_or(outside, |job| recencies[job]);
            career += if setting == Setting::Title { TITLE * recency } else { 0.0 };
            analysis.read(index, recency, &own_name, vocabulary);
        }
        for label in &person.corrections.removed {
            if let Some(skill) = vocabulary.named(label) {
                analysis.skills.remove(&skill);
            }
            phrases(&words(label)).last().map(|(phrase, _)| analysis.phrases.remove(&phrase));
        }
        analysis.set_strengths(career, vocabulary);
        analysis
    }

    fn set_strengths(&mut self, career: f32, vocabulary: &Vocabulary) {
        // Each phrase counts once, so that repeating a word changes nothing at all. Whole numbers add up in any order.
        let length: u64 = self.phrases.values().map(|found| (found.weight.min(2.0 * TITLE) * 1024.0) as u64).sum();
        let half = HALF_STRENGTH * ((length as f32 / 1024.0 + LEAST_LENGTH) / USUAL_LENGTH).powf(LENGTH_EFFECT);
        let set = |evidence: &mut Evidence, is_title: bool| {
            let share = evidence.weight / if is_title { career } else { evidence.weight + half };
            evidence.strength =
                if evidence.weight.is_infinite() || (is_title && share > 0.99) { FULL } else { in_steps(share) };
        };
        self.skills.iter_mut().for_each(|(&skill, evidence)| set(evidence, vocabulary.ontology.is_role(skill)));
        self.phrases.values_mut().for_each(|evidence| set(evidence, false));
        self.title_phrases.values_mut().for_each(|evidence| set(evidence, true));
    }

    /// Adds one passage's evidence.
    fn read(&mut self, index: usize, recency: f32, own_name: &[Word], vocabulary: &Vocabulary) {
        let passage = self.passages[index].clone();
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
                return;
            }
            self.unknown_labels.push(passage.text);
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
        for (phrase, span) in phrases(&written) {
            sighting.add_to(&mut self.phrases, phrase, span.clone());
            if passage.setting == Setting::Title {
                sighting.add_to(&mut self.title_phrases, phrase.in_title(), span);
            }
        }
    }

    pub fn phrase(&self, phrase: Phrase) -> Option<&Evidence> {
        self.phrases.get(&phrase).or_else(|| self.title_phrases.get(&phrase))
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

/// The index has one term for each strength of a phrase, so there are few. They lie closer where evidence is weak.
fn in_steps(share: f32) -> u8 {
    const STRONGEST: f32 = 248.0;
    let exact = (share * STRONGEST).clamp(1.0, STRONGEST);
    let step = f32::from(1_u8 << (exact as u8).ilog2().clamp(2, 5).saturating_sub(2));
    ((exact / step).round() * step) as u8
}

/// Only the order of the jobs counts: dates would let age and career breaks into the score.
fn recencies(jobs: &[Job<'_>]) -> Vec<f32> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    // An undated job keeps its place behind the one written before it.
    let ends: Vec<u16> = (jobs.iter())
        .scan(u16::MAX, |previous, job| {
            *previous = job.last_month().unwrap_or(*previous);
            Some(*previous)
        })
        .collect();
    order.sort_by_key(|&job| std::cmp::Reverse(ends[job]));
    let mut recencies = vec![0.0; jobs.len()];
    order.into_iter().zip(0..).for_each(|(job, later)| recencies[job] = FADING.powi(later).max(OLDEST_JOB));
    recencies
}

/// A Ruby or a Julia gains nothing from her name. Single words stay, since Ruby may well write Ruby.
fn remove_name(written: &mut Vec<Word>, name: &[Word]) {
    let is_name = |word: &Word| name.iter().any(|part| part.form == word.form);
    if name.is_empty() || !written.iter().any(is_name) {
        return;
    }
    let in_name: Vec<bool> = written.iter().map(is_name).collect();
    let (mut at, mut follows_the_name) = (0, false);
    written.retain_mut(|word| {
        let has_company = name.len() == 1 || in_name.get(at + 1) == Some(&true) || (at > 0 && in_name[at - 1]);
        // The words on either side of the name do not become neighbours.
        word.gap = if follows_the_name { Gap::Stop } else { word.gap };
        follows_the_name = in_name[at] && has_company;
        at += 1;
        !follows_the_name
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
        let bit = self.job.and_then(|job| 1_u32.checked_shl(job as u32)).unwrap_or(0);
        let is_repeat = match self.job {
            Some(_) => evidence.jobs & bit != 0 || evidence.last_job == self.job,
            None => evidence.is_outside_jobs,
        };
        if !is_repeat || self.weight.is_infinite() {
            evidence.weight += self.weight;
        }
        match self.job {
            Some(_) => (evidence.last_job, evidence.jobs) = (self.job, evidence.jobs | bit),
            None => evidence.is_outside_jobs = true,
        }
        if self.weight > evidence.best_weight {
            (evidence.best_weight, evidence.passage, evidence.span) = (self.weight, self.passage, span);
        }
    }
}
