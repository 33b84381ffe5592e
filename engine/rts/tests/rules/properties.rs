//! What holds in every random match. Each prints its last hash, to compare between builds.

use std::collections::BTreeSet;

use tercio_core::{Dice, Fx, Issued, Replicated, Simulation, Tick, Viewer, decode, diff, encode};
use tercio_rts::{
    Event, Extension, Job, Movement, Owner, Resource, Rts, Standard, StatusType, Tile, UnitType,
    View,
};

use crate::chaos::{Meddler, SEATS, random_command, random_match};

const TICKS: u64 = 500;

/// 24 seeds, or as many as `TERCIO_SEEDS` says.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TERCIO_SEEDS").map_or(24, |count| count.parse().unwrap())
}

/// Plays a random match beside a clone and a restored snapshot, which are made again now and then.
/// `watch` gets the state before and after each tick, and its events.
fn play<E: Extension>(seed: u64, mut watch: impl FnMut(View, View, &[Event])) {
    let (setup, start) = random_match(seed);
    let mut live = Rts::<E>::new(&setup, &start).unwrap_or_else(|error| panic!("{seed}: {error}"));
    let (mut copies, mut dice) = ([live.clone(), live.clone()], Dice::new(seed, 101));
    let mut before = live.clone();
    for number in 0..TICKS {
        before.clone_from(&live);
        if dice.below(16) == 0 {
            copies[0].clone_from(&live);
            copies[1] = decode(&encode(&live)).unwrap();
            copies[1]
                .restore(&setup)
                .unwrap_or_else(|error| panic!("{seed}, tick {number}: {error}"));
        }
        let commands =
            SEATS.map(|seat| Issued::new(seat, random_command(&mut dice, live.view(seat))));
        // Quiet spells let units come to rest, and so let the caches of a still world be used.
        let commands = &commands[..if number % 250 < 180 { 3 } else { 0 }];
        let step = |rts: &mut Rts<E>| {
            let mut events = Vec::new();
            rts.step(&mut Tick::new(number, &setup, &mut events).with_commands(commands));
            (rts.state_hash(), events)
        };
        let result = step(&mut live);
        for copy in &mut copies {
            assert!(step(copy) == result, "seed {seed}, tick {number}: {}", diff(copy, &live));
        }
        watch(before.view_all(), live.view_all(), &result.1);
    }
    println!("\nhash {} {seed} {}", E::GAME.name(), live.state_hash());
}

/// Gold and lumber.
type Goods = [i128; 2];

fn add(total: &mut Goods, gold: impl Into<i128>, lumber: impl Into<i128>) {
    *total = [total[0] + gold.into(), total[1] + lumber.into()];
}

/// All that is in the ground, on workers' backs, in purses and in queues, and what died with
/// workers.
fn wealth(view: View) -> Goods {
    let (rules, mut total) = (view.rules(), [0, 0]);
    for unit in view.units_and_passengers() {
        add(&mut total, unit.gold_left().unwrap_or(0), 0);
        add(&mut total, unit.carried(Resource::Gold), unit.carried(Resource::Lumber));
        for job in unit.jobs() {
            match *job {
                Job::Train(it) | Job::Upgrade(it) => {
                    add(&mut total, rules.unit(it).gold, rules.unit(it).lumber)
                }
                Job::Research(it) => {
                    add(&mut total, rules.research(it).gold, rules.research(it).lumber)
                }
                _ => unreachable!(),
            }
        }
    }
    for player in view.players() {
        let tally = player.tally();
        assert_eq!(player.gold() + tally.gold_spent, tally.gold_gathered + tally.gold_granted);
        assert_eq!(
            player.lumber() + tally.lumber_spent,
            tally.lumber_gathered + tally.lumber_granted
        );
        add(&mut total, player.gold() + tally.gold_dropped, player.lumber() + tally.lumber_dropped);
    }
    view.map()
        .bounds()
        .cells()
        .for_each(|cell| add(&mut total, 0, view.lumber_left(cell).unwrap()));
    total
}

/// What a tick's events say was used up, less the bounties and refunds.
fn used_up(before: View, after: View, events: &[Event]) -> Goods {
    let (rules, mut total) = (after.rules(), [0, 0]);
    for event in events {
        match *event {
            Event::Trained { kind, .. }
            | Event::Placed { kind, .. }
            | Event::Morphed { kind, is_upgrade: true, .. } => {
                add(&mut total, rules.unit(kind).gold, rules.unit(kind).lumber);
            }
            Event::Delivered { resource: Resource::Gold, upkeep, .. } => add(&mut total, upkeep, 0),
            Event::Delivered { upkeep, .. } => add(&mut total, 0, upkeep),
            Event::Researched { research: it, .. } => {
                add(&mut total, rules.research(it).gold, rules.research(it).lumber);
            }
            Event::TookItem { item, .. } => add(&mut total, rules.item(item).gold, 0),
            Event::Died { killer: Some(Owner::Seat(_)), bounty, .. } => {
                add(&mut total, -i128::from(bounty), 0)
            }
            Event::Died { unit, kind, killer: None, .. }
                if before.unit(unit).is_some_and(|it| it.construction().is_some()) =>
            {
                let share = i128::from(rules.game().construction_refund.to_bits());
                let refund = |price: u32| -((i128::from(price) * share) >> 16);
                add(&mut total, refund(rules.unit(kind).gold), refund(rules.unit(kind).lumber));
            }
            _ => {}
        }
    }
    let picked_up = before.items().filter(|item| after.items().all(|left| left.id != item.id));
    picked_up.for_each(|item| add(&mut total, -i128::from(rules.item(item.kind).gold), 0));
    total
}

