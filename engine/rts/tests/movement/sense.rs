//! Units have sense.

use tercio_core::SeatId;
use tercio_nav::Rect;
use tercio_rts::{Event, Map, Order, Refusal, Target, Tile, UnitId};

use crate::field::{Field, assert_at_most};

fn open(changes: &str) -> impl Iterator<Item = Field> {
    Field::each(&Map::open(80, 48), changes)
}

/// Runs for some seconds, calls `each_tick` before every tick, and counts the attacks made.
fn count_attacks(field: &mut Field, seconds: u32, mut each_tick: impl FnMut(&mut Field)) -> usize {
    let step = |_| {
        each_tick(field);
        field.step();
        field.scene.events().iter().filter(|it| matches!(it, Event::Attacked { .. })).count()
    };
    (0..seconds * 20).map(step).sum()
}

#[test]
fn idle_guards_help_a_friend_or_a_building_that_is_attacked() {
    for (victim, guard, holds) in [
        ("worker", "pikeman", false),
        ("farm", "knight", false),
        ("hall", "militia", false),
        ("archer", "pikeman", true),
    ] {
        for mut field in open("[unit.archer.attack]\ndamage = 5") {
            let victim = field.spawn(0, victim, 1, 30, 20);
            if holds {
                field.order(&victim, Order::Hold);
            }
            let (guards, guns) =
                (field.spawn(0, guard, 3, 24, 20), field.post(1, "archer", 2, 39, 20));
            field.until(8, |field| {
                guards.iter().all(|&id| field.unit(id).foe().is_some_and(|foe| guns.contains(&foe)))
            });
            field.until(30, |field| guns.iter().all(|&id| !field.is_alive(id)));
            field.arrive(&guards, (24, 20), 4.0, 15);
        }
    }
}

#[test]
fn guards_behind_a_building_reach_the_one_that_shells_it() {
    for (guard, gun, x) in [("pikeman", "cannon", 47), ("knight", "archer", 40)] {
        for mut field in open("") {
            field.spawn(0, "hall", 1, 30, 20);
            field.spawn(0, guard, 3, 21, 20);
            let gun = field.post(1, gun, 1, x, 20)[0];
            field.until(20, |field| !field.is_alive(gun));
        }
    }
}

#[test]
fn a_unit_that_flees_minds_other_enemies_and_runs_to_its_friends() {
    for mut field in open("") {
        let victim = field.spawn(0, "chaplain", 1, 38, 24);
        [28, 50].into_iter().for_each(|x| _ = field.spawn(1, "tower", 1, x, 24));
        field.settle(&victim, 10);
    }
    for mut field in open("") {
        let (victim, _) =
            (field.spawn(0, "chaplain", 1, 40, 20)[0], field.spawn(0, "pikeman", 5, 38, 36));
        let hunter = field.spawn(1, "militia", 1, 44, 18)[0];
        field.until(20, |field| !field.is_alive(hunter));
        assert!(field.is_alive(victim));
    }
}

#[test]
fn a_unit_that_is_run_down_again_and_again_does_not_lead_its_pursuer_across_the_map() {
    for mut field in open("[game]\nleash = 10\n[unit.chaplain]\nhealth = 5000\nspeed = 5") {
        let (victim, hunter) =
            (field.spawn(0, "chaplain", 1, 40, 24), field.spawn(1, "pikeman", 1, 37, 24));
        let start = field.positions(&victim);
        field.order(&hunter, Order::Attack(victim[0]));
        field.run(20);
        let refuge = field.positions(&victim);
        field.run(5);
        assert!(refuge != start && field.positions(&victim) == refuge);
    }
}

#[test]
fn unarmed_units_stop_when_their_escort_has_died() {
    for mut field in open("[unit.tower.attack]\nrange = 4\nacquire = 4") {
        let (escort, healers) =
            (field.spawn(0, "pikeman", 2, 12, 24), field.spawn(0, "chaplain", 2, 9, 24));
        field.spawn(1, "tower", 1, 50, 24);
        field.attack_move(&[&escort[..], &healers[..]].concat(), 72, 24);
        field.run(3);
        field.kill(&escort);
        field.settle(&healers, 15);
        assert!(healers.iter().all(|&id| field.place(id).0 < 44.0 && !field.is_hurt(id)));
    }
}

