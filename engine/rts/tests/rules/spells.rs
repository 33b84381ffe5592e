//! What abilities can be made of.

use tercio_core::Fx;
use tercio_rts::{Command, Event, Order, Owner, Refusal, Selection, Target, UnitId};

use crate::field::{BLUE, Field, RED, at, when};

/// A mage of Red's at (10, 10), whose one ability has these keys. More tables may follow them.
fn mage(spell: &str) -> (Field, UnitId) {
    let mut field = Field::with(&format!(
        "[unit.mage]\nmana = 100\nspeed = 5\nsight = 40\nabilities = 'spell'\n\
         [ability.spell]\n{spell}"
    ));
    let mage = field.spawn(RED, "mage", 10, 10);
    (field, mage)
}

impl Field {
    fn cast(&mut self, caster: UnitId, target: Target) -> Result<(), Refusal> {
        let result = self.order(&[caster], Order::Cast(self.ability("spell"), target));
        self.step(2);
        result
    }

    fn cast_at(&mut self, caster: UnitId, target: UnitId) -> Result<(), Refusal> {
        self.cast(caster, Target::Unit(target))
    }
}

#[test]
fn a_healer_heals_the_worst_hurt_by_itself_until_that_is_turned_off() {
    let (mut field, healer) = mage(
        "target = 'ally'\nautocast = 'on'\n\
         rank = { mana = 10, cooldown = 2, range = 6, effects = { do = 'heal', amount = 40 } }",
    );
    let [scratched, hurt] = [12, 14].map(|x| field.spawn(RED, "dummy", x, 10));
    field.hurt(scratched, 5);
    field.hurt(hurt, 80);
    field.wait(6);
    assert_eq!(
        (field.wounds(scratched), field.wounds(hurt), field.unit(healer).mana()),
        (5, 0, 80)
    );

    field.order(&[healer], Order::Stop).unwrap();
    let ability = field.ability("spell");
    field.command(RED, Command::Autocast { selection: Selection(0), ability, on: false }).unwrap();
    field.hurt(hurt, 80);
    field.wait(4);
    assert_eq!(field.wounds(hurt), 80);
    assert_eq!(field.unit(healer).abilities().next().unwrap().autocast, Some(false));
}

#[test]
fn a_cast_time_passes_first_and_costs_nothing_if_it_is_broken_off() {
    let (mut field, mage) = mage(
        "target = 'enemy'\n\
         rank = { mana = 30, range = 8, cast_time = 2, effects = { do = 'damage', amount = 50 } }",
    );
    let victim = field.target(15, 10);
    field.cast_at(mage, victim).unwrap();
    field.wait(1);
    assert_eq!(field.unit(mage).casting(), Some(field.ability("spell")));
    field.order(&[mage], Order::Stop).unwrap();
    field.wait(3);
    assert_eq!((field.wounds(victim), field.unit(mage).mana()), (0, 100));

    field.cast_at(mage, victim).unwrap();
    field.wait(2);
    assert_eq!((field.wounds(victim), field.unit(mage).mana()), (50, 70));
}

#[test]
fn a_channel_repeats_its_effects_until_it_ends_or_the_caster_is_stunned() {
    for (stun_after, damage) in [(9, 40), (1, 20)] {
        let (mut field, mage) = mage(
            "target = 'point'\nrank = { mana = 30, range = 8, channel = 4, \
             effects = { do = 'damage', amount = 10, radius = 2 } }",
        );
        let victim = field.target(15, 10);
        field.cast(mage, Target::Point(at(15, 10))).unwrap();
        assert!(field.unit(mage).is_channelling());
        field.wait(stun_after);
        field.arrange(|world| world.stun(mage, Fx::ONE));
        field.wait(6);
        assert_eq!((field.wounds(victim), field.unit(mage).mana()), (damage, 70));
    }
}

#[test]
fn triggers_act_on_a_hit_on_being_hit_and_on_death() {
    let mut field = Field::with(
        "[unit.leech]\nextends = 'soldier'\nabilities = 'drain'\n\
         [unit.urchin]\nhealth = 25\nabilities = ['spines', 'burst']\n\
         [ability.drain]\ntarget = 'passive'\n\
         rank.triggers = { on = 'hit', effects = { do = 'heal', whom = 'caster', share_of_hit = 0.5 } }\n\
         [ability.spines]\ntarget = 'passive'\n\
         rank.triggers = { on = 'struck', effects = { do = 'damage', amount = 2 } }\n\
         [ability.burst]\ntarget = 'passive'\n\
         rank.triggers = { on = 'death', effects = { do = 'damage', amount = 20, radius = 3 } }",
    );
    let (leech, urchin) = (field.spawn(RED, "leech", 10, 10), field.spawn(BLUE, "urchin", 11, 10));
    field.hurt(leech, 50);
    field.until(5, |field| !field.is_alive(urchin));
    assert_eq!(field.wounds(leech), 50 + 3 * (2 - 5) + 20);
}

