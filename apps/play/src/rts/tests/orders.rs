//! Selections, right clicks and aimed orders.

use macroquad::prelude::{KeyCode, vec2};
use tercio::math::Offset;
use tercio::rts::{Command, Order, Owner, Refusal, Resource, Target};

use super::player::{ENEMY, ME, Player, ground};
use crate::game::to_vec;
use crate::rts::orders::site_at;

const RICH: &str = "[faction.tercio]\ngold = 5000\nlumber = 5000\n\
    units = { hall = 1, worker = 3, captain = 1, altar = 1, farm = 1 }\n";

#[test]
fn a_right_click_mines_chops_follows_or_rallies_by_what_is_under_it() {
    let mut player = Player::at_home(RICH);
    let (mine, captain) = (player.all("mine")[0], player.all("captain")[0]);
    player.select(&["worker"]);
    player.right_click(player.on("mine"));
    assert_eq!(player.order_of("worker"), Some(Order::Mine(mine)));
    player.right_click(player.on("captain"));
    assert_eq!(player.order_of("worker"), Some(Order::Follow(captain)));
    let view = player.view();
    let tree =
        view.map().bounds().cells().find(|&it| view.is_visible(it) && view.is_tree(it)).unwrap();
    player.right_click(ground(to_vec(tree.centre())));
    assert!(matches!(player.order_of("worker"), Some(Order::Chop(_))));

    player.select(&["hall"]);
    player.right_click(player.on("mine"));
    assert_eq!(player.view().unit(player.all("hall")[0]).unwrap().rally(), Target::Unit(mine));
}

#[test]
fn a_building_goes_up_under_the_pointer_and_a_blocked_site_keeps_the_aim() {
    let mut player = Player::at_home(RICH);
    player.select(&["worker", "captain"]);
    player.press("Build");
    assert_eq!(player.obstacle("Tower"), "Needs: Mill.");
    player.press("Barracks");
    assert_eq!(player.click(player.on("hall")), Err(Refusal::Blocked));
    let at = player.on("hall").at + vec2(9.4, 3.4);
    player.click(ground(at)).unwrap();
    player.wait(80);
    assert!((player.on("barracks").at - at).abs().max_element() <= 0.5);

    let (view, farm) = (player.view(), player.view().rules().unit_type("farm").unwrap());
    let middle =
        view.check_site(farm, site_at(&view, farm, at + vec2(0.0, -4.0))).unwrap().centre();
    assert_eq!(
        middle,
        view.unit(player.all("hall")[0]).unwrap().position() + Offset::from_ints(9, -1)
    );
}

#[test]
fn a_hero_leads_learns_casts_buys_and_drinks() {
    let mut player = Player::at_home(RICH);
    let captain = player.all("captain")[0];
    player.select(&["captain"]);
    player.right_click(player.on("altar"));
    player.wait(60);
    player.select(&["altar"]);
    player.press("Potion");
    // A potion is not spent at full health.
    player.select(&["worker"]);
    player.press("Attack");
    player.click(player.on("captain")).unwrap();
    player.wait(200);
    player.select(&["worker", "captain"]);
    assert_eq!(player.key_of("Potion"), KeyCode::Z);
    player.press("Potion");
    assert_eq!(player.view().unit(captain).unwrap().hero().unwrap().items()[0], None);

    assert!(player.button("Second wind").learn.is_some());
    player.press("Second wind");
    assert_eq!(player.obstacle("Hammer"), "The hero cannot learn that yet");
    player.press("Second wind");
    assert_eq!(player.button("Second wind").wait_seconds, 20);
}

#[test]
fn a_selection_is_sent_once_and_shift_adds_and_removes() {
    let mut player = Player::at_home(RICH);
    player.select(&["worker"]);
    let (view, captain) = (player.scene.rts().view(ME), player.all("captain"));
    (0..3).for_each(|_| _ = player.orders.right_click(&view, ground(vec2(40.0, 60.0))));
    let is_selection: Vec<_> =
        player.orders.outbox.drain().map(|it| matches!(it, Command::Select { .. })).collect();
    assert_eq!(is_selection, [true, false, false, false]);

    player.orders.toggle(&view, captain.clone());
    assert_eq!((player.orders.selected.len(), player.orders.selected[0]), (4, captain[0]));
    player.orders.toggle(&view, captain);
    assert_eq!(player.orders.selected, player.all("worker"));
}

