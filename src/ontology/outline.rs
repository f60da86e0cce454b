//! Reads `.skills` files. `ontology/README.md` describes the format.

use super::entry::{Entry, Kind, Name, Place, Problem, id_of};
use crate::text::{Language, one_line};

/// Every entry that could be read, and a problem for each line that could not.
pub fn parse(file: &str, text: &str) -> (Vec<Entry>, Vec<Problem>) {
    let file: std::sync::Arc<str> = file.into();
    let (mut entries, mut problems) = (Vec::<Entry>::new(), Vec::new());
    // The entries that later lines may be indented under, with their own indentation.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let place = Place { file: file.clone(), line: number };
        match parse_entry(content, &place) {
            Ok(mut entry) => {
                let indentation = line.chars().take_while(|c| c.is_whitespace()).count();
                open.retain(|&(above, _)| above < indentation);
                if let Some(&(_, parent)) = open.last() {
                    entry.parents.insert(0, entries[parent].id.clone());
                }
                open.push((indentation, entries.len()));
                entries.push(entry);
            }
            Err(message) => problems.push(place.problem(message)),
        }
    }
    (entries, problems)
}

fn parse_entry(line: &str, place: &Place) -> Result<Entry, String> {
    let (kind, rest) = match line.split_once(char::is_whitespace) {
        Some(("*", rest)) => (Kind::Product, rest),
        Some(("-", rest)) => (Kind::Term, rest),
        Some(("=", rest)) => (Kind::Heading, rest),
        _ => return Err("an entry starts with *, - or = and a space".into()),
    };
    let mut fields = rest.split('|').map(str::trim);
    let label = Name::marked(fields.next().unwrap_or_default(), Language::En);
    if !label.text.contains(char::is_alphanumeric) {
        return Err("the entry has no label".into());
    }
    let mut entry = Entry::new(id_of(&label.text), kind, label, place.clone());
    for field in fields.filter(|field| !field.is_empty()) {
        let unknown = || {
            format!(
                "\"{}\" is not a field: use aka, in, implies, plural, fr-plural, fr, de, es or it, then a colon",
                one_line(field, 30)
            )
        };
        let (key, value) = field.split_once(':').ok_or_else(unknown)?;
        let values = value.split(';').map(str::trim).filter(|value| !value.is_empty());
        match key.trim().to_ascii_lowercase().as_str() {
            "aka" => entry.names.extend(values.map(|text| Name::marked(text, Language::En))),
            "in" => entry.parents.extend(values.map(id_of)),
            "implies" => entry.implies.extend(values.map(id_of)),
            "plural" => entry.plural = Some(value.trim().to_owned()),
            "fr-plural" => entry.french_plural = Some(value.trim().to_owned()),
            code @ ("fr" | "de" | "es" | "it") => {
                entry.names.extend(values.map(|text| Name::marked(text, Language::from_code(code))))
            }
            _ => return Err(unknown()),
        }
    }
    Ok(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indentation_and_fields_give_parents() {
        let (entries, problems) =
            parse("t", "- language | in: skill\n  * Go? | aka: Golang | in: Cloud Tool\n\t\t\t* TinyGo\n  * C");
        assert_eq!(problems, []);
        let parents: Vec<_> = entries.iter().map(|entry| entry.parents.join("+")).collect();
        assert_eq!(parents, ["skill", "language+cloud-tool", "go", "language"]);
        assert!(entries[1].names[0].ambiguous && !entries[1].names[1].ambiguous);
    }

    #[test]
    fn a_bad_line_is_reported_and_the_rest_is_read() {
        let (entries, problems) = parse("team.skills", "* A | colour: red\nB\n* C");
        assert_eq!(entries.len(), 1);
        assert!(problems[0].to_string().starts_with("team.skills, line 1: \"colour: red\" is not a field"));
        assert_eq!(problems[1].place.line, 2);
    }
}
