//! All that it takes to enter a match. The flags and the menus each make a plan, and one that was
//! stored leads back into the match after a crash.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tercio::net::{Identity, Invitation, MatchConfig, Peer, Settings};
use tercio::{Header, SeatId};
use tercio_common::failure::Result;
use tercio_common::flags::{
    ContentFlags, CredentialFlags, Destination, HostingFlags, PlayerFlags, random_seed,
};
use tercio_common::game::GameName;

use crate::{launch, platform};

/// An online match's name, unless another is given.
pub const USUAL_NAME: &str = "tercio";
const COUNTDOWN_MS: u32 = 3_000;
/// Long enough to start the program again after a crash. The others can vote to drop a player sooner.
const DROP_TIMEOUT_MS: u32 = 90_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub game: GameName,
    pub way: Way,
    /// The match, if this player is to create it.
    pub config: Option<MatchConfig>,
    /// What its setup was made of, so that the lobby can make another.
    pub content: ContentFlags,
    /// Whether that is unknown, because the match comes from a saved game.
    pub lacks_content: bool,
    /// The second at which a replay begins.
    pub moment: u64,
    /// A saved game, which takes the place of the match's header.
    pub saved: Option<PathBuf>,
    pub match_name: Option<String>,
    pub player: PlayerFlags,
    pub credentials: CredentialFlags,
    /// The faction to ask for in the lobby.
    pub faction: Option<String>,
    /// The seat that this player had in the match before.
    pub seat: Option<SeatId>,
    /// The key that it had there. With it, a guest waits for its host to open the rematch.
    #[serde(skip)]
    pub former_key: Option<Identity>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Way {
    /// Against bots, perhaps over a simulated link.
    Skirmish {
        link: Option<String>,
    },
    Host(HostingFlags),
    Join {
        destination: Destination,
        ticket: Option<String>,
    },
    Watch(Destination),
    Replay(PathBuf),
}

impl Default for Way {
    fn default() -> Self {
        Self::Skirmish { link: None }
    }
}

impl Plan {
    pub fn replay(file: PathBuf) -> Result<Self> {
        let game = GameName::of_replay(launch::open_replay(&file)?).0;
        Ok(Self { game, way: Way::Replay(file), ..Self::default() })
    }

    /// Joins or watches by an invitation, unless that is a relay's own, which leads to no match.
    pub fn invited(
        place: String,
        watches: bool,
        settings: &crate::settings::Settings,
    ) -> Result<Option<Self>> {
        let destination = Destination { place, ..Destination::default() };
        let Some(game) = destination.target()?.game()? else { return Ok(None) };
        let way =
            if watches { Way::Watch(destination) } else { Way::Join { destination, ticket: None } };
        let player = PlayerFlags { name: settings.name(), ..PlayerFlags::default() };
        Ok(Some(Self { game, way, player, ..Self::default() }))
    }

    /// The invitation that it follows, if that holds a ticket. Nothing else then leads back to the seat.
    pub fn ticketed_invitation(&self) -> Option<Invitation> {
        let (Way::Join { destination, .. } | Way::Watch(destination)) = &self.way else {
            return None;
        };
        destination.place.parse().ok().filter(|it: &Invitation| it.ticket().is_some())
    }

    pub fn is_skirmish(&self) -> bool {
        matches!(self.way, Way::Skirmish { .. })
    }

    pub fn settings(&self) -> Settings {
        self.config.as_ref().map(|it| it.settings().clone()).unwrap_or_default()
    }

    /// A turn is one tick, for the quickest response.
    pub fn set_match(&mut self, header: Header, mut settings: Settings) {
        settings.countdown_ms = if self.is_skirmish() { 0 } else { COUNTDOWN_MS };
        settings.drop_timeout_ms = DROP_TIMEOUT_MS;
        self.config = Some(MatchConfig::new(header.with_ticks_per_turn(1), settings));
    }

    /// The same match from its start, with other dice. Its replay does not replace the last one's.
    pub fn again(&self, header: Header, settings: Settings) -> Self {
        let start = header.start().clone().with_seed(random_seed(settings.sync));
        let mut plan = Self { saved: None, ..self.clone() };
        plan.set_match(header.with_start(start), settings);
        plan.player.overwrite = false;
        plan
    }

    /// How a peer whose match has ended meets the same players again. Whoever hosted last hosts.
    pub fn rematch(mut self, peer: &Peer) -> Option<Self> {
        let invitation = peer.invitation()?;
        self.match_name = invitation.match_name().map(str::to_owned);
        let (is_via, place) =
            (invitation.has_meeting_place(), invitation.for_rematch().to_string());
        self.way = match (peer.seat(), self.way) {
            (None, _) => Way::Watch(Destination { place, ..Destination::default() }),
            (seat, way) if seat == peer.hosting_player() => {
                let first =
                    if let Way::Host(flags) = way { flags } else { HostingFlags::default() };
                Way::Host(match is_via {
                    true => HostingFlags { via: Some(place), ..first },
                    false => HostingFlags { listen: platform::listen_address(peer), ..first },
                })
            }
            _ => Way::Join {
                destination: Destination { place, ..Destination::default() },
                ticket: None,
            },
        };
        Some(Self {
            seat: peer.seat(),
            faction: None,
            former_key: Some(peer.identity().clone()),
            ..self
        })
    }

    /// What the window says while it enters the match.
    pub fn waiting_text(&self) -> &'static str {
        match self.way {
            _ if self.awaits_host() => "Waiting for the host…",
            Way::Skirmish { .. } | Way::Replay(_) => "Loading…",
            _ => "Connecting…",
        }
    }

    /// Whether a failure to get in only means that the host has yet to open the rematch.
    pub fn awaits_host(&self) -> bool {
        self.former_key.is_some() && !matches!(self.way, Way::Host(_))
    }
}
