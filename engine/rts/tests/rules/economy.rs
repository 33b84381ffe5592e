//! Resources beyond gold and lumber, upkeep, repair, upgrades, levels of research, and shops.

use tercio_core::Fx;
use tercio_rts::{Command, Event, Order, Owner, Refusal, Target};

use crate::field::{Field, RED, at, when};

#[test]
fn a_named_resource_is_mined_delivered_and_spent() {
    let mut field = Field::with(
        "[resource.oil]\n\
         [unit.well]\nfootprint = 2\ninvulnerable = true\nmine = { resource = 'oil', amount = 30 }\n\
         [unit.tanker]\nspeed = 5\ngather.loads.oil = { amount = 15, time = 1 }\n\
         [unit.refinery]\nfootprint = 2\naccepts = 'oil'\ntrains = 'engine'\n\
         [unit.engine]\ncost.oil = 20\ntime = 1",
    );
    let oil = field.rules().resources().last().unwrap();
    let (building, well) =
        (field.spawn(RED, "refinery", 10, 10), field.spawn(Owner::Nobody, "well", 18, 10));
    let (tanker, worker) = (field.spawn(RED, "tanker", 14, 10), field.spawn(RED, "worker", 14, 12));
    let train = Command::Train { building, unit: field.kind("engine") };
    assert_eq!(field.command(RED, train.clone()), Err(Refusal::NotEnough(oil)));
    assert_eq!(field.view(RED).explain(Refusal::NotEnough(oil)), "not enough oil");
    assert!(field.order(&[worker], Order::Mine(well)).is_err());
    field.order(&[tanker], Order::Mine(well)).unwrap();
    field.until(20, |field| field.player(RED).amount(oil) == 30);
    field.command(RED, train).unwrap();
    assert_eq!((field.player(RED).amount(oil), field.purse(RED)), (10, (0, 0)));
}

#[test]
fn upkeep_takes_a_share_of_each_load_from_a_large_army() {
    let mut field = Field::with("[game]\nupkeep = { above = 2, tax.gold = 0.3 }");
    field.spawn(RED, "hall", 10, 10);
    let (mine, worker) =
        (field.spawn(Owner::Nobody, "mine", 18, 10), field.spawn(RED, "worker", 14, 10));
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.until(10, |field| field.purse(RED).0 == 10);
    field.spawn(RED, "soldier", 10, 20);
    field.until(10, |field| field.purse(RED).0 > 10);
    assert_eq!(when!(field, Event::Delivered { amount: 7, upkeep: 3, .. }).len(), 1);
}

#[test]
fn one_order_repairs_a_building_for_a_share_of_its_price() {
    let mut field = Field::with(
        "[unit.mason]\nspeed = 5\nabilities = 'repair'\n\
         [ability.repair]\ntarget = 'ally'\ntags = 'building'\nrepeats = true\n\
         rank = { cooldown = 1, range = 0.5, effects = { do = 'heal', amount = 7, share_of_price = 0.5 } }",
    );
    let (farm, mason) = (field.spawn(RED, "farm", 16, 10), field.spawn(RED, "mason", 10, 10));
    field.grant(RED, 100, 100);
    field.hurt(farm, 60);
    field.order(&[mason], Order::Cast(field.ability("repair"), Target::Unit(farm))).unwrap();
    field.until(15, |field| field.unit(mason).is_idle());
    assert_eq!((field.wounds(farm), field.purse(RED), field.refusals()), (0, (70, 94), vec![]));

    // A whole group joins in, even one who is still cooling down from other work.
    let (other, mate) = (field.spawn(RED, "farm", 16, 14), field.spawn(RED, "mason", 10, 14));
    let repair = |it| Order::Cast(field.ability("repair"), Target::Unit(it));
    let (first, second) = (repair(farm), repair(other));
    [farm, other].into_iter().for_each(|it| field.hurt(it, 60));
    field.order(&[mason], first).unwrap();
    field.until(3, |field| field.wounds(farm) < 60);
    field.order(&[mason, mate], second).unwrap();
    assert_eq!([mason, mate].map(|it| field.unit(it).order()), [Some(second); 2]);
    field.until(9, |field| field.wounds(other) == 0);
}

