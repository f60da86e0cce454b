//! Times the library beside its peers, in one run. `docs/figures.md` has the commands and the results.

use std::hint::black_box;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use shortlister::ontology::{Kind, Ontology, SkillId};
use shortlister::ranking::{Aggregate, Basis, Criterion, Query, Ranker, Selection, Target};
use shortlister::settings::Settings;
use shortlister::skills::Vocabulary;
use shortlister::workspace::{Workspace, today};
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, ConstScoreQuery, DisjunctionMaxQuery, TermQuery};
use tantivy::schema::{Field, INDEXED, IndexRecordOption, Schema};
use tantivy::{Searcher, TantivyDocument, Term};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SEARCHES: usize = 21;
const CRITERIA: usize = 10;
const NODE: Field = Field::from_field_id(0);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => ranking(343_802, None),
        ["ranking", people, folder @ ..] => ranking(people.parse()?, folder.first().map(Path::new)),
        ["extraction", resumes] => extraction(resumes),
        ["linking", ontology, labels] => linking(ontology, labels),
        _ => bail!("give `ranking PEOPLE [DATA_FOLDER]`, `extraction RESUMES.jsonl` or `linking ONTOLOGY LABELS.txt`"),
    }
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (1000.0 * start.elapsed().as_secs_f64(), result)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// About 15 skills each, from 300 products of which a few are very common.
fn profiles(count: usize, products: &[SkillId]) -> impl Iterator<Item = Vec<SkillId>> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(move |_| (0..rng.random_range(5..25)).map(|_| popular(products, &mut rng)).collect())
}

fn popular(products: &[SkillId], rng: &mut ChaCha8Rng) -> SkillId {
    products[(rng.random::<f64>().powi(3) * products.len() as f64) as usize]
}

