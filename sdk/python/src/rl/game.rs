//! What an environment plays: a match or a scenario.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use tercio::rts::{Command, Disk, Files, GameFolder, Map, Rts, Scenario, ScenarioRun, Skill};
use tercio::session::Move;
use tercio::{SeatId, Session};
use tercio_dynamic::{Content, Error, Plan, Result, rts_session};

/// The rows of a seat whose army can grow.
const USUAL_ROWS: usize = 64;
const MAX_ROWS: usize = 4_096;
const USUAL_SECONDS: u32 = 1_800;

#[derive(Deserialize)]
pub struct Options {
    scenario: Option<PathBuf>,
    plan: Plan,
    /// With `None`, agents play every seat that is not a bot's.
    agents: Option<Vec<SeatId>>,
    max_units: Option<usize>,
    ticks_per_step: u16,
}

enum Kind {
    Match(Plan),
    /// Staging sets its seed.
    Scenario(Box<Mutex<Scenario>>),
}

/// The files of an environment, read once for all of its episodes.
pub struct Source {
    kind: Kind,
    content: Content,
    pub agents: Vec<SeatId>,
    pub rows: usize,
    pub ticks_per_step: u16,
    pub warnings: Vec<String>,
}

impl Source {
    pub fn new(
        Options { scenario, mut plan, agents, max_units, ticks_per_step }: Options,
    ) -> Result<Self> {
        if ticks_per_step == 0 || max_units.is_some_and(|it| !(1..=MAX_ROWS).contains(&it)) {
            let limits = format!("`ticks_per_step` is at least 1, and `max_units` 1 to {MAX_ROWS}");
            return Err(Error::Input(limits));
        }
        let (kind, content, unclaimed) = match scenario {
            Some(path) => {
                let scenario = Disk.scenario(&path)?;
                let content = content_of(&scenario, &path)?;
                (Kind::Scenario(Box::new(Mutex::new(scenario))), content, None)
            }
            None => {
                plan = plan.with_usual_seats(true);
                (plan.ticks_per_turn, plan.seconds) =
                    (Some(ticks_per_step), plan.seconds.or(Some(USUAL_SECONDS)));
                for (seat, it) in (0..).map(SeatId).zip(&mut plan.seats) {
                    match agents.as_ref().map(|agents| agents.contains(&seat)) {
                        Some(true) => it.bot = None,
                        Some(false) if it.bot.is_none() => it.bot = Some(Skill::Normal.to_string()),
                        _ => {}
                    }
                }
                let seats = (0..).map(SeatId).zip(&plan.seats).filter(|(_, it)| it.bot.is_none());
                let (content, unclaimed) = (plan.content(&Disk)?, seats.map(|it| it.0).collect());
                (Kind::Match(plan), content, Some(unclaimed))
            }
        };
        let warnings = content.warnings.clone();
        let source = Self { kind, content, agents: Vec::new(), rows: 0, ticks_per_step, warnings };
        source.with_agents(agents.or(unclaimed), max_units)
    }

    /// Settles who plays and with how many rows, by the look of a first game.
    fn with_agents(
        mut self,
        agents: Option<Vec<SeatId>>,
        max_units: Option<usize>,
    ) -> Result<Self> {
        let game = self.start(0)?;
        let seats: Vec<_> = game.rts().view_all().players().map(|it| it.seat()).collect();
        self.agents = agents.unwrap_or_else(|| seats.clone());
        let distinct = seats.iter().filter(|seat| self.agents.contains(seat)).count();
        if distinct == 0 || distinct != self.agents.len() {
            let last = seats.len() - 1;
            return Err(Error::input(format_args!(
                "`agents` are different seats from 0 to {last}"
            )));
        }
        let armies = || self.agents.iter().map(|&seat| game.rts().view(seat).own_units());
        let largest = armies().map(Iterator::count).max().unwrap_or(0);
        let can_grow = !matches!(&game, Game::Scenario(run) if !run.has_spawns_left())
            || self.content.script.is_some()
            || armies()
                .flatten()
                .any(|it| !it.rules().trains.is_empty() || !it.rules().builds.is_empty());
        let usual = largest.clamp(if can_grow { USUAL_ROWS } else { 1 }, MAX_ROWS);
        self.rows = max_units.unwrap_or(usual);
        Ok(self)
    }

    pub fn start(&self, seed: u64) -> Result<Game> {
        let Content { map, rules, script, .. } = self.content.clone();
        match &self.kind {
            Kind::Match(plan) => {
                let mut plan = plan.clone();
                plan.seed = Some(seed);
                let header = plan.rts_header(&self.content)?;
                let length = header.tick_limit().unwrap_or(u64::MAX);
                Ok(Game::Match(rts_session().local(&header)?, length))
            }
            Kind::Scenario(scenario) => {
                let mut scenario = scenario.lock().unwrap_or_else(PoisonError::into_inner);
                let map = map.unwrap_or_else(|| Map::open(1, 1));
                scenario.set_seed(seed);
                Ok(Game::Scenario(Box::new(match script {
                    Some(script) => scenario.stage_custom(map, rules, script)?,
                    None => scenario.stage(map, rules)?,
                })))
            }
        }
    }
}

fn content_of(scenario: &Scenario, path: &Path) -> Result<Content> {
    let beside = |name: &str| path.with_file_name(name);
    if let Some(folder) = scenario.custom_folder() {
        let GameFolder { map, rules, script, warnings, .. } = GameFolder::read(&beside(folder))?;
        return Ok(Content { map: Some(map), rules, script: Some(script), warnings });
    }
    let map = Disk.map(&beside(scenario.map_file()))?;
    let rules = scenario.rules_file().map(|it| Disk.rules(&beside(it))).transpose()?;
    let warnings = map.warnings();
    Ok(Content { map: Some(map), rules: rules.unwrap_or_default(), script: None, warnings })
}

pub enum Game {
    /// A match, and its length in ticks.
    Match(Session<Rts>, u64),
    Scenario(Box<ScenarioRun>),
}

impl Game {
    pub fn rts(&self) -> &Rts {
        match self {
            Self::Match(session, _) => session.state().expect("a local match has a state"),
            Self::Scenario(run) => run.scene().rts(),
        }
    }

    /// The share of the time limit that has passed.
    pub fn progress(&self) -> f32 {
        let length = match self {
            Self::Match(_, length) => *length,
            Self::Scenario(run) => run.length().into(),
        };
        (f64::from(self.rts().view_all().tick()) / length.max(1) as f64).min(1.0) as f32
    }

    pub fn command(&mut self, seat: SeatId, command: Command) -> Result<()> {
        match self {
            Self::Match(session, _) => session.submit(Some(seat), &Move::Command(command))?,
            Self::Scenario(run) => run.command(seat, command),
        }
        Ok(())
    }

    /// Returns whether any time is left.
    pub fn advance(&mut self, ticks: u16) -> bool {
        match self {
            Self::Match(session, _) => session.step().is_some() && !session.is_over(),
            Self::Scenario(run) => {
                (0..ticks).all(|_| run.step()) && run.scene().ticks() < u64::from(run.length())
            }
        }
    }
}
