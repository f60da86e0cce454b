//! From text to skills: finding them in running text, and linking a label to one.

mod ambiguity;
mod extract;
mod lexicon;
mod link;
pub mod model;
mod negation;
mod spelling;

use std::num::NonZeroUsize;
use std::sync::{Mutex, OnceLock};

use lru::LruCache;

pub use extract::Mention;
pub use lexicon::{Hit, Lexicon, unversioned, variants};
pub use link::{Link, Via};
pub use spelling::{MOST_SLIPS, Speller, shape};

use self::model::student::Student;
use self::model::{Centres, Near, SkillSpace};
use self::spelling::initial;
use crate::lock;
use crate::ontology::{Ontology, SkillId};
use crate::text::{Word, words};

const REMEMBERED_LABELS: NonZeroUsize = NonZeroUsize::new(50_000).unwrap();

/// Gives the centres that an earlier run kept, or else those that its argument works out.
pub type KeepCentres = Box<dyn Fn(&dyn Fn() -> Centres) -> Centres + Send + Sync>;

/// An ontology with the means to recognise its skills. The slower means are built when first needed.
pub struct Vocabulary {
    pub ontology: Ontology,
    pub lexicon: Lexicon,
    pub student: Student,
    /// Stands for what the ontology was made from.
    pub digest: u64,
    keep_centres: KeepCentres,
    /// By first letter, which is all that one correction needs.
    spellers: [OnceLock<Speller<SkillId>>; 32],
    space: OnceLock<SkillSpace>,
    labels: Mutex<LruCache<String, LabelSkills>>,
    #[cfg(feature = "bert")]
    pub classifier: Option<model::classifier::Classifier>,
}

/// What a label in a resume's structured field shows.
#[derive(Clone)]
pub struct LabelSkills {
    pub skills: Vec<SkillId>,
    /// The ontology lists it, so it need not be kept as a phrase.
    pub is_known: bool,
}

impl Vocabulary {
    pub fn new(ontology: Ontology) -> Self {
        Self::from_parts(Lexicon::new(&ontology), ontology, 0, Box::new(|work_out| work_out()))
    }

    pub fn from_parts(lexicon: Lexicon, ontology: Ontology, digest: u64, keep_centres: KeepCentres) -> Self {
        Self {
            lexicon,
            ontology,
            digest,
            keep_centres,
            student: Student::built_in(),
            spellers: Default::default(),
            space: OnceLock::new(),
            labels: Mutex::new(LruCache::sparse(REMEMBERED_LABELS)),
            #[cfg(feature = "bert")]
            classifier: None,
        }
    }

    /// Blends in the classifier at `file`, if `model train` has made one.
    #[cfg(feature = "bert")]
    pub fn with_classifier(mut self, file: &std::path::Path) -> anyhow::Result<Self> {
        self.classifier =
            file.exists().then(|| model::classifier::Classifier::load(file, &self.ontology)).transpose()?;
        Ok(self)
    }

    pub fn skills_in(&self, text: &str, words: &[Word]) -> Vec<Mention> {
        extract::skills(&self.ontology, &self.lexicon, text, words)
    }

    pub fn roles_in(&self, title: &str, words: &[Word]) -> Vec<Mention> {
        extract::roles(&self.lexicon, title, words)
    }

    pub fn names_a_role(&self, line: &str) -> bool {
        !self.roles_in(line, &words(line)).is_empty()
    }

    /// Only what the label names counts. The model's guess would credit a person with a skill they never claimed.
    pub fn skills_of_label(&self, label: &str) -> LabelSkills {
        if let Some(skill) = self.named(label) {
            return LabelSkills { skills: vec![skill], is_known: true };
        }
        if let Some(known) = lock(&self.labels).get(label) {
            return known.clone();
        }
        let mut skills: Vec<SkillId> =
            self.skills_in(label, &words(label)).iter().map(|mention| mention.skill).collect();
        if skills.is_empty() {
            skills.extend(self.spelled(label).map(|(skill, _)| skill));
        }
        let found = LabelSkills { skills, is_known: false };
        lock(&self.labels).put(label.to_owned(), found.clone());
        found
    }

    fn speller(&self, typed: &str) -> &Speller<SkillId> {
        let slot = |name: &str| initial(name).map_or(0, |letter| letter as usize % self.spellers.len());
        let names = |skill| self.ontology[skill].names.iter().map(move |name| (name.text.as_str(), skill));
        let own = slot(typed);
        self.spellers[own]
            .get_or_init(|| Speller::new(self.ontology.skills().flat_map(names).filter(|(name, _)| slot(name) == own)))
    }

    fn near(&self, label: &str) -> Vec<Near> {
        let (ontology, student) = (&self.ontology, &self.student);
        let space =
            self.space.get_or_init(|| SkillSpace::new((self.keep_centres)(&|| Centres::new(ontology, student))));
        let nearest = space.nearest(ontology, student, label);
        #[cfg(feature = "bert")]
        if let Some(classifier) = &self.classifier {
            let mut blended = nearest.clone();
            match classifier.blend(label, &mut blended) {
                Ok(()) => return blended,
                Err(error) => tracing::warn!("the classifier failed, so the student answers alone: {error:#}"),
            }
        }
        nearest
    }
}
