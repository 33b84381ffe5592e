//! A session of either game, and the ways to start one.

use std::path::Path;

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use tercio::rts::Rts;
use tercio::session::Builder;
use tercio::{Header, Runner, Session, Simulation};
use tercio_dynamic::{Error, Online, Plan, Result, Value, rts_session};

use crate::data::Data;
use crate::files::{self, GodotFiles};
use crate::scripted::{Scripted, Setup};
use crate::variants::read;

const USUAL_HOME: &str = "user://tercio";

pub enum Running {
    Rts(Session<Rts>),
    Scripted(Session<Scripted>),
}

/// Evaluates an expression with the session, whichever its game.
macro_rules! either {
    ($running:expr, $session:ident => $body:expr) => {
        match $running {
            Running::Rts($session) => $body,
            Running::Scripted($session) => $body,
        }
    };
}
pub(crate) use either;

/// Where a session comes from.
enum Source {
    Local(Plan),
    Host(Plan, Online),
    Join(String, Online),
    Replay(String),
}

impl Source {
    /// `place` is an invitation or a path.
    fn new(name: &str, place: String, options: &Variant) -> Result<Self> {
        let options: Value = read(options)?;
        Ok(match name {
            "local" => Self::Local(tercio_dynamic::read(options)?),
            "host" => {
                let (plan, online) = Online::split_from(options)?;
                Self::Host(plan, at_home(online))
            }
            "join" => Self::Join(place, at_home(tercio_dynamic::read(options)?)),
            _ => Self::Replay(place),
        })
    }

    fn start<S: Simulation>(
        self,
        builder: Builder<S>,
        header: impl FnOnce(Plan, bool) -> Result<Header>,
    ) -> Result<Session<S>> {
        match self {
            Self::Local(plan) => Ok(builder.local(&header(plan, false)?)?),
            Self::Host(plan, online) => online.host(builder, header(plan, true)?),
            Self::Join(invitation, online) => online.join(builder, &invitation),
            Self::Replay(path) => Session::replay(files::read_replay(&path)?)
                .map_err(|cause| Error::input(format_args!("{path}: {cause}"))),
        }
    }
}

fn at_home(mut online: Online) -> Online {
    online.home = Some(files::on_disk(online.home.as_deref().unwrap_or(Path::new(USUAL_HOME))));
    online.replay = online.replay.as_deref().map(files::on_disk);
    online
}

impl Running {
    pub fn rts(source: &str, place: String, options: &Variant) -> Result<Self> {
        let session =
            Source::new(source, place, options)?.start(rts_session(), |plan, is_online| {
                let plan = plan.with_usual_seats(is_online);
                let content = plan.content(&GodotFiles)?;
                content.warnings.iter().for_each(|it| godot_warn!("{it}"));
                plan.rts_header(&content)
            });
        session.map(Self::Rts)
    }

    /// Starts the game of a `TercioGame`, whose `setup` option is the script's own.
    pub fn scripted(
        game: &Gd<Object>,
        source: &str,
        place: String,
        options: &Variant,
    ) -> Result<Self> {
        let mut options = options.to::<AnyDictionary>().duplicate_shallow();
        let data = Data::of(&options.remove("setup").unwrap_or_default(), "setup")
            .map_err(Error::Input)?;
        if options.get("sync").is_some_and(|it| it.to_string() == "state") {
            return Err(Error::input("a game in GDScript plays under `lockstep` or `rollback`"));
        }
        let setup = Setup { game: game.get("game_name").to_string(), data: data.into() };
        let mut source = Source::new(source, place, &options.to_variant())?;
        // A project's name may be too long for a game's.
        let prefix = Header::name_of_variant(<Scripted as tercio::Simulation>::GAME.name(), "");
        let fitting = setup.game.floor_char_boundary(Header::MAX_GAME_BYTES - prefix.len());
        let variant = &setup.game[..fitting];
        if let Source::Host(_, online) | Source::Join(_, online) = &mut source {
            online.variant = Some(variant.into());
        }
        let session = source.start(Session::builder(), |plan, _| {
            plan.check_has_no_content()?;
            let plan = plan.with_usual_seats(true);
            let start = plan.start(read(&game.get("tick_rate"))?, None)?;
            let header = plan.paced(Header::of::<Scripted>(&setup, start).with_variant(variant))?;
            Runner::<Scripted>::new(&header)?;
            Ok(header)
        });
        session.map(Self::Scripted)
    }
}
