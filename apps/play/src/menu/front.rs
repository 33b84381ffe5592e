//! The front menu.

use tercio_common::flags::ContentFlags;
use tercio_common::game::GameName;

use super::games::GamesPage;
use super::host::HostPage;
use super::join::JoinPage;
use super::recordings::RecordingsPage;
use super::{SettingsForm, backdrop};
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::lobby::Draft;
use crate::plan::Plan;
use crate::platform::{Held, IS_BROWSER};
use crate::rejoin;
use crate::settings::MAX_NAME_BYTES;
use crate::ui::{Ui, forms};

pub struct Front {
    /// The match that a window was in when it died.
    interrupted: Option<(Held, Plan)>,
    settings: Option<SettingsForm>,
}

#[derive(Clone, Copy)]
enum Item {
    Skirmish,
    Host,
    Join,
    CustomGames,
    Recordings,
    Settings,
    Quit,
}

const ITEMS: [(&str, Item); 7] = [
    ("Skirmish", Item::Skirmish),
    ("Host a match", Item::Host),
    ("Join a match", Item::Join),
    ("Custom games", Item::CustomGames),
    ("Replays and saved games", Item::Recordings),
    ("Settings", Item::Settings),
    ("Quit", Item::Quit),
];

impl Front {
    pub fn new() -> Self {
        Self { interrupted: rejoin::find(), settings: None }
    }

    fn offer_to_rejoin(&mut self, ui: &Ui) -> Option<Next> {
        let (_, plan) = self.interrupted.as_ref()?;
        let (text, label) = match plan.is_skirmish() {
            true => ("The window closed in the middle of a skirmish.", "Continue"),
            false => (
                "You were cut off from an online match. Your seat is kept for a short time.",
                "Rejoin",
            ),
        };
        let rejoins = forms::dialog(&ui.gui(), "Welcome back", [440.0, 0.0], |form| {
            form.label(text);
            forms::foot(form, [("No, thanks", Some(false)), (label, Some(true))])
        })?;
        let (note, plan) = self.interrupted.take()?;
        // The offer stands until the seat has been taken back.
        if !rejoins || plan.is_skirmish() {
            note.remove();
        }
        rejoins.then(|| Next::Open(plan.into()))
    }
}

impl Screen for Front {
    fn frame(&mut self, ui: &mut Ui, games: Games) -> Option<Next> {
        backdrop::draw(ui);
        let item = forms::page(&ui.gui(), "Tercio", [280.0, 0.0], |form| {
            form.add(forms::field(&mut ui.settings.name, "Your name").char_limit(MAX_NAME_BYTES));
            let is_offered = |item: &Item| match item {
                Item::Host | Item::Join => !IS_BROWSER || !ui.settings.relay.is_empty(),
                Item::Quit => !IS_BROWSER,
                _ => true,
            };
            let item = forms::menu(
                form,
                ITEMS.map(|(label, item)| (label, Some(item).filter(is_offered))),
            );
            ui.settings_trouble.iter().for_each(|it| forms::error(form, it));
            item
        });
        self.settings.take_if(|form| form.is_closed(ui));
        let rejoin = self.offer_to_rejoin(ui);
        rejoin.or_else(|| {
            Some(match item? {
                Item::Skirmish => Draft::begin(GameName::Rts, ContentFlags::default(), ui, games),
                Item::Host => Next::show(HostPage::new(Plan::default(), ui)),
                Item::Join => Next::show(JoinPage::new(ui)),
                Item::CustomGames => Next::show(GamesPage::new(games)),
                Item::Recordings => Next::show(RecordingsPage::new(games)),
                Item::Settings => {
                    self.settings = Some(SettingsForm::default());
                    return None;
                }
                Item::Quit => Next::Quit,
            })
        })
    }
}
