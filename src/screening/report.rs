//! The HTML report of a training.

use anyhow::Result;
use ndarray::Axis;

use super::metrics::roc;
use super::{Kind, LeftOut, Metrics, Training};
use crate::report::{Marks, Page, Series};

const CALIBRATION_BINS: usize = 8;

impl Metrics {
    /// A header, and one row for each kind.
    pub fn table(comparison: &[(Kind, Metrics)]) -> Vec<Vec<String>> {
        let row = |(kind, metrics): &(Kind, Metrics)| {
            vec![
                kind.name().into(),
                format!("{:.1}", 100.0 * metrics.accuracy),
                format!("{:.3}", metrics.auc),
                format!("{:.3}", metrics.brier),
            ]
        };
        [["Model", "Accuracy %", "AUC", "Brier"].map(str::to_owned).into()]
            .into_iter()
            .chain(comparison.iter().map(row))
            .collect()
    }
}

impl Training {
    pub fn report(&self) -> Result<String> {
        let model = &self.model;
        let mut page = Page::new("Screening model");
        let verdict = if model.beats_baseline {
            "It recommends whom to read first, and rejects no one."
        } else {
            "It does not beat the majority baseline, so it recommends nobody."
        };
        page.section(
            "Summary",
            &format!(
                "Learned from {} rows whether \"{}\" is \"{}\". The model kept is {}. {verdict}",
                model.rows,
                model.label,
                model.positive,
                model.kind.name()
            ),
        );
        let left_out: Vec<String> = model.left_out.iter().map(LeftOut::to_string).collect();
        page.section(
            "Columns",
            &format!(
                "Used: {}. Left out: {}.",
                model.inputs().join(", "),
                if left_out.is_empty() { "none".into() } else { left_out.join(", ") }
            ),
        );
        page.section("The models side by side", "Every figure is on rows that the model had not seen, by five-fold cross-validation. A lower Brier score is better.");
        page.table(&Metrics::table(&model.comparison));
        page.bars(
            "Accuracy %",
            &model
                .comparison
                .iter()
                .map(|(kind, metrics)| (kind.name().into(), 100.0 * f64::from(metrics.accuracy)))
                .collect::<Vec<_>>(),
        )?;
        page.section("ROC", "The nearer a curve runs to the top left corner, the better that model orders the rows.");
        let curves: Vec<Series> = Kind::ALL[1..]
            .iter()
            .map(|&kind| Series {
                name: kind.name().into(),
                points: roc(&self.held_out[kind as usize], &self.outcomes),
            })
            .collect();
        page.plot(["Share of the others recommended", "Share of the selected recommended"], &curves, Marks::Lines)?;
        page.section("Calibration", "Of the rows given a chance of 70%, about 70% should have been selected.");
        page.plot(
            ["Chance given", "Share selected"],
            &[self.calibration(), Series { name: "ideal".into(), points: vec![(0.0, 0.0), (1.0, 1.0)] }],
            Marks::Lines,
        )?;
        page.section("Confusion matrix", "What the model kept would have advised, against what was decided.");
        let [others, selected] = model.metrics(model.kind).confusion;
        let counts = |name: &str, [later, first]: [usize; 2]| vec![name.into(), first.to_string(), later.to_string()];
        page.table(&[
            ["", "Read first", "Read later"].map(str::to_owned).into(),
            counts("Selected", selected),
            counts("Not selected", others),
        ]);
        self.effects_and_clusters(&mut page)?;
        Ok(page.finish())
    }

    fn calibration(&self) -> Series {
        let mut rows: Vec<(f32, f32)> =
            self.held_out[self.model.kind as usize].iter().copied().zip(self.outcomes.iter().copied()).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean = |bin: &[(f32, f32)], part: fn(&(f32, f32)) -> f32| {
            f64::from(bin.iter().map(part).sum::<f32>()) / bin.len() as f64
        };
        Series {
            name: self.model.kind.name().into(),
            points: rows
                .chunks(rows.len().div_ceil(CALIBRATION_BINS))
                .map(|bin| (mean(bin, |row| row.0), mean(bin, |row| row.1)))
                .collect(),
        }
    }

    fn effects_and_clusters(&self, page: &mut Page) -> Result<()> {
        let (model, effects) = (&self.model, self.model.effects(&self.inputs));
        let firsts =
            model.attributes.iter().scan(0, |next, attribute| Some(std::mem::replace(next, *next + attribute.width())));
        let mut ranked: Vec<_> = model
            .attributes
            .iter()
            .zip(firsts)
            .zip(&effects)
            .map(|((attribute, first), effect)| {
                (attribute, first, effect, 100.0 * f64::from(effect.abs().mean().unwrap_or(0.0)))
            })
            .collect();
        ranked.sort_by(|a, b| b.3.total_cmp(&a.3));
        page.section(
            "Each attribute's effect",
            "How many points a row's chance moves, on average, when the attribute is replaced by its mean.",
        );
        page.bars(
            "Points",
            &ranked.iter().map(|(attribute, .., size)| (attribute.name.clone(), *size)).collect::<Vec<_>>(),
        )?;
        ranked.retain(|(attribute, ..)| attribute.width() == 1);
        let value =
            |row: usize, column: usize| Some(f64::from(self.inputs[[row, column]])).filter(|value| !value.is_nan());
        for (attribute, column, effect, _) in ranked.iter().take(4) {
            let points = (0..effect.len())
                .filter_map(|row| Some((value(row, *column)?, 100.0 * f64::from(effect[row]))))
                .collect();
            page.plot([&attribute.name, "Points"], &[Series { name: "one row".into(), points }], Marks::Dots)?;
        }
        page.section("Clusters", "Fuzzy c-means groups the rows without seeing the outcome. Each is drawn in the cluster that it belongs to most, over the two numbers that matter most.");
        let memberships = model.fitted.clusters.memberships(&model.fitted.normalised(&self.inputs));
        let strongest = memberships.map_axis(Axis(1), |degrees| {
            (0..degrees.len()).max_by(|&a, &b| degrees[a].total_cmp(&degrees[b])).unwrap_or(0)
        });
        let members =
            |cluster: usize| (0..strongest.len()).filter(|&row| strongest[row] == cluster).collect::<Vec<_>>();
        let rates = model.fitted.cluster_rates.iter().enumerate();
        let rows = rates.clone().map(|(cluster, rate)| {
            vec![(cluster + 1).to_string(), members(cluster).len().to_string(), format!("{:.0}", 100.0 * rate)]
        });
        page.table(
            &[["Cluster", "Rows", "Selected %"].map(str::to_owned).into()].into_iter().chain(rows).collect::<Vec<_>>(),
        );
        if let [(across, x, ..), (up, y, ..), ..] = &ranked[..] {
            let series = rates.map(|(cluster, _)| Series {
                name: format!("cluster {}", cluster + 1),
                points: members(cluster).into_iter().filter_map(|row| value(row, *x).zip(value(row, *y))).collect(),
            });
            page.plot([&across.name, &up.name], &series.collect::<Vec<_>>(), Marks::Dots)?;
        }
        Ok(())
    }
}
