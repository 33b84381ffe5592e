//! Legal matches that ask for far more than any game does, beside a battle of plain archers.

use tercio::math::{Fx, Pos};
use tercio::nav::Cell;
use tercio::rts::{
    Command, Map, MapObject, Order, Rules, Scene, Selection, Setup, TICK_RATE, Target, UnitId,
    World,
};
use tercio::{SeatId, Start};

use crate::timing::Timing;

/// How long each match is played.
const SECONDS: u32 = 10;
const SEATS: [SeatId; 2] = [SeatId(0), SeatId(1)];

/// A match, and the commands that are given in each of its ticks.
struct Cliff {
    scene: Scene,
    commands: Vec<(SeatId, Command)>,
}

impl Cliff {
    fn time(self) -> Timing {
        Timing::of(self.scene, SECONDS * u32::from(TICK_RATE), |scene| {
            self.commands.iter().for_each(|(seat, it)| scene.command(*seat, it.clone()));
        })
    }

    /// Open ground with two seats. `rules` follow the keys of the archer.
    fn on(map: Map, rules: &str) -> Self {
        Self::seated(map, rules, 2)
    }

    fn seated(map: Map, rules: &str, seats: u16) -> Self {
        let text = format!("[unit.archer]\n{ARCHER}\n{rules}");
        let rules = Rules::parse("cliff", text.as_bytes()).unwrap_or_else(|it| panic!("{it}"));
        let start = Start::new(1, TICK_RATE).with_players(seats);
        let scene = Scene::new(Setup::new(map, rules).sandbox(), &start).expect("it is legal");
        Self { scene, commands: Vec::new() }
    }

    fn with(mut self, change: impl FnOnce(&mut World)) -> Self {
        self.scene.rts_mut().arrange(change);
        self
    }

    /// Two packed armies of archers that attack-move at each other, and are soon in range.
    fn battle(units: u32, rules: &str) -> Self {
        let apart = (units / 6).isqrt() as i32 + 6;
        Self::on(Map::open(800, 600), rules).with(|world| {
            for (seat, side) in SEATS.into_iter().zip([-1, 1]) {
                let ids = group(world, seat, "archer", at(400 + side * apart, 300), units / 2);
                order(world, &ids, Order::AttackMove(at(400 - side * apart, 300)));
            }
        })
    }

    /// A battle of 10,000 archers that each have this ability.
    fn casters(ability: &str) -> Self {
        Self::battle(10_000, &format!("abilities = 'it'\n[ability.it]\n{ability}"))
    }

    fn triggered(on: &str, effect: &str) -> Self {
        Self::casters(&format!(
            "target = 'passive'\nrank.triggers = {{ on = {on}, effects = {effect} }}"
        ))
    }
}

/// They are tough, so that few die while they are timed.
const ARCHER: &str = "speed = 3\nsight = 14\nhealth = 100000000\nexperience = 1000
attack.range = 12\nattack.damage = [8, 12]\nattack.projectile_speed = 30";
const HOUSE: &str = "[unit.house]\nfootprint = 2\nsight = 4\naccepts = 'gold'\ntrains = 'page'
[unit.page]\nspeed = 3\ntime = 1\nhealth = 100000000\ngather = { gold = 10, gold_time = 0.05 }
[unit.mine]\nfootprint = 3\nmine.gold = 1000000000";

fn at(x: i32, y: i32) -> Pos {
    Cell::new(x, y).centre()
}

/// Cells in rows of 200 from (20, 20), `step` apart.
fn lattice(count: i32, step: i32) -> impl Iterator<Item = Cell> {
    (0..count).map(move |it| Cell::new(20 + it % 200 * step, 20 + it / 200 * step))
}

fn group(world: &mut World, seat: SeatId, name: &str, at: Pos, count: u32) -> Vec<UnitId> {
    world.spawn_group(seat, world.rules().unit_type(name).expect("the rules have it"), at, count)
}

fn one(world: &mut World, seat: SeatId, name: &str, at: Pos) -> UnitId {
    let kind = world.rules().unit_type(name).expect("the rules have it");
    world.spawn(seat, kind, at).expect("there is room")
}

fn order(world: &mut World, units: &[UnitId], order: Order) {
    world.order(units, order, false).expect("they can follow it");
}

fn houses(world: &mut World) -> Vec<UnitId> {
    lattice(5000, 5).map(|it| one(world, SEATS[0], "house", it.centre())).collect()
}

