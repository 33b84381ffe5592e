//! Sight, teams, and what a player knows.

use tercio_core::{Dice, Seat, Start};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Command, Order, Owner, Refusal, Selection, Setup, TICK_RATE, Target, Tile};

use crate::field::{BLUE, Field, GREEN, RED, at, open, rules};

#[test]
fn a_unit_sees_a_disc() {
    let mut field = Field::new();
    field.spawn(RED, "dummy", 30, 20);
    for cell in open().bounds().cells() {
        let (square, seen) =
            (cell.distance_squared(Cell::new(30, 20)), field.view(RED).is_visible(cell));
        assert!(if square <= 12 * 12 { seen } else { square < 13 * 13 || !seen }, "{cell}");
        assert!(!field.view(BLUE).is_visible(cell));
    }
}

#[test]
fn cliffs_and_trees_block_sight_but_not_a_flyers_and_water_does_not() {
    let cases = [
        (Tile::Cliff, "dummy", false),
        (Tile::Tree, "dummy", false),
        (Tile::Water, "dummy", true),
        (Tile::Cliff, "bird", true),
    ];
    for (tile, looker, sees) in cases {
        let mut field = Field::on(open().with_tiles(Rect::new(14, 5, 1, 11), tile), "");
        field.spawn(RED, looker, 10, 10);
        let hidden = field.spawn(BLUE, "dummy", 18, 10);
        assert_eq!(field.view(RED).unit(hidden).is_some(), sees, "{tile:?}, {looker}");
        assert!(field.view(RED).is_visible(Cell::new(14, 10)), "the wall itself shows");
    }
}

#[test]
fn sight_is_the_same_in_a_mirror() {
    let mirrors: [fn(Cell) -> Cell; 4] = [
        |cell| cell,
        |cell| Cell::new(63 - cell.x, cell.y),
        |cell| Cell::new(cell.x, 47 - cell.y),
        |cell| Cell::new(63 - cell.x, 47 - cell.y),
    ];
    for seed in 0..20 {
        let mut dice = Dice::new(seed, 0);
        let source = Cell::new(dice.between(5, 58), dice.between(5, 42));
        let rocks: Vec<_> =
            open().bounds().cells().filter(|&cell| dice.below(12) == 0 && cell != source).collect();
        let seen = mirrors.map(|mirror| {
            let rock = |map: tercio_rts::Map, &cell: &Cell| {
                map.with_tiles(Rect::around(mirror(cell), 1), Tile::Cliff)
            };
            let mut field = Field::on(rocks.iter().fold(open(), rock), "");
            field.spawn(RED, "dummy", mirror(source).x, mirror(source).y);
            open()
                .bounds()
                .cells()
                .filter(|&cell| field.view(RED).is_visible(mirror(cell)))
                .collect::<Vec<_>>()
        });
        assert!(seen[0].len() > 20 && seen.iter().all(|cells| *cells == seen[0]), "seed {seed}");
    }
}

#[test]
fn ground_stays_explored_but_the_units_on_it_are_hidden_again() {
    let mut field = Field::new();
    let (scout, enemy) = (field.spawn(RED, "dummy", 10, 10), field.spawn(BLUE, "dummy", 5, 10));
    field.order(&[scout], Order::Move(at(40, 10))).unwrap();
    field.wait(7);
    let view = field.view(RED);
    assert!(view.is_explored(Cell::new(5, 10)) && !view.is_visible(Cell::new(5, 10)));
    assert!(!view.is_explored(Cell::new(40, 40)));
    assert!(view.unit(enemy).is_none() && view.units().count() == 1);
}

#[test]
fn a_building_is_remembered_until_its_place_is_seen_empty() {
    let mut field = Field::new();
    let (scout, farm) = (field.spawn(RED, "soldier", 14, 10), field.spawn(BLUE, "farm", 5, 10));
    field.spawn(BLUE, "farm", 5, 44);
    let remembered =
        |field: &Field| field.view(RED).remembered().map(|it| it.id).collect::<Vec<_>>();
    assert_eq!(remembered(&field), []);
    field.order(&[scout], Order::Move(at(40, 10))).unwrap();
    field.wait(7);
    assert_eq!(remembered(&field), [farm]);
    field.kill(farm);
    assert_eq!(remembered(&field), [farm], "its fall is not seen");
    assert_eq!(field.order(&[scout], Order::Attack(farm)), Ok(()));
    field.wait(7);
    assert_eq!(remembered(&field), []);
}

