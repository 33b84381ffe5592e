//! The arena's rules, as short scenes.

use tercio_arena::{Arena, Bot, Command, Event, Fighter, Life, Setup, Stick, TICK_RATE, Weapon};
use tercio_core::{
    Angle, DeterminismCheck, EndReason, Fx, Issued, Pos, SeatChange, SeatId, Simulation, Start,
    Tick, decode, encode,
};

const WEST: SeatId = SeatId(0);
const EAST: SeatId = SeatId(1);

struct Scene {
    arena: Arena,
    setup: Setup,
    ticks: u64,
    sticks: Vec<Stick>,
    events: Vec<Event>,
}

impl Scene {
    fn new(seed: u64, players: u16) -> Self {
        let setup = Setup::default();
        let arena = Arena::new(&setup, &Start::new(seed, TICK_RATE).with_players(players)).unwrap();
        let sticks = vec![Stick::default(); players.into()];
        Self { arena, setup, ticks: 0, sticks, events: Vec::new() }
    }

    fn duel(west: (i32, i32), east: (i32, i32)) -> Self {
        let mut scene = Self::new(1, 2);
        for (fighter, (x, y)) in scene.arena.fighters_mut().iter_mut().zip([west, east]) {
            fighter.pos = Pos::from_ints(x, y);
        }
        scene
    }

    fn step(&mut self, commands: &[Issued<Command>], changes: &[SeatChange]) {
        let tick = Tick::new(self.ticks, &self.setup, &mut self.events).with_inputs(&self.sticks);
        self.arena.step(&mut tick.with_commands(commands).with_seat_changes(changes));
        self.ticks += 1;
    }

    fn wait(&mut self, ticks: u8) {
        (0..ticks).for_each(|_| self.step(&[], &[]));
    }

    /// Each seat attacks toward the other side, looking at the present.
    fn attack(&mut self, seats: &[SeatId], weapon: Weapon) {
        let issue = |&seat: &SeatId| {
            let aim = if seat == WEST { Angle::ZERO } else { Angle::HALF };
            Issued::new(seat, weapon.aimed(aim)).with_seen_tick(self.ticks)
        };
        self.step(&seats.iter().map(issue).collect::<Vec<_>>(), &[]);
    }

    fn fighter(&self, seat: SeatId) -> Fighter {
        self.arena.fighters()[seat.index()]
    }

    fn is_hurt(&self, seat: SeatId) -> bool {
        self.fighter(seat).health < Fighter::FULL_HEALTH
    }
}

#[test]
fn strikes_begun_on_one_tick_land_together_after_their_wind_up() {
    let mut scene = Scene::duel((15, 10), (16, 10));
    scene.attack(&[WEST, EAST], Weapon::Strike);
    scene.wait(Fighter::WIND_UP_TICKS - 1);
    assert!(!scene.is_hurt(WEST) && !scene.is_hurt(EAST));
    scene.wait(1);
    assert!(scene.is_hurt(WEST) && scene.is_hurt(EAST));
}

#[test]
fn a_shield_stops_a_strike_but_not_a_shot_and_its_bearer_cannot_attack() {
    let mut scene = Scene::duel((15, 10), (16, 10));
    scene.sticks[1].block = true;
    scene.attack(&[WEST, EAST], Weapon::Strike);
    scene.wait(Weapon::Strike.cooldown_ticks());
    assert_eq!(scene.events, [Event::WoundUp(WEST), Event::Struck(WEST), Event::Blocked(EAST)]);
    scene.attack(&[WEST], Weapon::Shot);
    assert!(scene.is_hurt(EAST));
}

#[test]
fn a_weapon_waits_for_its_cooldown() {
    let mut scene = Scene::duel((5, 10), (25, 10));
    (0..=Weapon::Shot.cooldown_ticks()).for_each(|_| scene.attack(&[WEST], Weapon::Shot));
    assert_eq!(scene.events.iter().filter(|it| matches!(it, Event::Shot { .. })).count(), 2);
}

#[test]
fn a_shot_is_judged_where_its_shooter_saw_the_target_within_the_cap() {
    for (max_rewind_ticks, hits) in [(60, true), (5, false), (0, false)] {
        let mut scene = Scene::duel((5, 10), (25, 10));
        scene.setup.max_rewind_ticks = max_rewind_ticks;
        scene.sticks[1] = Stick::towards(Angle::QUARTER);
        scene.wait(20);
        scene.step(&[Issued::new(WEST, Weapon::Shot.aimed(Angle::ZERO)).with_seen_tick(0)], &[]);
        assert_eq!(scene.is_hurt(EAST), hits, "with a cap of {max_rewind_ticks}");
    }
}

