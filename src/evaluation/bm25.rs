//! The keyword baseline: tantivy's BM25.

use anyhow::Result;
use tantivy::query::{BooleanQuery, EnableScoring, Query};
use tantivy::schema::{Schema, TEXT};
use tantivy::{DocSet, Index, TantivyDocument, Term, doc};

use super::Career;
use super::pairs::Pairs;

/// Scores are per word of the offer, so that one threshold serves short and long offers.
pub fn scores(careers: &[Career], pairs: &Pairs) -> Result<Vec<f32>> {
    let mut schema = Schema::builder();
    let field = schema.add_text_field("text", TEXT);
    let index = Index::create_in_ram(schema.build());
    // In one segment, a document's number is its career's.
    let mut writer = index.writer_with_num_threads::<TantivyDocument>(1, 1 << 30)?;
    for career in careers {
        writer.add_document(doc!(field => career.resume.whole_text()))?;
    }
    writer.commit()?;
    let searcher = index.reader()?.searcher();
    anyhow::ensure!(searcher.segment_readers().len() == 1, "there are too many careers for the BM25 baseline");
    pairs.map(|pair| {
        let mut terms = Vec::new();
        (index.tokenizer_for_field(field)?.token_stream(&careers[pair.offer].offer.whole_text()))
            .process(&mut |token| terms.push(Term::from_field_text(field, &token.text)));
        terms.sort_unstable();
        terms.dedup();
        let count = terms.len().max(1) as f32;
        let weight =
            BooleanQuery::new_multiterms_query(terms).weight(EnableScoring::enabled_from_searcher(&searcher))?;
        let (mut scorer, resume) = (weight.scorer(searcher.segment_reader(0), 1.0)?, pair.resume as u32);
        Ok(if scorer.doc() <= resume && scorer.seek(resume) == resume { scorer.score() / count } else { 0.0 })
    })
}
