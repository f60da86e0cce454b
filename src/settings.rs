//! Settings: a TOML file, overridden by the environment. `config/shortlister.toml` describes each.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use url::{Host, Url};

use crate::documents::worker::Limits;
use crate::ranking::Scoring;

const PREFIX: &str = "SHORTLISTER_";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub data: PathBuf,
    pub allow: Vec<String>,
    pub administrators: Vec<String>,
    pub scoring: Scoring,
    pub retention_days: Option<u32>,
    pub monitoring: Option<Listen>,
    pub reading: Limits,
    pub slack: Slack,
    pub matrix: Matrix,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slack {
    pub bot_token: Option<Secret>,
    pub app_token: Option<Secret>,
    pub signing_secret: Option<Secret>,
    pub listen: Option<Listen>,
    pub api_url: Option<ServerUrl>,
    pub ping_seconds: Option<u64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Matrix {
    pub homeserver: Option<ServerUrl>,
    pub user: Option<String>,
    pub password: Option<Secret>,
    pub recovery_key: Option<Secret>,
}

/// It never shows in a log.
#[derive(Clone, Deserialize)]
pub struct Secret(String);

impl Secret {
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("[secret]")
    }
}

/// An address that a token may be sent to.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ServerUrl(pub Url);

impl TryFrom<String> for ServerUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).map_err(|_| "it is not a URL such as https://example.org")?;
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        if url.scheme() == "https" || (url.scheme() == "http" && is_loopback) {
            Ok(Self(url))
        } else {
            Err("it must start with https://, since plain http is allowed only on loopback")
        }
    }
}

/// An address to listen on. A port alone means loopback.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Listen(pub SocketAddr);

impl TryFrom<toml::Value> for Listen {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse()
            .or_else(|_| format!("127.0.0.1:{text}").parse())
            .map(Self)
            .map_err(|_| "it is neither a port nor an address such as 127.0.0.1:9090")
    }
}

impl Settings {
    /// Without `file`, the one in the user's configuration folder is read if it exists.
    pub fn load(file: Option<&Path>, environment: impl Iterator<Item = (String, String)>) -> Result<Self> {
        let usual =
            dirs::config_dir().map(|folder| folder.join("shortlister/shortlister.toml")).filter(|path| path.exists());
        let file = file.or(usual.as_deref());
        let mut table = file.map_or(Ok(toml::Table::new()), read_file)?;
        // An empty variable is unset, except that an empty allow list must admit nobody.
        for (variable, value) in
            environment.filter(|(variable, value)| !value.trim().is_empty() || variable == "SHORTLISTER_ALLOW")
        {
            if let Some(name) = variable.strip_prefix(PREFIX).filter(|name| *name != "CONFIG") {
                override_with(&mut table, &name.to_lowercase(), value.trim());
                Self::deserialize(table.clone()).map_err(|error| anyhow!("{variable} is wrong: {}", cause(&error)))?;
            }
        }
        let mut settings = Self::deserialize(table)?;
        if settings.data.as_os_str().is_empty() {
            settings.data =
                dirs::data_dir().context("there is no home folder: set SHORTLISTER_DATA")?.join("shortlister");
        } else if let Some(home) = dirs::home_dir().filter(|_| settings.data.starts_with("~")) {
            settings.data = home.join(settings.data.strip_prefix("~")?);
        }
        settings.validate()?;
        Ok(settings)
    }

    fn validate(&self) -> Result<()> {
        let is_id = |id: &str| {
            (id.starts_with('@') && id.contains(':'))
                || id.starts_with('!')
                || (id.starts_with(['U', 'W', 'C', 'G', 'D'])
                    && id.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit()))
        };
        for (name, ids) in [("allow", &self.allow), ("administrators", &self.administrators)] {
            if let Some(id) = ids.iter().find(|id| !is_id(id)) {
                bail!(
                    "the setting {name} is wrong: \"{id}\" is not an id such as U0123ABCD, C0123ABCD, @name:example.org or !room:example.org"
                );
            }
        }
        ensure!(
            self.retention_days != Some(0),
            "the setting retention_days is wrong: 0 would erase everyone, so leave it out to keep resumes"
        );
        Ok(())
    }

    /// Is Slack set up? An error if it is only in part.
    pub fn uses_slack(&self) -> Result<bool> {
        let Slack { bot_token, app_token, signing_secret, listen, .. } = &self.slack;
        if listen.is_some() {
            all_or_none(
                "SLACK",
                [("LISTEN", true), ("BOT_TOKEN", bot_token.is_some()), ("SIGNING_SECRET", signing_secret.is_some())],
            )
        } else {
            all_or_none("SLACK", [("BOT_TOKEN", bot_token.is_some()), ("APP_TOKEN", app_token.is_some())])
        }
    }

    pub fn uses_matrix(&self) -> Result<bool> {
        let Matrix { homeserver, user, password, .. } = &self.matrix;
        all_or_none(
            "MATRIX",
            [("HOMESERVER", homeserver.is_some()), ("USER", user.is_some()), ("PASSWORD", password.is_some())],
        )
    }
}

