//! Plays a match, and notes what the first seat does.

use tercio_bot::{Skirmish, StandardBot};
use tercio_core::{Header, Seat, SeatId, Start};
use tercio_nav::Cell;
use tercio_rts::{Event, Map, MapObject, Rts, Rules, Setup, TICK_RATE, View};

pub const FIRST: SeatId = SeatId(0);

/// The built-in rules with some changes.
pub fn changed(text: &str) -> Rules {
    Rules::parse("changed.toml", format!("extends = 'built-in'\n{text}").as_bytes()).unwrap()
}

/// A map with its starts at (30, 40) and (130, 40), each with a mine behind it.
pub fn plain(map: Map) -> Map {
    let objects = [("start", 30, 40), ("mine", 22, 40), ("start", 130, 40), ("mine", 138, 40)];
    objects
        .iter()
        .fold(map, |map, &(kind, x, y)| map.with_object(MapObject::new(kind, Cell::new(x, y))))
}

/// Each side is a faction and a skill, such as "corsair hard". There are no bots yet.
pub fn seated(map: Map, rules: Rules, sides: &[&str], seed: u64, seconds: u64) -> Skirmish {
    let seats = (0..).zip(sides).map(|(team, side)| {
        let (faction, skill) = side.split_once(' ').unwrap_or((side, "normal"));
        Seat::new("bot", team).with_option("faction", faction).with_option("skill", skill)
    });
    let start = Start::new(seed, TICK_RATE).with_seats(seats);
    Skirmish::new(&Header::of::<Rts>(&Setup::new(map, rules), start).with_limit_seconds(seconds))
        .unwrap()
}

pub struct Chronicle {
    pub skirmish: Skirmish,
    /// In order, the names of what it placed, trained, became, researched and cast.
    pub names: Vec<String>,
    pub events: Vec<Event>,
}

impl Chronicle {
    pub fn of(mut skirmish: Skirmish) -> Chronicle {
        let (mut names, mut events) = (Vec::new(), Vec::new());
        while skirmish.step().is_some() {
            let seen = events.len();
            events.extend(skirmish.drain_events());
            let view = skirmish.game().view(FIRST);
            names.extend(
                events[seen..].iter().filter_map(|it| name_in(&view, it)).map(String::from),
            );
        }
        Chronicle { skirmish, names, events }
    }

    /// A bot plays the first seat on a generated map, against an opponent who does nothing.
    pub fn alone(rules: Rules, sides: [&str; 2], seconds: u64) -> Chronicle {
        let skirmish = seated(Map::generate(2, 3), rules, &sides, 3, seconds);
        Chronicle::of(skirmish.with_bot(FIRST, StandardBot::new(3)))
    }

    pub fn count(&self, name: &str) -> usize {
        self.names.iter().filter(|it| *it == name).count()
    }

    pub fn has_won(&self) -> bool {
        self.skirmish.outcome().winner() == Some(0)
    }
}

fn name_in<'a>(view: &View<'a>, event: &Event) -> Option<&'a str> {
    let (rules, is_own) =
        (view.rules(), |id| view.unit(id).is_some_and(|it| it.owner() == FIRST.into()));
    match *event {
        Event::Trained { seat: FIRST, kind, .. } | Event::Placed { seat: FIRST, kind, .. } => {
            rules.unit_name(kind)
        }
        Event::Morphed { unit, kind, .. } if is_own(unit) => rules.unit_name(kind),
        Event::Researched { seat: FIRST, research, .. } => rules.research_name(research),
        Event::Cast { caster, ability, .. } if is_own(caster) => rules.ability_name(ability),
        _ => None,
    }
}
