//! The options that describe a match.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tercio::rts::{Files, GameFolder, MAX_SEATS, Map, Rts, Rules, Script, Setup, Skill, TICK_RATE};
use tercio::{Header, Occupant, Runner, Seat, Start};

use crate::{Error, Result};

/// What a match is to be.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The seats, in order.
    pub seats: Vec<SeatPlan>,
    /// The seed of the dice and of a generated map. By default it is random.
    pub seed: Option<u64>,
    /// The game time after which the match ends.
    pub seconds: Option<u32>,
    /// The ticks in a turn.
    pub ticks_per_turn: Option<u16>,
    map: Option<PathBuf>,
    rules: Option<PathBuf>,
    custom: Option<PathBuf>,
    options: BTreeMap<String, Value>,
    army: u32,
}

/// Who sits in a seat.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeatPlan {
    /// The skill of the bot that plays it. With none, a player does.
    pub bot: Option<String>,
    name: Option<String>,
    team: Option<u16>,
    faction: Option<String>,
    start: Option<u16>,
}

/// The files of a plan, read once for any number of matches.
#[derive(Clone)]
pub struct Content {
    /// With `None`, each match generates one.
    pub map: Option<Map>,
    /// The rules.
    pub rules: Rules,
    /// A custom game's script.
    pub script: Option<Script>,
    /// Likely slips in the files.
    pub warnings: Vec<String>,
}

/// A seed that is too long to find by generating maps, and still exact as a float.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

impl Plan {
    pub(crate) const KEYS: [&str; 9] =
        ["seats", "seed", "seconds", "ticks_per_turn", "map", "rules", "custom", "options", "army"];

    /// Unless the seats are given, has a player meet a bot, or with `is_online` another player.
    #[must_use]
    pub fn with_usual_seats(mut self, is_online: bool) -> Self {
        if self.seats.is_empty() {
            let bot = (!is_online).then(|| Skill::Normal.to_string());
            self.seats = vec![SeatPlan::default(), SeatPlan { bot, ..SeatPlan::default() }];
        }
        self
    }

    /// Reads the map and rules, or the custom game.
    pub fn content(&self, files: &impl Files) -> Result<Content> {
        if let Some(folder) = &self.custom {
            if self.map.is_some() || self.rules.is_some() {
                return Err(Error::input("a custom game has its own `map` and `rules`"));
            }
            let GameFolder { map, rules, script, warnings, .. } = custom_game(files, folder)?;
            return Ok(Content { map: Some(map), rules, script: Some(script), warnings });
        }
        let map = self.map.as_deref().map(|it| files.map(it)).transpose()?;
        let rules = self.rules.as_deref().map(|it| files.rules(it)).transpose()?;
        let rules = rules.unwrap_or_default();
        let mut warnings: Vec<_> = map.iter().flat_map(Map::warnings).collect();
        warnings.extend(rules.warnings().iter().map(ToString::to_string));
        Ok(Content { map, rules, script: None, warnings })
    }

    /// The header of a match of the RTS. One that the game would refuse fails here.
    pub fn rts_header(&self, content: &Content) -> Result<Header> {
        if !(1..=MAX_SEATS).contains(&self.seats.len()) {
            return Err(Error::input(format_args!("a match has 1 to {MAX_SEATS} seats")));
        }
        let script = content.script.as_ref();
        let start = self.start(TICK_RATE, script.and_then(Script::teams))?;
        let mut seats = start.seats().to_vec();
        for (key, value) in &self.options {
            seats[0] = with_game_option(seats[0].clone(), script, key, value)?;
        }
        let (players, seed) = (seats.len() as u16, start.seed());
        let map = match &content.map {
            None => Map::generate(players, seed),
            Some(map) if script.is_some_and(|it| !it.is_melee(&content.rules)) => map.clone(),
            Some(map) => map.prepared(players, seed)?,
        };
        let setup = Setup::new(map, content.rules.clone()).with_army(self.army);
        let setup = script.cloned().into_iter().fold(setup, Setup::with_script);
        let header = self.paced(Header::of::<Rts>(&setup, start.with_seats(seats)))?;
        Runner::<Rts>::new(&header)?;
        Ok(header)
    }