#[test]
fn a_pillar_stops_shots_rockets_sight_and_runners() {
    let mut scene = Scene::duel((5, 6), (16, 6));
    assert!(!scene.setup.is_clear(scene.fighter(WEST).pos, scene.fighter(EAST).pos));
    scene.attack(&[WEST], Weapon::Shot);
    scene.wait(30);
    scene.attack(&[WEST], Weapon::Rocket);
    scene.sticks[0] = Stick::towards(Angle::ZERO);
    scene.wait(120);
    assert!(!scene.is_hurt(EAST) && scene.arena.rockets().is_empty());
    assert_eq!(scene.fighter(WEST).pos, Pos::new(Fx::ratio(37, 4), Fx::from_int(6)));
}

#[test]
fn a_rocket_takes_time_and_throws_its_victim() {
    let mut scene = Scene::duel((5, 10), (15, 10));
    scene.attack(&[WEST], Weapon::Rocket);
    scene.wait(30);
    assert!(!scene.is_hurt(EAST));
    scene.wait(30);
    assert!(scene.is_hurt(EAST) && scene.fighter(EAST).pos.x > Fx::from_int(16));
}

#[test]
fn the_fallen_come_back_and_two_last_kills_in_one_tick_draw() {
    for (kills_to_win, end) in [(1, Some(EndReason::Draw)), (2, None)] {
        let mut scene = Scene::duel((5, 10), (25, 10));
        scene.setup.kills_to_win = kills_to_win;
        scene.arena.fighters_mut().iter_mut().for_each(|fighter| fighter.health = 1);
        scene.attack(&[WEST, EAST], Weapon::Shot);
        scene.wait(100);
        assert_eq!(scene.arena.outcome().end(), end);
        assert_eq!(scene.fighter(WEST).is_alive(), end.is_none());
    }
}

#[test]
fn the_last_team_to_stay_wins() {
    let mut scene = Scene::new(1, 3);
    scene.step(&[], &[SeatChange::Left(WEST)]);
    assert_eq!((scene.fighter(WEST).life, scene.arena.is_over()), (Life::Absent, false));
    scene.step(&[], &[SeatChange::Left(SeatId(2))]);
    assert_eq!(scene.arena.outcome().winner(), Some(1));
}

#[test]
fn bots_finish_their_matches_with_every_weapon_and_neither_seat_is_favoured() {
    let (mut west_wins, mut weapons) = (0, Vec::new());
    for seed in 0..100 {
        let mut scene = Scene::new(seed, 2);
        let mut bots = [WEST, EAST].map(|seat| Bot::new(seat, seed));
        while !scene.arena.is_over() {
            assert!(scene.ticks < 60 * 300, "seed {seed} never ends");
            let mut commands = Vec::new();
            for (bot, seat) in bots.iter_mut().zip([WEST, EAST]) {
                let (stick, command) = bot.play(scene.ticks, scene.arena.fighters(), &scene.setup);
                scene.sticks[seat.index()] = stick;
                commands
                    .extend(command.map(|it| Issued::new(seat, it).with_seen_tick(scene.ticks)));
            }
            scene.step(&commands, &[]);
        }
        west_wins += u32::from(scene.arena.outcome().winner() == Some(0));
        for event in scene.events {
            match event {
                Event::Hit { weapon, .. } if !weapons.contains(&weapon) => weapons.push(weapon),
                _ => {}
            }
        }
    }
    assert!((35..=65).contains(&west_wins), "the west won {west_wins} of 100");
    assert_eq!(weapons.len(), 3);
}

#[test]
fn bad_setups_and_snapshots_are_refused_with_their_cause() {
    let mut setup = Setup::default();
    setup.pillars[0].radius = Fx::MAX;
    let error = Arena::new(&setup, &Start::new(1, TICK_RATE).with_players(2)).unwrap_err();
    assert!(error.to_string().contains("pillar"), "{error}");

    let mut scene = Scene::new(1, 2);
    scene.arena.fighters_mut()[1].seat = SeatId(9);
    assert!(decode::<Arena>(&encode(&scene.arena)).unwrap().restore(&scene.setup).is_err());
}

#[test]
fn a_brawl_is_deterministic_through_clones_and_snapshots() {
    let setup = Setup::default();
    let start = Start::new(3, TICK_RATE).with_players(4);
    let mut check = DeterminismCheck::<Arena>::new(setup.clone(), &start).unwrap();
    let mut bots = [0, 1, 2, 3].map(|seat| (SeatId(seat), Bot::new(SeatId(seat), 3)));
    for ticks in 0..600 {
        for (seat, bot) in &mut bots {
            let (stick, command) = bot.play(ticks, check.state().fighters(), &setup);
            check.input(*seat, stick);
            if let Some(command) = command {
                check.command(*seat, command);
            }
        }
        check.run(1).unwrap();
    }
    assert!(check.state().fighters().iter().any(|fighter| fighter.deaths > 0));
}

#[test]
fn settings_of_a_newer_release_do_not_decode() {
    for path in ["", "/pillars/0"] {
        let mut newer = serde_json::to_value(Setup::default()).unwrap();
        newer.pointer_mut(path).unwrap()["height"] = 3.into();
        assert!(serde_json::from_value::<Setup>(newer).is_err(), "{path}");
    }
}
