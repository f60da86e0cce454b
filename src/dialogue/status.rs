//! What the statuses that recruiters give, in their own words, mean for a search.

use anyhow::Result;

use super::Desk;
use crate::pool::PersonKey;
use crate::ranking::Query;
use crate::text::{WordSet, words};

#[derive(Clone, Copy)]
pub(super) enum Status {
    /// Out of every search.
    Unavailable,
    /// Out of the search in which it was given.
    PassedOver,
    Sent,
}

impl Status {
    pub fn is_meant_by(self, status: &str) -> bool {
        static UNAVAILABLE: WordSet = WordSet::new(
            "placed hired opted unavailable place placee embauche embauchee recrute recrutee indisponible desinscrit",
        );
        static PASSED_OVER: WordSet =
            WordSet::new("rejected declined withdrawn withdrew refuse refusee rejete rejetee desiste desistee");
        static SENT: WordSet = WordSet::new("sent submitted envoye envoyee presente presentee");
        static NOT: WordSet = WordSet::new("not never t non pas jamais almost nearly presque be maybe bientot");
        let written = words(status);
        let signs = [&UNAVAILABLE, &PASSED_OVER, &SENT][self as usize];
        written.iter().position(|word| signs.has(word)).is_some_and(|at| {
            let text = |at: usize| written.get(at).map_or(String::new(), |word| word.text(status).to_lowercase());
            // "Placé" has lost its accent by now, and "second place" is no placement.
            let is_another_sense = (text(at) == "place" && at > 0) || (text(at) == "opted" && text(at + 1) == "in");
            !NOT.has_any(&written[..at]) && !is_another_sense
        })
    }

    /// The people whose latest status means this.
    pub fn holders(self, desk: &dyn Desk) -> Result<Vec<PersonKey>> {
        Ok(desk.statuses()?.into_iter().filter(|(_, status)| self.is_meant_by(status)).map(|(key, _)| key).collect())
    }
}

/// The query, less the people who are placed or have opted out.
pub(super) fn without_the_unavailable(query: &Query, desk: &dyn Desk) -> Result<Query> {
    let mut query = query.clone();
    query.hidden.extend(Status::Unavailable.holders(desk)?);
    Ok(query)
}

#[cfg(test)]
mod tests {
    use super::Status::*;

    #[test]
    fn a_status_is_read_with_its_negation_and_its_sense() {
        for status in ["hired", "hired in March", "placé", "déjà placé", "opted out", "hired, not by us"] {
            assert!(Unavailable.is_meant_by(status), "{status}");
        }
        for status in ["not hired", "second place", "opted in", "pas encore embauché", "interviewed"] {
            assert!(!Unavailable.is_meant_by(status), "{status}");
        }
        assert!(PassedOver.is_meant_by("rejected") && !PassedOver.is_meant_by("not rejected"));
    }
}
