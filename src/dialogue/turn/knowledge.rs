//! Teaching the bot, for the whole team.

use anyhow::Result;

use super::{Turn, target};
use crate::dialogue::action::Action;
use crate::dialogue::reply::{Note, note};
use crate::ontology::Lesson;
use crate::text::{Language, fold};

const LISTED_LESSONS: usize = 30;

fn describe(lesson: &Lesson) -> Note {
    match lesson {
        Lesson::KindOf { skill, group } => note!("lesson-kind", skill = skill.as_str(), group = group.as_str()),
        Lesson::Apart(one, other) => note!("lesson-apart", one = one.as_str(), other = other.as_str()),
    }
}

impl Turn<'_> {
    pub(super) fn teach(&mut self, action: &Action) -> Result<()> {
        let vocabulary = self.ranker.vocabulary.clone();
        let mut labels = Vec::new();
        for term in action.clone().terms_mut() {
            let Some(skill) = target(term).skill(&vocabulary) else {
                self.say(note!("not-in-ontology", skill = target(term)));
                return Ok(());
            };
            labels.push(vocabulary.ontology[skill].label_in(Language::En).to_owned());
        }
        let lesson = match (action, &labels[..]) {
            (Action::TeachKind { skill, .. }, [group]) => Lesson::KindOf { skill: skill.clone(), group: group.clone() },
            (_, labels) => Lesson::Apart(labels[0].clone(), labels[labels.len() - 1].clone()),
        };
        let is_new = !self.desk.lessons()?.contains(&lesson);
        if !self.desk.teach(&lesson)? {
            self.say(note!("lesson-is-circular"));
            return Ok(());
        }
        self.say(note!("taught", lesson = describe(&lesson)));
        self.step().taught.extend(is_new.then_some(lesson));
        self.show_effect(is_new.then_some("lesson-under-way"))
    }

    pub(super) fn list_lessons(&mut self) -> Result<()> {
        let lessons = self.desk.lessons()?;
        self.say(note!("lessons", count = lessons.len()));
        for (lesson, number) in lessons.iter().zip(1_usize..).skip(lessons.len().saturating_sub(LISTED_LESSONS)) {
            self.say(note!("line", item = note!("numbered", number = number, item = describe(lesson))));
        }
        Ok(())
    }

    pub(super) fn unteach(&mut self, number: Option<u32>, about: Option<&str>) -> Result<()> {
        let lessons = self.desk.lessons()?;
        let vocabulary = &self.ranker.vocabulary;
        let is_about = |label: &str| {
            about.is_none_or(|about| {
                fold(about) == fold(label)
                    || vocabulary.named(about).is_some_and(|skill| vocabulary.named(label) == Some(skill))
            })
        };
        let lesson = match number {
            Some(number) => lessons.get(number as usize - 1),
            None => {
                lessons.iter().rfind(|(Lesson::KindOf { skill: one, group: other } | Lesson::Apart(one, other))| {
                    is_about(one) || is_about(other)
                })
            }
        };
        let Some(lesson) = lesson else {
            self.say(note!("no-such-lesson"));
            return Ok(());
        };
        self.desk.unteach(lesson)?;
        self.say(note!("untaught", lesson = describe(lesson)));
        self.step().untaught.push(lesson.clone());
        self.show_effect(Some("lesson-under-way"))
    }
}
