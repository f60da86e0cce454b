//! Where towns are, from `models/towns.tsv`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Word, hash_path, words};

const EARTH_RADIUS_KM: f32 = 6371.0;
const LONGEST_NAME: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Town {
    country: &'static str,
    /// Only in the United States.
    state: &'static str,
    latitude: f32,
    longitude: f32,
}

/// Towns that share a name, largest first.
static TOWNS: LazyLock<FxHashMap<u64, Vec<Town>>> = LazyLock::new(|| {
    let mut towns: FxHashMap<u64, Vec<Town>> = FxHashMap::default();
    for line in include_str!("../../models/towns.tsv").lines() {
        let mut cells = line.split('\t');
        let [names, country, state, latitude, longitude] = std::array::from_fn(|_| cells.next().unwrap_or_default());
        let radians = |degrees: &str| degrees.parse().map_or(0.0, f32::to_radians);
        let town = Town { country, state, latitude: radians(latitude), longitude: radians(longitude) };
        names.split(';').for_each(|name| towns.entry(key(&words(name))).or_default().push(town));
    }
    towns
});

fn key(name: &[Word]) -> u64 {
    name.iter().fold(0, |path, word| hash_path(path, word.form))
}

impl Town {
    pub fn exists(name: &str) -> bool {
        TOWNS.contains_key(&key(&words(name)))
    }

    /// The town in an address such as "12 rue de Brest, 69002 Lyon" or "Paris, TX".
    pub fn in_address(address: &str) -> Option<Self> {
        let is_street = |part: &&str| {
            address.contains(',')
                && part.trim_start().starts_with(|c: char| c.is_ascii_digit())
                && words(part).len() > 2
        };
        let in_part = |part: &str| {
            let written = words(part);
            (1..=LONGEST_NAME)
                .rev()
                .find_map(|length| written.windows(length).rev().find_map(|name| TOWNS.get(&key(name))))
        };
        let parts = || address.split([',', '(']);
        let namesakes =
            parts().filter(|part| !is_street(part)).find_map(in_part).or_else(|| parts().find_map(in_part))?;
        let is_named = |code: &str| {
            !code.is_empty()
                && address
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| word == code || (word == "UK" && code == "GB"))
        };
        namesakes.iter().find(|town| is_named(town.state) || is_named(town.country)).or(namesakes.first()).copied()
    }

    /// As the crow flies.
    pub fn kilometres_to(self, other: Self) -> f32 {
        let haversine = |angle: f32| (angle / 2.0).sin().powi(2);
        let chord = haversine(self.latitude - other.latitude)
            + self.latitude.cos() * other.latitude.cos() * haversine(self.longitude - other.longitude);
        2.0 * EARTH_RADIUS_KM * chord.sqrt().min(1.0).asin()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_resolve_to_their_town() {
        let between = |one, other| Town::in_address(one).unwrap().kilometres_to(Town::in_address(other).unwrap());
        assert!(between("12 rue de Brest, 69100 Villeurbanne", "lyon") < 10.0);
        assert!((380.0..400.0).contains(&between("Paris", "Lyon, France")));
        assert!(between("Paris, TX", "Dallas") < 200.0);
        assert!(Town::in_address("remote").is_none());
    }
}