#[test]
fn giving_the_same_order_again_does_not_keep_a_crowd_from_surrounding_its_target() {
    for is_ordered in [false, true] {
        let attacks = [1000, 20, 4].map(|period| {
            let mut field = open("[unit.hall]\nhealth = 1000000").next().unwrap();
            let (hall, army) =
                (field.spawn(1, "hall", 1, 34, 20)[0], field.spawn(0, "pikeman", 14, 22, 20));
            count_attacks(&mut field, 20, |field| {
                if field.scene.ticks() % period == 0 {
                    field.order(
                        &army,
                        if is_ordered {
                            Order::Attack(hall)
                        } else {
                            Order::AttackMove(field.at(34, 20))
                        },
                    );
                }
            })
        });
        assert!(attacks.iter().all(|&it| it * 10 >= attacks[0] * 9), "{attacks:?}");
    }
}

#[test]
fn soldiers_leave_a_building_for_whatever_is_killing_them() {
    for (foe, x) in [("tower", 41), ("cannon", 44), ("archer", 38)] {
        for mut field in open("[unit.cannon.attack]\nfriendly_fire = false") {
            let (hall, army) =
                (field.spawn(1, "hall", 1, 32, 20)[0], field.spawn(0, "pikeman", 3, 22, 20));
            field.attack_move(&army, 70, 20);
            field.run(6);
            let foe = field.post(1, foe, 1, x, 20)[0];
            field.until(4, |field| army.iter().all(|&id| field.unit(id).foe() == Some(foe)));
            let health = field.unit(hall).health();
            field.until(8, |field| field.is_hurt(foe));
            assert_eq!(field.unit(hall).health(), health);
        }
    }
}

#[test]
fn an_ordered_attack_is_not_left_for_another() {
    let mut field = open("").next().unwrap();
    let (hall, army) = (field.spawn(1, "hall", 1, 32, 20)[0], field.spawn(0, "pikeman", 3, 22, 20));
    field.spawn(1, "tower", 1, 38, 20);
    field.order(&army, Order::Attack(hall));
    field.run(10);
    assert!(army.iter().all(|&id| field.unit(id).foe() == Some(hall)));
}

#[test]
fn a_chase_has_a_leash_on_every_order_that_was_not_aimed_at_its_target() {
    type Make = fn(&Field) -> Order;
    let orders: [(Make, i32, i32); 3] = [
        (|it| Order::AttackMove(it.at(70, 10)), 10, 70),
        (|it| Order::Patrol(it.at(70, 10)), 10, 70),
        (|_| Order::Stop, 32, 32),
    ];
    for ((order, start, end), name) in orders.into_iter().zip(["pikeman", "archer", "militia"]) {
        let rules = "[unit.worker]\nhealth = 100000\nspeed = 3.6";
        for mut field in Field::each(&Map::open(80, 120), rules).step_by(2) {
            let (army, bait) =
                (field.spawn(0, name, 9, start, 10), field.post(1, "worker", 1, 35, 17));
            field.order(&army, order(&field));
            field.until(10, |field| army.iter().any(|&id| field.unit(id).foe().is_some()));
            field.send(&bait, 35, 118);
            let (mut furthest, mut arrived) = (0.0_f64, Vec::new());
            field.run(3);
            field.until(40, |field| {
                furthest = army.iter().map(|&id| field.place(id).1 - 10.5).fold(furthest, f64::max);
                arrived.extend(army.iter().filter(|&&id| field.furthest(&[id], end, 10) < 4.0));
                army.iter().all(|id| arrived.contains(&id))
            });
            assert!((12.0..22.5).contains(&furthest), "{name}: {furthest}");
        }
    }
}

#[test]
fn an_ordered_attack_has_no_leash() {
    let mut field =
        Field::each(&Map::open(80, 120), "[unit.worker]\nhealth = 100000").next().unwrap();
    let (hunter, prey) =
        (field.spawn(0, "pikeman", 1, 30, 10), field.spawn(1, "worker", 1, 35, 17));
    field.send(&prey, 35, 118);
    field.order(&hunter, Order::Attack(prey[0]));
    field.until(30, |field| field.place(hunter[0]).1 > 100.0);
}

