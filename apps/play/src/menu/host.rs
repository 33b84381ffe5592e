//! The form with which a match is hosted.

use std::net::UdpSocket;

use tercio::Seat;
use tercio::net::{Settings, SyncMode};
use tercio::rts::MAX_SEATS;
use tercio_common::failure::{Failure, Result};
use tercio_common::flags::{Destination, HostingFlags, Proof, random_seed};
use tercio_common::game::GameName;

use super::backdrop;
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::plan::{Plan, USUAL_NAME, Way};
use crate::platform::IS_BROWSER;
use crate::ui::{Ui, forms};

const LAN_ADDRESS: &str = "0.0.0.0:7450";
const LEVEL_LATENCY_MS: u32 = 150;

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Lan,
    Via,
    OnRelay,
    OpenPort,
}

const REACHES: [(Reach, &str, &str); 4] = [
    (Reach::Lan, "On my local network", "They see the match under Join a match."),
    (
        Reach::Via,
        "Anywhere, meeting at a relay",
        "You host, and need no open port. Whoever runs the relay has its invitation.",
    ),
    (
        Reach::OnRelay,
        "Anywhere, with a relay as the host",
        "It goes on whoever leaves. Friends can join from a browser if the relay has a page.",
    ),
    (
        Reach::OpenPort,
        "Anywhere, through my open port",
        "Your router must forward UDP port 7450 to this computer.",
    ),
];

pub struct HostPage {
    /// The game with its content, or the saved game.
    plan: Plan,
    name: String,
    password: String,
    players: u16,
    reach: Reach,
    public_address: String,
    late_join: bool,
    levels: bool,
    error: Option<String>,
}

impl HostPage {
    pub fn new(plan: Plan, ui: &Ui) -> Self {
        let (password, public_address, late_join, levels, error) = Default::default();
        // On a relay, two hosts with one name would land in one match.
        let name = format!(
            "{} {}",
            ui.settings.name().unwrap_or("Match".into()),
            100 + random_seed(SyncMode::Lockstep) % 900
        );
        let reach = match ui.settings.relay.trim() {
            _ if IS_BROWSER => Reach::OnRelay,
            "" => Reach::Lan,
            _ => Reach::Via,
        };
        Self { plan, name, password, players: 2, reach, public_address, late_join, levels, error }
    }

    fn uses_relay(&self) -> bool {
        matches!(self.reach, Reach::Via | Reach::OnRelay)
    }

    fn draw(&mut self, form: &mut egui::Ui, relay: &mut String) {
        egui::Grid::new("match").min_col_width(110.0).show(form, |grid| {
            grid.label("Name");
            grid.add(forms::field(&mut self.name, "The match's name"));
            grid.end_row();
            grid.label("Password");
            grid.add(forms::field(&mut self.password, "None").password(true));
            grid.end_row();
            if self.plan.saved.is_none() {
                grid.label("Seats");
                grid.add(egui::Slider::new(&mut self.players, 2..=MAX_SEATS as u16));
                grid.end_row();
            }
        });
        if !IS_BROWSER {
            self.draw_reach(form, relay);
        }
        form.checkbox(&mut self.late_join, "Let friends take a bot's seat after the start");
        form.checkbox(&mut self.levels, "Give all players the same delay");
    }

    fn draw_reach(&mut self, form: &mut egui::Ui, relay: &mut String) {
        forms::section(form, "Where are your friends?");
        REACHES
            .into_iter()
            .for_each(|(reach, label, _)| drop(form.radio_value(&mut self.reach, reach, label)));
        REACHES
            .into_iter()
            .filter(|(it, ..)| *it == self.reach)
            .for_each(|(.., note)| forms::note(form, note));
        let wide = |text, hint| forms::field(text, hint).desired_width(f32::INFINITY);
        if self.uses_relay() {
            form.add(wide(relay, "Paste the relay's invitation"));
            form.checkbox(
                &mut self.plan.credentials.hide_address,
                "Hide my address from the other players",
            );
        } else if self.reach == Reach::OpenPort {
            form.add(wide(&mut self.public_address, "Your public address or host name"));
        }
    }

    fn way(&self, relay: &str) -> Result<Way> {
        let flags = HostingFlags::default();
        let invitation = || Proof::default().target(relay).map(|_| relay.to_owned());
        Ok(match self.reach {
            Reach::Via | Reach::OnRelay if relay.trim().is_empty() => {
                return Err(Failure::input(if IS_BROWSER {
                    "this page has no relay"
                } else {
                    "paste the invitation of a relay first"
                }));
            }
            Reach::Via => Way::Host(HostingFlags { via: Some(invitation()?), ..flags }),
            Reach::OnRelay => Way::Join {
                destination: Destination { place: invitation()?, ..Destination::default() },
                ticket: None,
            },
            Reach::OpenPort => Way::Host(HostingFlags {
                public_address: Some(self.public_address.clone()),
                ..flags
            }),
            // The invitation holds the port, so any will do if another match has the usual one.
            Reach::Lan => {
                let listen = UdpSocket::bind(LAN_ADDRESS).err().map(|_| "0.0.0.0:0".into());
                Way::Host(HostingFlags { announce: true, listen, ..flags })
            }
        })
    }

    fn plan(&self, ui: &Ui, games: Games) -> Result<Plan> {
        let name = Some(self.name.trim()).filter(|it| !it.is_empty()).unwrap_or(USUAL_NAME);
        let mut plan = Plan {
            way: self.way(&ui.settings.relay)?,
            match_name: Some(name.into()),
            ..self.plan.clone()
        };
        plan.player.name = ui.settings.name();
        plan.credentials.password = Some(self.password.clone()).filter(|it| !it.is_empty());
        plan.credentials.hide_address &= self.uses_relay();
        let mut settings = Settings::default();
        (settings.late_join, settings.level_latency_ms) =
            (self.late_join, LEVEL_LATENCY_MS * u32::from(self.levels));
        settings.sync =
            if plan.game == GameName::Arena { SyncMode::Rollback } else { SyncMode::Lockstep };
        let seats =
            (0..self.players).map(|number| Seat::new(format!("Player {number}"), number)).collect();
        plan.set_match(
            (games.functions(plan.game).header)(&plan.content, random_seed(settings.sync), seats)?,
            settings,
        );
        Ok(plan)
    }
}

impl Screen for HostPage {
    fn frame(&mut self, ui: &mut Ui, games: Games) -> Option<Next> {
        backdrop::draw(ui);
        let hosts = forms::page(
            &ui.gui(),
            "Host a match",
            [560.0, if IS_BROWSER { 340.0 } else { 570.0 }],
            |form| {
                forms::body(form, 0.0, |form| {
                    self.draw(form, &mut ui.settings.relay);
                    self.error.iter().for_each(|it| forms::error(form, it));
                });
                forms::foot(form, [("Back", Some(false)), ("Open the lobby", Some(true))])
            },
        );
        if !hosts.or(ui.goes_back().then_some(false))? {
            return Some(Next::Front);
        }
        let plan =
            self.plan(ui, games).map_err(|failure| self.error = Some(failure.message().into()));
        plan.ok().map(|plan| Next::Open(plan.into()))
    }
}