#[test]
fn damage_and_healing_over_time_come_in_equal_parts_and_credit_their_giver() {
    let (mut field, mage) = mage(
        "target = 'enemy'\nrank = { range = 8, effects = [{ do = 'damage', amount = 30, seconds = 4 }, \
         { do = 'heal', whom = 'caster', amount = 5, seconds = 3, every = 0.5 }] }",
    );
    let (dummy, bird) = (field.target(15, 10), field.spawn(BLUE, "bird", 15, 12));
    field.hurt(mage, 50);
    field.cast_at(mage, dummy).unwrap();
    field.wait(2);
    assert_eq!(field.wounds(dummy), 60);
    field.wait(4);
    assert_eq!((field.wounds(dummy), field.wounds(mage)), (120, 20));

    field.cast_at(mage, bird).unwrap();
    field.wait(5);
    assert_eq!(when!(field, Event::Died { killer: Some(Owner::Seat(RED)), .. }).len(), 1);
}

#[test]
fn a_chain_jumps_to_the_nearest_enemies_once_each_and_weakens() {
    let (mut field, mage) = mage(
        "target = 'enemy'\nrank = { range = 8, \
         effects = { do = 'damage', amount = 80, jumps = 2, jump_range = 4, falloff = 0.5 } }",
    );
    let row = [15, 18, 21, 24].map(|x| field.target(x, 10));
    let friend = field.spawn(RED, "dummy", 16, 11);
    field.cast_at(mage, row[0]).unwrap();
    assert_eq!((row.map(|it| field.wounds(it)), field.wounds(friend)), ([80, 40, 20, 0], 0));
    assert_eq!(when!(field, Event::Jumped { .. }).len(), 2);
}

#[test]
fn a_teleport_takes_the_caster_or_all_near_it_to_free_places() {
    let (mut field, mage) = mage(
        "target = 'ally'\ntags = 'building'\nrank = { range = 100, effects = { do = 'teleport', radius = 4 } }",
    );
    let (hall, near, far) = (
        field.spawn(RED, "hall", 50, 30),
        field.spawn(RED, "dummy", 12, 10),
        field.spawn(RED, "dummy", 20, 10),
    );
    assert_eq!(field.cast_at(mage, near), Err(Refusal::WrongTarget));
    field.cast_at(mage, hall).unwrap();
    let footprint = field.unit(hall).footprint().unwrap();
    for unit in [mage, near] {
        assert!(field.is_near(unit, at(50, 30), 5));
        assert!(!footprint.contains(tercio_nav::Cell::of(field.unit(unit).position())));
    }
    assert!(field.is_near(far, at(20, 10), 0));
}

#[test]
fn a_dispel_ends_curses_on_friends_and_blessings_on_enemies() {
    let (mut field, mage) = mage(
        "target = 'point'\nrank = { range = 8, effects = { do = 'dispel', radius = 4 } }\n\
         [status]\nslow.percent.speed = -50\nfast.percent.speed = 50",
    );
    let (friend, foe) = (field.spawn(RED, "dummy", 14, 10), field.target(16, 10));
    let [slow, fast] = ["slow", "fast"].map(|it| field.rules().require_status(it).unwrap());
    for (unit, other) in [(friend, foe), (foe, friend)] {
        field.arrange(|world| world.add_status(unit, slow, None, Some(other)));
        field.arrange(|world| world.add_status(unit, fast, None, None));
    }
    field.cast(mage, Target::Point(at(15, 10))).unwrap();
    let statuses = [friend, foe].map(|it| field.unit(it).statuses().collect::<Vec<_>>());
    assert_eq!(statuses, [[fast], [slow]]);
}

#[test]
fn a_corpse_is_raised_once_and_rots_in_time() {
    let (mut field, mage) = mage(
        "target = 'corpse'\nrank = { range = 8, effects = { do = 'summon', amount = 1, seconds = 5 } }\n\
         [game]\ncorpse_time = 10",
    );
    let place = Target::Point(at(14, 10));
    let dead = [field.target(14, 10), field.target(40, 10), field.spawn(BLUE, "bird", 14, 12)];
    dead.into_iter().for_each(|it| field.kill(it));
    field.step(1);
    assert_eq!(field.all().corpses().count(), 2);
    field.cast(mage, place).unwrap();
    assert_eq!(field.unit(field.all_of("dummy")[0]).owner(), Owner::Seat(RED));
    assert_eq!(field.cast(mage, place), Err(Refusal::NoCorpse));
    field.wait(11);
    assert_eq!((field.all().corpses().count(), field.all_of("dummy").len()), (0, 0));
}

