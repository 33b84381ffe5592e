//! How the built-in bot plays.

use std::collections::{BTreeSet, VecDeque};

use tercio_bot::{Bot, Skirmish, StandardBot};
use tercio_core::{Dice, EndReason, Header, Seat, SeatId, Start};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    Command, Event, Map, MapObject, Order, Rts, Rules, Selection, Setup, TICK_RATE, Tile, View,
};

use crate::chronicle::{plain, seated};
use crate::{duel, header};

const FIRST: SeatId = SeatId(0);

#[test]
fn two_bots_play_a_whole_game_at_a_human_pace() {
    let mut skirmish = duel(Rules::built_in(), 1, 1800).with_standard_bots();
    let (mut events_seen, mut refusals, mut by_minute) = (BTreeSet::new(), 0, vec![0]);
    while skirmish.step().is_some() {
        for event in skirmish.drain_events() {
            refusals += u64::from(matches!(event, Event::Refused { .. }));
            events_seen.extend(format!("{event:?}").split(' ').next().map(String::from));
        }
        if skirmish.turns().is_multiple_of(600) {
            by_minute.push(skirmish.commands_given(FIRST));
        }
        if skirmish.turns() == 1800 {
            let rival =
                skirmish.game().view(FIRST).remembered().any(|it| it.owner == SeatId(1).into());
            assert!(rival, "it has not found the enemy's base in three minutes");
        }
    }
    assert_eq!(skirmish.outcome().end(), Some(EndReason::Victory));
    for event in
        ["Delivered", "Felled", "Built", "Trained", "Researched", "Cast", "Levelled", "Died"]
    {
        assert!(events_seen.contains(event), "no {event} among {events_seen:?}");
    }
    assert!(by_minute.windows(2).all(|it| (100..=400).contains(&(it[1] - it[0]))), "{by_minute:?}");
    assert!(refusals * 25 < skirmish.commands_given(FIRST), "{refusals} refusals");
}

/// A bot that takes over after two minutes, and whose commands arrive a second late.
fn tardy(seed: u64) -> impl Bot {
    let (mut bot, mut link) = (StandardBot::new(seed), VecDeque::from(vec![Vec::new(); 10]));
    move |view: &View<'_>, commands: &mut Vec<Command>| {
        if view.tick() >= 2400 {
            link.push_back(Vec::new());
            bot.think(view, link.back_mut().unwrap());
            commands.extend(link.pop_front().unwrap());
        }
    }
}

#[test]
fn it_wins_from_a_late_start_over_a_slow_link() {
    assert_eq!(duel(Rules::built_in(), 2, 1200).with_bot(FIRST, tardy(2)).play().winner(), Some(0));
}

/// No name, role or price is the built-in faction's: supply walks, and soldiers need research.
const HIVE: &str = r#"
[faction.hive]
gold = 100
units = { nest = 1, drone = 3 }

[unit.drone]
speed = 4
gold = 30
supply = 1
time = 6
builds = ["pit", "nest"]
gather = { gold = 8, gold_time = 1 }

[unit.nest]
footprint = 4
health = 900
gold = 300
provides_supply = 6
trains = ["drone", "float"]
accepts = ["gold"]

[unit.float]
speed = 1
flies = true
gold = 50
provides_supply = 8

[unit.pit]
footprint = 5
gold = 100
trains = ["biter"]
researches = ["fangs"]

[unit.biter]
speed = 5
gold = 40
supply = 1
requires_research = ["fangs"]
attack = { damage = [8, 12] }

[unit.vein]
footprint = 3
invulnerable = true
mine = { gold = 9000 }

[research.fangs]
gold = 50
time = 10
"#;

#[test]
fn it_plays_rules_that_it_has_never_seen() {
    let rules = Rules::parse("hive.toml", HIVE.as_bytes()).unwrap();
    assert_eq!(duel(rules, 3, 900).with_bot(FIRST, StandardBot::new(3)).play().winner(), Some(0));
}

#[test]
fn rules_that_lead_nowhere_do_not_trouble_it() {
    let circular = HIVE.replace("footprint = 5", "footprint = 5\nrequires = [\"biter\"]");
    let free = HIVE
        .replace("gold = 30\nsupply = 1\ntime = 6", "time = 0")
        .replace("speed = 4", "speed = 0");
    for text in [circular, free] {
        let mut skirmish =
            duel(Rules::parse("odd.toml", text.as_bytes()).unwrap(), 3, 120).with_standard_bots();
        assert_eq!(skirmish.play().end(), Some(EndReason::TimeLimit));
    }
}

#[test]
fn extreme_numbers_do_not_trouble_it() {
    for seed in 0..12 {
        // The template lists the choices for each value between angle brackets.
        let parts = include_str!("../../../rts/tests/rules/extreme.toml").split(['<', '>']);
        let mut dice = Dice::new(seed, 0);
        let text: String = parts
            .map(|part| part.split('|').collect::<Vec<_>>())
            .map(|choices| choices[dice.below(choices.len() as u32) as usize])
            .collect();
        let rules = Rules::parse("extreme.toml", text.as_bytes()).unwrap();
        let sides = ["folk hard", ["folk normal", "folk easy"][seed as usize % 2]];
        let map = plain(Map::open(160, 80))
            .with_tiles(Rect::new(0, 46, 160, 12), Tile::Water)
            .with_tiles(Rect::new(0, 26, 160, 4), Tile::Tree);
        let mut skirmish = seated(map, rules, &sides, seed, 90).with_standard_bots();
        assert!(skirmish.play().end().is_some());
    }
}

#[test]
fn it_hunts_down_a_hidden_building() {
    let objects = [("start", 30, 30), ("mine", 22, 30), ("start", 130, 30), ("mine", 138, 30)];
    let map = objects.iter().fold(Map::open(160, 200), |map, &(kind, x, y)| {
        map.with_object(MapObject::new(kind, Cell::new(x, y)))
    });
    let setup = Setup::new(map.prepared(2, 5).unwrap(), Rules::built_in());
    let mut skirmish: Skirmish = Skirmish::new(&header(&setup, 2, 5, 1500)).unwrap();
    let (hider, farm) = (SeatId(1), setup.rules().unit_type("farm").unwrap());
    let staff: Vec<_> = skirmish.game().view(hider).own_units().map(|unit| unit.id()).collect();
    skirmish.command(hider, &Command::select(Selection(0), staff));
    skirmish.command(hider, &Command::order(Selection(0), Order::Build(farm, Cell::new(3, 197))));
    let outcome = skirmish.with_bot(FIRST, StandardBot::new(5)).play();
    assert_eq!((outcome.seats()[1].statistics()["built"], outcome.winner()), (1, Some(0)));
}

#[test]
fn ready_armies_meet_within_two_minutes() {
    let setup = Setup::new(Map::generate(4, 6), Rules::built_in()).with_army(100);
    let seats = (0..4).map(|seat| Seat::new("bot", seat % 2));
    let header = Header::of::<Rts>(&setup, Start::new(6, TICK_RATE).with_seats(seats))
        .with_limit_seconds(120);
    let outcome =
        Skirmish::<tercio_rts::Standard>::new(&header).unwrap().with_standard_bots().play();
    assert!(outcome.seats().iter().all(|seat| seat.statistics()["kills"] >= 10), "{outcome:?}");
}