#[test]
fn those_who_cannot_answer_an_attack_move_away() {
    let river = Map::open(80, 48).with_tiles(Rect::new(34, 0, 3, 48), Tile::Water);
    for (victim, attacker) in [
        ("chaplain", "archer"),
        ("worker", "tower"),
        ("pikeman", "archer"),
        ("knight", "falcon"),
        ("pikeman", "cannon"),
    ] {
        for mut field in Field::each(&river, "") {
            let victim = field.spawn(0, victim, 1, 32, 20);
            field.post(1, attacker, 1, if attacker == "falcon" { 35 } else { 39 }, 20);
            field.until(5, |field| field.is_hurt(victim[0]));
            field.settle(&victim, 10);
            assert_eq!(count_attacks(&mut field, 5, |_| ()), 0, "{attacker}\n{}", field.picture());
        }
    }
}

#[test]
fn a_unit_that_holds_or_works_stays_under_fire() {
    let mut field =
        Field::each(&Map::open(80, 48).with_tiles(Rect::new(30, 21, 1, 1), Tile::Tree), "")
            .next()
            .unwrap();
    let units =
        [field.post(0, "chaplain", 1, 30, 18), field.spawn(0, "worker", 1, 30, 20)].concat();
    field.order(&units[1..], Order::Chop(field.cell(30, 21)));
    let (before, guns) = (field.positions(&units), field.spawn(1, "archer", 2, 37, 19));
    guns.iter().zip(&units).for_each(|(&gun, &unit)| field.order(&[gun], Order::Attack(unit)));
    field.run(5);
    assert!(units.iter().all(|&id| field.is_hurt(id)) && field.positions(&units) == before);
}

#[test]
fn unarmed_units_stay_behind_their_group_on_an_attack_move() {
    for (name, start, enemy) in
        [("pikeman", 8, "militia"), ("archer", 16, "pikeman"), ("knight", 12, "farm")]
    {
        for mut field in open("") {
            let (soldiers, healers) =
                (field.spawn(0, name, 8, 12, 24), field.spawn(0, "chaplain", 2, start, 24));
            let enemies = field.spawn(1, enemy, 2, 50, 24);
            field.attack_move(&[&soldiers[..], &healers[..]].concat(), 72, 24);
            field.run(4);
            field.until(40, |field| {
                let front = |units: &[UnitId]| {
                    units.iter().map(|&id| field.place(id).0).fold(0.0, f64::max)
                };
                assert!(front(&healers) < front(&soldiers), "{}", field.picture());
                enemies.iter().all(|&id| !field.is_alive(id))
            });
            assert!(!healers.iter().any(|&id| field.is_hurt(id)));
            field.arrive(&healers, (72, 24), 7.0, 20);
        }
    }
}

#[test]
fn shooters_do_not_all_waste_a_volley_on_a_doomed_target() {
    for (name, count) in [("archer", 12), ("falcon", 8), ("tower", 4), ("cannon", 4)] {
        let rules = "[unit.imp]\nhealth = 5\nspeed = 0\n[unit.falcon.attack]\nrange = 9\n[unit.cannon.attack]\nsplash = 0";
        for mut field in open(rules) {
            field.spawn(0, name, count, 30, 20);
            let imps = field.spawn(1, "imp", count, 37, 20);
            // A tenth of the arrows miss, and are shot again.
            assert!(count_attacks(&mut field, 4, |_| ()) <= count as usize * 3 / 2, "{name}");
            assert!(imps.iter().all(|&id| !field.is_alive(id)), "{name}");
        }
    }
}

