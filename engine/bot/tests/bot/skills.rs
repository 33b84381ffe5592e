//! The levels of skill, and fairness among the seats.

use std::collections::BTreeSet;

use tercio_bot::{Bot, Skill, StandardBot};
use tercio_nav::Cell;
use tercio_rts::{Command, Event, Map, Order, Rules};

use crate::chronicle::{Chronicle, FIRST, changed, seated};

#[test]
fn each_skill_beats_the_one_below_with_either_faction() {
    for (better, worse) in [(Skill::Hard, Skill::Normal), (Skill::Normal, Skill::Easy)] {
        let wins = (0..8).filter(|&seed| {
            let faction = ["tercio", "corsair"][seed / 4];
            let mut sides = [better, worse].map(|skill| format!("{faction} {skill}"));
            sides.rotate_right(seed % 2);
            let (map, sides) =
                (Map::generate(2, seed as u64), sides.each_ref().map(String::as_str));
            let skirmish = seated(map, Rules::built_in(), &sides, seed as u64, 1800);
            skirmish.with_standard_bots().play().winner() == Some(seed as u16 % 2)
        });
        assert!(wins.count() >= 6, "{better} against {worse}");
    }
}

#[test]
fn an_easy_bot_attacks_late_and_with_few() {
    let raiders = |seconds| {
        // Wolves would bring down an ordinary hall that nobody defends.
        let rules = changed("[unit.hall]\nhealth = 100000");
        let skirmish = seated(Map::generate(2, 3), rules, &["tercio"; 2], 3, seconds);
        let game =
            Chronicle::of(skirmish.with_bot(FIRST, StandardBot::new(3).with_skill(Skill::Easy)));
        let base = game.skirmish.game().view(FIRST).starts()[1].centre();
        let is_own = |id| {
            let mut events = game.events.iter();
            events.any(|it| matches!(*it, Event::Trained { seat: FIRST, unit, .. } if unit == id))
        };
        let attackers = game.events.iter().filter_map(|event| match *event {
            Event::Attacked { attacker, at, .. } if at.distance(base).floor() < 20 => {
                Some(attacker)
            }
            _ => None,
        });
        attackers.collect::<BTreeSet<_>>().into_iter().filter(|&id| is_own(id)).count()
    };
    assert_eq!(raiders(600), 0);
    let later = raiders(800);
    assert!((1..=6).contains(&later), "{later}");
}

#[test]
fn on_a_symmetric_map_each_seat_scouts_either_neighbour() {
    let mut visits = BTreeSet::new();
    for seed in 0..12 {
        let mut skirmish =
            seated(Map::generate(4, 1), Rules::built_in(), &["tercio"; 4], seed, 100);
        let mut bots = [(); 4].map(|()| StandardBot::new(seed));
        let starts = skirmish.game().view_all().starts();
        while skirmish.step().is_some() {
            for (seat, bot) in (0..).map(tercio_core::SeatId).zip(&mut bots) {
                let mut commands = Vec::new();
                bot.think(&skirmish.game().view(seat), &mut commands);
                for command in commands {
                    if let Command::Order { order: Order::Move(to), .. } = command {
                        let host = starts.iter().position(|&it| it == Cell::of(to));
                        visits.extend(host.filter(|&it| it != seat.index()).map(|it| (seat, it)));
                    }
                    skirmish.command(seat, &command);
                }
            }
        }
    }
    assert_eq!(visits.len(), 8, "{visits:?}");
}