fn all_or_none<const N: usize>(platform: &str, settings: [(&str, bool); N]) -> Result<bool> {
    let name = |wanted: bool| {
        settings.iter().find(|(_, is_set)| *is_set == wanted).map(|(name, _)| format!("{PREFIX}{platform}_{name}"))
    };
    match (name(true), name(false)) {
        (Some(set), Some(missing)) => bail!("{missing} is missing, although {set} is set"),
        (set, _) => Ok(set.is_some()),
    }
}

fn read_file(path: &Path) -> Result<toml::Table> {
    let text = crate::documents::sources::decode(
        &std::fs::read(path).with_context(|| format!("cannot read the settings file {}", path.display()))?,
    );
    // The library's own message shows the line, which may hold a token.
    let describe = |error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let key = text[..start]
            .rsplit('\n')
            .next()
            .and_then(|line| Some(format!(", {}", line.split_once('=')?.0.trim())))
            .unwrap_or_default();
        anyhow!("{}, line {}{key}: {}", path.display(), text[..start].matches('\n').count() + 1, cause(&error))
    };
    toml::from_str::<Settings>(&text).map_err(describe)?;
    toml::from_str(&text).map_err(describe)
}

fn cause(error: &toml::de::Error) -> String {
    error
        .message()
        .replace("unknown field", "there is no setting")
        .replace("unknown variant", "there is no choice")
        .replace('\n', " ")
}

/// `slack_bot_token` is `bot_token` in the table `slack`.
fn override_with(table: &mut toml::Table, name: &str, value: &str) {
    let (section, key) = name
        .split_once('_')
        .filter(|(section, _)| ["slack", "matrix", "reading"].contains(section))
        .map_or((None, name), |(section, key)| (Some(section), key));
    let value = match key {
        "allow" | "administrators" => {
            value.split(',').map(str::trim).filter(|id| !id.is_empty()).collect::<Vec<_>>().into()
        }
        "retention_days" | "seconds" | "megabytes" | "ping_seconds" => {
            value.parse::<i64>().map_or_else(|_| value.into(), toml::Value::from)
        }
        _ => value.into(),
    };
    let table = match section {
        Some(section) => table
            .entry(section)
            .or_insert_with(|| toml::Table::new().into())
            .as_table_mut()
            .expect("the file was validated"),
        None => table,
    };
    table.insert(key.to_owned(), value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &str, environment: &[(&str, &str)]) -> Result<Settings> {
        let path = tempfile::NamedTempFile::new()?;
        std::fs::write(&path, file)?;
        Settings::load(Some(path.path()), environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())))
    }

    #[test]
    fn the_example_is_valid_with_every_line_switched_on() {
        let example =
            regex::Regex::new(r"(?m)^#(\w+ = )").unwrap().replace_all(include_str!("../config/shortlister.toml"), "$1");
        let settings = load(&example, &[("SHORTLISTER_SCORING", "paper")]).unwrap();
        assert!(settings.uses_slack().unwrap() && settings.uses_matrix().unwrap());
        assert_eq!(settings.scoring, Scoring::Paper);
    }

    #[test]
    fn an_empty_allow_list_in_the_environment_admits_nobody() {
        assert_eq!(load("allow = [\"U1\"]", &[("SHORTLISTER_ALLOW", "")]).unwrap().allow, [""; 0]);
    }

    #[test]
    fn a_wrong_setting_is_named_and_no_token_is_shown() {
        let error = |file, environment| load(file, environment).unwrap_err().to_string();
        assert!(error("\nalow = []", &[]).contains("line 2: there is no setting `alow`"));
        assert!(
            error("", &[("SHORTLISTER_SLACK_API_URL", "http://example.org")])
                .starts_with("SHORTLISTER_SLACK_API_URL is wrong: it must start with https")
        );
        assert!(error("", &[("SHORTLISTER_ALLOW", "#hiring")]).contains("\"#hiring\" is not an id"));
        let unquoted = error("[slack]\nbot_token = xoxb-123", &[]);
        assert!(unquoted.contains("line 2, bot_token") && !unquoted.contains("xoxb"), "{unquoted}");
    }
}