#[test]
fn giving_the_same_order_again_does_not_cancel_a_blow() {
    type Make = fn(&Field, UnitId) -> Order;
    let orders: [Make; 4] = [
        |field, _| Order::AttackMove(field.at(60, 20)),
        |field, _| Order::Patrol(field.at(60, 20)),
        |_, target| Order::Attack(target),
        |_, _| Order::Hold,
    ];
    for (order, name) in orders.into_iter().zip(["pikeman", "archer", "knight", "cannon"]) {
        let attacks = [1000, 7, 3, 1].map(|period| {
            let mut field = open("[unit.hall]\nhealth = 1000000").next().unwrap();
            let (hall, unit) =
                (field.spawn(1, "hall", 1, 34, 20)[0], field.spawn(0, name, 1, 31, 20));
            count_attacks(&mut field, 20, |field| {
                if field.scene.ticks() % period == 0 {
                    field.order(&unit, order(field, hall));
                }
            })
        });
        assert!(
            attacks[0] > 4 && attacks.iter().all(|&it| it == attacks[0]),
            "{name}: {attacks:?}"
        );
    }
}

#[test]
fn giving_the_same_order_again_does_not_undo_work() {
    let mut field = Field::new(Map::open(40, 40).with_tiles(Rect::new(20, 20, 1, 1), Tile::Tree));
    let worker = field.spawn(0, "worker", 1, 19, 20);
    for _ in 0..10 {
        field.order(&worker, Order::Chop(field.cell(20, 20)));
        field.run(1);
    }
    assert_eq!(field.unit(worker[0]).carried(tercio_rts::Resource::Lumber), 10);
}

#[test]
fn a_group_does_not_keep_the_pace_of_a_member_that_has_died_or_left() {
    for (dies, is_queued) in [(true, false), (false, false), (true, true)] {
        let mut field = Field::new(Map::open(160, 48));
        let (cannon, knights) =
            (field.spawn(0, "cannon", 1, 10, 24), field.spawn(0, "knight", 4, 10, 24));
        let all = [&cannon[..], &knights[..]].concat();
        field.send(&all, if is_queued { 30 } else { 150 }, 24);
        if is_queued {
            field.then_send(&all, 150, 24);
        }
        field.run(3);
        if dies {
            field.kill(&cannon)
        } else {
            field.send(&cannon, 10, 10)
        }
        field.run(8);
        let before = field.place(knights[0]).0;
        field.run(10);
        assert_at_most(49.0, field.place(knights[0]).0 - before, (dies, is_queued));
    }
}

#[test]
fn a_second_build_order_takes_a_free_worker() {
    for (wait, queue) in [(0, false), (1, false), (6, false), (1, true)] {
        let mut field = Field::new(Map::open(60, 40));
        let workers = field.spawn(0, "worker", 5, 10, 20);
        field.arrange(|world| world.grant(SeatId(0), 1000, 1000));
        for y in [18, 21, 24] {
            field.give(&workers, Order::Build(field.kind("farm"), field.cell(24, y)), queue);
            field.run(wait);
        }
        field.until(30, |field| {
            let view = field.scene.rts().view_all();
            view.units().filter(|it| it.is_building() && it.construction().is_none()).count() == 3
        });
    }
}

#[test]
fn healing_is_not_spent_at_full_health() {
    let mut field = Field::new(Map::open(40, 40));
    let (hero, healer) =
        (field.spawn(0, "captain", 1, 10, 10), field.spawn(0, "chaplain", 1, 12, 10));
    let rules = field.scene.setup().rules().clone();
    let (potion, mend) =
        (rules.require_item("potion").unwrap(), rules.require_ability("mend").unwrap());
    field.arrange(|world| world.grant_item(hero[0], potion)).unwrap();
    let has_potion = |field: &Field| field.unit(hero[0]).hero().unwrap().items()[0].is_some();
    field.order(&hero, Order::UseItem(0, Target::None));
    field.until(1, |it| {
        matches!(it.scene.events(), [Event::Refused { reason: Refusal::FullHealth, .. }])
    });
    field.order(&healer, Order::Cast(mend, Target::Unit(hero[0])));
    field.run(1);
    assert!(
        has_potion(&field) && field.unit(healer[0]).mana() == field.unit(healer[0]).stats().mana
    );
    field.arrange(|world| world.damage(hero[0], 100, None));
    field.order(&hero, Order::UseItem(0, Target::None));
    field.step();
    assert!(!has_potion(&field) && !field.is_hurt(hero[0]));
}
