//! Words that fill adverts and resumes alike.

use super::{Word, WordSet};

/// The words of any advert or resume, which say nothing about the job.
static FILLER: WordSet = WordSet::new(
    "ability able across additional apply applicant applicants based basis benefits bonus candidate candidates career city \
     company competitive contact current daily date day days degree demonstrated description desired duration duties email \
     ensure ensuring equivalent etc excellent exp experience expertise familiar familiarity following full good great hands \
     high highly hire hour hours ideal include includes including job join junior knowledge level like location looking \
     make minimum month months multiple must name necessary need needed needs new offer one opportunity per permanent plus \
     position preferred prior proficiency proficient provide providing qualifications rate related relevant required \
     requirement requirements responsibilities responsible resume role salary seeking senior several skill skills solid \
     state strong successful three time title two understanding use using various week weekly well within work working year \
     years approach background big common every extensive find here main next part picture please ready regards \
     see someone talent thanks things tools travel fulltime ans assurer bon bonne bonnes candidat cdd cdi client competences connaissance connaissances contrat entreprise \
     equipe expérience faire heures interim mission missions mois niveau poste profil recherchons rejoindre requis salaire \
     savoir sein semaine societe travail old college university graduate graduated gpa diploma bachelor bachelors present \
     summary objective references available phone address street winning others passionate exciting love amazing",
);

pub fn has_filler(words: &[Word]) -> bool {
    FILLER.has_any(words)
}
