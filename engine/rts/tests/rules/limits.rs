//! What happens when rules or players ask for far more than a game does.

use tercio_core::{Fx, SeatId, Simulation, decode, encode};
use tercio_nav::Cell;
use tercio_rts::{
    Command, Event, Map, MapObject, Order, Owner, Refusal, Rts, Rules, Selection, Setup, Target,
    UnitId,
};

use crate::field::{BLUE, Field, RED, at, players, rules, when};

fn wide(more_rules: &str) -> Field {
    Field::on(Map::open(400, 400), more_rules)
}

fn crowd(field: &mut Field, seat: SeatId, name: &str, x: i32, count: u32) -> Vec<UnitId> {
    let kind = field.kind(name);
    field.arrange(|world| world.spawn_group(seat, kind, at(x, 200), count))
}

/// How many units appear in each of so many ticks. Halfway, the match goes on from a snapshot.
fn births(field: &mut Field, ticks: usize) -> Vec<usize> {
    let birth = |tick| {
        if tick == ticks / 2 {
            let mut copy: Rts = decode(&encode(field.scene.rts())).unwrap();
            copy.restore(field.scene.setup()).unwrap();
            *field.scene.rts_mut() = copy;
        }
        let before = field.all().unit_count();
        field.step(1);
        field.all().unit_count() - before
    };
    (0..ticks).map(birth).collect()
}

#[test]
fn a_storm_of_splashes_does_all_its_damage_in_a_few_hits_on_each_unit() {
    let mut field = wide(
        "[unit.post]\nhealth = 100000\n[unit.gun]\nsight = 63\nhealth = 100000\n\
         attack = { range = 60, damage = 10, cooldown = 100, splash = 100, friendly_fire = true }",
    );
    let (guns, posts) =
        (crowd(&mut field, RED, "gun", 180, 500), crowd(&mut field, BLUE, "post", 210, 500));
    let far = field.spawn(BLUE, "post", 390, 200);
    field.arrange(|world| world.order(&guns, Order::Attack(posts[0]), false)).unwrap();
    field.wait(2);
    assert_eq!(when!(field, Event::Attacked { .. }).len(), 500);
    assert_eq!([posts[0], far].map(|it| field.wounds(it)), [5000, 0]);
    assert!(posts[1..].iter().all(|&it| field.wounds(it) == 2500));
    assert!(guns.iter().all(|&it| field.wounds(it) == 2495));
    let hits = when!(field, Event::Hit { .. }).len();
    assert!(hits < 500 * 1000 / 5, "{hits}");
}

#[test]
fn large_waves_at_one_moment_follow_each_other_and_all_come() {
    let wave = "[[wave]]\nfirst = 0\nevery = 1\ncount = 2\nfrom = 'gate'\nto = 'gate'\n\
                units = { a = 9000, b = 9000, c = 9000 }\n";
    let map = Map::open(400, 400).with_object(MapObject::new("gate", Cell::new(200, 200)));
    let mut field = Field::on(map, &format!("[unit.a]\n[unit.b]\n[unit.c]\n{}", wave.repeat(2)));
    let births = births(&mut field, 60);
    assert_eq!(["a", "b", "c"].map(|it| field.all_of(it).len()), [36_000; 3]);
    assert!(births.iter().all(|&it| it <= 27_000), "{births:?}");
}

#[test]
fn each_of_many_sources_sends_one_group_to_its_own_nearest_goal() {
    let gates = || (0..1600).map(|it| Cell::new(it % 40 * 10 + 1, it / 40 * 10 + 1));
    let map = gates().fold(Map::open(400, 400), |map, gate| {
        let keep = MapObject::new("keep", Cell::new(gate.x + 3, gate.y));
        map.with_object(MapObject::new("gate", gate)).with_object(keep)
    });
    let mut field =
        Field::on(map, "[[wave]]\nfirst = 0\nfrom = 'gate'\nto = 'keep'\nunits.dummy = 1");
    let births = births(&mut field, 8);
    assert!(births[0] < 500 && births.iter().sum::<usize>() == 1600, "{births:?}");
    field.wait(2);
    let mut walkers = field.all_of("dummy").into_iter().zip(gates());
    assert!(walkers.all(|(id, gate)| field.is_near(id, at(gate.x + 3, gate.y), 1)));
}

