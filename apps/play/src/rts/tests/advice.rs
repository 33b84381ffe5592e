//! The hints, the warning of an abandoned building, and a watcher's tables.

use macroquad::prelude::vec2;
use tercio::rts::TICK_RATE;

use super::player::{ME, Player, ground};
use crate::rts::hints;
use crate::rts::survey::Survey;
use crate::rts::tables::{Table, rows};

const SECOND: usize = TICK_RATE as usize;

fn hint(player: &Player) -> String {
    let mut survey = Survey::default();
    survey.update(&player.view());
    hints::next(&player.view(), &survey, "F4").unwrap()
}

#[test]
fn each_hint_gives_way_to_the_next_once_it_is_followed() {
    let mut player = Player::at_home("");
    assert!(hint(&player).contains("right-click the gold mine"));
    player.select(&["worker"]);
    let mine = player.view().units().find(|it| it.rules().mine.is_some()).unwrap();
    player.right_click(player.on(player.view().rules().unit_name(mine.kind()).unwrap()));
    assert!(hint(&player).starts_with("More workers"));
    player.select(&["hall"]);
    player.press("Worker");
    assert!(hint(&player).contains("right-click a tree"));
}

#[test]
fn a_building_whose_builder_has_left_is_found_abandoned_once() {
    let (mut player, mut survey) = (Player::in_the_open("tercio", ""), Survey::default());
    player.spawn(ME, "worker", 10, 10);
    player.arrange(|world| world.grant(ME, 1_000, 1_000));
    player.select(&["worker"]);
    player.press("Build");
    player.press("Barracks");
    player.click(ground(vec2(14.0, 10.0))).unwrap();
    let mut found_in = |player: &mut Player, seconds| {
        let second = |_| {
            player.wait(SECOND);
            survey.update(&player.view())
        };
        (0..seconds).flat_map(second).collect::<Vec<_>>()
    };
    assert_eq!(found_in(&mut player, 15), []);
    player.right_click(ground(vec2(30.0, 30.0)));
    assert_eq!(found_in(&mut player, 30), player.all("barracks"));
}

#[test]
fn the_tables_count_soldiers_and_what_is_being_made() {
    let mut player = Player::in_the_open("tercio", "");
    for (name, x) in [("hall", 10), ("pikeman", 20), ("pikeman", 22), ("worker", 24)] {
        player.spawn(ME, name, x, 10);
    }
    player.arrange(|world| world.grant(ME, 1_000, 1_000));
    player.select(&["hall"]);
    player.press("Worker");
    let own_row = |table| {
        let (_, tiles) = rows(&player.scene.rts().view_all(), table).swap_remove(ME.index());
        tiles.into_iter().map(|it| format!("{} {}", it.count, it.name)).collect::<Vec<_>>()
    };
    assert_eq!([Table::Army, Table::Production].map(own_row), [["2 Pikeman"], ["1 Worker"]]);
}
