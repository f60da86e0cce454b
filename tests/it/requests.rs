//! Requests that point the other way, or at someone else, than their words first suggest.

use shortlister::dialogue::wording::plain_text;
use shortlister::engine::{Engine, Request};

use crate::support::Home;

/// Fictional people.
const TABLE: &str = "Name,Skills,Location,Salary,Contract,Degree,Years of experience,Current employer,Available
Léo Martin,Python,Paris,45k,permanent,MSc,9,Acme,2099-03
Marie Martin,Python,Lyon,70k,contractor,BSc,2,Globex,2099-04
Jules Pradier,Python,Lille,550/day,contractor,MSc,6,Initech,1 week
Ada Quill,Python,Nantes,38k,permanent,PhD,1,Globex,2099-02
";

struct Chat {
    engine: Engine,
    _home: Home,
}

impl Chat {
    fn new() -> Self {
        let home = Home::new();
        home.write("t.csv", TABLE);
        home.ok(&["import", "t.csv"]);
        Self { engine: home.engine(), _home: home }
    }

    /// The text of the last reply, and the first names that it lists in the order of the alphabet.
    fn after_a_search(&self, texts: &[&str]) -> (String, String) {
        let thread = texts.join("|");
        let ask =
            |text: &&str| self.engine.answer(&Request { is_addressed: true, ..Request::local(&thread, text) }).unwrap();
        let paragraphs = ["find Python"].iter().chain(texts).map(ask).last().unwrap().message.paragraphs;
        let mut names: Vec<&str> =
            paragraphs.iter().filter_map(|entry| entry.lead.strip_prefix('#')?.split(' ').nth(1)).collect();
        names.sort_unstable();
        (plain_text(&paragraphs), names.join(" "))
    }

