//! What the command card offers, and what its buttons do.

use macroquad::prelude::KeyCode;
use tercio::rts::{Goods, Owner};

use super::player::{ME, Player};
use crate::rts::card::Press;

fn prices(player: &Player, name: &str) -> Vec<String> {
    let prices = player.button(name).tooltip.prices(player.view().rules());
    prices.into_iter().map(|(_, amount)| amount).collect()
}

/// Those of `wanted` that the card shows, page by page, until it is back at the first.
fn on_all_pages(player: &mut Player, wanted: &[String]) -> Vec<String> {
    let (first, mut offered) = (player.names(), Vec::new());
    loop {
        offered.extend(
            player.names().iter().map(|it| it.to_lowercase()).filter(|it| wanted.contains(it)),
        );
        player.press("More");
        if player.names() == first {
            return offered;
        }
    }
}

#[test]
fn every_unit_of_a_long_list_is_on_some_page_under_a_key_of_its_own() {
    let names: Vec<_> = (0..20).map(|number| format!("soldier{number}")).collect();
    let tables: String = names.iter().map(|name| format!("[unit.{name}]\nspeed = 3\n")).collect();
    let mut player =
        Player::in_the_open("tercio", &format!("{tables}[unit.hall]\ntrains = {names:?}\n"));
    player.spawn(ME, "hall", 10, 10);
    player.select(&["hall"]);
    assert_eq!(on_all_pages(&mut player, &names), names);
}

#[test]
fn sixteen_abilities_fit_a_hero_with_full_pockets_a_worker_and_a_building() {
    let names: Vec<_> = (0..16).map(|number| format!("spell{number}")).collect();
    let rank = "rank = [{ effects = [{ do = 'heal', amount = 1 }] }]";
    let tables: String =
        names.iter().map(|name| format!("[ability.{name}]\ntarget = 'caster'\n{rank}\n")).collect();
    for unit in ["captain", "worker", "altar"] {
        let mut player = Player::in_the_open(
            "tercio",
            &format!("{tables}[unit.{unit}]\nabilities = {names:?}\n"),
        );
        let id = player.spawn(ME, unit, 10, 10);
        let ring = player.view().rules().item_type("ring").unwrap();
        (0..6).for_each(|_| _ = player.arrange(|world| world.grant_item(id, ring)));
        player.select(&[unit]);
        assert_eq!(on_all_pages(&mut player, &names), names, "{unit}");
    }
}

#[test]
fn every_built_in_type_has_a_card_with_all_its_abilities() {
    let rules = super::player::rules("");
    for kind in rules.unit_types() {
        let (mut player, name) =
            (Player::in_the_open("tercio", ""), rules.unit_name(kind).unwrap());
        player.spawn(ME, name, 48, 10);
        player.select(&[name]);
        let names = player.names();
        assert!(
            rules
                .unit(kind)
                .abilities
                .iter()
                .all(|it| names.contains(&rules.ability_title(it.id()))),
            "{name}"
        );
    }
}

#[test]
fn a_right_click_switches_autocast_for_the_whole_selection() {
    let mut player = Player::in_the_open("tercio", "");
    let chaplains = [10, 12].map(|x| player.spawn(ME, "chaplain", x, 10));
    let switches = |player: &Player| {
        chaplains.map(|it| player.unit(it).abilities().next().unwrap().autocast.unwrap())
    };
    player.orders.selected = vec![chaplains[1]];
    assert_eq!(player.button("Mend").autocast, Some(true));
    player.press_as("Mend", Press::Other);
    assert_eq!(switches(&player), [true, false]);
    player.select(&["chaplain"]);
    assert_eq!(player.button("Mend").autocast, Some(false));
    player.press_as("Mend", Press::Other);
    assert_eq!(switches(&player), [true, true]);
}

#[test]
fn a_greyed_spell_says_why_and_is_ready_if_any_caster_is() {
    let mut player = Player::in_the_open("tercio", "");
    let first = player.spawn(ME, "chaplain", 10, 10);
    player.select(&["chaplain"]);
    assert_eq!(player.button("Absolution").press(Press::Plain), Err("Needs: Litanies.".into()));
    player.research("litanies");
    player.arrange(|world| world.change_mana(first, -150));
    assert_eq!(player.obstacle("Absolution"), "Not enough mana");
    player.spawn(ME, "chaplain", 12, 10);
    player.select(&["chaplain"]);
    assert_eq!(player.obstacle("Absolution"), "");
}

#[test]
fn only_the_next_level_of_research_shows_and_no_key_moves() {
    let mut player = Player::in_the_open("corsair", "");
    player.spawn(ME, "chandlery", 10, 10);
    player.arrange(|world| world.grant(ME, 1000, 1000));
    player.select(&["chandlery"]);
    assert_eq!(player.names(), ["Keen edges", "Eel venom", "Dark lanterns"]);
    player.press("Keen edges");
    assert_eq!(player.obstacle("Keen edges"), "That is being researched");
    player.wait(810);
    assert_eq!(player.names(), ["Keen edges 2", "Eel venom", "Dark lanterns"]);
    assert_eq!(player.obstacle("Keen edges 2"), "Needs: Free port.");
    for name in ["keen_edges_2", "keen_edges_3"] {
        player.research(name);
    }
    assert_eq!((player.names().len(), player.key_of("Eel venom")), (2, KeyCode::W));
}

