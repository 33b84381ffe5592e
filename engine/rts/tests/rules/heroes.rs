//! Experience, skills and items.

use tercio_core::Fx;
use tercio_rts::{Command, Event, Order, Owner, Refusal, Target};

use crate::field::{BLUE, Field, RED, at, when};

#[test]
fn a_kill_pays_its_bounty_and_heroes_nearby_share_the_experience() {
    let mut field = Field::new();
    let heroes = [(10, 10), (10, 14), (60, 40)].map(|(x, y)| field.spawn(RED, "hero", x, y));
    let (enemy, friend) =
        (field.spawn(BLUE, "soldier", 12, 10), field.spawn(RED, "soldier", 3, 10));
    for victim in [enemy, friend] {
        field.order(&heroes[..1], Order::Attack(victim)).unwrap();
        field.until(9, |field| !field.is_alive(victim));
    }
    assert_eq!(heroes.map(|hero| field.unit(hero).hero().unwrap().experience), [50, 50, 0]);
    assert_eq!((field.purse(RED).0, field.player(RED).tally().kills), (7, 1));
}

#[test]
fn levels_raise_stats_up_to_the_last() {
    let mut field = Field::with("[game]\nlevels = [100, 300]");
    let (hero, enemy) = (field.spawn(RED, "hero", 10, 10), field.spawn(BLUE, "soldier", 11, 10));
    field.order(&[hero], Order::Attack(enemy)).unwrap();
    field.wait(2);
    assert_eq!(when!(field, Event::Levelled { level: 2, .. }).len(), 1);
    field.arrange(|world| world.grant_experience(hero, u32::MAX));
    let (growth, stats) = (field.unit(hero).hero().unwrap(), field.unit(hero).stats());
    assert_eq!(
        (growth.level, growth.skill_points, stats.health, stats.damage),
        (3, 3, 300, [60, 60])
    );
}

#[test]
fn each_level_buys_one_rank_and_ranks_need_levels() {
    let mut field = Field::new();
    let hero = field.spawn(RED, "hero", 10, 10);
    let learn = |field: &mut Field, name| {
        field.command(RED, Command::Learn { hero, ability: field.ability(name) })
    };
    assert_eq!(
        field.order(&[hero], Order::Cast(field.ability("haste"), Target::None)),
        Err(Refusal::Unable)
    );
    assert_eq!(learn(&mut field, "drink"), Err(Refusal::Unable));
    assert_eq!(learn(&mut field, "bolt"), Ok(()));
    assert_eq!(learn(&mut field, "haste"), Err(Refusal::NoSkillPoint));
    field.arrange(|world| world.grant_experience(hero, 200));
    assert_eq!(learn(&mut field, "bolt"), Err(Refusal::NoSkillPoint));
    field.arrange(|world| world.grant_experience(hero, 300));
    assert_eq!(learn(&mut field, "bolt"), Ok(()));
    assert_eq!(learn(&mut field, "bolt"), Err(Refusal::LimitReached));
    let shown: Vec<_> = field.unit(hero).abilities().map(|it| (it.rank, it.can_learn)).collect();
    assert_eq!(shown, [(2, false), (0, true), (0, true), (0, true)]);
}

#[test]
fn a_creep_drops_an_item_that_helps_its_carrier_until_it_is_put_down() {
    let mut field = Field::with(
        "[unit.rat]\nhealth = 1\ndrops = [{ item = 'ring', chance = 1 }, { item = 'potion', chance = 0 }]",
    );
    let (hero, rat) = (field.spawn(RED, "hero", 10, 10), field.spawn(Owner::Creeps, "rat", 15, 10));
    let soldier = field.spawn(RED, "dummy", 15, 13);
    field.order(&[hero], Order::Attack(rat)).unwrap();
    field.wait(2);
    let [ring] = field.view(RED).items().collect::<Vec<_>>()[..] else {
        panic!("one item lies there")
    };
    assert_eq!(field.order(&[soldier], Order::PickUp(ring.id)), Err(Refusal::Unable));
    field.order(&[hero, soldier], Order::PickUp(ring.id)).unwrap();
    field.wait(1);
    assert_eq!(
        (field.unit(hero).stats().armour, field.all().items().count()),
        (Fx::from_int(2), 0)
    );
    field.order(&[hero], Order::Drop(0, at(30, 10))).unwrap();
    field.wait(5);
    assert_eq!(field.unit(hero).stats().armour, Fx::ZERO);
    assert_eq!(
        field.all().items().map(|it| (it.kind, it.position)).next(),
        Some((ring.kind, at(30, 10)))
    );
}

#[test]
fn of_two_heroes_after_one_item_only_one_gets_it() {
    let mut field = Field::new();
    let (heroes, ring) =
        ([field.spawn(RED, "hero", 10, 10), field.spawn(BLUE, "hero", 20, 10)], field.item("ring"));
    field.arrange(|world| world.place_item(ring, at(15, 10)));
    let id = field.all().items().next().unwrap().id;
    field.arrange(|world| {
        heroes.map(|hero| world.order(&[hero], Order::PickUp(id), false).unwrap())
    });
    field.wait(3);
    assert_eq!(when!(field, Event::TookItem { .. }).len(), 1);
}

#[test]
fn a_shop_sells_to_heroes_who_are_near_can_pay_and_have_room() {
    let mut field = Field::new();
    let (hero, shop) =
        (field.spawn(RED, "hero", 10, 10), field.spawn(Owner::Nobody, "shop", 20, 10));
    let theirs = field.spawn(BLUE, "shop", 18, 14);
    let item = field.item("potion");
    let buy = |field: &mut Field, shop| field.command(RED, Command::Buy { hero, shop, item });
    assert_eq!(buy(&mut field, shop), Err(Refusal::TooFar));
    field.order(&[hero], Order::Move(at(16, 10))).unwrap();
    field.wait(2);
    assert_eq!(buy(&mut field, shop), Err(Refusal::NotEnoughGold));
    field.grant(RED, 1000, 0);
    assert_eq!(buy(&mut field, theirs), Err(Refusal::WrongTarget));
    (0..6).for_each(|_| buy(&mut field, shop).unwrap());
    assert_eq!((buy(&mut field, shop), field.purse(RED).0), (Err(Refusal::InventoryFull), 820));
}

#[test]
fn a_potion_is_drunk_on_the_run_and_used_up() {
    let mut field = Field::new();
    let (hero, potion) = (field.spawn(RED, "hero", 10, 10), field.item("potion"));
    field.arrange(|world| world.grant_item(hero, potion)).unwrap();
    field.hurt(hero, 80);
    field.order(&[hero], Order::Move(at(40, 10))).unwrap();
    field.order(&[hero], Order::UseItem(0, Target::None)).unwrap();
    assert_eq!((field.wounds(hero), field.unit(hero).order()), (30, Some(Order::Move(at(40, 10)))));
    assert_eq!(field.order(&[hero], Order::UseItem(0, Target::None)), Err(Refusal::WrongTarget));
}

#[test]
fn several_fallen_heroes_of_one_type_all_come_back() {
    let mut field = Field::new();
    for (x, experience) in [(10, 111), (12, 222)] {
        let hero = field.spawn(RED, "hero", x, 10);
        field.arrange(|world| world.grant_experience(hero, experience));
    }
    field.all_of("hero").into_iter().for_each(|hero| field.kill(hero));
    let back = [10, 12, 14].map(|x| field.spawn(RED, "hero", x, 10));
    assert_eq!(back.map(|hero| field.unit(hero).hero().unwrap().experience), [111, 222, 0]);
}