    fn assert_replies(&self, cases: &[(&[&str], &str)]) {
        let replies = cases.iter().map(|(texts, expected)| (texts, expected, self.after_a_search(texts).0));
        let wrong: Vec<_> = replies.filter(|(_, expected, reply)| !reply.contains(**expected)).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

#[test]
fn a_filter_keeps_its_direction() {
    let chat = Chat::new();
    let cases = [
        ("not in Paris", "Ada Jules Marie"),
        ("outside Paris", "Ada Jules Marie"),
        ("anywhere but Paris", "Ada Jules Marie"),
        ("nobody outside Paris", "Léo"),
        ("not too far from Paris", "Léo"),
        ("in Lyon or Paris", "Léo Marie"),
        ("à Lyon, Lille ou Nantes", "Ada Jules Marie"),
        ("new search: Python, Lyon or Lille", "Jules Marie"),
        ("neither Paris nor Lille", "Ada Marie"),
        ("pas à Paris ni à Lyon", "Ada Jules"),
        ("Paris is too far", "Ada Jules Marie"),
        ("more than 50 km from Paris", "Ada Jules Marie"),
        ("no further than 50 km from Paris", "Léo"),
        ("Paris instead of Lyon", "Léo"),
        ("new search: Python, outside Paris asking less than 60k", "Ada"),
        ("new search: Python, available by March 2099, must not be from Initech", "Ada Léo"),
        ("salary max 3500 a month", "Ada"),
        ("under 55k", "Ada Léo"),
        ("salary 60k+", "Marie"),
        ("salary between 40k and 60k", "Léo"),
        ("under 30s on 40k", "Ada"),
        ("nobody over 50 or over 60k", "Ada Léo"),
        ("no contractors", "Ada Léo"),
        ("degree is not MSc", "Ada Marie"),
        ("5+ years", "Jules Léo"),
        ("nobody with less than 5 years", "Jules Léo"),
        ("nobody from Globex", "Jules Léo"),
        ("dispo avant fin mars 2099", "Ada Jules Léo"),
    ];
    let listed = cases.iter().map(|(text, expected)| (text, expected, chat.after_a_search(&[text])));
    let wrong: Vec<_> = listed.filter(|(_, expected, (_, names))| names != **expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn age_and_origin_are_declined_however_they_are_put() {
    Chat::new().assert_replies(&[
        (&["no more than 5 years of experience"], "I do not set a maximum"),
        (&["max 5 years"], "I do not set a maximum"),
        (&["moins de 5 ans d'expérience"], "Je ne fixe pas de maximum"),
        (&["new search: Python, less than 3 years"], "I do not set a maximum"),
        (&["under 30s on 40k"], "protected traits"),
        (&["born in Paris"], "protected traits"),
        (&["30 ans minimum"], "Je ne filtre"),
        (&["French citizens only"], "protected traits"),
        (&["new search: Python, French nationals only"], "Looking for Python. I do not filter"),
    ]);
}

#[test]
fn nothing_is_done_to_the_wrong_person_or_against_the_request() {
    Chat::new().assert_replies(&[
        (&["mark Sophie Pradier as hired"], "Nobody in the pool has that name"),
        (&["shortlist Paul Quill"], "Nobody in the pool has that name"),
        (&["supprime Jean Dupont"], "Personne"),
        (&["in Paris", "erase Martin"], "Which do you mean?"),
        (&["do not mark #2 as hired"], "nothing has changed"),
        (&["don't shortlist #1"], "nothing has changed"),
        (&["ne présélectionne pas le 3"], "rien n’a changé"),
        (&["don't erase #1"], "nothing has changed"),
        (&["shortlist everyone except Jules", "status", "shortlist Jules"], "is on the shortlist (4 in all)"),
        (&["shortlist the top 3 except #2"], "(2 in all)"),
        (&["in Paris", "shortlist 1 and Jules Pradier"], "Jules Pradier is on the shortlist (2 in all)"),
        (&["mark Ada as contacted, Jules as to be hired"], "\"contacted\". Jules Pradier is marked \"to be hired\"."),
        (&["don't hide names"], "nothing has changed"),
        (&["erase Ada Quill", "yes", "undo"], "An erasure cannot be undone"),
    ]);
}

#[test]
fn bans_waivers_and_exceptions_are_not_turned_round() {
    Chat::new().assert_replies(&[
        (&["no PHP, add Docker"], "New filter: no PHP. Docker added."),
        (&["without PHP or Java"], "New filter: no PHP. New filter: no Java."),
        (&["add Docker and Java", "drop everything except Java"], "Python dropped. Docker dropped. "),
        (&["in Paris", "under 50k", "lift all filters except the location"], "Filter lifted: Salary"),
        (&["no contractors", "contractors are fine too"], "Filter lifted: Contract"),
        (
            &["5 years in total including 2 years of Docker"],
            "5 years of experience. Docker added. New filter: at least 2 years of Docker.",
        ),
        (&["new search: Python, Docker not required"], "above all for Python, then Docker."),
        (&["Acme Payroll is an accounting software"], "team: Acme Payroll comes under accounting software. "),
        (&["Blorp is a database"], "Blorp comes under"),
    ]);
}

#[test]
fn a_note_is_all_that_follows_its_colon() {
    Chat::new().assert_replies(&[
        (&["note on Jules: nice guy, lives in Paris"], "Noted on Jules Pradier: \"nice guy, lives in Paris\"."),
        (
            &["shortlist Ada, and note on Ada: wants 55k, drop by Monday"],
            "all). Noted on Ada Quill: \"wants 55k, drop by Monday\".",
        ),
        (&["note on Léo: good\nnote on Marie: better"], "\"good\". Noted on Marie Martin: \"better\"."),
        (&["note on Ada: plays chess", "show the notes on Ada"], "Note: plays chess"),
    ]);
}

#[test]
fn typed_searches_and_short_adverts_lose_and_invent_nothing() {
    let advert = "Senior Backend Engineer (Python) - Lyon\n\nYou will design APIs.\n\nRequirements:\n- 5+ years of Python\n- Django or Flask";
    let chat = Chat::new();
    chat.assert_replies(&[
        (&["new search: Java, SQL, Java or PHP"], "Looking for Java or PHP, SQL."),
        (&["new search: chef, HACCP"], "Looking for chef, HACCP."),
        (&["new search: Chef, Ansible"], "Looking for Chef, Ansible."),
        (&["new search: Python, 500 years"], "more years than a career has"),
        (&["Python at twenty five percent"], "Python now weighs 25"),
        (&[advert], "Senior Backend Engineer"),
    ]);
    assert!(!chat.after_a_search(&[advert, "status"]).0.contains("Filters"));
    // A choice outlives its message, so it must not point into it.
    chat.after_a_search(&["I'm looking for a Python developer who knows Zorblax. Drop Blorfix", "1"]);
}

#[test]
fn someone_who_is_placed_has_no_rank_in_an_export() {
    let chat = Chat::new();
    chat.after_a_search(&["mark Ada as hired in March"]);
    assert!(chat.after_a_search(&["export"]).0.contains("People in it: 3."));
}

#[test]
fn names_and_verbs_of_two_words_stay_whole() {
    Chat::new().assert_replies(&[
        (&["add java and spring boot"], "Spring Boot added"),
        (&["add group policy and java"], "Group Policy added"),
        (&["add SQL", "de-emphasise SQL"], "SQL now weighs 25"),
        (&["add SQL", "de-prioritise SQL"], "SQL now weighs 25"),
    ]);
}

#[test]
fn the_length_asked_for_is_not_the_one_complained_of() {
    let chat = Chat::new();
    for text in ["ten is too many, just 2", "show 2 instead of 5"] {
        assert_eq!(chat.after_a_search(&[text]).1.split(' ').count(), 2, "{text}");
    }
}