#[test]
fn large_summons_at_one_moment_follow_each_other_and_each_lives_its_full_time() {
    let summon = "{ do = 'summon', unit = 'imp', amount = 8000, seconds = 2 },".repeat(8);
    let mut field = wide(&format!(
        "[unit.imp]\n[unit.mage]\nabilities = 'host'\n[ability.host]\ntarget = 'caster'\nrank.effects = [{summon}]"
    ));
    let (mage, host) = (field.spawn(RED, "mage", 200, 200), field.ability("host"));
    field.order(&[mage], Order::Cast(host, Target::None)).unwrap();
    assert_eq!(field.all_of("imp").len(), 16_000);
    let births = births(&mut field, 20);
    assert_eq!(field.all_of("imp").len(), 64_000);
    field.wait(3);
    let deaths = when!(field, Event::Died { .. });
    for (tick, &born) in (1..).zip(&births) {
        assert_eq!(deaths.iter().filter(|&&it| it == tick + 40).count(), born);
    }
}

#[test]
fn a_unit_that_is_summoned_in_the_middle_of_a_crowd_appears_at_its_edge() {
    let mut field = wide("");
    let (army, wolves) = (crowd(&mut field, RED, "dummy", 200, 3000), field.ability("wolves"));
    field.arrange(|world| world.apply_ability(army[0], wolves, 1, Target::Point(at(200, 200))));
    assert_eq!(field.all_of("soldier").len(), 2);
}

#[test]
fn runaway_triggers_are_cut_to_their_owners_allowance_and_leave_other_casts_alone() {
    let mut field = wide(
        "[unit.post]\nhealth = 10000000\n[unit.pyre]\nabilities = ['burn', 'haste']\n[ability.burn]\ntarget = 'passive'\n\
         rank.triggers = { on = 'every', every = 0.05, effects = { do = 'damage', amount = 1, radius = 100 } }",
    );
    let pyres = crowd(&mut field, RED, "pyre", 180, 1000);
    crowd(&mut field, BLUE, "post", 220, 1000);
    field.step(10);
    assert_eq!(when!(field, Event::Overloaded { owner: Owner::Seat(RED), .. }).len(), 1);
    field.log.clear();
    field.step(10);
    // A tick allows 120,500, and each burning counts as a little over 4,000.
    let hits = when!(field, Event::Hit { .. }).len();
    assert!((280_000..=300_000).contains(&hits), "{hits}");
    assert_eq!(field.order(&pyres[..1], Order::Cast(field.ability("haste"), Target::None)), Ok(()));
}

#[test]
fn a_heap_of_bombs_that_go_off_together_lose_none_of_their_damage() {
    let mut field = wide(
        "[unit.post]\nhealth = 1000\n[unit.keg]\nabilities = 'burst'\n[ability.burst]\ntarget = 'passive'\n\
         rank.triggers = { on = 'death', effects = { do = 'damage', amount = 1, radius = 100 } }",
    );
    let (kegs, posts) =
        (crowd(&mut field, RED, "keg", 180, 500), crowd(&mut field, BLUE, "post", 220, 500));
    field.arrange(|world| kegs.iter().for_each(|&it| world.limit_life(it, Fx::ONE)));
    field.wait(2);
    assert!(posts.iter().all(|&it| field.wounds(it) == 500));
    assert!(when!(field, Event::Overloaded { .. }).is_empty());
}