#[test]
fn a_hall_is_upgraded_from_its_card() {
    let mut player = Player::in_the_open("tercio", "");
    player.spawn(ME, "hall", 10, 10);
    player.arrange(|world| world.grant(ME, 1000, 1000));
    player.select(&["hall"]);
    assert_eq!(player.obstacle("Upgrade to Presidio"), "Needs: Barracks.");
    player.spawn(ME, "barracks", 20, 10);
    player.press("Upgrade to Presidio");
    player.wait(1210);
    assert_eq!(player.names(), ["Worker", "Rally"]);
    assert_eq!(player.messages, ["Presidio finished"]);
}

#[test]
fn a_neutral_shop_hires_out_for_its_whole_price_and_counts_down_to_the_next() {
    let mut player = Player::in_the_open("corsair", "");
    player.spawn(Owner::Nobody, "grog_shop", 20, 10);
    player.spawn(ME, "crows_nest", 20, 25);
    player.spawn(ME, "shanty", 10, 40);
    player.arrange(|world| world.grant(ME, 1000, 0));
    player.wait(10);
    player.select(&["grog_shop"]);
    assert_eq!(prices(&player, "Hire Buccaneer"), ["100", "45 Plunder", "3"]);
    assert_eq!(player.obstacle("Hire Buccaneer"), "One of your units must stand near");
    player.spawn(ME, "deckhand", 16, 10);
    assert_eq!(player.obstacle("Hire Buccaneer"), "Not enough plunder");
    assert_eq!(player.obstacle("Boots"), "A hero must stand near");
    let plunder = player.view().rules().resource("plunder").unwrap();
    player.arrange(|world| world.grant_goods(ME, Goods::default().with(plunder, 80)));
    player.press("Hire Buccaneer");
    assert_eq!(
        (player.all("buccaneer").len(), player.button("Hire Buccaneer").wait_seconds),
        (1, 25)
    );
}

#[test]
fn an_item_shows_its_charges_and_its_cooldown() {
    let mut player = Player::in_the_open("corsair", "");
    let hero = player.spawn(ME, "commodore", 10, 10);
    let dressings = player.view().rules().item_type("field_dressings").unwrap();
    player.arrange(|world| {
        (world.grant_item(hero, dressings).unwrap(), world.damage(hero, 300, None))
    });
    player.select(&["commodore"]);
    assert_eq!(player.button("Field dressings").count, Some(3));
    player.press("Field dressings");
    player.click(player.on("commodore")).unwrap();
    player.wait(5);
    assert_eq!(player.button("Field dressings").count, Some(2));
    assert_eq!(player.obstacle("Field dressings"), "That is not ready yet");
}

#[test]
fn one_key_opens_and_closes_all_the_selected_gates() {
    let mut player = Player::in_the_open("tercio", "");
    for x in [10, 13] {
        player.spawn(ME, "portcullis", x, 10);
    }
    player.select(&["portcullis"]);
    let key = player.key_of("Open");
    player.press("Open");
    assert_eq!((player.all("raised_portcullis").len(), player.key_of("Close")), (2, key));
    player.press("Close");
    assert_eq!(player.all("portcullis").len(), 2);
}

#[test]
fn names_and_descriptions_are_shown_as_they_were_written() {
    let changes = "[resource.oil]\nname = 'Crude_oil'\n\
        [unit.worker]\nname = 'iPeon_{0}'\ndescription = 'a_b {c}'\ncost = { oil = 3 }";
    let mut player = Player::in_the_open("tercio", changes);
    player.spawn(ME, "hall", 10, 10);
    player.arrange(|world| world.grant(ME, 100, 0));
    player.select(&["hall"]);
    assert_eq!(player.button("iPeon_{0}").tooltip.description, "a_b {c}");
    assert_eq!(prices(&player, "iPeon_{0}"), ["60", "3 Crude_oil", "1"]);
    assert_eq!(player.obstacle("iPeon_{0}"), "Not enough crude_oil");
}

#[test]
fn only_a_unit_that_some_carrier_takes_is_offered_to_board() {
    let mut player = Player::in_the_open("corsair", "unit.ogre.bulk = 9");
    for (name, can_board) in
        [("cutthroat", true), ("falcon", false), ("war_balloon", false), ("ogre", false)]
    {
        player.spawn(ME, name, 10, 10);
        player.select(&[name]);
        assert_eq!(player.names().contains(&"Board".into()), can_board, "{name}");
    }
}

#[test]
fn a_selection_that_cannot_walk_is_offered_neither_move_nor_patrol() {
    let mut player = Player::in_the_open("tercio", "unit.chaplain.speed = 0");
    player.spawn(ME, "chaplain", 10, 10);
    player.spawn(ME, "pikeman", 12, 10);
    player.select(&["chaplain"]);
    assert_eq!(player.names()[..3], ["Attack", "Stop", "Hold"]);
    assert!(!player.names().contains(&"Patrol".into()));
    player.select(&["chaplain", "pikeman"]);
    assert_eq!((player.key_of("Move"), player.key_of("Mend")), (KeyCode::M, KeyCode::Q));
}