#[test]
fn random_commands_at_extreme_rules_conserve_resources_and_copies_agree() {
    let mut seen = BTreeSet::new();
    for seed in seeds() {
        let mut expected = None;
        play::<Standard>(seed, |before, after, events| {
            let expected = expected.get_or_insert_with(|| wealth(before));
            let [gold, lumber] = used_up(before, after, events);
            add(expected, -gold, -lumber);
            if after.tick() % 10 == 0 {
                assert_eq!(wealth(after), *expected, "seed {seed}, tick {}", after.tick());
            }
            seen.extend(
                events
                    .iter()
                    .map(|event| format!("{event:?}").split(' ').next().unwrap().to_owned()),
            );
        });
    }
    let all = "Attacked Hit Missed Died Placed Built Trained Researched Delivered Felled Cast Levelled TookItem Refused Defeated \
        Healed Jumped Teleported Morphed ChangedOwner Loaded Unloaded TimeChanged Pinged Gave SharedControl";
    assert!(all.split(' ').all(|name| seen.contains(name)), "the matches had only {seen:?}");
}

#[test]
fn random_commands_and_a_meddling_game_leave_sound_units_and_copies_agree() {
    for seed in seeds() {
        play::<Meddler>(seed, |_, after, _| {
            for unit in after.units() {
                assert!((1..=unit.stats().health).contains(&unit.health()), "seed {seed}");
                assert!((0..=unit.stats().mana).contains(&unit.mana()), "seed {seed}");
                let cell = tercio_nav::Cell::of(unit.position());
                let tile = after.map().tile(cell.x, cell.y);
                let is_land = tile.is_walkable() || tile == Tile::Tree && !after.is_tree(cell);
                let is_open = match unit.rules().movement {
                    Movement::Foot => is_land,
                    Movement::Ship => matches!(tile, Tile::Water | Tile::Shallows),
                    _ => is_land || tile == Tile::Water,
                };
                assert!(
                    is_open || unit.rules().flies,
                    "seed {seed}: a unit is in a wall at {cell}"
                );
            }
        });
    }
}

/// What is out of sight, invisible or aboard an enemy may change in any way that keeps it so.
#[test]
fn no_change_to_a_hidden_unit_changes_what_a_thin_client_is_shown() {
    let (seat, mut changes) = (SEATS[0], 0);
    for seed in seeds() {
        let ((setup, start), mut dice) = (random_match(seed), Dice::new(seed, 102));
        let mut live = Rts::<Standard>::new(&setup, &start).unwrap();
        let shown = |rts: &Rts| {
            let mut list = Vec::new();
            rts.show(&setup, Viewer::Seat(seat), &mut list);
            list.iter()
                .map(|it| encode(&(it.key, it.position, &it.entity)))
                .collect::<BTreeSet<_>>()
        };
        let in_sight = |rts: &Rts| rts.view(seat).units().map(|it| it.id()).collect::<Vec<_>>();
        for number in 0..TICKS / 2 {
            let commands =
                SEATS.map(|it| Issued::new(it, random_command(&mut dice, live.view(it))));
            live.step(&mut Tick::new(number, &setup, &mut Vec::new()).with_commands(&commands));
            // Any arrangement brings the fog up to date, so both sides of the comparison get one.
            live.arrange(|_| ());
            let all = live.view_all().units_and_passengers();
            // A unit in sight rightly shows that it has lost its foe.
            let foes: Vec<_> =
                in_sight(&live).iter().filter_map(|&it| live.view_all().unit(it)?.foe()).collect();
            let is_hidden = |id| live.view(seat).unit(id).is_none() && !foes.contains(&id);
            let hidden: Vec<_> = all.filter(|it| is_hidden(it.id())).collect();
            let Some(unit) = hidden.get(dice.below(hidden.len() as u32 + 1) as usize) else {
                continue;
            };
            let (id, place, mut other) = (unit.id(), hidden[0].position(), live.clone());
            other.arrange(|world| match dice.below(8) {
                0 => world.restore_health(id, 9),
                1 => world.change_mana(id, -9),
                2 => world.add_status(id, StatusType(0), None, None),
                3 => world.limit_life(id, Fx::ONE),
                4 => _ = world.morph(id, UnitType(dice.below(12) as u16), None),
                5 => world.convert(id, Owner::Creeps, None),
                6 => _ = world.teleport(id, place),
                _ => world.grant(SEATS[1], 5, 5),
            });
            if in_sight(&other) == in_sight(&live) {
                assert!(
                    shown(&other) == shown(&live),
                    "seed {seed}, tick {number}: {}",
                    diff(&other, &live)
                );
                changes += 1;
            }
        }
    }
    assert!(changes > 1000, "only {changes} changes were hidden");
}
