//! The levels of skill, and fairness among the seats.

use std::collections::BTreeSet;

use tercio_bot::{Bot, Skill, StandardBot};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Command, Event, Map, Order, Rules, Selection, View};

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

/// Acts once in ten seconds. It keeps its first workers, has one barracks and only pikemen, and
/// sends them off whenever it has eighteen.
fn beginner(view: &View<'_>, commands: &mut Vec<Command>) {
    let kind = |name| view.rules().unit_type(name).unwrap();
    let own = |name| view.own_units().filter(move |it| it.kind() == kind(name));
    let ids = |name| own(name).map(|it| it.id()).collect::<Vec<_>>();
    let (Some(player), Some(hall), 0) = (view.player(FIRST), own("hall").next(), view.tick() % 200)
    else {
        return;
    };
    let home = hall.position();
    let nearest = |places: Vec<(_, tercio_core::Pos)>| {
        places.into_iter().min_by_key(|it| it.1.distance(home))
    };
    let build = |name| {
        let mut sites = Rect::around(Cell::of(home), 25).border().step_by(5);
        let site = sites.find(|&it| view.check_site(kind(name), it).is_ok())?;
        view.check_unit(kind(name)).ok()?;
        Some((vec![own("worker").next()?.id()], Order::Build(kind(name), site)))
    };
    let is_building = view.own_units().any(|it| it.construction().is_some());
    let idle = |name| own(name).filter(|it| it.order().is_none()).map(|it| it.id());
    let order = if idle("worker").count() > 0 {
        let mines = view.units().filter(|it| it.rules().mine.is_some());
        let mine = nearest(mines.map(|it| (it.id(), it.position())).collect());
        mine.map(|(id, _)| (idle("worker").collect(), Order::Mine(id)))
    } else if !is_building && own("barracks").count() == 0 {
        build("barracks")
    } else if !is_building && player.supply_used() + 2 > player.supply_limit() {
        build("farm")
    } else {
        None
    };
    let attack = (idle("pikeman").count() >= 18).then(|| {
        let seen = view.remembered().filter(|it| it.owner == tercio_core::SeatId(1).into());
        let seen = nearest(seen.map(|it| (it.id, it.position)).collect());
        (ids("pikeman"), Order::AttackMove(seen.map_or(view.starts()[1].centre(), |it| it.1)))
    });
    if let Some((units, order)) = attack.or(order) {
        commands.push(Command::select(Selection(0), units));
        commands.push(Command::order(Selection(0), order));
    } else if let Some(barracks) = own("barracks").find(|it| it.jobs().len() < 2) {
        commands.push(Command::Train { building: barracks.id(), unit: kind("pikeman") });
    }
}

#[test]
fn a_beginner_beats_an_easy_bot_but_not_a_normal_one() {
    let wins = |skill| {
        let games = (0..8).filter(|&seed| {
            let rival = format!("{} {skill}", ["tercio", "corsair"][seed as usize % 2]);
            let (map, rules) = (Map::generate(2, seed), Rules::built_in());
            let skirmish = seated(map, rules, &["tercio", &rival], seed, 1800);
            skirmish.with_bot(FIRST, beginner).with_standard_bots().play().winner() == Some(0)
        });
        games.count()
    };
    let [easy, normal] = [Skill::Easy, Skill::Normal].map(wins);
    println!("{easy} and {normal} wins of 8");
    assert!(easy >= 6 && normal <= 2);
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
