//! The JSON Resume and Europass schemas.

use serde_json::Value;

use super::dates::{Date, End};
use super::{Experience, Resume};

/// `None` if the value follows neither schema.
pub(super) fn read(value: &Value) -> Option<Resume> {
    match value.pointer("/SkillsPassport/LearnerInfo").or(value.get("LearnerInfo")) {
        Some(learner) => Some(europass(learner)),
        None => (value["basics"].is_object() || value["work"].is_array()).then(|| json_resume(value)),
    }
}

fn json_resume(cv: &Value) -> Resume {
    let job = |job: &Value| {
        let start = line(job, &["/startDate"]).as_deref().and_then(Date::parse);
        // The schema leaves the end out for a current job.
        let end = line(job, &["/endDate"]).map_or(start.map(|_| End::Present), |end| End::parse(&end));
        Experience {
            title: line(job, &["/position"]),
            start,
            end,
            text: prose(job, &["/name", "/company", "/organization", "/summary", "/highlights"]),
            skills: Vec::new(),
        }
    };
    let labels = |list, paths: &'static [&str]| items(cv, list).flat_map(move |item| strings(item, paths));
    let others = [
        ("/education", &["/studyType", "/area", "/institution", "/courses"][..]),
        ("/certificates", &["/name"]),
        ("/projects", &["/name", "/description", "/highlights", "/keywords"]),
    ];
    let others = others.into_iter().flat_map(|(list, paths)| items(cv, list).map(move |item| prose(item, paths)));
    Resume {
        name: line(cv, &["/basics/name"]),
        email: line(cv, &["/basics/email"]),
        phone: line(cv, &["/basics/phone"]),
        location: line(cv, &["/basics/location/city", "/basics/location/region", "/basics/location/countryCode"]),
        text: [prose(cv, &["/basics/label", "/basics/summary"])]
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
            .join("\n\n"),
        skills: labels("/skills", &["/name", "/keywords"]).chain(labels("/languages", &["/language"])).collect(),
        experiences: items(cv, "/work").chain(items(cv, "/volunteer")).map(job).collect(),
        ..Resume::default()
    }
}

fn europass(cv: &Value) -> Resume {
    let date = |date: Option<&Value>| Date::parse(&strings(date?, &["/Year", "/Month"]).join("-"));
    let job = |job: &Value| Experience {
        title: line(job, &["/Position/Label"]),
        start: date(job.pointer("/Period/From")),
        end: date(job.pointer("/Period/To"))
            .map(End::On)
            .or((job.pointer("/Period/Current") == Some(&Value::Bool(true))).then_some(End::Present)),
        text: without_tags(&prose(job, &["/Employer/Name", "/Activities"])),
        skills: Vec::new(),
    };
    let skills = [
        "/Headline/Description/Label",
        "/Skills/Communication/Description",
        "/Skills/Organisational/Description",
        "/Skills/JobRelated/Description",
        "/Skills/Computer/Description",
        "/Skills/Other/Description",
    ];
    let studies = items(cv, "/Education").map(|study| prose(study, &["/Title", "/Activities"]));
    let languages = items(cv, "/Skills/Linguistic/MotherTongue").chain(items(cv, "/Skills/Linguistic/ForeignLanguage"));
    Resume {
        name: line(cv, &["/Identification/PersonName/FirstName", "/Identification/PersonName/Surname"])
            .map(|name| name.replace(", ", " ")),
        email: line(cv, &["/Identification/ContactInfo/Email/Contact"]),
        phone: line(cv, &["/Identification/ContactInfo/Telephone/0/Contact"]),
        location: line(
            cv,
            &[
                "/Identification/ContactInfo/Address/Contact/Municipality",
                "/Identification/ContactInfo/Address/Contact/Country/Label",
            ],
        ),
        text: without_tags(&[prose(cv, &skills)].into_iter().chain(studies).collect::<Vec<_>>().join("\n\n")),
        skills: languages.filter_map(|language| line(language, &["/Description/Label"])).collect(),
        experiences: items(cv, "/WorkExperience").map(job).collect(),
        ..Resume::default()
    }
}

/// Europass keeps its descriptions as simple HTML.
fn without_tags(text: &str) -> String {
    // Parsing takes quadratic time on tags that are never closed, and this runs outside the workers.
    const MOST_TAGS: usize = 3000;
    if text.matches('<').count() > MOST_TAGS {
        return text.to_owned();
    }
    html2text::config::plain_no_decorate()
        .string_from_read(text.replace('\n', "<br>").as_bytes(), 100_000)
        .unwrap_or_else(|_| text.to_owned())
}

fn items<'a>(value: &'a Value, path: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value.pointer(path).and_then(Value::as_array).into_iter().flatten()
}

/// The text at each path, or in the list there.
fn strings(value: &Value, paths: &[&str]) -> Vec<String> {
    let found = paths
        .iter()
        .filter_map(|path| value.pointer(path))
        .flat_map(|found| found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice));
    found
        .filter_map(|found| found.as_str().map(str::to_owned).or(found.as_u64().map(|number| number.to_string())))
        .filter(|text| !text.trim().is_empty())
        .collect()
}

fn line(value: &Value, paths: &[&str]) -> Option<String> {
    Some(crate::text::one_line(&strings(value, paths).join(", "), 200)).filter(|line| !line.is_empty())
}

fn prose(value: &Value, paths: &[&str]) -> String {
    strings(value, paths).join("\n")
}
