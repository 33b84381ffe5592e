//! Draws each player's latency and stalls over time, as SVG.

use std::fmt::Write;

use crate::game::GameLoop;
use crate::lab::Lab;
use crate::node::Sample;

const WIDTH: f64 = 960.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 56.0;
/// A player's panel: its title, and then its chart.
const TITLE: f64 = 28.0;
const CHART: f64 = 120.0;
const PANEL: f64 = TITLE + CHART + 16.0;
const LATENCY: &str = "#2563a8";
const STALL: &str = "#d9480f";

/// A round step that cuts `range` into at most `parts`.
fn round_step(range: f64, parts: f64) -> f64 {
    let unit = 10_f64.powf((range / parts).log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|digit| digit * unit)
        .find(|step| range / step <= parts)
        .unwrap_or(unit)
}

fn marks(range: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..=(range / step + 1e-9) as u32).map(move |count| f64::from(count) * step)
}

struct Canvas {
    svg: String,
    seconds: f64,
}

impl Canvas {
    fn add(&mut self, element: std::fmt::Arguments<'_>) {
        writeln!(self.svg, "{element}").expect("a string takes any text");
    }

    fn x(&self, seconds: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * seconds.max(0.0) / self.seconds
    }

    fn panel(&mut self, top: f64, title: &str, samples: &[Sample]) {
        let bottom = top + TITLE + CHART;
        let ms = |sample: &Sample| sample.latency.map(|latency| latency.as_secs_f64() * 1e3);
        let most = samples.iter().filter_map(ms).fold(100.0, f64::max);
        let step = round_step(most, 4.0);
        let ceiling = (most / step).ceil() * step;
        let y = |ms: f64| bottom - CHART * ms / ceiling;
        self.add(format_args!(
            r#"<text x="{LEFT}" y="{}" font-weight="bold">{title}</text>"#,
            top + 18.0
        ));
        for mark in marks(ceiling, step) {
            let (x, y) = (LEFT - 8.0, y(mark));
            self.add(format_args!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##));
            self.add(format_args!(
                r#"<text x="{x}" y="{:.1}" text-anchor="end">{mark}</text>"#,
                y + 4.0
            ));
        }
        let mut stalled = 0;
        for sample in samples {
            let (seconds, stall) =
                (sample.micros as f64 / 1e6, sample.stall_ms.saturating_sub(stalled));
            let (start, x) = (self.x(seconds - stall as f64 / 1e3), self.x(seconds));
            stalled = sample.stall_ms;
            if stall > 0 {
                // A short stall is drawn as tall as it is long, so that it does not look like a freeze.
                let (width, height) =
                    ((x - start).max(1.5), (bottom - y(stall as f64)).clamp(3.0, CHART));
                self.add(format_args!(
                    r#"<rect x="{start:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" fill="{STALL}" opacity=".6"/>"#,
                    bottom - height
                ));
            }
            if let Some(ms) = ms(sample) {
                self.add(format_args!(
                    r#"<circle cx="{x:.1}" cy="{:.1}" r="1.8" fill="{LATENCY}" opacity=".7"/>"#,
                    y(ms)
                ));
            }
        }
    }

    fn frame(&mut self, bottom: f64) {
        self.add(format_args!(r#"<text x="{LEFT}" y="32" font-size="17" font-weight="bold">Latency and stalls, in ms</text>"#));
        for (x, colour, name) in
            [(RIGHT - 250.0, LATENCY, "command latency"), (RIGHT - 70.0, STALL, "stall")]
        {
            self.add(format_args!(
                r#"<rect x="{x}" y="22" width="10" height="10" fill="{colour}"/>"#
            ));
            self.add(format_args!(r#"<text x="{}" y="32">{name}</text>"#, x + 16.0));
        }
        for mark in marks(self.seconds, round_step(self.seconds, 12.0).max(1.0)) {
            let x = self.x(mark);
            self.add(format_args!(
                r#"<text x="{x:.1}" y="{bottom}" text-anchor="middle">{mark} s</text>"#
            ));
        }
    }
}

impl<G: GameLoop> Lab<G> {
    /// An SVG picture with a panel for each player, of the time since
    /// [`keep_timeline`](Self::keep_timeline).
    pub fn plot(&self) -> String {
        let players = self.nodes.iter().filter_map(|node| Some((node.peer()?.seat()?, node)));
        let bottom = TOP + PANEL * players.clone().count() as f64 + 4.0;
        let mut canvas = Canvas { svg: String::new(), seconds: self.now().as_secs_f64().max(1.0) };
        canvas.add(format_args!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{}" font-family="sans-serif" font-size="12" fill="#333">"##,
            bottom + 20.0
        ));
        canvas.add(format_args!(r#"<rect width="100%" height="100%" fill="white"/>"#));
        canvas.frame(bottom);
        for (row, (seat, node)) in players.enumerate() {
            let report = node.peer().map(|peer| peer.report()).unwrap_or_default();
            let latency = match report.latency_p50_ms.zip(report.latency_p99_ms) {
                Some((median, high)) => format!("median {median} ms, p99 {high} ms"),
                None => "no commands".into(),
            };
            let title = format!("Player {seat}: {latency}, stalled for {} ms", report.stall_ms);
            canvas.panel(TOP + PANEL * row as f64, &title, &node.samples);
        }
        canvas.svg + "</svg>\n"
    }
}