#[test]
fn a_small_area_effect_on_every_unit_of_a_large_army_is_never_cut() {
    let mut field = wide(
        "[unit.monk]\nhealth = 1000\nabilities = 'mend'\n[ability.mend]\ntarget = 'passive'\n\
         rank.triggers = { on = 'every', effects = [{ do = 'heal', amount = 1, radius = 3 }, { do = 'grant', amount = 1 }] }",
    );
    crowd(&mut field, RED, "monk", 200, 10_000);
    field.step(61);
    assert_eq!(field.purse(RED).0, 30_000);
}

#[test]
fn an_owner_who_is_over_its_limit_is_not_spared_an_enemys_poison() {
    let mut field = wide(
        "[unit.monk]\nhealth = 1000\nabilities = 'hum'\n[ability.hum]\ntarget = 'passive'\n\
         rank.triggers = { on = 'every', every = 0.05, effects = { do = 'heal', amount = 1, radius = 100 } }\n\
         [unit.post]\nhealth = 1000\n\
         [status.poison]\ntriggers = { on = 'every', effects = { do = 'damage', amount = 10 } }",
    );
    crowd(&mut field, BLUE, "monk", 100, 1000);
    let (giver, victim) = (field.spawn(RED, "post", 390, 10), field.spawn(BLUE, "post", 390, 390));
    let poison = field.rules().require_status("poison").unwrap();
    field.arrange(|world| world.add_status(victim, poison, None, Some(giver)));
    field.step(61);
    assert_eq!(field.unit(victim).health(), 970);
}

#[test]
fn a_flood_of_orders_is_refused_for_a_moment_and_only_for_its_sender() {
    let mut field = wide("");
    let (army, other) = (crowd(&mut field, RED, "dummy", 100, 5000), field.target(300, 200));
    field.scene.command(RED, Command::select(Selection(0), army.clone()));
    (0..100).for_each(|_| field.scene.command(RED, Command::order(Selection(0), Order::Hold)));
    _ = field.order(&[other], Order::Move(at(305, 200)));
    field.step(3);
    let refusals = field.refusals();
    assert_eq!(refusals, [Refusal::Overloaded; 62]);
    field.reaches(other, at(305, 200));
    assert_eq!(field.order(&army, Order::Stop), Ok(()));
}

#[test]
fn orders_for_more_units_than_a_tick_has_room_for_run_in_the_next_in_their_order() {
    let mut field = wide("");
    let army = crowd(&mut field, RED, "dummy", 100, 5000);
    field.scene.command(RED, Command::select(Selection(0), army.clone()));
    (0..14).for_each(|_| field.scene.command(RED, Command::order(Selection(0), Order::Hold)));
    field.scene.command(RED, Command::select(Selection(0), [army[0]]));
    field.scene.command(RED, Command::order(Selection(0), Order::Stop));
    let idle =
        |field: &Field| field.scene.rts().view(RED).own_units().filter(|it| it.is_idle()).count();
    field.step(1);
    assert_eq!(idle(&field), 0);
    field.step(1);
    assert_eq!((idle(&field), field.refusals()), (1, vec![]));
}

#[test]
fn healers_in_a_large_idle_army_find_its_few_wounded_at_once() {
    let mut field = wide(
        "[unit.monk]\nhealth = 100\nabilities = 'mend'\n[ability.mend]\ntarget = 'ally'\nautocast = 'on'\n\
         rank = { range = 2, cooldown = 9, effects = { do = 'heal', amount = 30 } }",
    );
    let wounded: Vec<_> =
        crowd(&mut field, RED, "monk", 200, 5000).into_iter().step_by(500).collect();
    wounded.iter().for_each(|&it| field.hurt(it, 30));
    field.step(8);
    assert!(wounded.iter().all(|&it| field.wounds(it) == 0));
    assert_eq!(when!(field, Event::Cast { .. }).len(), wounded.len());
}

