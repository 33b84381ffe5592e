//! Verifies the replay that is being watched, a little in each frame.

use std::io::BufReader;
use std::path::Path;

use macroquad::miniquad::date;
use macroquad::prelude::*;
use tercio::Simulation;
use tercio::replay::{Status, Verification, Verifier, Verifying};
use tercio_common::files::Opened;

use crate::launch;
use crate::ui::theme::{ACCENT, BAD, FAINT, GOOD};
use crate::ui::{Style, Ui};

pub struct Audit<G: Simulation> {
    verifying: Option<Verifying<G, BufReader<Opened>>>,
    verdict: (String, Color),
}

impl<G: Simulation> Audit<G> {
    pub fn of(file: &Path) -> Option<Self> {
        let verifying = Verifier::new().begin(launch::open_replay(file).ok()?).ok()?;
        Some(Self { verifying: Some(verifying), verdict: ("Verifying…".into(), FAINT) })
    }

    pub fn work(&mut self, ui: &Ui, seconds: f64) {
        let until = date::now() + seconds;
        while self.verifying.is_some() && date::now() < until {
            if let Some(found) =
                self.verifying.take_if(|it| !it.step().unwrap_or(false)).map(Verifying::finish)
            {
                self.verdict = verdict(&found);
                ui.log(format_args!(
                    "verified: {} {}",
                    found.status(),
                    found.final_hash().unwrap_or_default()
                ));
            }
        }
    }

    /// Draws the verdict at the right, above `floor`.
    pub fn draw(&self, ui: &mut Ui, floor: f32) {
        let text = ui.shortened(&self.verdict.0, Style::Body, ui.size.x / 2.0);
        ui.notice(
            &text,
            vec2(ui.size.x - ui.width(&text, Style::Body) / 2.0 - 22.0, floor - 20.0),
            self.verdict.1,
        );
    }
}

fn verdict(found: &Verification) -> (String, Color) {
    match (found.status(), found.signed_by()) {
        (Status::Ok, Some(key)) => (format!("Verified, and signed by {key:.16}…"), GOOD),
        (Status::Ok, None) => ("Verified, but not signed".into(), GOOD),
        (Status::Cut, _) => ("Verified as far as it goes. It has no end".into(), ACCENT),
        _ => (format!("Not verified: {}", found.message().unwrap_or_default()), BAD),
    }
}
