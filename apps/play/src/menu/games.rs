//! The list of custom games.

use tercio::Seat;
use tercio_common::flags::ContentFlags;
use tercio_common::game::GameName;

use super::backdrop;
use super::host::HostPage;
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::library;
use crate::lobby::{Catalogue, Draft};
use crate::plan::Plan;
use crate::ui::{Ui, forms};

const PICTURE: f32 = 96.0;
const ARENA: &str = "A small action game, and no RTS: run, shoot and strike, one fighter each.";

pub struct GamesPage(Catalogue);

impl GamesPage {
    pub fn new(games: Games) -> Self {
        Self(Catalogue::of_games(
            games.functions(GameName::Rts),
            vec![Seat::new("", 0), Seat::new("", 1)],
        ))
    }

    /// Returns the game that was chosen, and whether it is to be hosted.
    fn draw_list(&self, form: &mut egui::Ui) -> Option<(GameName, ContentFlags, bool)> {
        let mut chosen = None;
        for entry in &self.0.entries {
            let hosts = match &entry.loaded {
                Some(Ok((_, offer))) => row(form, entry.title(), Ok(&offer.goal), |form| {
                    offer.preview.iter().for_each(|it| drop(it.draw(form, PICTURE, &[])));
                }),
                Some(Err(failure)) => row(form, entry.title(), Err(failure.message()), |_| {}),
                None => None,
            };
            chosen = chosen.or(hosts.map(|hosts| (GameName::Rts, entry.content.clone(), hosts)));
        }
        let hosts = row(form, "Arena", Ok(ARENA), |form| {
            form.add_sized([PICTURE, 64.0], egui::Label::new(egui::RichText::new("⚔").size(56.0)));
        });
        chosen.or(hosts.map(|hosts| (GameName::Arena, ContentFlags::default(), hosts)))
    }
}

fn row(
    form: &mut egui::Ui,
    title: &str,
    text: Result<&str, &str>,
    picture: impl FnOnce(&mut egui::Ui),
) -> Option<bool> {
    let describe = |form: &mut egui::Ui| {
        forms::section(form, title);
        let text = text.map_err(|cause| forms::error(form, cause)).ok()?;
        form.label(text);
        form.horizontal(|row| {
            [("Play", false), ("Host", true)]
                .into_iter()
                .filter(|(label, _)| row.button(*label).clicked())
                .last()
        })
        .inner
    };
    let hosts = form.horizontal_top(|row| {
        row.vertical(|cell| {
            cell.set_width(PICTURE);
            picture(cell);
        });
        row.vertical(describe).inner
    });
    form.separator();
    hosts.inner.map(|(_, hosts)| hosts)
}

impl Screen for GamesPage {
    fn frame(&mut self, ui: &mut Ui, games: Games) -> Option<Next> {
        backdrop::draw(ui);
        self.0.load();
        let (chosen, back) = forms::page(&ui.gui(), "Custom games", [760.0, 600.0], |form| {
            let chosen = forms::body(form, 26.0, |form| self.draw_list(form));
            forms::note(form, library::advice("the folders of your own games", library::GAMES));
            (chosen, forms::foot(form, [("Back", Some(Next::Front))]))
        });
        match chosen {
            Some((game, content, true)) => {
                Some(Next::show(HostPage::new(Plan { game, content, ..Plan::default() }, ui)))
            }
            Some((game, content, false)) => Some(Draft::begin(game, content, ui, games)),
            None => back.or(ui.goes_back().then_some(Next::Front)),
        }
    }
}
