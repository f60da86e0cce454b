//! Logs in once, and keeps the token, the device and its keys together in the data folder.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use matrix_sdk::Client;
use matrix_sdk::authentication::matrix::MatrixSession;
use matrix_sdk::config::RequestConfig;
use matrix_sdk::encryption::EncryptionSettings;
use matrix_sdk::encryption::recovery::RecoveryState;
use matrix_sdk::reqwest::Method;

use super::{failure, lasting};
use crate::chat::platform::Failure;
use crate::settings::Settings;

const FOLDER: &str = "matrix";
const STORE: &str = "store";
const KEYS: &str = "matrix-sdk-crypto.sqlite3";
const SESSION: &str = "session.json";
const RECOVERY_KEY: &str = "recovery-key";

fn builder(settings: &Settings) -> matrix_sdk::ClientBuilder {
    let homeserver = settings.matrix.homeserver.as_ref().map_or("", |url| url.0.as_str());
    // The token goes to the configured server and no other, whatever that server suggests.
    Client::builder()
        .homeserver_url(homeserver)
        .respect_login_well_known(false)
        .request_config(RequestConfig::new().retry_limit(3).timeout(Duration::from_secs(60)))
}

async fn log_in(client: &Client, settings: &Settings) -> Result<(), Failure> {
    let (user, password) = (
        settings.matrix.user.as_deref().unwrap_or_default(),
        settings.matrix.password.as_ref().map_or("", |password| password.reveal()),
    );
    client
        .matrix_auth()
        .login_username(user, password)
        .initial_device_display_name("Shortlister")
        .await
        .map(drop)
        .map_err(failure)
}

async fn try_password(settings: &Settings) -> Result<(), Failure> {
    let client = builder(settings).build().await.map_err(lasting)?;
    log_in(&client, settings).await?;
    _ = client.matrix_auth().logout().await;
    Ok(())
}

/// The saved login, if it is this account's.
fn saved_session(settings: &Settings) -> Option<MatrixSession> {
    let folder = settings.data.join(FOLDER);
    let (homeserver, session): (String, MatrixSession) =
        serde_json::from_slice(&std::fs::read(folder.join(SESSION)).ok()?).ok()?;
    let (id, user) = (&session.meta.user_id, settings.matrix.user.as_deref()?);
    let is_same =
        homeserver == settings.matrix.homeserver.as_ref()?.0.as_str() && (id == user || id.localpart() == user);
    is_same.then_some(session)
}

pub(super) async fn connect(settings: &Settings) -> Result<Client, Failure> {
    let folder = settings.data.join(FOLDER);
    let mut saved = saved_session(settings);
    if let Some(session) = &saved
        && !is_still_valid(session, settings).await?
    {
        tracing::warn!("Matrix has logged the bot's device out, so it logs in as a new one");
        saved = None;
    }
    // An old device cannot work with new keys. If it stayed, clients would go on sending it theirs.
    if let Some(session) = saved.take_if(|_| !folder.join(STORE).join(KEYS).exists()) {
        tracing::warn!("the keys of the bot's device are gone, so it logs in as a new one");
        is_accepted(Method::POST, "logout", &session, settings).await?;
    }
    if saved.is_none() && folder.join(STORE).exists() {
        // A mistyped setting must not cost the old device its keys.
        try_password(settings).await?;
        _ = std::fs::remove_file(folder.join(SESSION));
        _ = std::fs::remove_dir_all(folder.join(STORE));
    }
    crate::workspace::create_private_folder(&folder).map_err(lasting)?;
    let encryption = EncryptionSettings { auto_enable_cross_signing: true, ..Default::default() };
    let client = builder(settings)
        .sqlite_store(folder.join(STORE), None)
        .with_encryption_settings(encryption)
        .build()
        .await
        .map_err(lasting)?;
    match saved {
        Some(session) => client.restore_session(session).await.map_err(failure)?,
        None => {
            log_in(&client, settings).await?;
            let session = (client.homeserver().to_string(), client.matrix_auth().session());
            write_secret(&folder.join(SESSION), &serde_json::to_string(&session).map_err(lasting)?).map_err(lasting)?;
        }
    }
    client.encryption().wait_for_e2ee_initialization_tasks().await;
    if let Err(error) = secure(&client, settings, &folder).await {
        tracing::warn!("the bot's device is not cross-signed, so some clients will withhold keys from it: {error:#}");
    }
    Ok(client)
}

async fn is_still_valid(session: &MatrixSession, settings: &Settings) -> Result<bool, Failure> {
    is_accepted(Method::GET, "account/whoami", session, settings).await
}

/// A bare request, since a client that restored the session would publish keys of its own for the device.
async fn is_accepted(
    method: Method,
    path: &str,
    session: &MatrixSession,
    settings: &Settings,
) -> Result<bool, Failure> {
    let homeserver = settings.matrix.homeserver.as_ref().map_or("", |url| url.0.as_str().trim_end_matches('/'));
    let client = matrix_sdk::reqwest::Client::builder().timeout(Duration::from_secs(30)).build().map_err(lasting)?;
    let answer = client
        .request(method, format!("{homeserver}/_matrix/client/v3/{path}"))
        .bearer_auth(&session.tokens.access_token)
        .send()
        .await;
    match answer.map_err(|error| Failure::Passing(error.into(), None))?.status() {
        status if status.is_success() || status == 401 => Ok(status != 401),
        status => Err(Failure::Passing(anyhow!("the homeserver answered {status}"), None)),
    }
}

/// The first device stores the cross-signing keys on the server under a recovery key. Later devices fetch them with it.
async fn secure(client: &Client, settings: &Settings, folder: &Path) -> Result<()> {
    let (encryption, file) = (client.encryption(), folder.join(RECOVERY_KEY));
    let recovery = encryption.recovery();
    if encryption.cross_signing_status().await.is_some_and(|status| status.is_complete()) {
        if recovery.state() == RecoveryState::Disabled {
            write_secret(&file, &recovery.enable().await?)?;
            tracing::info!("the Matrix recovery key is in {}; keep a copy elsewhere", file.display());
        }
        return Ok(());
    }
    let key = settings
        .matrix
        .recovery_key
        .as_ref()
        .map(|key| key.reveal().to_owned())
        .or_else(|| std::fs::read_to_string(&file).ok());
    recovery
        .recover(key.context("the account has cross-signing keys already; set SHORTLISTER_MATRIX_RECOVERY_KEY")?.trim())
        .await
        .context("the recovery key does not fit")
}

fn write_secret(path: &Path, secret: &str) -> Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    draft.write_all(secret.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// What `doctor` reports. It leaves the bot's own device alone, since the bot may be running.
pub async fn diagnose(settings: &Settings) -> Result<Vec<Result<String, String>>> {
    let checked = async {
        if let Some(session) = saved_session(settings)
            && is_still_valid(&session, settings).await?
        {
            return Ok(format!("Matrix accepts the saved login of {}", session.meta.user_id));
        }
        try_password(settings).await?;
        Ok("Matrix accepts the user and the password".to_owned())
    };
    Ok(vec![checked.await.map_err(|failure| match failure {
        Failure::Passing(cause, _) => {
            format!("The homeserver cannot be reached ({cause}). Check SHORTLISTER_MATRIX_HOMESERVER.")
        }
        Failure::Lasting(cause) => format!(
            "Matrix refuses the login ({cause}). Check SHORTLISTER_MATRIX_USER and SHORTLISTER_MATRIX_PASSWORD."
        ),
    })])
}
