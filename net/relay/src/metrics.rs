//! Figures for Prometheus. Every label is one of our own words.

use std::sync::atomic::Ordering::Relaxed;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use tercio_quic::MeetingFigures;

type Labels = [(&'static str, String); 1];

pub(crate) struct Metrics {
    pub(crate) connections: Gauge,
    pub(crate) matches: Family<Labels, Gauge>,
    pub(crate) players: Gauge,
    pub(crate) spectators: Gauge,
    pub(crate) disk_bytes: Gauge,
    pub(crate) memory_bytes: Gauge,
    pub(crate) load_percent: Gauge,
    pub(crate) failing_journals: Gauge,
    pub(crate) waiting_webhooks: Gauge,
    pub(crate) waiting_uploads: Gauge,
    pub(crate) draining: Gauge,
    pub(crate) turns: Counter,
    pub(crate) restored: Counter,
    pub(crate) lost_replays: Counter,
    pub(crate) finished: Family<Labels, Counter>,
    pub(crate) refusals: Family<Labels, Counter>,
    pub(crate) seal_lateness: Histogram,
    meetings: Gauge,
    meeting_members: Gauge,
    forwarded_bytes: Counter,
    throttled_bytes: Counter,
    registry: Registry,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("tercio");
        let all = &mut registry;
        let seal_lateness = Histogram::new(exponential_buckets(0.00125, 2.0, 10));
        all.register(
            "seal_lateness_seconds",
            "How long after its time a turn was sealed",
            seal_lateness.clone(),
        );
        Self {
            connections: add(all, "connections", "Open connections"),
            matches: add(all, "matches", "Matches, by phase"),
            players: add(all, "players", "Players in matches"),
            spectators: add(all, "spectators", "Spectators of matches"),
            disk_bytes: add(all, "disk_bytes", "Size of journals and replays"),
            memory_bytes: add(all, "memory_bytes", "What counts against limits.memory_bytes"),
            load_percent: add(
                all,
                "load_percent",
                "How much of its time the busiest thread has work",
            ),
            failing_journals: add(
                all,
                "failing_journals",
                "Matches whose journal or replay cannot be written",
            ),
            waiting_webhooks: add(all, "waiting_webhooks", "Webhooks that are not delivered yet"),
            waiting_uploads: add(all, "waiting_uploads", "Replays that are not in the bucket yet"),
            draining: add(all, "draining", "1 once the relay takes no new matches"),
            turns: add(all, "turns", "Turns sealed"),
            restored: add(all, "restored_matches", "Matches taken up again at the start"),
            lost_replays: add(
                all,
                "lost_replays",
                "Finished matches whose replay could not be stored",
            ),
            finished: add(all, "finished_matches", "Finished matches, by confirmation"),
            refusals: add(all, "refusals", "Clients and matches turned away, by reason"),
            meetings: add(all, "meetings", "Meetings of players behind routers"),
            meeting_members: add(all, "meeting_members", "Players and spectators in meetings"),
            forwarded_bytes: add(all, "forwarded_bytes", "Bytes forwarded within meetings"),
            throttled_bytes: add(all, "throttled_bytes", "Bytes not forwarded because of a limit"),
            seal_lateness,
            registry,
        }
    }

    pub(crate) fn count_refusal(&self, reason: &'static str) {
        self.refusals.get_or_create(&[("reason", reason.to_owned())]).inc();
    }

    pub(crate) fn count_meetings(&self, figures: MeetingFigures) {
        self.meetings.set(figures.meetings as i64);
        self.meeting_members.set(figures.members as i64);
        self.forwarded_bytes.inner().fetch_max(figures.forwarded_bytes, Relaxed);
        self.throttled_bytes.inner().fetch_max(figures.throttled_bytes, Relaxed);
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