#[test]
fn a_remembered_building_is_as_good_a_target_when_it_has_fallen_unseen() {
    let answers = |is_gone: bool| {
        let mut field = Field::new();
        let (hero, hall) = (field.spawn(RED, "hero", 14, 10), field.spawn(RED, "hall", 50, 30));
        let (farm, shop) = (field.spawn(BLUE, "farm", 5, 10), field.spawn(BLUE, "shop", 5, 14));
        field.spawn(BLUE, "farm", 5, 44);
        let (bolt, item) = (field.ability("bolt"), field.item("potion"));
        field.command(RED, Command::Learn { hero, ability: bolt }).unwrap();
        field.order(&[hero], Order::Move(at(40, 10))).unwrap();
        field.wait(7);
        if is_gone {
            [farm, shop].into_iter().for_each(|building| field.kill(building));
        }
        assert_eq!((field.view(RED).remembered().count(), field.is_alive(shop)), (2, !is_gone));
        let target = Target::Unit(farm);
        [
            field.command(RED, Command::Buy { hero, shop, item }),
            field.command(RED, Command::Rally { building: hall, target }),
            field.order(&[hero], Order::Cast(bolt, target)),
            field.order(&[hero], Order::Attack(farm)),
            field.order(&[hero], Order::Follow(farm)),
            field.order(&[hero], Order::Construct(farm)),
        ]
    };
    assert_eq!(answers(true), answers(false));
}

#[test]
fn what_is_not_seen_cannot_be_targeted() {
    let mut field = Field::new();
    let (hero, building) = (field.spawn(RED, "hero", 10, 10), field.spawn(RED, "hall", 5, 20));
    let (enemy, farm) = (field.spawn(BLUE, "dummy", 50, 10), field.spawn(BLUE, "farm", 50, 30));
    let bolt = field.ability("bolt");
    field.command(RED, Command::Learn { hero, ability: bolt }).unwrap();
    for order in [
        Order::Attack(enemy),
        Order::Attack(farm),
        Order::Follow(enemy),
        Order::Cast(bolt, Target::Unit(enemy)),
    ] {
        assert_eq!(field.order(&[hero], order), Err(Refusal::NotVisible));
    }
    let rally = Command::Rally { building, target: Target::Unit(enemy) };
    assert_eq!(field.command(RED, rally), Err(Refusal::NotVisible));
    field.kill(enemy);
    assert_eq!(
        field.order(&[hero], Order::Attack(enemy)),
        Err(Refusal::NotVisible),
        "nor is its death told"
    );
}

#[test]
fn units_do_not_shoot_at_what_a_cliff_hides_until_a_friend_spots_it() {
    let mut field = Field::on(open().with_tiles(Rect::new(13, 0, 1, 48), Tile::Cliff), "");
    field.spawn(RED, "archer", 10, 10);
    let enemy = field.spawn(BLUE, "dummy", 16, 10);
    field.wait(3);
    assert_eq!(field.wounds(enemy), 0);
    field.spawn(RED, "bird", 10, 14);
    field.until(2, |field| field.wounds(enemy) > 0);
}

#[test]
fn allies_share_sight_and_keep_the_peace_but_not_each_others_units() {
    let seats = [7, 7, 3].map(|team| Seat::new("", team));
    let mut field = Field::of(
        Setup::new(open(), rules("")).sandbox(),
        &Start::new(1, TICK_RATE).with_seats(seats),
    );
    let (own, ally) = (field.spawn(RED, "soldier", 10, 10), field.spawn(BLUE, "soldier", 11, 10));
    field.spawn(BLUE, "dummy", 50, 30);
    let enemy = field.spawn(GREEN, "dummy", 55, 30);
    field.wait(3);
    assert_eq!((field.wounds(own), field.wounds(ally)), (0, 0));
    let view = field.view(RED);
    assert!(view.unit(enemy).is_some());
    let hostile =
        [BLUE.into(), GREEN.into(), Owner::Creeps, Owner::Nobody].map(|it| view.is_hostile(it));
    assert_eq!(hostile, [false, true, true, false]);
    field.command(RED, Command::select(Selection(0), [ally])).unwrap();
    assert_eq!(
        field.command(RED, Command::order(Selection(0), Order::Hold)),
        Err(Refusal::NothingSelected)
    );
}

#[test]
fn a_homing_shot_does_not_show_where_its_target_has_gone() {
    let mut field = Field::with("[unit.slinger]\nattack = { range = 9, projectile_speed = 2 }");
    field.spawn(RED, "slinger", 10, 10);
    let target = field.target(18, 10);
    field.wait(1);
    field.arrange(|world| world.teleport(target, at(50, 40)));
    let height = |view: tercio_rts::View<'_>| view.projectiles().next().unwrap().position.y;
    assert_eq!(height(field.view(RED)), at(10, 10).y);
    assert!(height(field.scene.rts().view_all()) > at(10, 11).y);
}
