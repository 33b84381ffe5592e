//! The top bar, the standings, the night, and the bars of casts.

use macroquad::prelude::vec2;
use tercio::rts::{Goods, TICK_RATE};

use super::player::{ENEMY, ME, Player, ground, rules};
use crate::rts::casts::Casts;
use crate::rts::daylight::darkness;
use crate::rts::resource_bar::ResourceBar;
use crate::rts::standings;

fn top_bar(player: &Player) -> Vec<String> {
    let entries = ResourceBar::default().entries(&player.view());
    entries.into_iter().map(|it| format!("{}: {}", it.tooltip.name, it.text)).collect()
}

#[test]
fn the_top_bar_has_the_resources_that_a_faction_spends_or_holds() {
    let plain = ["Day: 4:00", "Gold: 0", "Lumber: 0", "Supply: 0 / 0", "Upkeep: No upkeep"];
    let mut player = Player::in_the_open("tercio", "");
    assert_eq!(top_bar(&player), plain);
    assert_eq!(top_bar(&Player::in_the_open("corsair", ""))[3], "Plunder: 0");
    let plunder = player.view().rules().resource("plunder").unwrap();
    player.arrange(|world| world.grant_goods(ME, Goods::default().with(plunder, 7)));
    assert_eq!(top_bar(&player)[3], "Plunder: 7");
}

#[test]
fn the_top_bar_shows_night_and_upkeep_only_under_rules_that_have_them() {
    let mut player = Player::in_the_open("tercio", "[game]\nday = 1\n[unit.pikeman]\nsupply = 61");
    player.spawn(ME, "pikeman", 10, 10);
    player.wait(20);
    let bar = top_bar(&player);
    assert_eq!([&bar[0], &bar[4]], ["Night: 2:00", "Upkeep: Upkeep 20%"]);
    let player = Player::in_the_open("tercio", "[game]\nnight = 0\nupkeep = []\nat_night = {}");
    assert_eq!(top_bar(&player), ["Gold: 0", "Lumber: 0", "Supply: 0 / 0"]);
}

#[test]
fn the_field_darkens_towards_night_and_clears_towards_day() {
    let rules = rules("");
    let at = |second: u32| darkness(rules.game(), second * u32::from(TICK_RATE));
    assert_eq!([0, 232, 236, 240, 352, 356, 360].map(at), [0.0, 0.0, 0.5, 1.0, 1.0, 0.5, 0.0]);
}

#[test]
fn a_cast_time_fills_the_bar_and_a_channel_drains_it() {
    let storm = "[unit.chaplain]\nabilities = ['storm']\n[ability.storm]\ntarget = 'point'\n\
        rank = [{ range = 9, cast_time = 1, channel = 2, effects = [{ do = 'damage', amount = 1, radius = 2 }] }]";
    let (mut player, mut casts) = (Player::in_the_open("tercio", storm), Casts::default());
    let caster = player.spawn(ME, "chaplain", 10, 10);
    player.select(&["chaplain"]);
    player.press("Storm");
    player.click(ground(vec2(14.0, 10.0))).unwrap();
    let watch = |_| {
        casts.begin_frame();
        let share = casts.watch(&player.view(), &player.unit(caster));
        player.wait(1);
        share
    };
    let shares: Vec<f32> = (0..100).filter_map(watch).collect();
    assert_eq!(shares.len(), 60);
    assert_eq!([0, 10, 20, 40].map(|tick| shares[tick]), [0.0, 0.5, 1.0, 0.5]);
}

#[test]
fn the_standings_name_factions_and_show_only_the_resources_that_the_view_knows_of() {
    let mut player = Player::in_the_open("corsair", "");
    let plunder = player.view().rules().resource("plunder").unwrap();
    player.arrange(|world| world.grant_goods(ENEMY, Goods::default().with(plunder, 7)));
    let all = standings::columns(&player.scene.rts().view_all());
    assert_eq!(all[0], ["Faction", "Corsair", "Corsair", "Corsair"]);
    assert_eq!(all[3], ["Plunder", "0", "7", "0"]);
    assert_eq!(standings::columns(&player.view())[3], ["Supply", "0", "0"]);
}
