//! Battles that have the size and the formation of the standard one, and other units.

use tercio::SeatId;
use tercio::math::{Fx, Pos};
use tercio::rts::{
    AbilityType, Command, Map, Order, Rules, Scene, TICK_RATE, Target, UnitId, UnitType,
};

use crate::timing::Timing;
use crate::workloads::{Farms, TICKS, order, sandbox_under};

const FILES: i32 = 250;
const RANKS: i32 = 20;

/// The standard battle's soldier, and a unit of the greatest width.
const SOLDIER_AND_GIANT: &str = "
[unit.soldier]
radius = 0.5
speed = 3.75
health = 300
sight = 25
attack = { range = 12.5, cooldown = 1, projectile_speed = 37.5, damage = [8, 12] }

[unit.giant]
radius = 2
speed = 3.75
health = 300
sight = 25
";

/// Each faction's ranks from the front, repeated to fill its block.
const ROSTERS: [[&str; 10]; 2] = [
    [
        "pikeman", "pikeman", "knight", "archer", "chaplain", "archer", "pikeman", "falcon",
        "archer", "cannon",
    ],
    [
        "buccaneer",
        "cutthroat",
        "reef_crab",
        "harpooner",
        "sea_witch",
        "harpooner",
        "powder_monkey",
        "war_balloon",
        "harpooner",
        "carronade",
    ],
];
/// Each faction's hero, and the spell that it is told to cast.
const HEROES: [(&str, &str); 2] = [("captain", "hammer"), ("commodore", "forked_lightning")];

/// Two blocks of 5,000 units attack-move through each other. `kind` gives the type for a seat, a
/// rank and a file.
fn blocks(rules: Rules, kind: impl Fn(usize, i32, i32) -> UnitType) -> Scene<Farms> {
    let mut scene = sandbox_under(Map::open(510, 200), rules);
    for (seat, forward) in [(SeatId(0), 1), (SeatId(1), -1)] {
        let units: Vec<UnitId> = scene.rts_mut().arrange(|world| {
            let spawn = |index: i32| {
                let (rank, file) = (index / FILES, index % FILES);
                let x = Fx::from_int(37) + Fx::ratio(7 * file, 4);
                let y = Fx::from_int(100) - Fx::ratio(100 + 7 * rank, 4) * forward;
                world.spawn(seat, kind(seat.index(), rank, file), Pos::new(x, y))
            };
            (0..FILES * RANKS).filter_map(spawn).collect()
        });
        order(&mut scene, seat, &units, Order::AttackMove(Pos::from_ints(255, 100 + forward * 52)));
    }
    scene
}

/// A battle of soldiers, with so many units of radius 2 in a far corner.
pub fn with_giants(count: u32) -> Timing {
    let rules = Rules::parse("giant", SOLDIER_AND_GIANT.as_bytes()).expect("they are valid");
    let [soldier, giant] = ["soldier", "giant"].map(|name| rules.unit_type(name).expect("it is"));
    let mut scene = blocks(rules, |_, _, _| soldier);
    scene.rts_mut().arrange(|it| it.spawn_group(SeatId(0), giant, Pos::from_ints(5, 5), count));
    Timing::of(scene, TICKS, |_| ())
}

/// The two built-in factions, with all their research. Each has ten heroes with every ability, who
/// cast at the nearest enemy once a second. Other spells are cast by the units themselves. It is
/// `None` under rules that lack a faction.
pub fn mixed() -> Option<Timing> {
    let rules = Rules::built_in();
    let kind = |name: &str| rules.unit_type(name);
    let heroes = [kind(HEROES[0].0)?, kind(HEROES[1].0)?];
    let mut scene = blocks(rules.clone(), |seat, rank, file| match (rank, file % 25) {
        (3, 12) => heroes[seat],
        _ => kind(ROSTERS[seat][rank as usize % 10]).expect("it is a built-in type"),
    });
    let mut casters: Vec<(SeatId, UnitId, AbilityType)> = Vec::new();
    for (seat, (_, spell)) in [SeatId(0), SeatId(1)].into_iter().zip(HEROES) {
        let (view, spell) = (scene.rts().view(seat), rules.ability_type(spell)?);
        let own = view.own_units().filter(|it| it.kind() == heroes[seat.index()]);
        casters.extend(own.map(|it| (seat, it.id(), spell)));
        scene.rts_mut().arrange(|world| {
            rules.research_types().for_each(|research| world.grant_research(seat, research));
        });
    }
    for &(seat, hero, _) in &casters {
        scene.rts_mut().arrange(|world| world.grant_experience(hero, 100_000));
        rules
            .ability_types()
            .for_each(|it| scene.command(seat, Command::Learn { hero, ability: it }));
    }
    Some(Timing::of(scene, TICKS, |scene| {
        let (seat, hero, spell) = casters[scene.ticks() as usize % usize::from(TICK_RATE)];
        if let Some(enemy) = nearest_enemy(scene, hero) {
            order(scene, seat, &[hero], Order::Cast(spell, Target::Unit(enemy)));
        }
    }))
}

fn nearest_enemy(scene: &Scene<Farms>, hero: UnitId) -> Option<UnitId> {
    let view = scene.rts().view_all();
    let (here, owner) = view.unit(hero).map(|it| (it.position(), it.owner()))?;
    let near = view.units().filter(|it| it.position().is_within(Fx::from_int(12), here));
    let enemies = near.filter(|it| it.owner() != owner);
    Some(enemies.min_by_key(|it| it.position().distance(here))?.id())
}
