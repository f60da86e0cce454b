//! The sentences in `locales/`, one Fluent file for each language.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::text::Language;

const FILES: [(&str, &str); 2] =
    [("en", include_str!("../../../locales/en.ftl")), ("fr", include_str!("../../../locales/fr.ftl"))];

fn bundle((code, text): (&str, &str)) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(vec![code.parse().expect("the code is valid")]);
    // The isolating marks would show as boxes in some terminals.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(text.to_owned()).expect("the catalogue is valid"));
    bundle
}

pub(super) fn sentence(language: Language, key: &str, args: &FluentArgs<'_>) -> String {
    static ENGLISH: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| bundle(FILES[0]));
    static FRENCH: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| bundle(FILES[1]));
    let bundle: &FluentBundle<_> = if language == Language::Fr { &FRENCH } else { &ENGLISH };
    let mut errors = Vec::new();
    let text = bundle
        .get_message(key)
        .and_then(|message| message.value())
        .map(|pattern| bundle.format_pattern(pattern, Some(args), &mut errors).into_owned());
    debug_assert!(text.is_some() && errors.is_empty(), "{key} in {language:?}: {errors:?}");
    text.unwrap_or_else(|| key.to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use regex::Regex;

    use super::*;

    fn variables(catalogue: &str) -> BTreeMap<&str, BTreeSet<&str>> {
        let (entry, variable) =
            (Regex::new(r"(?m)^([a-z_-]+) =(.*(?:\n[ }].*)*)").unwrap(), Regex::new(r"\$\w+").unwrap());
        entry
            .captures_iter(catalogue)
            .map(|found| found.extract())
            .map(|(_, [key, text])| (key, variable.find_iter(text).map(|name| name.as_str()).collect()))
            .collect()
    }

    #[test]
    fn french_has_every_sentence_with_the_same_arguments() {
        FILES.into_iter().for_each(|file| drop(bundle(file)));
        assert_eq!(variables(FILES[1].1), variables(FILES[0].1));
    }

    #[test]
    fn every_key_in_the_source_is_in_the_catalogue() {
        let (keys, used) = (variables(FILES[0].1), Regex::new(r#"note!\(\s*"([a-z_-]+)""#).unwrap());
        for file in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().flatten() {
            for found in used.captures_iter(&std::fs::read_to_string(file.path()).unwrap_or_default()) {
                assert!(keys.contains_key(&found[1]), "{} is missing", &found[1]);
            }
        }
    }
}
