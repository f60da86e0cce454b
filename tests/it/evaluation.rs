//! `eval`, on fictional careers in which each trade has its own skills.

use serde_json::{Value, json};

use crate::support::{Home, each};

pub fn careers() -> Vec<Value> {
    let trades = [
        ("Accountant", ["accounts payable", "payroll", "QuickBooks", "bank reconciliation"]),
        ("Web developer", ["Angular", "Node.js", "PostgreSQL", "Docker"]),
        ("Nurse", ["wound care", "triage", "phlebotomy", "patient care"]),
        ("Recruiter", ["onboarding", "Workday", "interviewing", "employer branding"]),
        ("Welder", ["TIG welding", "MIG welding", "blueprint reading", "brazing"]),
        ("Data scientist", ["pandas", "scikit-learn", "PyTorch", "Tableau"]),
        ("Graphic designer", ["Photoshop", "InDesign", "typography", "Figma"]),
    ];
    let career = |number: usize| {
        let (title, skills) = trades[number % trades.len()];
        let job = |first: usize| json!({"title": title, "text": format!("Used {} and {}.", skills[first % 4], skills[(first + 1) % 4])});
        json!({"latest": job(number), "earlier": [job(number + 1)]})
    };
    (0..21).map(career).collect()
}

#[test]
fn the_experiments_tell_trades_apart_and_repeat_exactly() {
    let home = Home::new();
    home.write_lines("careers.jsonl", &careers());
    let found = home.ok(&["eval", "careers.jsonl", "--report", "report.html"]).json();
    assert_eq!(each(&found["rankers"], "name"), ["default", "paper", "BM25"]);
    let figure = |path: &str| found["rankers"][0].pointer(path).and_then(Value::as_f64).unwrap();
    assert!(figure("/pairs/accuracy") >= 0.8 && figure("/weightings/oracle") >= figure("/weightings/mean"), "{found}");
    assert_eq!(figure("/recruiter/success_rate"), 1.0);
    assert_eq!(std::fs::read_to_string(home.path("report.html")).unwrap().matches("<svg").count(), 3);
    assert_eq!(home.ok(&["eval", "careers.jsonl"]).json(), found);
    assert!(!home.path("data").exists(), "the user's own pool was touched");
}

#[test]
fn a_broken_career_is_named_by_its_line() {
    let home = Home::new();
    home.write_lines("careers.jsonl", &[careers()[0].clone(), json!({"earlier": []})]);
    let run = home.run(&["eval", "careers.jsonl"], "");
    assert!(run.status == 1 && run.stderr.contains("line 2: it has no \"latest\""), "{}", run.stderr);
}