fn waves(count: usize, size: u32, places: impl Iterator<Item = (Cell, Cell)>) -> Cliff {
    let map = places.fold(Map::open(1400, 1400), |map, (from, to)| {
        map.with_object(MapObject::new("gate", from)).with_object(MapObject::new("keep", to))
    });
    let wave = format!("[[wave]]\nfirst = 0\nfrom = 'gate'\nto = 'keep'\nunits.archer = {size}\n");
    Cliff::on(map, &wave.repeat(count))
}

/// One archer that sets these effects off after a second.
fn lone_caster(effects: &str) -> Cliff {
    let rules = format!(
        "[unit.mage]\nabilities = 'it'\n[ability.it]\ntarget = 'passive'\nrank.cooldown = 999
        rank.triggers = {{ on = 'every', effects = [{effects}] }}"
    );
    Cliff::on(Map::open(1400, 1400), &rules)
        .with(|world| _ = one(world, SEATS[0], "mage", at(700, 700)))
}

/// A name, and how to set the match up. The first is what the others are compared with.
type Case = (&'static str, fn() -> Cliff);

const CASES: &[Case] = &[
    ("10,000 plain archers", || Cliff::battle(10_000, "")),
    ("100,000 plain archers", || Cliff::battle(100_000, "")),
    ("An aura of radius 100 on 10,000", || {
        Cliff::casters(
            "target = 'passive'\nrank.effects = { do = 'aura', radius = 100, add.armour = 1 }",
        )
    }),
    ("64 such auras on 10,000", || {
        let auras = "{ do = 'aura', radius = 100, add.armour = 1 },".repeat(64);
        Cliff::casters(&format!("target = 'passive'\nrank.effects = [{auras}]"))
    }),
    ("64 timers that give statuses on 10,000", || {
        let timer = "{ on = 'every', effects = { do = 'modifier', seconds = 2, add.armour = 1 } },";
        Cliff::casters(&format!("target = 'passive'\nrank.triggers = [{}]", timer.repeat(64)))
    }),
    ("A splash of radius 100 on 10,000", || Cliff::battle(10_000, "attack.splash = 100")),
    ("The same with range 100", || {
        let far = "[unit.gun]\nhealth = 100000000\nsight = 63\nattack = { range = 100, damage = 9, splash = 100, cooldown = 0.05 }";
        Cliff::on(Map::open(400, 400), far).with(|world| {
            SEATS
                .into_iter()
                .zip([155, 245])
                .for_each(|(seat, x)| _ = group(world, seat, "gun", at(x, 200), 5000));
        })
    }),
    ("100 waves of 10,000 at once", || {
        waves(100, 10_000, [(Cell::new(700, 700), Cell::new(20, 20))].into_iter())
    }),
    ("100 summons of 10,000 at once", || {
        lone_caster(&"{ do = 'summon', unit = 'archer', amount = 10000 },".repeat(100))
    }),
    ("A wave from 30,000 sources to 30,000 goals", || {
        waves(1, 1, lattice(30_000, 3).map(|it| (it, Cell::new(it.x + 700, it.y + 700))))
    }),
    ("10,000 that burn all within 100 cells in each tick", || {
        Cliff::triggered("'every', every = 0.05", "{ do = 'damage', amount = 1, radius = 100 }")
    }),
    ("10,000 that burn all within 3 cells each second", || {
        Cliff::triggered(
            "'every'",
            "{ do = 'damage', amount = 1, radius = 3, affects = 'everyone' }",
        )
    }),
    ("10,000 whose hits jump 100 times", || {
        Cliff::triggered("'hit'", "{ do = 'damage', amount = 1, jumps = 100, jump_range = 100 }")
    }),
    ("10,000 that change form each second", || {
        Cliff::triggered("'every'", "{ do = 'morph', unit = 'archer', seconds = 0.5 }")
    }),
    ("10,000 that explode as they die", || {
        Cliff::triggered(
            "'death'",
            "{ do = 'damage', share_of_health = 1, radius = 100, affects = 'everyone' }",
        )
        .with(|world| {
            let keg = one(world, SEATS[0], "archer", at(400, 300));
            world.limit_life(keg, Fx::ONE);
        })
    }),
    ("10,000 that heal by themselves", || {
        Cliff::casters(
            "target = 'ally'\nautocast = 'on'\nrank = { range = 8, cooldown = 1, effects = { do = 'heal', amount = 5 } }",
        )
    }),
    ("10,000 that cast at an area by themselves", || {
        Cliff::casters(
            "target = 'point'\nautocast = 'on'\nrank = { range = 100, effects = { do = 'damage', amount = 5, radius = 100 } }",
        )
    }),
    ("10,000 invisible detectors", || Cliff::battle(10_000, "flags = 'invisible'\ndetection = 63")),
    ("10,000 heroes, of whom half fall", || {
        Cliff::battle(10_000, "hero = {}").with(|world| {
            let ids: Vec<_> = world.view().units().map(|it| it.id()).collect();
            ids.into_iter().for_each(|it| world.damage(it, 99_999_990, None));
        })
    }),
    ("A teleport of 10,000 to one point", || {
        let spell =
            "[ability.it]\ntarget = 'point'\nrank.effects = { do = 'teleport', radius = 100 }";
        let rules = format!("[unit.mage]\nabilities = 'it'\n{spell}\nrank.range = 6000");
        let mut cliff = Cliff::on(Map::open(800, 600), &rules);
        let (mage, spell) = cliff.scene.rts_mut().arrange(|world| {
            group(world, SEATS[0], "archer", at(100, 100), 10_000);
            (
                one(world, SEATS[0], "mage", at(100, 100)),
                world.rules().ability_type("it").expect("it is there"),
            )
        });
        cliff.scene.command(SEATS[0], Command::select(Selection(0), [mage]));
        cliff.scene.command(
            SEATS[0],
            Command::order(Selection(0), Order::Cast(spell, Target::Point(at(600, 400)))),
        );
        cliff
    }),
    ("10,000 unarmed under fire", || {
        let gun = "[unit.gun]\nsight = 63\nattack = { range = 100, damage = 1, splash = 100, cooldown = 0.05 }";
        Cliff::on(Map::open(110, 110), &format!("{HOUSE}\n{gun}")).with(|world| {
            one(world, SEATS[1], "gun", at(55, 55));
            group(world, SEATS[0], "page", at(55, 55), 10_000);
        })
    }),
    ("A squad of 10,000, half of it unarmed", || {
        Cliff::on(Map::open(600, 600), HOUSE).with(|world| {
            let ids = ["archer", "page"].map(|it| group(world, SEATS[0], it, at(300, 300), 5000));
            order(world, &ids.concat(), Order::AttackMove(at(340, 300)));
        })
    }),
    ("20,000 groups of five that arrive at once", || {
        Cliff::on(Map::open(2100, 1100), "").with(|world| {
            for Cell { x, y } in lattice(20_000, 10) {
                let ids =
                    [0, 1, 2, 3, 4].map(|it| one(world, SEATS[0], "archer", at(x + it, y + it)));
                order(world, &ids, Order::Move(at(x + 2, y + 2)));
            }
        })
    }),
    ("400 orders to 10,000 in each tick", || {
        let mut cliff = Cliff::battle(20_000, "");
        let all = Command::SelectBox { selection: Selection(0), from: at(0, 0), to: at(799, 599) };
        cliff.scene.command(SEATS[0], all);
        let march = |it| (SEATS[0], Command::order(Selection(0), Order::Move(at(it, 20))));
        Cliff { commands: (0..400).map(march).collect(), ..cliff }
    }),
    ("5,000 buildings that train at once", || {
        let mut cliff =
            Cliff::on(Map::open(1100, 200), &format!("{HOUSE}\n[game]\nsupply_limit = 1000000"));
        let unit = cliff.scene.setup().rules().unit_type("page").expect("it is there");
        for building in cliff.scene.rts_mut().arrange(houses).repeat(2) {
            cliff.scene.command(SEATS[0], Command::Train { building, unit });
        }
        cliff
    }),
    ("5,000 buildings that fall unseen, beside a battle", || {
        let scout = "[unit.eye]\nsight = 63\nflies = true";
        let mut cliff = Cliff::on(Map::open(1100, 600), &format!("{HOUSE}\n{scout}"));
        let (houses, eyes) = cliff.scene.rts_mut().arrange(|world| {
            let eyes = (0..40)
                .map(|it| one(world, SEATS[1], "eye", at(30 + it / 2 * 55, 50 + it % 2 * 60)));
            let eyes: Vec<_> = eyes.collect();
            (houses(world), eyes)
        });
        cliff.with(|world| eyes.into_iter().for_each(|it| world.kill(it))).with(|world| {
            houses.into_iter().for_each(|it| world.limit_life(it, Fx::ONE));
            SEATS
                .into_iter()
                .zip([455, 545])
                .for_each(|(seat, x)| _ = group(world, seat, "archer", at(x, 450), 5000));
        })
    }),
    ("10,000 workers at one mine", || {
        Cliff::on(Map::open(1100, 600), HOUSE).with(|world| {
            one(world, SEATS[0], "house", at(520, 400));
            let mine = one(world, SEATS[0], "mine", at(500, 400));
            let workers = group(world, SEATS[0], "page", at(500, 400), 10_000);
            order(world, &workers, Order::Mine(mine));
        })
    }),
    ("5,000 workers among 5,000 drop-offs", || {
        Cliff::on(Map::open(2500, 400), HOUSE).with(|world| {
            for Cell { x, y } in lattice(5000, 12) {
                one(world, SEATS[0], "house", at(x, y));
                let mine = one(world, SEATS[0], "mine", at(x + 6, y));
                let worker = one(world, SEATS[0], "page", at(x + 3, y));
                order(world, &[worker], Order::Mine(mine));
            }
        })
    }),
    ("2,000 transports that load and unload", || {
        let cart = format!("{HOUSE}\n[unit.cart]\nspeed = 3\ntransport.capacity = 4");
        Cliff::on(Map::open(1300, 200), &cart).with(|world| {
            for Cell { x, y } in lattice(2000, 6) {
                let cart = one(world, SEATS[0], "cart", at(x, y));
                for page in [0, 1, 2, 3].map(|it| one(world, SEATS[0], "page", at(x + it, y + 1))) {
                    world.load(page, cart).expect("it has room");
                }
                order(world, &[cart], Order::Unload(at(x, y + 6)));
            }
        })
    }),
    ("5,000 foundations laid at once", || {
        let mason = format!("{HOUSE}\n[unit.mason]\nspeed = 3\nbuilds = 'house'");
        Cliff::on(Map::open(1300, 200), &mason).with(|world| {
            let house = world.rules().unit_type("house").expect("it is there");
            for site in lattice(5000, 6) {
                let mason = one(world, SEATS[0], "mason", at(site.x + 3, site.y));
                order(world, &[mason], Order::Build(house, site));
            }
        })
    }),
    ("100,000 that die at once, with items and corpses", || {
        let loot = "drops = { item = 'ring', chance = 1 }\n[item.ring]\n[ability.raise]\ntarget = 'corpse'
            rank.effects = { do = 'summon', amount = 1 }
            [unit.reaper]\ninvulnerable = true\nabilities = 'it'\n[ability.it]\ntarget = 'passive'
            rank.triggers = { on = 'every', effects = { do = 'damage', share_of_health = 1, radius = 100 } }";
        Cliff::on(Map::open(1000, 200), loot).with(|world| {
            for x in [100, 300, 500, 700] {
                one(world, SEATS[0], "reaper", at(x, 100));
                group(world, SEATS[1], "archer", at(x, 100), 25_000);
            }
        })
    }),
    ("10,000 that start on one spot", || {
        Cliff::on(Map::open(400, 400), "").with(|world| {
            (0..10_000).for_each(|it| _ = one(world, SEATS[it % 2], "archer", at(200, 200)));
        })
    }),
    ("16 seats with 10,000 on a map of 4,096", || {
        Cliff::seated(Map::open(4096, 4096), "", 16).with(|world| {
            for seat in 0..16 {
                let (x, y) = (500 + i32::from(seat % 4) * 1000, 500 + i32::from(seat / 4) * 1000);
                let ids = group(world, SeatId(seat), "archer", at(x, y), 625);
                order(world, &ids, Order::AttackMove(at(2048, 2048)));
            }
        })
    }),
];

/// Prints each match's CPU seconds for a game second, and its worst tick.
pub fn report() {
    let mut plain = None;
    for (name, set_up) in CASES {
        let timing = set_up().time();
        let cost = timing.total().as_secs_f64() / f64::from(SECONDS);
        let worst_ms = timing.worst().as_secs_f64() * 1e3;
        let plain = *plain.get_or_insert(cost);
        let ours = format!("{cost:.3} s a game second; worst tick {worst_ms:.0} ms");
        crate::compare(name, ours, format!("plain archers {plain:.3} s"), cost / plain);
    }
}