/// `kept` is a data folder to fill and leave behind, for timing whole turns.
fn ranking(people: usize, kept: Option<&Path>) -> Result<()> {
    let (folder, ontology) = (tempfile::tempdir()?, Ontology::built_in());
    let technology = ontology.find("information-technology").context("the ontology has changed")?;
    let products = ontology
        .skills()
        .filter(|&skill| ontology[skill].kind == Kind::Product && ontology.is_within(skill, technology));
    let products = products.sample(&mut ChaCha8Rng::seed_from_u64(0), 300);
    let path = folder.path().join("pool.jsonl");
    let mut file = std::io::BufWriter::new(std::fs::File::create(&path)?);
    for (id, skills) in profiles(people, &products).enumerate() {
        let labels: Vec<&str> = skills.iter().map(|&skill| ontology[skill].label()).collect();
        writeln!(file, "{}", serde_json::json!({"id": id, "skills": labels}))?;
    }
    file.flush()?;
    let data = kept.map_or(folder.path().join("data"), Path::to_owned);
    let workspace = Workspace::open(&Settings { data, ..Settings::default() })?;
    let (import, summary) = milliseconds(|| workspace.import(&[path], &[], &ProgressBar::hidden()));
    println!("{} people imported in {:.1} s", summary?.people, import / 1000.0);
    let (ranker, peer) = (workspace.ranker()?, peer_index(profiles(people, &products), &ontology)?);
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut times: [Vec<f64>; 6] = Default::default();
    for _ in 0..SEARCHES {
        let wanted = products.sample(&mut rng, CRITERIA);
        let mut query = Query::new(wanted.map(|&skill| Criterion::new(Target::of(skill, &ontology), 50)).collect());
        let time = |query: &Query| milliseconds(|| ranker.rank(query, 5, today()));
        ranker.forget_columns();
        times[1].push(time(&query).0);
        query.criteria[0].weight = 75;
        let (refinement, ours) = time(&query);
        times[2].push(refinement);
        times[3].push(time(&Query { aggregate: Aggregate::Min, ..query.clone() }).0);
        times[4].push(time(&Query { aggregate: Aggregate::Max, ..query.clone() }).0);
        times[5].push(time(&Query { selection: Selection::Sampled, ..query.clone() }).0);
        let peer_query = peer_query(&ranker, &query)?;
        let (peer_time, theirs) = milliseconds(|| peer.search(&peer_query, &TopDocs::with_limit(5).order_by_score()));
        times[0].push(peer_time);
        ensure!((ours?.people[0].score - theirs?[0].0).abs() < 1e-4, "tantivy's best score differs");
    }
    let [peer, ours @ ..] = times.map(median);
    println!("tantivy: {peer:.2} ms");
    for (name, time) in ["new search", "refinement", "minimum", "maximum", "draw"].into_iter().zip(ours) {
        println!("{name}: {time:.3} ms, {:.0} times as fast", peer / time);
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/reweight.py");
    let numpy = std::process::Command::new("python3").args([script, &people.to_string()]).output()?;
    let numpy: f64 = String::from_utf8(numpy.stdout)?.trim().parse().context("python3 lacks numpy")?;
    println!("NumPy on cached columns: {numpy:.3} ms; a refinement is {:.1} times as fast", numpy / ours[1]);
    Ok(())
}

fn term(skill: SkillId, is_implied: bool) -> Term {
    Term::from_field_u64(NODE, 2 * u64::from(skill.0) + u64::from(is_implied))
}

/// The peer gets every ancestor as a term of its own, and both cores.
fn peer_index(profiles: impl Iterator<Item = Vec<SkillId>>, ontology: &Ontology) -> Result<Searcher> {
    let mut schema = Schema::builder();
    schema.add_u64_field("node", INDEXED);
    let mut index = tantivy::Index::create_in_ram(schema.build());
    index.set_default_multithread_executor()?;
    let mut writer = index.writer_with_num_threads(2, 1 << 30)?;
    for skills in profiles {
        let mut document = TantivyDocument::new();
        for &skill in &skills {
            ontology.lineage(skill).iter().for_each(|node| document.add_u64(NODE, 2 * u64::from(node.0)));
            ontology.implied(skill).iter().for_each(|node| document.add_u64(NODE, 2 * u64::from(node.0) + 1));
        }
        writer.add_document(document)?;
    }
    writer.commit()?;
    writer.wait_merging_threads()?;
    Ok(index.reader()?.searcher())
}

/// The same scores: for each criterion its best source, and their weighted sum.
fn peer_query(ranker: &Ranker, query: &Query) -> Result<BooleanQuery> {
    type Boxed = Box<dyn tantivy::query::Query>;
    let total: f32 = query.criteria.iter().map(|criterion| f32::from(criterion.weight)).sum();
    let mut criteria: Vec<Boxed> = Vec::new();
    for criterion in &query.criteria {
        let mut levels: Vec<Boxed> = Vec::new();
        for source in ranker.sources(&criterion.target, &[])? {
            let term = match source.basis {
                Basis::Skill(node) | Basis::Near { branch: node, .. } => term(node, false),
                Basis::Implied(node) => term(node, true),
                other => bail!("a typed skill has no source such as {other:?}"),
            };
            let score = f32::from(source.ramp.score(u8::MAX)) / 255.0 * f32::from(criterion.weight) / total;
            levels
                .push(Box::new(ConstScoreQuery::new(Box::new(TermQuery::new(term, IndexRecordOption::Basic)), score)));
        }
        criteria.push(Box::new(DisjunctionMaxQuery::new(levels)));
    }
    Ok(BooleanQuery::union(criteria))
}

fn extraction(resumes: &str) -> Result<()> {
    let text = |line: &str| {
        Ok(serde_json::from_str::<serde_json::Value>(line)?["text"].as_str().context("no text")?.to_owned())
    };
    let texts: Vec<String> = std::fs::read_to_string(resumes)?.lines().map(text).collect::<Result<_>>()?;
    let vocabulary = Vocabulary::new(Ontology::built_in());
    let extract =
        || texts.iter().map(|text| vocabulary.skills_in(text, &shortlister::text::words(text)).len()).sum::<usize>();
    let time = median((0..5).map(|_| milliseconds(extract).0).collect());
    println!("extraction on one core: {:.1} MB/s", texts.iter().map(String::len).sum::<usize>() as f64 / 1000.0 / time);
    Ok(())
}

fn linking(ontology: &str, labels: &str) -> Result<()> {
    use rayon::prelude::*;
    let folder = tempfile::tempdir()?;
    let workspace = Workspace::open(&Settings { data: folder.path().to_owned(), ..Settings::default() })?;
    workspace.import_ontology(&[PathBuf::from(ontology)], true)?;
    let (vocabulary, labels) = (workspace.vocabulary()?, std::fs::read_to_string(labels)?);
    let labels: Vec<&str> = labels.lines().collect();
    vocabulary.suggestions("warm up");
    let per_second = |time: f64| 1000.0 * labels.len() as f64 / time;
    let link = || labels.par_iter().map(|label| vocabulary.link(label).nearest.len()).sum::<usize>();
    let student = median((0..5).map(|_| milliseconds(link).0).collect());
    println!("the student links {:.0} labels a second", per_second(student));
    #[cfg(feature = "bert")]
    {
        let bert = shortlister::skills::model::bert::Bert::load(shortlister::skills::model::DEFAULT_BERT)?;
        let (time, embeddings) = milliseconds(|| bert.embed(&labels, &ProgressBar::hidden()));
        embeddings?;
        println!(
            "rust-bert encodes {:.0} a second; the student is {:.1} times as fast",
            per_second(time),
            time / student
        );
    }
    Ok(())
}