#[test]
fn a_morphed_unit_keeps_its_id_and_its_share_of_health_and_turns_back() {
    let (mut field, mage) = mage(
        "target = 'any'\nrank = { range = 8, effects = { do = 'morph', unit = 'bird', seconds = 3 } }",
    );
    for victim in [field.target(15, 10), field.spawn(RED, "dummy", 12, 12)] {
        field.hurt(victim, 500);
        field.cast_at(mage, victim).unwrap();
        assert_eq!(
            (field.unit(victim).kind(), field.unit(victim).health()),
            (field.kind("bird"), 50)
        );
        field.wait(3);
        assert_eq!((field.unit(victim).kind(), field.wounds(victim)), (field.kind("dummy"), 500));
    }
}

#[test]
fn a_converted_unit_takes_its_supply_along_and_goes_back_if_that_was_for_a_time() {
    let (mut field, mage) = mage(
        "target = 'enemy'\nexcept = 'hero'\nrank = { range = 20, effects = { do = 'convert', seconds = 3 } }",
    );
    let (soldier, hero) = (field.spawn(BLUE, "soldier", 25, 10), field.spawn(BLUE, "hero", 25, 30));
    let supply = |field: &Field| [RED, BLUE].map(|seat| field.player(seat).supply_used());
    assert_eq!(field.cast_at(mage, hero), Err(Refusal::WrongTarget));
    field.cast_at(mage, soldier).unwrap();
    assert_eq!((field.unit(soldier).owner(), supply(&field)), (RED.into(), [2, 0]));
    field.wait(3);
    assert_eq!((field.unit(soldier).owner(), supply(&field)), (BLUE.into(), [0, 2]));
}

#[test]
fn nothing_harms_a_unit_while_it_is_invulnerable() {
    let (mut field, mage) = mage(
        "target = 'caster'\nrank.effects = { do = 'modifier', seconds = 3, flags = 'invulnerable' }",
    );
    field.cast(mage, Target::None).unwrap();
    field.order(&[mage], Order::Hold).unwrap();
    field.spawn(BLUE, "soldier", 11, 10);
    field.wait(2);
    assert_eq!(field.wounds(mage), 0);
    field.until(3, |field| field.wounds(mage) > 0);
}

#[test]
fn flags_root_disarm_and_silence() {
    let (mut field, mage) = mage(
        "target = 'caster'\nrank.effects = { do = 'status', status = 'bound', seconds = 3, radius = 5 }\n\
         [status.bound]\nflags = ['rooted', 'disarmed', 'silenced', 'spell_immune']",
    );
    let (soldier, victim) = (field.spawn(RED, "soldier", 12, 10), field.target(30, 10));
    field.cast(mage, Target::None).unwrap();
    field.arrange(|world| world.teleport(victim, at(13, 10)));
    assert_eq!(field.cast(mage, Target::None), Err(Refusal::Silenced));
    field.order(&[mage], Order::Move(at(10, 20))).unwrap();
    field.wait(2);
    assert!(field.is_near(mage, at(10, 10), 0) && field.wounds(victim) == 0);
    field.reaches(mage, at(10, 20));
    assert!(field.wounds(victim) > 0 && field.is_alive(soldier));
}

#[test]
fn an_ability_waits_for_its_research_and_takes_its_resources() {
    let (mut field, mage) = mage(
        "target = 'enemy'\ntags = 'building'\nrank = { requires_research = 'steel', cost.lumber = 30, \
         range = 8, effects = { do = 'damage', amount = 40 } }",
    );
    let farm = field.spawn(BLUE, "farm", 15, 10);
    assert_eq!(field.cast_at(mage, farm), Err(Refusal::MissingPrerequisite));
    let steel = field.rules().require_research("steel").unwrap();
    field.arrange(|world| world.grant_research(RED, steel));
    assert_eq!(field.cast_at(mage, farm), Err(Refusal::NotEnoughLumber));
    field.grant(RED, 0, 50);
    field.cast_at(mage, farm).unwrap();
    assert_eq!((field.wounds(farm), field.purse(RED)), (40, (0, 20)));
}

