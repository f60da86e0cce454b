//! A lesson has only some resumes read again, and must give what reading them all would.

use proptest::prelude::*;
use serde_json::json;
use shortlister::ontology::{Lesson, SkillId};
use shortlister::pool::PersonKey;
use shortlister::workspace::Workspace;

use crate::support::{Home, seeded};

const TAUGHT: [&str; 5] = ["Zorblax", "Quux.js", "Blorf Studio", "Angular", "Go"];
const GROUPS: [&str; 4] = ["front-end framework", "relational database", "payroll", "Zorblax"];

fn home() -> Home {
    let labels = ["Zorblax", "zorblaxx", "Zorblax (daily)", "Zorbalx (daily)", "Zorblax 2", "QuuxJS", "Blorf Studios"];
    let texts =
        ["Built it in Zorblax3.", "Used quuxjs and SQL.", "Blorf Studio, Go", "Has no Zorblax yet.", "Payroll with Go"];
    let labelled = labels.iter().map(|label| json!({"id": label, "skills": [label, "SQL"]}));
    let written = texts.iter().map(|text| json!({"id": text, "text": text}));
    let others = (0..20).map(|id| json!({"id": id, "skills": ["Angular"], "text": "Kept the books."}));
    Home::with(&labelled.chain(written).chain(others).collect::<Vec<_>>())
}

fn profiles(workspace: &Workspace) -> Vec<(PersonKey, Vec<(SkillId, u8)>)> {
    let roster = &workspace.ranker().unwrap().roster;
    let held = roster.keys().enumerate().filter(|(_, key)| *key != shortlister::pool::VACANT).map(|(position, key)| {
        let mut skills = roster.skills_at(position).unwrap();
        skills.sort();
        (key, skills)
    });
    let mut all: Vec<_> = held.collect();
    all.sort();
    all
}

fn kind_of(skill: &str, group: &str) -> Lesson {
    Lesson::KindOf { skill: skill.into(), group: group.into() }
}

#[test]
fn a_new_skill_has_only_those_read_again_who_may_have_written_it() {
    let home = home();
    let workspace = home.workspace();
    workspace.teach(&kind_of("Zorblax", "front-end framework")).unwrap();
    workspace.teach(&kind_of("Angular", "payroll")).unwrap();
    let ranker = workspace.ranker().unwrap();
    assert_eq!(ranker.roster.holders(ranker.vocabulary.named("Zorblax").unwrap()), 6);
    // Each person who is read again leaves a vacant position.
    assert_eq!(ranker.roster.positions() - ranker.roster.len(), 7);
}

#[test]
fn no_lesson_puts_the_pool_out_of_reach() {
    let home = home();
    let workspace = home.workspace();
    workspace.teach(&kind_of("Quux.js", "Zorblax")).unwrap();
    assert!(!workspace.teach(&kind_of("Zorblax", "Quux.js")).unwrap());
    workspace.pool.teach(&kind_of("Zorblax", "Quux.js")).unwrap();
    assert_eq!(home.ok(&["ontology", "show", "Quux.js"]).json()["children"], json!([]));
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn teaching_and_unteaching_give_what_a_new_index_would(steps in prop::collection::vec((0..5_usize, 0..4_usize), 7)) {
        let home = home();
        let workspace = home.workspace();
        for (number, (skill, group)) in steps.into_iter().enumerate() {
            match workspace.pool.lessons().unwrap().first().filter(|_| number % 3 == 2) {
                Some(oldest) => workspace.pool.unteach(oldest).unwrap(),
                None => _ = workspace.teach(&kind_of(TAUGHT[skill], GROUPS[group])).unwrap(),
            }
            let caught_up = profiles(&workspace);
            workspace.rebuild_index().unwrap();
            prop_assert_eq!(caught_up, profiles(&home.workspace()));
        }
    }
}
