//! Lays a resume out as jobs and passages, whether it came as fields or as running text.

use serde::{Deserialize, Serialize};

use super::person::Person;
use crate::documents::dates::{Date, End, Today};
use crate::documents::sections::{self, Topic};
use crate::documents::{Gazetteer, jobs};
use crate::skills::Vocabulary;
use crate::text::{Word, words};

const MOST_JOBS_COMPARED: usize = 32;

#[derive(Clone, Debug, Serialize)]
pub struct Job<'a> {
    pub title: Option<&'a str>,
    pub start: Option<Date>,
    pub end: Option<End>,
}

#[derive(Clone, Debug)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub setting: Setting,
    pub job: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// One skill in a structured field.
    Label,
    Title,
    Prose,
}

/// A job's months, as [`Date::ordinal`] counts them. The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Period {
    pub start: u16,
    pub end: u16,
}

impl Period {
    pub const UNKNOWN: Self = Self { start: 0, end: 0 };
    const ONGOING: u16 = u16::MAX;

    /// The months that the periods cover up to `today`, overlaps counted once. `None` if no period is known.
    pub fn total(periods: impl Iterator<Item = Period>, today: Today) -> Option<u16> {
        let mut periods: Vec<Period> = periods.filter(|period| *period != Self::UNKNOWN).collect();
        periods.sort_unstable();
        let (mut months, mut covered_until) = (0, 0);
        for period in &periods {
            let end = period.end.min(today.ordinal() + 1);
            months += end.saturating_sub(period.start.max(covered_until));
            covered_until = covered_until.max(end);
        }
        (!periods.is_empty()).then_some(months)
    }
}

impl Job<'_> {
    pub fn period(&self) -> Period {
        let (Some(start), Some(end)) = (self.start, self.end) else { return Period::UNKNOWN };
        let end = match end {
            End::Present => Period::ONGOING,
            End::On(end) if end.month.is_some() => end.ordinal() + 1,
            // "2019 to 2021" is two years, and "2019 to 2019" some months.
            End::On(end) if end.year == start.year => (start.ordinal() + 6).min(end.ordinal() + 12),
            End::On(end) => end.ordinal(),
        };
        if end > start.ordinal() { Period { start: start.ordinal(), end } } else { Period::UNKNOWN }
    }

    /// When it ended, read from the resume alone, so that a score does not change with the calendar.
    pub(super) fn last_month(&self) -> Option<u16> {
        const USUAL_TENURE: u16 = 24;
        match self.end {
            Some(End::On(end)) => Some(end.ordinal()),
            Some(End::Present) => Some(u16::MAX),
            None => self.start.map(|start| start.ordinal() + USUAL_TENURE),
        }
    }
}

/// A job's title comes before its other passages.
pub(super) fn passages<'a>(person: &'a Person, vocabulary: &Vocabulary) -> (Vec<Job<'a>>, Vec<Passage<'a>>) {
    let resume = &person.resume;
    let (mut all_jobs, mut passages) = (Vec::new(), Vec::new());
    let mut add = |text: &'a str, setting, job| {
        if !text.is_empty() {
            passages.push(Passage { text, setting, job });
        }
    };
    let text = resume.text.as_str();
    let sections = if text.is_empty() { Vec::new() } else { sections::split(text) };
    // A table's "current title" is one undated job, which does not stand in for those in the text.
    let has_own_jobs = resume.experiences.iter().any(|job| job.start.is_some() || !job.text.is_empty());
    let found = if has_own_jobs { Vec::new() } else { jobs::find(text, &sections, vocabulary) };
    for experience in &resume.experiences {
        let job = Some(all_jobs.len());
        all_jobs.push(Job { title: experience.title.as_deref(), start: experience.start, end: experience.end });
        add(experience.title.as_deref().unwrap_or_default(), Setting::Title, job);
        add(&experience.text, Setting::Prose, job);
        experience.skills.iter().for_each(|label| add(label, Setting::Label, job));
    }
    let mut entered: Vec<(&jobs::FoundJob<'_>, usize)> = Vec::new();
    let mut found = found.iter().peekable();
    for section in sections.iter().filter(|section| section.topic != Topic::Private) {
        let before_jobs = found.peek().map_or(section.span.end, |job| job.span.start.min(section.span.end));
        let loose = &text[section.span.start..before_jobs];
        if section.topic == Topic::Opening {
            let headline = loose
                .lines()
                .filter(|line| !line.trim().is_empty())
                .take(3)
                .find(|line| line.len() <= 80 && vocabulary.names_a_role(line));
            add(headline.unwrap_or_default().trim(), Setting::Title, None);
        }
        add(loose, Setting::Prose, None);
        while let Some(entry) = found.next_if(|job| job.span.start < section.span.end) {
            if let Some(&(_, job)) =
                entered.iter().take(MOST_JOBS_COMPARED).find(|(earlier, _)| entry.repeats(earlier, text))
            {
                add(&text[entry.span.clone()], Setting::Prose, Some(job));
                continue;
            }
            entered.push((entry, all_jobs.len()));
            let (job, title) = (Some(all_jobs.len()), entry.title);
            all_jobs.push(Job { title, start: entry.start, end: entry.end });
            add(title.unwrap_or_default(), Setting::Title, job);
            add(&text[entry.span.clone()], Setting::Prose, job);
        }
    }
    resume.skills.iter().chain(&person.corrections.added).for_each(|label| add(label, Setting::Label, None));
    (all_jobs, passages)
}

impl Gazetteer for Vocabulary {
    fn is_trade(&self, text: &str) -> bool {
        let written = words(text);
        (0..written.len()).any(|at| {
            self.lexicon.longest(&written[at..], |hit| !hit.spelling.ambiguous || hit.spelling.is_role).is_some()
        })
    }

    fn knows(&self, word: &Word) -> bool {
        self.lexicon.knows(word)
    }

    fn names_a_role(&self, text: &str) -> bool {
        Vocabulary::names_a_role(self, text)
    }

    fn is_a_title(&self, text: &str) -> bool {
        const LONGEST: usize = 8;
        let written = words(text);
        // A duty has its people in the plural: "Trained new cashiers".
        let is_singular = |word: &Word| word.form == word.singular || !word.text(text).ends_with('s');
        let names_one = || {
            let roles = self.roles_in(text, &written);
            roles
                .iter()
                .any(|role| is_singular(&written[role.words.start]) || is_singular(&written[role.words.end - 1]))
        };
        written.len() <= LONGEST && (written.iter().any(|word| self.lexicon.heads_roles(word)) || names_one())
    }
}
