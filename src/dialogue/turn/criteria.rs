//! Actions on the criteria and their weights.

use super::Turn;
use crate::dialogue::reply::note;
use crate::ranking::{Criterion, FULL_WEIGHT, Filter, MOST_CRITERIA, Target, USUAL_WEIGHT};

const WEIGHT_STEP: u8 = 25;
const OPTIONAL_WEIGHT: u8 = 25;

impl Turn<'_> {
    /// The criterion that is the target, or the any-of group that holds it.
    fn position(&self, target: &Target) -> Option<usize> {
        let query = &self.search().query;
        query.position(target).or_else(|| {
            query
                .criteria
                .iter()
                .position(|criterion| criterion.target.alternatives().iter().any(|member| member.is_same(target)))
        })
    }

    fn criterion(&self, position: usize) -> Criterion {
        self.search().query.criteria[position].clone()
    }

    /// Adds a criterion. In a full list it takes the place of the lightest that is not required.
    pub(super) fn insert(&mut self, criterion: Criterion) -> Option<usize> {
        let criteria = &self.search().query.criteria;
        if criteria.len() >= MOST_CRITERIA {
            let lightest = criteria
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, criterion)| !criterion.required)
                .min_by_key(|(_, criterion)| criterion.weight);
            let Some((position, _)) = lightest else {
                self.say(note!("too-many-criteria", limit = MOST_CRITERIA));
                return None;
            };
            let gone = self.search_mut().query.criteria.remove(position);
            self.say(note!("made-room", skill = gone.target, limit = MOST_CRITERIA));
        }
        let query = &mut self.search_mut().query;
        query
            .filters
            .retain(|filter| !matches!(filter, Filter::Without(excluded) if excluded.is_same(&criterion.target)));
        query.criteria.push(criterion);
        Some(query.criteria.len() - 1)
    }

    fn position_or_insert(&mut self, target: &Target) -> Option<usize> {
        self.position(target).or_else(|| self.insert(Criterion::new(target.clone(), USUAL_WEIGHT)))
    }

    fn set_weight(&mut self, position: usize, weight: u8) {
        let Criterion { target, weight: before, .. } = self.criterion(position);
        self.change(note!("weighted", skill = target, weight = weight, before = before), |search| {
            search.query.criteria[position].weight = weight
        });
    }

    pub(super) fn add(&mut self, target: &Target) {
        if self.position(target).is_some() {
            self.say(note!("already-a-criterion", skill = target));
        } else if self.insert(Criterion::new(target.clone(), USUAL_WEIGHT)).is_some() {
            self.change(
                note!(if matches!(target, Target::Phrase(_)) { "phrase-added" } else { "added" }, skill = target),
                |_| {},
            );
        }
    }

    pub(super) fn raise(&mut self, target: &Target) {
        let Some(position) = self.position(target) else {
            if self.insert(Criterion::new(target.clone(), USUAL_WEIGHT + WEIGHT_STEP)).is_some() {
                self.change(note!("added-at", skill = target, weight = USUAL_WEIGHT + WEIGHT_STEP), |_| {});
            }
            return;
        };
        let Criterion { target, weight, .. } = self.criterion(position);
        if weight < FULL_WEIGHT {
            return self.set_weight(position, FULL_WEIGHT.min(weight + WEIGHT_STEP));
        }
        self.change(note!("others-lowered", skill = target), |search| {
            let others = search.query.criteria.iter_mut().enumerate().filter(|&(other, _)| other != position);
            others.for_each(|(_, criterion)| criterion.weight -= criterion.weight / 4);
        });
    }

    pub(super) fn lower(&mut self, target: &Target) {
        let Some(position) = self.position(target) else { return self.say(note!("not-a-criterion", skill = target)) };
        match self.criterion(position).weight {
            0 | 1 => self.say(note!("already-lowest", skill = target)),
            // Small weights are halved, so that "less" never turns into "none".
            weight => self.set_weight(position, weight.saturating_sub(WEIGHT_STEP).max(weight / 2)),
        }
    }

    pub(super) fn weigh(&mut self, target: &Target, value: f32) {
        let weight = (value * f32::from(FULL_WEIGHT)).round() as u8;
        match self.position(target) {
            Some(position) if weight == 0 && self.is_all_that_counts(position) => {
                self.say(note!("last-criterion", skill = target))
            }
            Some(position) => self.set_weight(position, weight),
            None if self.insert(Criterion::new(target.clone(), weight)).is_some() => {
                self.change(note!("added-at", skill = target, weight = weight), |_| {})
            }
            None => {}
        }
    }

    fn is_all_that_counts(&self, position: usize) -> bool {
        self.search()
            .query
            .criteria
            .iter()
            .enumerate()
            .all(|(other, criterion)| other == position || criterion.weight == 0)
    }

    /// `is_replaced` allows dropping the only criterion, since the same message adds another.
    pub(super) fn drop(&mut self, target: &Target, is_replaced: bool) {
        let is_about = |filter: &Filter| matches!(filter, Filter::Without(skill) | Filter::Recent { skill, .. } | Filter::Years { skill: Some(skill), .. } if skill.is_same(target));
        let filters: Vec<Filter> =
            self.search().query.filters.iter().filter(|filter| is_about(filter)).cloned().collect();
        match self.position(target) {
            None if filters.is_empty() => return self.say(note!("not-a-criterion", skill = target)),
            None => {}
            Some(position) => {
                let others: Vec<Target> = self
                    .criterion(position)
                    .target
                    .alternatives()
                    .iter()
                    .filter(|member| !member.is_same(target))
                    .cloned()
                    .collect();
                let is_whole = others.is_empty() || self.criterion(position).target.is_same(target);
                if is_whole && !is_replaced && self.is_all_that_counts(position) {
                    return self.say(note!("last-criterion", skill = target));
                }
                self.change(note!("dropped", skill = target), |search| match &others[..] {
                    _ if is_whole => _ = search.query.criteria.remove(position),
                    [only] => search.query.criteria[position].target = only.clone(),
                    _ => search.query.criteria[position].target = Target::AnyOf(others),
                });
            }
        }
        filters.iter().for_each(|filter| self.remove_filter(filter));
    }

    pub(super) fn require(&mut self, target: &Target) {
        if let Some(position) = self.position_or_insert(target) {
            self.change(note!("required", skill = self.criterion(position).target), |search| {
                let criterion = &mut search.query.criteria[position];
                (criterion.required, criterion.weight) = (true, criterion.weight.max(USUAL_WEIGHT));
            });
        }
    }

    pub(super) fn make_optional(&mut self, target: &Target) {
        if let Some(position) = self.position_or_insert(target) {
            let Criterion { target, weight, .. } = self.criterion(position);
            let weight = weight.min(OPTIONAL_WEIGHT);
            self.change(note!("optional", skill = &target, weight = weight), |search| {
                search.query.criteria[position] = Criterion::new(target, weight)
            });
        }
    }

    pub(super) fn exclude(&mut self, target: &Target) {
        if let Some(position) = self.position(target) {
            if self.is_all_that_counts(position) && self.criterion(position).target.is_same(target) {
                return self.say(note!("last-criterion", skill = target));
            }
            self.drop(target, false);
        }
        self.add_filter(Filter::Without(target.clone()));
    }

    /// The group takes the place, the greatest weight and any requirement of the criteria that it replaces.
    pub(super) fn accept_any(&mut self, targets: Vec<&Target>) {
        let mut positions: Vec<usize> = targets.iter().filter_map(|target| self.position(target)).collect();
        positions.sort_unstable();
        positions.dedup();
        let replaced: Vec<Criterion> = positions.iter().map(|&position| self.criterion(position)).collect();
        let mut members: Vec<Target> = Vec::new();
        for member in targets.into_iter().chain(replaced.iter().flat_map(|criterion| criterion.target.alternatives())) {
            members.extend(members.iter().all(|known| !known.is_same(member)).then(|| member.clone()));
        }
        let weight = replaced.iter().map(|criterion| criterion.weight).max().unwrap_or(USUAL_WEIGHT);
        let group = Criterion {
            target: Target::AnyOf(members.clone()),
            weight,
            required: replaced.iter().any(|criterion| criterion.required),
        };
        if positions.is_empty() && self.insert(group.clone()).is_none() {
            return;
        }
        self.change(note!("any-of", skills = members), |search| {
            positions.iter().rev().for_each(|&position| _ = search.query.criteria.remove(position));
            positions.first().into_iter().for_each(|&first| search.query.criteria.insert(first, group.clone()));
        });
    }

    pub(super) fn use_screening(&mut self) {
        let Some(list) = self.session.screened else { return self.say(note!("no-screening")) };
        self.search_mut().query.criteria.retain(|criterion| !matches!(criterion.target, Target::Screening(_)));
        self.add(&Target::Screening(list));
    }
}
