//! A local socket in the data folder, through which `backup` reads the sessions while `serve` owns them.

use std::io::{BufWriter, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::engine::Engine;

const SOCKET: &str = "control.sock";

/// Each connection gets an export of the sessions. Only the folder's owner can connect.
pub fn listen(engine: Arc<Engine>) -> Result<()> {
    let path = engine.workspace.path(SOCKET);
    // The engine holds the sessions' lock, so a socket that is already there is a dead one.
    _ = std::fs::remove_file(&path);
    let listener = UnixListener::bind(&path).with_context(|| format!("cannot listen on {}", path.display()))?;
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten().map(BufWriter::new) {
            let sent = engine
                .sessions
                .export()
                .and_then(|export| Ok(serde_json::to_writer(&mut stream, &export)?))
                .and_then(|()| Ok(stream.flush()?));
            if let Err(error) = sent {
                tracing::warn!("the sessions could not be handed to a backup: {error:#}");
            }
        }
    });
    Ok(())
}

pub fn export_sessions(data_folder: &Path) -> Result<Vec<(String, String)>> {
    let stream =
        UnixStream::connect(data_folder.join(SOCKET)).context("the running bot does not answer on its socket")?;
    serde_json::from_reader(std::io::BufReader::new(stream)).context("the running bot did not hand over its sessions")
}
