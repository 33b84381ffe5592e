//! The list of saved games and replays.

use std::time::Duration;

use super::backdrop;
use super::host::HostPage;
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::library::{self, Recording};
use crate::plan::Plan;
use crate::platform::{self, IS_BROWSER};
use crate::task::Task;
use crate::ui::theme::clock;
use crate::ui::{Ui, forms};

pub struct RecordingsPage {
    /// The saved games, and the replays.
    found: Option<[Vec<Recording>; 2]>,
    reading: Task<[Vec<Recording>; 2]>,
}

impl RecordingsPage {
    pub fn new(games: Games) -> Self {
        Self {
            found: None,
            reading: Task::spawn(move || {
                [library::SAVES, library::REPLAYS].map(|it| library::recordings(it, games))
            }),
        }
    }
}

impl Screen for RecordingsPage {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        backdrop::draw(ui);
        self.found = self.reading.poll().or(self.found.take());
        let (chosen, back) =
            forms::page(&ui.gui(), "Replays and saved games", [820.0, 540.0], |form| {
                let chosen = forms::body(form, 26.0, |form| {
                    let [saves, replays] = self.found.as_ref()?;
                    let saved = draw_list(
                        form,
                        ("Saved games", "The menu of a match has Save."),
                        saves,
                        true,
                    );
                    saved.or(draw_list(
                        form,
                        ("Replays", "Every match that you play is kept here."),
                        replays,
                        false,
                    ))
                });
                forms::note(form, library::advice("other people's replays", library::REPLAYS));
                (chosen, forms::foot(form, [("Back", Some(Next::Front))]))
            });
        let Some((recording, goes_on)) = chosen else {
            return back.or(ui.goes_back().then_some(Next::Front));
        };
        let plan = Plan {
            game: recording.game,
            saved: Some(recording.path.clone()),
            lacks_content: true,
            ..Plan::default()
        };
        Some(match (goes_on, recording.people) {
            (false, _) => Next::open(Plan::replay(recording.path.clone())),
            (true, ..=1) => Next::open(Ok(plan)),
            (true, _) => Next::show(HostPage::new(plan, ui)),
        })
    }
}

/// Returns the one that was chosen, and whether its match is to go on.
fn draw_list<'a>(
    form: &mut egui::Ui,
    (heading, advice): (&str, &str),
    list: &'a [Recording],
    has_names: bool,
) -> Option<(&'a Recording, bool)> {
    forms::section(form, heading);
    if list.is_empty() {
        forms::note(form, advice);
    }
    let mut chosen = None;
    egui::Grid::new(heading).striped(true).min_col_width(70.0).show(form, |grid| {
        for recording in list {
            let players = recording.names.join(", ");
            let name = if has_names || players.is_empty() {
                format!("{}: {players}", library::stem(&recording.path))
            } else {
                format!("{players} · {}", recording.title)
            };
            grid.scope(|cell| {
                cell.set_width(if IS_BROWSER { 280.0 } else { 380.0 });
                cell.add(egui::Label::new(name).truncate());
            });
            grid.label(clock(recording.length.as_secs()));
            grid.weak(ago(recording.age));
            let watches = grid.button("Watch").clicked();
            if IS_BROWSER && grid.button("Download").clicked() {
                platform::download(&recording.path);
            }
            let goes_on = recording.can_go_on && grid.button("Continue").clicked();
            chosen = chosen.or((watches || goes_on).then_some((recording, goes_on)));
            grid.end_row();
        }
    });
    chosen
}

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => "Just now".into(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2_880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}
