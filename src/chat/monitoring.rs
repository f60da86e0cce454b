//! `/health` and Prometheus `/metrics`. Neither shows anything about a person.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;

/// One platform's counts.
#[derive(Default)]
pub struct Metrics {
    pub is_connected: AtomicBool,
    pub received: AtomicU64,
    pub refused: AtomicU64,
    pub failed: AtomicU64,
    answered: AtomicU64,
    answering_micros: AtomicU64,
}

impl Metrics {
    pub fn record_answer(&self, time: Duration) {
        self.answered.fetch_add(1, Relaxed);
        self.answering_micros.fetch_add(time.as_micros() as u64, Relaxed);
    }

    pub fn set_connected(&self, platform: &str, is_connected: bool) {
        if self.is_connected.swap(is_connected, Relaxed) != is_connected {
            tracing::info!("{} {platform}", if is_connected { "connected to" } else { "disconnected from" });
        }
    }
}

pub fn routes(platforms: Vec<(&'static str, Arc<Metrics>)>) -> Router {
    let for_health = platforms.clone();
    let health = move || {
        let down: Vec<&str> = for_health
            .iter()
            .filter(|(_, metrics)| !metrics.is_connected.load(Relaxed))
            .map(|(name, _)| *name)
            .collect();
        std::future::ready(if down.is_empty() {
            (StatusCode::OK, "ok\n".into())
        } else {
            (StatusCode::SERVICE_UNAVAILABLE, format!("not connected: {}\n", down.join(", ")))
        })
    };
    Router::new()
        .route("/health", get(health))
        .route("/metrics", get(move || std::future::ready(exposition(&platforms))))
}

fn exposition(platforms: &[(&str, Arc<Metrics>)]) -> String {
    type Reading = fn(&Metrics) -> f64;
    let series: [(&str, &str, Reading); 6] = [
        ("connected", "gauge", |metrics| f64::from(u8::from(metrics.is_connected.load(Relaxed)))),
        ("messages_received_total", "counter", |metrics| metrics.received.load(Relaxed) as f64),
        ("messages_answered_total", "counter", |metrics| metrics.answered.load(Relaxed) as f64),
        ("messages_refused_total", "counter", |metrics| metrics.refused.load(Relaxed) as f64),
        ("messages_failed_total", "counter", |metrics| metrics.failed.load(Relaxed) as f64),
        ("answering_seconds_total", "counter", |metrics| metrics.answering_micros.load(Relaxed) as f64 / 1e6),
    ];
    let mut text = String::new();
    for (name, kind, read) in series {
        _ = writeln!(text, "# TYPE shortlister_{name} {kind}");
        platforms.iter().for_each(|(platform, metrics)| {
            _ = writeln!(text, "shortlister_{name}{{platform=\"{platform}\"}} {}", read(metrics))
        });
    }
    text
}
