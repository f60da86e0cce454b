//! `doctor`.

use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use serde_json::json;

use super::Output;
use crate::engine::{InUse, Seat, Sessions};
use crate::settings::Settings;
use crate::workspace::Workspace;

/// What is well, or a fault and how to mend it.
type Finding = Result<String, String>;

pub(super) fn run(settings: Result<Settings>, output: &mut Output) -> Result<()> {
    let findings = match settings {
        Ok(settings) => [vec![Ok("The settings are valid".into())], stores(&settings), platforms(&settings)].concat(),
        Err(error) => vec![Err(format!("{error:#}"))],
    };
    for finding in findings {
        let (Ok(message) | Err(message)) = &finding;
        output.print(&json!({"ok": finding.is_ok(), "message": message}), || {
            format!("{} {message}", if finding.is_ok() { "ok   " } else { "FAULT" })
        })?;
        if finding.is_err() {
            output.fail();
        }
    }
    Ok(())
}

fn stores(settings: &Settings) -> Vec<Finding> {
    let workspace = match Workspace::open(settings) {
        Ok(workspace) => workspace,
        Err(error) => return vec![Err(super::describe(&error))],
    };
    let finding = |outcome: Result<String>| outcome.map_err(|error| super::describe(&error));
    let sound = |file: &str, is_sound: Result<bool>| {
        finding(is_sound.and_then(|is_sound| {
            is_sound
                .then(|| format!("{file} is sound"))
                .ok_or_else(|| anyhow::anyhow!("{file} is damaged. Restore it with `shortlister restore`."))
        }))
    };
    let folder = settings.data.display();
    let is_private = settings.data.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o077 == 0);
    let mut findings = vec![
        if is_private {
            Ok(format!("{folder} is private to its owner"))
        } else {
            Err(format!("Other users can list {folder}. Run: chmod 700 {folder}"))
        },
        sound(crate::pool::FILE, workspace.pool.is_sound()),
        sound(crate::workspace::journal::FILE, workspace.journal.is_sound()),
    ];
    if !workspace.is_index_sound() {
        findings.push(finding(
            workspace.rebuild_index().map(|()| "The search index was damaged, and has been rebuilt".into()),
        ));
    }
    findings
        .push(finding(workspace.ranker().map(|ranker| format!("People in the search index: {}", ranker.roster.len()))));
    for store in
        [Seat::Server, Seat::Terminal].map(Seat::store).into_iter().filter(|store| workspace.path(store).exists())
    {
        findings.push(match Sessions::open(&workspace.path(store)).and_then(|sessions| sessions.export()) {
            Err(error) if error.is::<InUse>() => Ok(format!("{store} is in use")),
            read => finding(read.map(|_| format!("{store} is sound"))),
        });
    }
    findings
}

fn platforms(settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, is_used) in [("Slack", settings.uses_slack()), ("Matrix", settings.uses_matrix())] {
        match is_used {
            Ok(false) => findings.push(Ok(format!("{name} is not set up"))),
            Ok(true) if settings.allow.is_empty() => findings.push(Err(format!(
                "Nobody on {name} gets answers, since the allow list is empty. Set SHORTLISTER_ALLOW."
            ))),
            _ => {}
        }
        findings.extend(
            is_used
                .and_then(|is_used| if is_used { diagnose(name, settings) } else { Ok(Vec::new()) })
                .unwrap_or_else(|error| vec![Err(format!("{error:#}"))]),
        );
    }
    findings
}

#[cfg_attr(not(feature = "server"), expect(unused_variables))]
fn diagnose(platform: &str, settings: &Settings) -> Result<Vec<Finding>> {
    match platform {
        #[cfg(feature = "slack")]
        "Slack" => crate::chat::server::runtime()?.block_on(crate::chat::slack::diagnose(settings)),
        #[cfg(feature = "matrix")]
        "Matrix" => crate::chat::server::runtime()?.block_on(crate::chat::matrix::diagnose(settings)),
        other => {
            anyhow::bail!("{other} is set up, and this build lacks it. Install Shortlister with its default features.")
        }
    }
}
