//! Setting up the RTS, or a studio's game that extends it.

use tercio::rts::{
    Command, Extension, ExtensionBot, GameFolder, InputError, Map, Rts, Rules, Script, Setup,
    Skill, Standard, StandardBot, TICK_RATE, View,
};
use tercio::{SeatId, Start};

use super::Launchable;
use crate::failure::{self, Failure};
use crate::flags::{ContentFlags, SeatChoice};
use crate::{custom, maps, rules};

/// An [`Extension`] for which the command and the window can be built. Each item has a default.
pub trait CustomGame: Extension {
    /// The text of the rules that it has unless a flag names others. By default, the built-in ones.
    const RULES: Option<&'static str> = None;
    /// The text of its map, likewise. By default each match generates one.
    const MAP: Option<&'static str> = None;
    /// Whether its matches leave out the starting bases, and take the map as it was drawn.
    const IS_SANDBOX: bool = false;

    /// The bot for a seat.
    fn bot(seat: SeatId, start: &Start) -> Box<dyn ExtensionBot<Self>> {
        Box::new(StandardBot::for_seat(seat, start))
    }
}

impl CustomGame for Standard {}

/// The bot of a [`CustomGame`].
pub struct AnyBot<E>(Box<dyn ExtensionBot<E>>);

impl<E> ExtensionBot<E> for AnyBot<E> {
    fn think_with(&mut self, view: &View<'_>, extension: &E, commands: &mut Vec<Command>) {
        self.0.think_with(view, extension, commands);
    }
}

pub struct Content {
    /// With `None`, each match generates one.
    map: Option<Map>,
    rules: Rules,
    script: Option<Script>,
    army: u32,
    is_sandbox: bool,
}

impl Content {
    /// What is not given is the game's own.
    pub fn new<E: CustomGame>(
        map: Option<Map>,
        rules: Option<Rules>,
        army: u32,
    ) -> Result<Self, InputError> {
        let own_map = || E::MAP.map(|text| Map::parse(E::GAME.name(), text.as_bytes()));
        let own_rules = || E::RULES.map(|text| Rules::parse(E::GAME.name(), text.as_bytes()));
        let map = map.map(Ok).or_else(own_map).transpose()?;
        let rules = rules.map(Ok).or_else(own_rules).transpose()?.unwrap_or_default();
        Ok(Self { map, rules, script: None, army, is_sandbox: E::IS_SANDBOX })
    }

    pub fn of_folder<E: CustomGame>(game: GameFolder, army: u32) -> Result<Self, InputError> {
        Self::new::<E>(Some(game.map), Some(game.rules), army)?.with_script(game.script)
    }

    /// Fails if the script does not fit the rules or the map.
    pub fn with_script(self, script: Script) -> Result<Self, InputError> {
        self.map.iter().try_for_each(|map| script.check(map, &self.rules).map(drop))?;
        let is_sandbox = self.is_sandbox || !script.is_melee(&self.rules);
        Ok(Self { script: Some(script), is_sandbox, ..self })
    }

    /// `start` has 1 to `MAX_SEATS` seats.
    pub fn setup(&self, start: &Start) -> Result<Setup, InputError> {
        let (players, seed) = (start.seats().len() as u16, start.seed());
        let map = match &self.map {
            Some(map) if self.is_sandbox => map.clone(),
            Some(map) => map.prepared(players, seed)?,
            None => Map::generate(players, seed),
        };
        let setup = Setup::new(map, self.rules.clone()).with_army(self.army);
        let setup = if self.is_sandbox { setup.sandbox() } else { setup };
        Ok(self.script.iter().cloned().fold(setup, Setup::with_script))
    }
}

impl<E: CustomGame> Launchable for Rts<E> {
    const TICK_RATE: u16 = TICK_RATE;
    type Content = Content;
    type Bot = AnyBot<E>;

    fn content(flags: &ContentFlags) -> failure::Result<Content> {
        if let Some(folder) = &flags.custom {
            return Content::of_folder::<E>(custom::load(folder)?, flags.army)
                .map_err(Failure::input);
        }
        let rules =
            flags.rules.is_some().then(|| rules::load(flags.rules.as_deref())).transpose()?;
        let map = flags.map.as_deref().map(maps::load).transpose()?;
        Content::new::<E>(map, rules, flags.army).map_err(Failure::input)
    }

    fn setup(content: &Content, start: &Start) -> failure::Result<Setup> {
        content.setup(start).map_err(Failure::input)
    }

    fn seat_choices(content: &Content) -> Vec<SeatChoice> {
        let factions = content.rules.factions().map(|(name, _)| name.to_owned());
        vec![
            SeatChoice { key: "faction".into(), values: factions.collect() },
            SeatChoice {
                key: "skill".into(),
                values: Skill::ALL.iter().map(Skill::to_string).collect(),
            },
            SeatChoice {
                key: "start".into(),
                values: (1..=Map::MAX_PLAYERS).map(|it| it.to_string()).collect(),
            },
        ]
    }

    fn match_choices(content: &Content) -> Vec<SeatChoice> {
        let options = content.script.iter().flat_map(Script::options);
        options
            .map(|it| SeatChoice { key: it.name().into(), values: it.values().collect() })
            .collect()
    }

    fn teams(content: &Content) -> Option<u16> {
        content.script.as_ref()?.teams()
    }

    fn chat_command(line: &str) -> Option<Command> {
        Command::from_chat(line)
    }

    fn bot(seat: SeatId, start: &Start) -> AnyBot<E> {
        AnyBot(E::bot(seat, start))
    }
}