#[test]
fn every_worker_repairs_on_a_right_click_and_can_be_sent_on_at_once() {
    let mut player = Player::in_the_open("tercio", "");
    let workers = [8, 9, 10].map(|y| player.spawn(ME, "worker", 12, y));
    let [farm, mill] = [player.spawn(ME, "farm", 15, 9), player.spawn(ME, "mill", 15, 16)];
    player.arrange(|world| world.grant(ME, 500, 500));
    player.select(&["worker"]);
    player.right_click(player.on("farm"));
    assert!(matches!(player.order_of("worker"), Some(Order::Move(_))));

    player.arrange(|world| [farm, mill].map(|it| world.damage(it, 400, None)));
    let repair = player.view().rules().ability_type("make_repairs").unwrap();
    for (name, id) in [("farm", farm), ("mill", mill)] {
        let before = player.unit(id).health();
        player.right_click(player.on(name));
        player.wait(70);
        let expected = Some(Order::Cast(repair, Target::Unit(id)));
        assert_eq!(workers.map(|it| player.unit(it).order()), [expected; 3]);
        assert!(player.unit(id).health() > before);
    }
    assert_eq!(player.messages, [""; 0]);
}

#[test]
fn a_right_click_means_repair_to_a_worker_board_to_a_soldier_and_follow_to_the_rest() {
    let mut player = Player::in_the_open("corsair", "");
    let balloon = player.spawn(ME, "war_balloon", 30, 10);
    for name in ["deckhand", "cutthroat", "falcon"] {
        player.spawn(ME, name, 10, 10);
    }
    player.arrange(|world| (world.grant(ME, 500, 500), world.damage(balloon, 100, None)));
    player.select(&["deckhand", "cutthroat", "falcon"]);
    player.right_click(player.on("war_balloon"));
    assert!(matches!(player.order_of("deckhand"), Some(Order::Cast(..))));
    assert_eq!(player.order_of("cutthroat"), Some(Order::Board(balloon)));
    assert_eq!(player.order_of("falcon"), Some(Order::Follow(balloon)));
}

#[test]
fn a_laden_worker_delivers_to_a_damaged_hall_before_it_would_repair_it() {
    let mut player = Player::at_home(RICH);
    let (hall, worker) = (player.all("hall")[0], player.all("worker")[0]);
    player.orders.selected = vec![worker];
    player.right_click(player.on("mine"));
    (0..400).find(|_| (player.wait(1), player.unit(worker).carried(Resource::Gold)).1 > 0).unwrap();
    player.arrange(|world| world.damage(hall, 100, None));
    player.right_click(player.on("hall"));
    assert_eq!(player.order_of("worker"), Some(Order::Deliver));
}

#[test]
fn soldiers_board_a_ship_leave_the_selection_and_are_put_ashore() {
    let mut player = Player::in_the_open("corsair", "");
    let sloop = player.spawn(ME, "raiding_sloop", 52, 10);
    for y in [9, 11] {
        player.spawn(ME, "harpooner", 45, y);
    }
    player.select(&["raiding_sloop"]);
    assert_eq!(player.obstacle("Unload"), "Nobody is inside");
    player.select(&["harpooner"]);
    player.orders.groups.set(0, &player.orders.selected, false);
    player.right_click(player.on("raiding_sloop"));
    player.wait(100);
    assert_eq!((player.orders.selected.len(), player.orders.groups.members(0).len()), (0, 2));

    player.select(&["raiding_sloop"]);
    assert_eq!(player.button("Unload").count, Some(2));
    player.press("Unload");
    player.click(ground(vec2(48.0, 30.0))).unwrap();
    player.wait(200);
    assert_eq!((player.unit(sloop).passengers().count(), player.all("harpooner").len()), (0, 2));
}

#[test]
fn workers_shelter_in_a_damaged_shanty_by_the_card_and_leave_it_at_a_press() {
    let mut player = Player::in_the_open("corsair", "");
    let shanty = player.spawn(ME, "shanty", 14, 10);
    player.spawn(ME, "chandlery", 14, 20);
    player.spawn(ME, "deckhand", 10, 10);
    player.arrange(|world| world.damage(shanty, 100, None));
    player.select(&["deckhand"]);
    player.press("Board");
    assert_eq!(player.click(player.on("chandlery")), Err(Refusal::WrongTarget));
    player.click(player.on("shanty")).unwrap();
    player.wait(40);
    assert_eq!(player.all("deckhand"), []);
    player.select(&["shanty"]);
    player.press("Unload");
    player.wait(5);
    assert_eq!(player.all("deckhand").len(), 1);
}