#[test]
fn an_upgraded_building_keeps_its_id_and_still_counts_as_what_it_was() {
    let mut field = Field::with(
        "[unit.hut]\nfootprint = 2\nupgrades = 'manor'\n\
         [unit.manor]\nfootprint = 2\nhealth = 400\ngold = 80\ntime = 3\ntrains = 'squire'\n\
         [unit.squire]\nrequires = 'hut'",
    );
    let (building, unit) = (field.spawn(RED, "hut", 10, 10), field.kind("manor"));
    field.grant(RED, 100, 0);
    field.command(RED, Command::Upgrade { building, unit }).unwrap();
    field.command(RED, Command::Cancel { building, index: 0 }).unwrap();
    field.command(RED, Command::Upgrade { building, unit }).unwrap();
    field.wait(3);
    let manor = field.unit(building);
    assert_eq!((manor.kind(), manor.health(), field.purse(RED).0), (unit, 400, 20));
    assert_eq!(when!(field, Event::Morphed { is_upgrade: true, .. }).len(), 1);
    field.command(RED, Command::Train { building, unit: field.kind("squire") }).unwrap();
}

#[test]
fn levels_of_research_come_in_order_each_with_its_own_price() {
    let mut field = Field::with(
        "[unit.forge]\nfootprint = 2\nresearches = 'mail'\n\
         [research.mail]\ngold = 10\ntime = 1\nunits = 'soldier'\nadd.armour = 1\n\
         next_levels = [{ gold = 20 }, { add.armour = 3 }]",
    );
    let (building, soldier) =
        (field.spawn(RED, "forge", 10, 10), field.spawn(RED, "soldier", 20, 10));
    let levels = ["mail", "mail_2", "mail_3"].map(|it| field.rules().require_research(it).unwrap());
    field.grant(RED, 50, 0);
    let early = field.command(RED, Command::Research { building, research: levels[1] });
    assert_eq!(early, Err(Refusal::MissingPrerequisite));
    for research in levels {
        field.command(RED, Command::Research { building, research }).unwrap();
        field.wait(1);
    }
    assert_eq!((field.unit(soldier).stats().armour, field.purse(RED).0), (Fx::from_int(5), 0));
}

#[test]
fn a_shop_sells_a_unit_at_once_to_a_player_who_stands_near_and_then_restocks() {
    let mut field = Field::with("[unit.inn]\nextends = 'shop'\nsells_units = 'soldier'");
    field.spawn(RED, "hall", 50, 10);
    field.grant(RED, 100, 20);
    let (shop, buyer) =
        (field.spawn(Owner::Nobody, "inn", 20, 10), field.spawn(RED, "dummy", 10, 10));
    let hire = Command::Hire { shop, unit: field.kind("soldier") };
    field.step(5);
    assert_eq!(field.command(RED, hire.clone()), Err(Refusal::TooFar));
    field.order(&[buyer], Order::Move(at(16, 10))).unwrap();
    field.wait(2);
    field.command(RED, hire.clone()).unwrap();
    assert_eq!(field.command(RED, hire.clone()), Err(Refusal::SoldOut));
    field.wait(2);
    field.command(RED, hire).unwrap();
    assert_eq!((field.all_of("soldier").len(), field.purse(RED)), (2, (0, 0)));
}

#[test]
fn an_item_keeps_its_charges_on_the_ground_and_is_gone_with_the_last() {
    let mut field = Field::with("[item.flask]\nability = 'drink'\ncharges = 2");
    let (hero, flask) = (field.spawn(RED, "hero", 10, 10), field.item("flask"));
    field.arrange(|world| world.grant_item(hero, flask)).unwrap();
    field.hurt(hero, 150);
    field.order(&[hero], Order::UseItem(0, Target::None)).unwrap();
    field.order(&[hero], Order::Drop(0, at(11, 10))).unwrap();
    field.wait(1);
    let lying = field.all().items().next().unwrap();
    field.order(&[hero], Order::PickUp(lying.id)).unwrap();
    field.wait(1);
    assert_eq!(field.unit(hero).hero().unwrap().charges()[0], Some(1));
    field.order(&[hero], Order::UseItem(0, Target::None)).unwrap();
    assert_eq!((field.unit(hero).hero().unwrap().items()[0], field.wounds(hero)), (None, 50));
}

#[test]
fn research_that_its_owner_has_come_by_meanwhile_is_refunded() {
    let mut field = Field::with(
        "[unit.lab]\nfootprint = 2\nresearches = 'lore'\n[research.lore]\ngold = 70\ntime = 2",
    );
    let (building, research) =
        (field.spawn(RED, "lab", 10, 10), field.rules().require_research("lore").unwrap());
    field.grant(RED, 100, 0);
    field.command(RED, Command::Research { building, research }).unwrap();
    field.arrange(|world| world.grant_research(RED, research));
    field.wait(3);
    assert_eq!((field.purse(RED), field.unit(building).jobs()), ((100, 0), &[][..]));
}
