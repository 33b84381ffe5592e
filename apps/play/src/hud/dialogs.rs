//! The menu of a match, and the dialogs that it leads to.

use macroquad::input::KeyCode;

use super::results::Results;
use crate::lobby;
use crate::menu::SettingsForm;
use crate::plan::Plan;
use crate::platform::IS_BROWSER;
use crate::ui::Ui;
use crate::ui::forms::{self, colour};
use crate::ui::keys::Bindings;
use crate::ui::theme::ACCENT;

const COMMON_CONTROLS: &[(&str, &str)] = &[
    ("Enter", "Chat. With Shift, to the team"),
    ("F9, +, −", "Pause, faster, slower"),
    ("F7", "Latency, stalls and rollbacks"),
    ("Esc or F10, F11", "Menu, full screen"),
];

pub enum Dialog {
    Menu,
    Controls,
    Settings(SettingsForm),
    /// The name that is being typed.
    Save(String),
    /// Asks before a match is thrown away.
    Confirm(Exit),
    /// The player is out, and the match goes on.
    Defeat,
    /// The figure whose graph is shown.
    Results(Option<String>),
}

/// A way out of a match.
#[derive(Clone)]
pub enum Exit {
    Resign,
    /// Another skirmish in its place.
    Restart(Box<Plan>),
    Front,
    Quit,
}

/// What a dialog's button stands for.
pub enum Choice {
    Close,
    Open(Dialog),
    Save(String),
    /// The player is asked first, if there is a match to lose.
    Ask(Exit),
    Take(Exit),
    StartAgain,
    Rematch,
    WatchReplay,
    Download,
}

/// How the match stands.
pub struct Situation<'a> {
    pub goal: &'a str,
    pub controls: &'a [(&'a str, &'a str)],
    pub invitation: Option<&'a str>,
    pub results: Option<Results<'a>>,
    pub is_skirmish: bool,
    pub is_host: bool,
    pub can_resign: bool,
    pub can_save: bool,
    pub can_rematch: bool,
    pub has_replay: bool,
}

impl Dialog {
    pub fn draw(&mut self, ui: &mut Ui, now: &Situation<'_>) -> Option<Choice> {
        let (gui, back) = (ui.gui(), || Choice::Open(Self::Menu));
        let choice = match self {
            Self::Menu => forms::dialog(
                &gui,
                if now.is_skirmish { "Paused" } else { "Menu" },
                [300.0, 0.0],
                |form| menu(form, now),
            ),
            Self::Controls => forms::dialog(&gui, "Controls", [700.0, 600.0], |form| {
                forms::body(form, 0.0, |form| controls(form, now.controls, &ui.settings.keys));
                forms::foot(
                    form,
                    [
                        ("Back", Some(back())),
                        (
                            "Change the keys",
                            Some(Choice::Open(Self::Settings(SettingsForm::default()))),
                        ),
                    ],
                )
            }),
            Self::Settings(form) => return form.is_closed(ui).then(back),
            Self::Save(name) => {
                forms::dialog(&gui, "Save the match", [forms::FIELD_WIDTH + 12.0, 0.0], |form| {
                    let field = form.add(forms::field(name, "A name for it").char_limit(48));
                    let save = || {
                        Choice::Save(if name.trim().is_empty() {
                            "Saved game".into()
                        } else {
                            name.clone()
                        })
                    };
                    let entered = forms::is_entered(&field).then(save);
                    field.request_focus();
                    forms::foot(form, [("Back", Some(back())), ("Save", Some(save()))]).or(entered)
                })
            }
            Self::Confirm(exit) => confirm(&gui, exit, now),
            Self::Defeat => forms::dialog(&gui, "Defeat", [460.0, 0.0], |form| {
                form.label("You are out. The others play on.");
                let again = now.is_skirmish.then_some(Choice::StartAgain);
                forms::foot(
                    form,
                    [
                        ("Main menu", Some(Choice::Ask(Exit::Front))),
                        ("Start again", again),
                        ("Watch on", Some(Choice::Close)),
                    ],
                )
            }),
            Self::Results(graph) => {
                let Some(results) = &now.results else { return Some(back()) };
                forms::dialog(&gui, results.heading(), [860.0, 560.0], |form| {
                    forms::body(form, 0.0, |form| results.draw(form, graph));
                    forms::foot(
                        form,
                        [
                            ("Main menu", Some(Choice::Take(Exit::Front))),
                            ("Quit", (!IS_BROWSER).then_some(Choice::Take(Exit::Quit))),
                            (
                                "Download",
                                (IS_BROWSER && now.has_replay).then_some(Choice::Download),
                            ),
                            ("See the field", Some(Choice::Close)),
                            ("Watch the replay", now.has_replay.then_some(Choice::WatchReplay)),
                            ("Rematch", now.can_rematch.then_some(Choice::Rematch)),
                        ],
                    )
                })
            }
        };
        choice.or((ui.goes_back() || ui.input.take_key(KeyCode::F10)).then_some(Choice::Close))
    }
}

fn menu(form: &mut egui::Ui, now: &Situation<'_>) -> Option<Choice> {
    forms::note(form, now.goal);
    now.invitation.into_iter().for_each(|word| lobby::invitation(form, word));
    forms::menu(
        form,
        [
            ("Back to the match", Some(Choice::Close)),
            ("Scores", now.results.is_some().then_some(Choice::Open(Dialog::Results(None)))),
            ("Controls", Some(Choice::Open(Dialog::Controls))),
            ("Settings", Some(Choice::Open(Dialog::Settings(SettingsForm::default())))),
            ("Save", now.can_save.then(|| Choice::Open(Dialog::Save(String::new())))),
            ("Resign", now.can_resign.then_some(Choice::Ask(Exit::Resign))),
            ("Start again", now.is_skirmish.then_some(Choice::StartAgain)),
            ("Main menu", Some(Choice::Ask(Exit::Front))),
            ("Quit", (!IS_BROWSER).then_some(Choice::Ask(Exit::Quit))),
        ],
    )
}

fn controls(form: &mut egui::Ui, of_game: &[(&str, &str)], keys: &Bindings) {
    keys.changes()
        .into_iter()
        .for_each(|it| forms::note(form, format!("You have changed some of these keys: {it}.")));
    egui::Grid::new("controls").striped(true).min_row_height(18.0).show(form, |grid| {
        for &(keys, action) in of_game.iter().chain(COMMON_CONTROLS) {
            grid.colored_label(colour(ACCENT), keys);
            grid.label(action);
            grid.end_row();
        }
    });
}

fn confirm(gui: &egui::Context, exit: &Exit, now: &Situation<'_>) -> Option<Choice> {
    let (question, answer) = match exit {
        Exit::Resign => ("Resign?", "Yes, resign"),
        Exit::Restart(_) => ("Start again?", "Yes, start again"),
        Exit::Front => ("Leave the match?", "Yes, leave"),
        Exit::Quit => ("Quit?", "Yes, quit"),
    };
    let cost = match exit {
        Exit::Resign => "You lose this match.",
        _ if now.is_skirmish && now.has_replay => {
            "This match stops here. You can continue it from its replay."
        }
        _ if now.is_skirmish => "This match is lost for good.",
        _ if now.is_host => {
            "You give up your seat. You host this match, so it may end for the others."
        }
        _ => "You give up your seat.",
    };
    forms::dialog(gui, question, [400.0, 0.0], |form| {
        form.label(cost);
        forms::foot(
            form,
            [(answer, Some(Choice::Take(exit.clone()))), ("No, stay", Some(Choice::Close))],
        )
    })
}
