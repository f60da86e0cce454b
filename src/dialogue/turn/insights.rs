//! Counts on the whole pool.

use anyhow::Result;

use super::Turn;
use crate::dialogue::reply::{Note, note};
use crate::ranking::Target;

const COMMONEST: usize = 8;

impl Turn<'_> {
    /// With no skill named, it counts the search's criteria and the pool's commonest skills.
    pub(super) fn insights(&mut self, named: &[&Target]) -> Result<()> {
        let ranker = self.ranker.clone();
        let (size, ontology) = (ranker.roster.len(), &ranker.vocabulary.ontology);
        for &target in named {
            let count = ranker.count_having(target, self.input.today)?;
            self.say(note!(
                "how-many",
                skill = target,
                count = count,
                size = size,
                percent = (100 * count + size / 2) / size.max(1)
            ));
        }
        if !named.is_empty() {
            return Ok(());
        }
        let tally = |target: Target, count: usize| note!("tally", skill = target, count = count);
        let criteria = self.session.search.iter().flat_map(|search| &search.query.criteria);
        let wanted: Vec<Note> = criteria
            .map(|criterion| {
                Ok(tally(criterion.target.clone(), ranker.count_having(&criterion.target, self.input.today)?))
            })
            .collect::<Result<_>>()?;
        let commonest: Vec<Note> = ranker
            .roster
            .commonest(ontology, COMMONEST)
            .into_iter()
            .map(|(skill, count)| tally(Target::of(skill, ontology), count))
            .collect();
        self.say(note!("pool-insights", size = size, count = commonest.len(), skills = commonest));
        if !wanted.is_empty() {
            self.say(note!("criteria-insights", skills = wanted));
        }
        Ok(())
    }
}
