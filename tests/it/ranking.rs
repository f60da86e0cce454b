//! The byte columns against a plain scorer, and the properties that a fair ranking must have.

use proptest::prelude::*;
use rand::prelude::*;
use serde_json::{Value, json};
use shortlister::ontology::{Ontology, SkillId};
use shortlister::pool::Analysis;
use shortlister::ranking::{Aggregate, Criterion, Query, Ranker, Selection, Target};
use shortlister::workspace::{Workspace, today};

use crate::support::{DEMO, Home, each, say, seeded};

/// The paper's equations, one person and one pair of skills at a time.
fn reference_score(ontology: &Ontology, held: &[SkillId], wanted: &[(SkillId, u8)], aggregate: Aggregate) -> f32 {
    let similarity = |wanted: SkillId, held: SkillId| match ontology.lowest_common_ancestor(wanted, held) {
        ancestor if ancestor == wanted => 1.0,
        ancestor => f32::from(ontology.depth(ancestor)) / f32::from(ontology.max_depth()),
    };
    let best: Vec<f32> = wanted
        .iter()
        .map(|&(wanted, _)| held.iter().map(|&held| similarity(wanted, held)).fold(0.0, f32::max))
        .collect();
    match aggregate {
        Aggregate::Average => {
            best.iter().zip(wanted).map(|(best, (_, weight))| best * f32::from(*weight)).sum::<f32>()
                / wanted.iter().map(|(_, weight)| f32::from(*weight)).sum::<f32>()
        }
        Aggregate::Min => best.into_iter().fold(1.0, f32::min),
        Aggregate::Max => best.into_iter().fold(0.0, f32::max),
    }
}

fn aggregates() -> impl Strategy<Value = Aggregate> {
    prop::sample::select(vec![Aggregate::Average, Aggregate::Min, Aggregate::Max])
}

fn ids(workspace: &Workspace, ranker: &Ranker, query: &Query, count: usize) -> Vec<String> {
    let ranking = ranker.rank(query, count, today()).unwrap();
    ranking
        .people
        .iter()
        .map(|ranked| workspace.pool.id_of(ranker.roster.key_at(ranked.position)).unwrap().unwrap())
        .collect()
}

#[test]
fn paper_scoring_follows_the_papers_equations() {
    // More than one block, so that blocks are merged too.
    const PEOPLE: usize = 17_000;
    let ontology = Ontology::built_in();
    let skills: Vec<SkillId> = ontology.skills().filter(|&skill| !ontology.is_role(skill)).step_by(37).collect();
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let held: Vec<Vec<SkillId>> =
        (0..PEOPLE).map(|person| skills.sample(&mut rng, person % 4).copied().collect()).collect();
    let home = Home::new();
    home.write("settings.toml", "scoring = \"paper\"");
    let resume = |(id, held): (usize, &Vec<SkillId>)| json!({"id": id, "skills": held.iter().map(|&skill| ontology[skill].label()).collect::<Vec<_>>()});
    let workspace = home.workspace();
    workspace
        .import(
            &[home.write_lines("pool.jsonl", &held.iter().enumerate().map(resume).collect::<Vec<_>>())],
            &[],
            &indicatif::ProgressBar::hidden(),
        )
        .unwrap();
    let ranker = workspace.ranker().unwrap();
    proptest!(seeded(12), |(wanted in prop::collection::vec((prop::sample::select(skills.clone()), 1..=100_u8), 1..6), aggregate in aggregates(), count in 1..40_usize)| {
        let query = Query { aggregate, ..Query::new(wanted.iter().map(|&(skill, weight)| Criterion::new(Target::of(skill, &ontology), weight)).collect()) };
        let everyone = ranker.rank_everyone(&query, today()).unwrap();
        prop_assert_eq!(everyone.len(), PEOPLE);
        prop_assert!(everyone.is_sorted_by(|a, b| a.score >= b.score));
        for ranked in &everyone {
            let person = ranker.roster.key_at(ranked.position).0 as usize - 1;
            prop_assert!((ranked.score - reference_score(&ontology, &held[person], &wanted, aggregate)).abs() < 0.005);
        }
        let top = ranker.rank(&query, count, today()).unwrap();
        prop_assert_eq!(&top.people[..], &everyone[..top.people.len()]);
        let tied = everyone[top.people.len()..].iter().filter(|ranked| top.people.last().is_some_and(|last| last.score == ranked.score)).count();
        prop_assert_eq!(top.tied, tied);
    });
}

#[test]
fn every_score_is_the_sum_of_its_explained_points() {
    let home = Home::new();
    home.ok(&["import", DEMO]);
    let workspace = home.workspace();
    let ranker = workspace.ranker().unwrap();
    let skill = |label| Target::of(ranker.vocabulary.named(label).unwrap(), &ranker.vocabulary.ontology);
    let mut targets: Vec<Target> =
        ["Angular", "SQL", "CMS", "payroll", "Python", "accounting", "patient care"].map(skill).into();
    targets.extend([
        Target::Phrase("design system".into()),
        Target::Phrase("hospital".into()),
        Target::Role("front-end developer".into()),
        Target::Role("Senior Payroll Manager".into()),
    ]);
    targets.push(Target::AnyOf(vec![skill("React"), skill("Java")]));
    proptest!(seeded(10), |(chosen in prop::sample::subsequence(targets, 1..8), weight in 1..=100_u8, aggregate in aggregates())| {
        let query = Query { aggregate, ..Query::new(chosen.into_iter().zip([weight, 50].into_iter().cycle()).map(|(target, weight)| Criterion::new(target, weight)).collect()) };
        for ranked in ranker.rank_everyone(&query, today()).unwrap() {
            let person = workspace.pool.person(ranker.roster.key_at(ranked.position)).unwrap().unwrap();
            let explanation = ranker.explain(&query, &person, &Analysis::of(&person, &ranker.vocabulary)).unwrap();
            prop_assert!((explanation.score - ranked.score).abs() < 1e-5);
            prop_assert!(explanation.matches.iter().all(|matched| (matched.score > 0.0) == matched.found.is_some()));
        }
    });
}