#[test]
fn spells_are_aimed_at_corpses_at_buildings_and_at_anyone() {
    let scry = "[ability.scry]\ntarget = 'any'\nrank = [{ range = 9, mana = 1, effects = [{ do = 'dispel' }] }]\n\
        [unit.sea_witch]\nmana_regeneration = 0\nabilities = ['raise_the_drowned', 'scry', 'homeward']\n\
        [ability.raise_the_drowned]\nautocast = 'off'";
    let mut player = Player::in_the_open("corsair", scry);
    let witch = player.spawn(ME, "sea_witch", 10, 10);
    let victim = player.spawn(ENEMY, "chaplain", 15, 10);
    player.spawn(ME, "shanty", 40, 40);
    player.research("deep_magic");
    player.wait(10);
    player.select(&["sea_witch"]);
    for name in ["chaplain", "sea_witch"] {
        player.press("Scry");
        player.click(player.on(name)).unwrap();
        player.wait(10);
    }
    assert_eq!(player.unit(witch).mana(), 148);

    player.press("Raise the drowned");
    let place = ground(player.on("chaplain").at);
    assert_eq!(player.click(place), Err(Refusal::NoCorpse));
    player.arrange(|world| world.kill(victim));
    player.wait(1);
    player.click(place).unwrap();
    player.wait(10);
    assert_eq!(player.all("drowned_sailor").len(), 1);

    player.press("Homeward");
    assert_eq!(player.click(player.on("drowned_sailor")), Err(Refusal::WrongTarget));
    player.click(player.on("shanty")).unwrap();
    player.wait(70);
    assert!(player.on("sea_witch").at.distance(player.on("shanty").at) < 6.0);
}

#[test]
fn an_attack_aimed_at_a_neutral_gate_strikes_it_and_one_aimed_at_a_mine_only_goes_there() {
    let mut player = Player::in_the_open("tercio", "");
    let gate = player.spawn(Owner::Nobody, "portcullis", 18, 10);
    player.spawn(Owner::Nobody, "mine", 10, 18);
    player.spawn(ME, "pikeman", 10, 10);
    player.wait(10);
    player.select(&["pikeman"]);
    player.press("Attack");
    player.click(player.on("portcullis")).unwrap();
    assert_eq!(player.order_of("pikeman"), Some(Order::Attack(gate)));
    player.press("Attack");
    player.click(player.on("mine")).unwrap();
    assert!(matches!(player.order_of("pikeman"), Some(Order::AttackMove(_))));
}

#[test]
fn in_an_attack_a_healer_keeps_up_and_heals_and_a_sapper_blows_himself_up() {
    let mut player = Player::in_the_open("corsair", "");
    let enemy = player.spawn(ENEMY, "hall", 30, 10);
    let names = ["sea_witch", "powder_monkey", "cutthroat", "harpooner"];
    let [witch, _, _, harpooner] = names.map(|name| player.spawn(ME, name, 14, 10));
    player.wait(10);
    player.select(&names);
    player.right_click(player.on("hall"));
    assert_eq!(player.order_of("cutthroat"), Some(Order::Attack(enemy)));
    player.arrange(|world| world.damage(harpooner, 150, None));
    player.wait(120);
    assert_eq!(player.all("powder_monkey"), []);
    assert!(player.unit(witch).mana() < 150);
    assert!((4.0..8.0).contains(&player.on("sea_witch").at.distance(player.on("hall").at)));
}

#[test]
fn a_healer_who_is_sent_with_an_attack_on_a_soldier_heals_the_front_line() {
    let mut player = Player::in_the_open("tercio", "");
    player.spawn(ENEMY, "knight", 34, 10);
    player.spawn(ME, "pikeman", 20, 10);
    let chaplain = player.spawn(ME, "chaplain", 8, 10);
    player.wait(10);
    player.select(&["pikeman", "chaplain"]);
    player.right_click(player.on("knight"));
    player.wait(200);
    assert!(player.unit(chaplain).mana() < 150);
}