#[test]
fn a_chain_goes_to_the_nearest_at_each_jump_however_far_that_is() {
    let mut field = wide(
        "[unit.seer]\nsight = 63\n[ability.arc]\ntarget = 'enemy'\n\
         rank.effects = { do = 'damage', amount = 64, jumps = 4, jump_range = 50, falloff = 0.5 }",
    );
    let seer = field.spawn(RED, "seer", 200, 190);
    let chain = [200, 202, 197, 177, 222, 224].map(|x| field.target(x, 200));
    let arc = field.ability("arc");
    field.arrange(|world| world.apply_ability(seer, arc, 1, Target::Unit(chain[0])));
    assert_eq!(chain.map(|it| field.wounds(it)), [64, 32, 16, 8, 4, 0]);
}

#[test]
fn a_whole_army_is_teleported_to_places_of_its_own() {
    let mut field =
        wide("[ability.gate]\ntarget = 'point'\nrank.effects = { do = 'teleport', radius = 100 }");
    let (army, gate) = (crowd(&mut field, RED, "dummy", 60, 3000), field.ability("gate"));
    field.arrange(|world| world.apply_ability(army[0], gate, 1, Target::Point(at(300, 200))));
    let cells = army.iter().map(|&it| Cell::of(field.unit(it).position())).map(|it| (it.x, it.y));
    assert_eq!(cells.collect::<std::collections::BTreeSet<_>>().len(), 3000);
    assert!(army.iter().all(|&it| field.is_near(it, at(300, 200), 32)));
}

#[test]
fn a_crowd_that_changes_sides_at_once_is_no_longer_attacked() {
    let mut field = wide("");
    let victims = (0..30).map(|it| {
        field.spawn(RED, "soldier", 10 + it * 12, 200);
        field.target(11 + it * 12, 200)
    });
    let victims: Vec<_> = victims.collect();
    field.wait(1);
    assert!(victims.iter().all(|&it| field.wounds(it) > 0));
    field.arrange(|world| {
        victims.iter().for_each(|&it| world.convert(it, RED, Some(Fx::from_int(9))))
    });
    field.log.clear();
    field.wait(3);
    assert!(when!(field, Event::Attacked { .. }).is_empty());
}

#[test]
fn camps_that_are_heaped_on_each_other_are_refused() {
    let heap = |count| {
        let camp = || MapObject::new(MapObject::CAMP, Cell::new(100, 100));
        let map = (0..count).fold(Map::open(200, 200), |map, _| map.with_object(camp()));
        <Rts>::new(
            &Setup::new(map, rules("[camp.den]\nunits.dummy = 10000")).sandbox(),
            &players(2),
        )
    };
    assert_eq!(heap(3).unwrap().view_all().unit_count(), 30_000);
    let error = heap(60_000).err().unwrap().to_string();
    assert!(error.contains("too crowded") && error.contains("4000000 cells"), "{error}");
}

#[test]
fn a_unit_that_can_have_too_many_triggers_is_refused() {
    let parse = |count| {
        let triggers = "{ on = 'every', effects = { do = 'heal', amount = 1 } },".repeat(count);
        let text = format!(
            "[ability.a]\ntarget = 'passive'\nrank.triggers = [{triggers}]\n\
             [item.b]\nability = 'a'\n[unit.c]\nhero = {{}}\nabilities = 'a'"
        );
        Rules::parse("many.toml", text.as_bytes())
    };
    assert!(parse(9).is_ok());
    let error = parse(10).unwrap_err();
    assert!(error.line() == Some(6) && error.to_string().contains("70 triggers"), "{error}");
}

#[test]
fn a_dozen_auras_on_every_unit_of_a_large_army_never_lapse() {
    let auras = "{ do = 'aura', radius = 100, add.armour = 1 },".repeat(12);
    let mut field = wide(&format!(
        "[unit.bard]\nabilities = 'song'\n[ability.song]\ntarget = 'passive'\nrank.effects = [{auras}]"
    ));
    let bards = crowd(&mut field, RED, "bard", 200, 10_000);
    for _ in 0..5 {
        field.wait(1);
        assert!(bards.iter().all(|&it| field.unit(it).stats().armour == Fx::from_int(12)));
    }
}