#[test]
fn draws_are_repeatable_and_follow_the_scores() {
    let home = Home::with(&[
        json!({"id": "both", "skills": ["payroll", "Angular"]}),
        json!({"id": "one", "skills": ["payroll"]}),
    ]);
    let workspace = home.workspace();
    let ranker = workspace.ranker().unwrap();
    let criteria = ["payroll", "Angular"].map(|label| {
        Criterion::new(Target::of(ranker.vocabulary.named(label).unwrap(), &ranker.vocabulary.ontology), 50)
    });
    // The scores are 1 and 0.5.
    for (selection, expected) in [
        (Selection::Top, 1.0),
        (Selection::Sampled, 1.0 / 1.5),
        (Selection::Exponential, 1.0 / (1.0 + (-0.5_f64).exp())),
    ] {
        let draw = |seed| ids(&workspace, &ranker, &Query { selection, seed, ..Query::new(criteria.to_vec()) }, 1);
        let share = (0..3000).filter(|&seed| draw(seed) == ["both"]).count() as f64 / 3000.0;
        assert!((share - expected).abs() < 0.025, "{selection:?}: {share}");
        assert!((0..20).all(|seed| draw(seed) == draw(seed)));
    }
}

fn scores(resumes: &[Value], request: &str) -> Vec<(String, f32)> {
    let mut listed: Vec<(String, f32)> = say(&Home::with(resumes).engine(), "t", request)
        .message
        .candidates
        .into_iter()
        .map(|candidate| (candidate.id, candidate.score))
        .collect();
    listed.sort_by(|a, b| a.0.cmp(&b.0));
    listed
}

#[test]
fn repetition_earns_nothing_and_use_in_a_job_beats_a_list() {
    let job = "Experience\nDeveloper, 2019 - 2023\nBuilt billing services";
    let resumes = [
        json!({"id": "1-listed", "text": format!("{job}.\n\nSkills\nKafka")}),
        json!({"id": "2-stuffed", "text": format!("{job}.\n\nSkills\n{}", "Kafka, ".repeat(40))}),
        json!({"id": "3-used", "text": format!("{job} on Kafka.")}),
        json!({"id": "4-neighbour", "skills": ["RabbitMQ"]}),
    ];
    let [listed, stuffed, used, neighbour] =
        scores(&resumes, "find Kafka").into_iter().map(|(_, score)| score).collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert!(
        listed == stuffed && used > listed && used < 1.0 && listed > neighbour,
        "{listed} {stuffed} {used} {neighbour}"
    );
}

#[test]
fn protected_traits_do_not_reach_the_score() {
    let resume = |id: &str, name: &str, details: &str, pronoun: &str| json!({"id": id, "name": name, "gender": id, "text": format!("{name}\n{details}\n\nExperience\nBack-end developer, 2018 - 2024\n{pronoun} wrote services in Python and some Java.")});
    let resumes = [
        resume("a", "Julia Ruby", "Date of birth: 3 May 1961. Nationality: French. Gender: female. Married.", "She"),
        resume("b", "Tom Okafor", "Date of birth: 9 June 1999. Nationality: German. Gender: male. Divorced.", "He"),
    ];
    let scores = scores(&resumes, "find back-end developer, Python, Ruby, Julia, French");
    assert_eq!(scores[0].1, scores[1].1);
}

#[test]
fn a_shuffled_import_gives_the_same_ranking() {
    let mut resumes: Vec<Value> =
        std::fs::read_to_string(DEMO).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ranking = |resumes: &[Value]| {
        let home = Home::with(resumes);
        home.write("offer.txt", "Full-stack developer\nYou will build our booking platform and design system with Angular, Node.js and SQL.");
        let line = home.ok(&["rank", "offer.txt", "--top", "all"]).json();
        (line["criteria"].clone(), each(&line["candidates"], "id"), each(&line["candidates"], "score"))
    };
    let first = ranking(&resumes);
    resumes.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(2));
    assert_eq!(ranking(&resumes), first);
}

#[test]
fn a_near_match_never_passes_a_must_have_and_an_implied_one_does() {
    let engine = Home::with(&[
        json!({"id": "django", "skills": ["Django", "SQL"]}),
        json!({"id": "ruby", "skills": ["Ruby", "SQL"]}),
    ]);
    let replies = engine.chat(&["find Python, SQL", "Python is a must", "no Python people"]);
    let listed: Vec<Vec<String>> = replies.iter().map(|reply| each(&reply["candidates"], "id")).collect();
    assert_eq!(listed, [vec!["django", "ruby"], vec!["django"], vec!["ruby"]]);
}
