//! An evaluation as tables and plots.

use anyhow::Result;

use super::{Evaluation, Outcome};
use crate::report::{Marks, Page, Series};

type Table = Vec<Vec<String>>;

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

impl Evaluation {
    fn table(&self, header: &[&str], cells: impl Fn(&Outcome) -> Vec<Vec<String>>) -> Table {
        let rows = self.rankers.iter().flat_map(|outcome| {
            cells(outcome).into_iter().map(|cells| [vec![outcome.name.to_owned()], cells].concat())
        });
        let header = ["Ranker"].iter().chain(header).map(|&name| name.to_owned()).collect();
        [header].into_iter().chain(rows).collect()
    }

    /// Pairs, random weightings, selections and the simulated recruiter.
    pub fn tables(&self) -> [Table; 4] {
        [
            self.table(&["Accuracy %", "Precision %", "Recall %", "F1 %"], |Outcome { pairs, .. }| {
                vec![[pairs.accuracy, pairs.precision, pairs.recall, pairs.f1].map(percent).into()]
            }),
            self.table(&["Random weights, mean %", "Oracle %"], |outcome| {
                outcome.weightings.iter().map(|found| vec![percent(found.mean), percent(found.oracle)]).collect()
            }),
            self.table(&["Selection", "Resumes listed", "Mean score"], |outcome| {
                let cells = |found: &super::Coverage| {
                    vec![
                        format!("{:?}", found.selection),
                        found.resumes.to_string(),
                        format!("{:.2}", found.mean_score),
                    ]
                };
                outcome.selections.iter().map(cells).collect()
            }),
            self.table(&["Success %", "Average turns", "Low rank %"], |outcome| {
                let cells = |found: &super::Simulation| {
                    vec![
                        percent(found.success_rate),
                        format!("{:.2}", found.average_turns),
                        percent(found.low_rank_rate),
                    ]
                };
                outcome.recruiter.iter().map(cells).collect()
            }),
        ]
    }

    pub fn report(&self) -> Result<String> {
        const TURNS_PLOTTED: usize = 20;
        let [pairs, weightings, selections, recruiter] = self.tables();
        let mut page = Page::new(&format!("Ranking on {} careers", self.careers));
        page.section(
            "Pairs",
            "Each offer is paired with its own resume and with one other. The threshold is fitted on half of the \
             careers, and these figures come from the other half.",
        );
        page.table(&pairs);
        let curve = |outcome: &Outcome| Series { name: outcome.name.into(), points: outcome.pairs.curve.clone() };
        let curves: Vec<Series> = self.rankers.iter().map(curve).collect();
        page.plot(["Other resumes accepted", "Own resumes accepted"], &curves, Marks::Lines)?;
        page.section(
            "Random weightings",
            "Accuracy under 1,000 random weightings a pair. The oracle knows the answer.",
        );
        page.table(&weightings);
        page.section("Selections", "How many different resumes are listed when every offer lists ten.");
        page.table(&selections);
        let bars = self.rankers.iter().flat_map(|outcome| {
            outcome
                .selections
                .iter()
                .map(|found| (format!("{}, {:?}", outcome.name, found.selection), found.resumes as f64))
        });
        page.bars("Resumes listed", &bars.collect::<Vec<_>>())?;
        page.section(
            "Simulated recruiter",
            "One request a turn, among 100 resumes, until the wanted one is in the top five.",
        );
        page.table(&recruiter);
        let found_by = |outcome: &Outcome| {
            let simulation = outcome.recruiter.as_ref()?;
            let found = |turn| simulation.turns.iter().filter(|&&turns| turns <= turn).count() as f64;
            let points = (1..=TURNS_PLOTTED).map(|turn| (turn as f64, found(turn) / simulation.conversations as f64));
            Some(Series { name: outcome.name.into(), points: points.collect() })
        };
        page.plot(
            ["Turn", "Share found"],
            &self.rankers.iter().filter_map(found_by).collect::<Vec<_>>(),
            Marks::Lines,
        )?;
        Ok(page.finish())
    }
}