    /// Fails if the plan has an option that only the RTS reads.
    pub fn check_has_no_content(&self) -> Result<()> {
        let has_file = [&self.map, &self.rules, &self.custom].iter().any(|it| it.is_some());
        if has_file || self.army > 0 || !self.options.is_empty() {
            return Err(Error::input(
                "`map`, `rules`, `custom`, `options` and `army` are the RTS's",
            ));
        }
        Ok(())
    }

    /// The seed and the seats. `teams` is how many the game insists on.
    pub fn start(&self, tick_rate: u16, teams: Option<u16>) -> Result<Start> {
        let seats = (0..=u16::MAX).zip(&self.seats).map(|(number, it)| it.seat(number, teams));
        let seats = seats.collect::<Result<Vec<_>>>()?;
        Ok(Start::new(self.seed.unwrap_or_else(random_seed), tick_rate).with_seats(seats))
    }

    /// Gives a header the plan's length of turn and time limit.
    pub fn paced(&self, header: Header) -> Result<Header> {
        if self.ticks_per_turn == Some(0) || self.seconds == Some(0) {
            return Err(Error::input("`ticks_per_turn` and `seconds` are at least 1"));
        }
        let header = self.ticks_per_turn.into_iter().fold(header, Header::with_ticks_per_turn);
        let header =
            self.seconds.map(u64::from).into_iter().fold(header, Header::with_limit_seconds);
        header.validate()?;
        Ok(header)
    }
}

impl SeatPlan {
    fn seat(&self, number: u16, teams: Option<u16>) -> Result<Seat> {
        let team = self.team.unwrap_or(teams.map_or(number, |teams| number % teams));
        if let Some(teams) = teams.filter(|&teams| team >= teams) {
            return Err(Error::input(format_args!("this game has {teams} teams, from 0")));
        }
        let title = if self.bot.is_some() { "Bot" } else { "Player" };
        let name = self.name.clone().unwrap_or_else(|| format!("{title} {number}"));
        let mut seat = Seat::new(name, team);
        if let Some(skill) = &self.bot {
            let unknown = format!("there is no bot {skill:?}; choose easy, normal or hard");
            let skill = Skill::named(skill).ok_or(Error::Input(unknown))?;
            seat = seat.with_occupant(Occupant::Bot).with_option("skill", skill.name());
        }
        let seat = self.faction.iter().fold(seat, |seat, it| seat.with_option("faction", it));
        Ok(self.start.iter().fold(seat, |seat, it| seat.with_option("start", it.to_string())))
    }
}

/// Seat 0 keeps the options of a custom game.
fn with_game_option(seat: Seat, script: Option<&Script>, key: &str, value: &Value) -> Result<Seat> {
    let options = script.map_or(&[][..], Script::options);
    let Some(option) = options.iter().find(|it| it.name().eq_ignore_ascii_case(key)) else {
        let names: Vec<_> = options.iter().map(|it| it.name()).collect();
        return Err(Error::input(format_args!("there is no option {key:?} among {names:?}")));
    };
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match option.values().find(|it| it.eq_ignore_ascii_case(&text)) {
        Some(value) => Ok(seat.with_option(option.name(), value)),
        None => {
            let values: Vec<_> = option.values().collect();
            Err(Error::input(format_args!("`{key}` is one of {values:?}, not {text:?}")))
        }
    }
}

/// A folder goes before a built-in game of its name.
fn custom_game(files: &impl Files, folder: &Path) -> Result<GameFolder> {
    let name = folder.to_string_lossy().replace('-', "_");
    let built_in = tercio_games::GAMES.iter().find(|it| it.name.eq_ignore_ascii_case(&name));
    Ok(match built_in.filter(|_| files.list(folder).is_err()) {
        Some(game) => game.parse()?,
        None => GameFolder::read_from(files, folder)?,
    })
}