#[test]
fn a_hero_has_more_than_four_abilities_and_the_innate_ones_from_the_start() {
    let mut field = Field::with(
        "[unit.sage]\nextends = 'hero'\nabilities = ['bolt', 'banner', 'haste', 'wolves', 'ward', 'spell']\n\
         [ability.spell]\ntarget = 'point'\ninnate = true\nrank = { range = 9, effects = { do = 'teleport' } }",
    );
    let hero = field.spawn(RED, "sage", 10, 10);
    field.command(RED, Command::Learn { hero, ability: field.ability("ward") }).unwrap();
    let ranks: Vec<u8> = field.unit(hero).abilities().map(|it| it.rank).collect();
    assert_eq!((ranks, field.unit(hero).stats().armour), (vec![0, 0, 0, 0, 1, 1], Fx::from_int(2)));
    field.cast(hero, Target::Point(at(18, 10))).unwrap();
    assert!(field.is_near(hero, at(18, 10), 0));
}

#[test]
fn a_harmful_effect_with_a_radius_spares_friends_unless_it_says_otherwise() {
    let (mut field, mage) = mage(
        "target = 'point'\nrank = { range = 8, effects = [\
         { do = 'modifier', seconds = 5, radius = 4, percent.speed = -50 },\
         { do = 'modifier', seconds = 5, radius = 4, add.armour = 1 }] }",
    );
    let units = [field.spawn(RED, "dummy", 14, 10), field.target(16, 10)];
    field.cast(mage, Target::Point(at(15, 10))).unwrap();
    let stats = units.map(|it| (field.unit(it).stats().pace * 20, field.unit(it).stats().armour));
    assert_eq!(stats, [(Fx::from_int(5), Fx::ONE), (Fx::ratio(5, 2), Fx::ZERO)]);
}

#[test]
fn a_unit_that_is_morphed_for_a_time_keeps_its_supply_its_bounty_and_its_mana() {
    let (mut field, mage) =
        mage("target = 'caster'\nrank = { mana = 60, effects = { do = 'morph', unit = 'bird' } }");
    let (soldier, kinds) =
        (field.spawn(BLUE, "soldier", 50, 10), ["bird", "mage"].map(|it| field.kind(it)));
    field.arrange(|world| world.morph(soldier, kinds[0], Some(Fx::from_int(9))));
    assert_eq!(field.player(BLUE).supply_used(), 2);
    field.arrange(|world| world.damage(soldier, 100, Some(RED.into())));
    field.cast(mage, Target::None).unwrap();
    field.arrange(|world| world.morph(mage, kinds[1], None));
    assert_eq!(
        (field.player(BLUE).supply_used(), field.purse(RED).0, field.unit(mage).mana()),
        (0, 7, 40)
    );
}

#[test]
fn a_hero_is_reborn_once_with_its_level_and_its_images_do_not_take_its_place() {
    let mut field = Field::with(
        "[unit.chief]\nextends = 'hero'\nabilities = ['rebirth', 'spell']\n\
         [ability.spell]\ntarget = 'caster'\ninnate = true\n\
         rank.effects = { do = 'summon', unit = 'chief', amount = 2, seconds = 1 }\n\
         [ability.rebirth]\ntarget = 'passive'\n\
         rank = { cooldown = 60, triggers = { on = 'death', effects = { do = 'summon', unit = 'chief', amount = 1 } } }",
    );
    let hero = field.spawn(RED, "chief", 10, 10);
    field.arrange(|world| world.grant_experience(hero, 500));
    field.command(RED, Command::Learn { hero, ability: field.ability("rebirth") }).unwrap();
    field.cast(hero, Target::None).unwrap();
    let levels = |field: &Field| -> Vec<u16> {
        field.all_of("chief").iter().map(|&it| field.unit(it).hero().unwrap().level).collect()
    };
    for left in [vec![3], vec![]] {
        field.wait(2);
        field.kill(field.all_of("chief")[0]);
        field.step(2);
        assert_eq!(levels(&field), left);
    }
    [12, 14].into_iter().for_each(|x| _ = field.spawn(RED, "chief", x, 10));
    assert_eq!(levels(&field), [3, 1]);
}

#[test]
fn a_timer_counts_from_its_units_birth_and_a_trigger_ignores_friends() {
    let mut field = Field::with(
        "[unit.raider]\nextends = 'soldier'\nabilities = 'spell'\n[ability.spell]\ntarget = 'passive'\n\
         rank.triggers = [{ on = 'hit', effects = { do = 'grant', amount = 1 } }, \
         { on = 'every', every = 4, effects = { do = 'grant', resource = 'lumber', amount = 1 } }]",
    );
    field.wait(3);
    let (raider, friend) = (field.spawn(RED, "raider", 10, 10), field.spawn(RED, "dummy", 11, 10));
    field.order(&[raider], Order::Attack(friend)).unwrap();
    field.wait(3);
    assert!(field.wounds(friend) > 0 && field.purse(RED) == (0, 0));
    field.wait(1);
    assert_eq!(field.purse(RED), (0, 1));
}

