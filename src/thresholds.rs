//! What each threshold on a score lets through, for evaluating rankings and screening models alike.

/// For each distinct score, from the highest: how many false and true cases reach it.
pub fn reaching(scored: impl Iterator<Item = (bool, f32)>) -> Vec<(f32, [f64; 2])> {
    let mut scored: Vec<(bool, f32)> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut counts = [0.0; 2];
    let step = |tied: &[(bool, f32)]| {
        tied.iter().for_each(|&(is_true, _)| counts[usize::from(is_true)] += 1.0);
        (tied[0].1, counts)
    };
    scored.chunk_by(|a, b| a.1 == b.1).map(step).collect()
}

/// False and true positive rates, as the threshold falls.
pub fn roc(steps: &[(f32, [f64; 2])]) -> Vec<(f64, f64)> {
    let [falses, trues] = steps.last().map_or([1.0; 2], |(_, counts)| counts.map(|count| count.max(1.0)));
    let rates = steps.iter().map(|(_, [wrong, right])| (wrong / falses, right / trues));
    [(0.0, 0.0)].into_iter().chain(rates).collect()
}