#[test]
fn a_channel_goes_on_after_it_has_used_its_corpse() {
    let (mut field, ghoul) = mage(
        "target = 'corpse'\nrank = { range = 8, channel = 3, effects = { do = 'heal', whom = 'caster', amount = 10 } }",
    );
    let dead = field.target(14, 10);
    field.kill(dead);
    field.hurt(ghoul, 50);
    field.step(1);
    field.cast(ghoul, Target::Point(at(14, 10))).unwrap();
    field.wait(4);
    assert_eq!((field.wounds(ghoul), field.all().corpses().count()), (20, 0));
}

#[test]
fn a_builder_who_is_teleported_away_stops_building() {
    let mut field = Field::new();
    let worker = field.spawn(RED, "worker", 10, 10);
    field.grant(RED, 100, 20);
    field
        .order(&[worker], Order::Build(field.kind("farm"), tercio_nav::Cell::new(12, 10)))
        .unwrap();
    field.wait(1);
    field.arrange(|world| world.teleport(worker, at(60, 40)));
    field.wait(6);
    assert!(field.unit(field.all_of("farm")[0]).construction().is_some());
}

#[test]
fn units_that_summon_their_own_kind_grow_by_at_most_a_thousand_a_tick() {
    let mut field = Field::on(
        tercio_rts::Map::open(200, 200),
        "[unit.rat]\nabilities = 'spell'\n[ability.spell]\ntarget = 'passive'\n\
         rank.triggers = { on = 'every', every = 0.05, effects = { do = 'summon', unit = 'rat', amount = 1 } }",
    );
    let rat = field.kind("rat");
    field.arrange(|world| {
        (0..1100).for_each(|it| _ = world.spawn(RED, rat, at(it % 40 * 5, it / 40 * 5)))
    });
    field.step(2);
    assert_eq!(field.all().unit_count(), 2100);
}

#[test]
fn one_spell_harms_a_foe_and_heals_a_friend() {
    let (mut field, mage) = mage(
        "target = 'any'\nrank = { range = 9, effects = [\
         { do = 'damage', amount = 10, affects = 'enemies' }, \
         { do = 'heal', amount = 20, affects = 'allies' }] }",
    );
    let both = [(RED, 12), (BLUE, 14)].map(|(seat, x)| field.spawn(seat, "dummy", x, 10));
    for unit in both {
        field.hurt(unit, 30);
        field.cast_at(mage, unit).unwrap();
    }
    assert_eq!(both.map(|it| field.wounds(it)), [10, 40]);
}

#[test]
fn what_helps_in_a_trigger_goes_to_its_own_unit_and_not_to_the_enemy() {
    let mut field = Field::with(
        "[unit.leech]\nabilities = 'feed'\nattack = { damage = 10, range = 5, cooldown = 99 }\n\
         [ability.feed]\ntarget = 'passive'\n\
         rank.triggers = { on = 'hit', effects = { do = 'heal', share_of_hit = 0.5 } }",
    );
    let (leech, victim) = (field.spawn(RED, "leech", 10, 10), field.target(12, 10));
    field.hurt(leech, 30);
    field.wait(2);
    assert_eq!([leech, victim].map(|it| field.wounds(it)), [25, 10]);
}

#[test]
fn a_status_can_end_when_its_bearer_walks() {
    let (mut field, mage) = mage(
        "target = 'caster'\n\
         rank.effects = { do = 'modifier', seconds = 99, flags = 'invisible', ends_on = 'move' }",
    );
    field.spawn(BLUE, "dummy", 14, 10);
    field.cast(mage, Target::None).unwrap();
    field.wait(3);
    assert!(field.view(BLUE).unit(mage).is_none());
    field.order(&[mage], Order::Move(at(12, 14))).unwrap();
    field.step(8);
    assert!(field.view(BLUE).unit(mage).is_some());
}

#[test]
fn a_morph_that_cannot_work_is_refused() {
    let (mut field, mage) =
        mage("target = 'caster'\nrank.effects = { do = 'morph', unit = 'farm' }");
    assert_eq!(field.cast(mage, Target::None), Err(Refusal::Unable));
}
