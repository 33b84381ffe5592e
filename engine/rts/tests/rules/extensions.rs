//! When the engine calls a game's own code.

use serde::{Deserialize, Serialize};
use tercio_core::{Game, SeatId, SetupError, Simulation, Start, decode, encode};
use tercio_rts::{
    Command, Death, Event, Extension, Hit, Order, Refusal, Rts, Scene, Setup, Triggered, World,
};

use crate::field::{BLUE, RED, at, open, players, rules};

/// Notes each call, and kills a unit both before and after the units' turn.
#[derive(Clone, Serialize, Deserialize)]
struct CallLog(String);

impl CallLog {
    fn note_and_kill(&mut self, world: &mut World, call: &str) {
        self.0 += call;
        let first = world.view().units().find(|unit| unit.health() > 0).map(|unit| unit.id());
        world.kill(first.unwrap_or_default());
    }
}

impl Extension for CallLog {
    const GAME: Game = Game::new("diary", 1);
    type Command = i64;

    fn new(world: &mut World, _: &Start) -> Result<Self, SetupError> {
        world.spawn_group(RED, world.rules().require_unit("soldier")?, at(9, 9), 2);
        Ok(Self("new".to_owned()))
    }

    fn allows(&self, _: &World, _: SeatId, command: &Command) -> bool {
        *command != Command::Resign
    }

    fn command(&mut self, world: &mut World, _: SeatId, value: i64) -> Result<(), Refusal> {
        self.0 += " command";
        world.emit(1, value, None);
        Ok(())
    }

    fn before_units(&mut self, world: &mut World) {
        self.note_and_kill(world, " before");
    }

    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        assert!(world.view().unit(death.unit()).is_some());
        self.0 += " death";
        death.set_credit(Some(BLUE.into()));
    }

    fn after_units(&mut self, world: &mut World) {
        self.note_and_kill(world, " after");
    }

    fn judge(&mut self, _: &mut World) {
        self.0 += " judge";
    }

    fn restore(&mut self, world: &World) -> Result<(), SetupError> {
        if world.tick() == 0 { Ok(()) } else { Err(SetupError::new("too late")) }
    }
}

fn scene() -> Scene<CallLog> {
    Scene::new(Setup::new(open(), rules("")).sandbox(), &players(2)).unwrap()
}

#[test]
fn a_game_is_called_at_the_stated_points_and_can_credit_kills() {
    let mut scene = scene();
    scene.command(RED, Command::custom(&-5_i64));
    assert!(matches!(scene.step()[0], Event::Custom { code: 1, value: -5, .. }));
    assert_eq!(scene.rts().extension().0, "new command before death after death judge");
    assert_eq!(scene.rts().view_all().player(BLUE).unwrap().gold(), 14);
}

#[test]
fn a_vetoed_or_garbled_command_is_refused() {
    for (command, expected) in
        [(Command::Resign, Refusal::Vetoed), (Command::Custom(vec![0xff]), Refusal::Malformed)]
    {
        let mut scene = scene();
        scene.command(RED, command);
        assert!(matches!(scene.step()[0], Event::Refused { reason, .. } if reason == expected));
    }
}

#[test]
fn a_games_own_state_is_hashed_and_it_may_refuse_a_snapshot() {
    let mut scene = scene();
    let mut bytes = encode(scene.rts());
    *bytes.last_mut().unwrap() = b't';
    let mut changed: Rts<CallLog> = decode(&bytes).unwrap();
    changed.restore(scene.setup()).unwrap();
    assert_eq!(changed.extension().0, "net");
    assert_ne!(changed.state_hash(), scene.rts_mut().state_hash());
    scene.step();
    let mut later: Rts<CallLog> = decode(&encode(scene.rts())).unwrap();
    assert_eq!(later.restore(scene.setup()), Err(SetupError::new("too late")));
}

/// Doubles what weapons deal, forbids pings, and notes each trigger.
#[derive(Clone, Serialize, Deserialize)]
struct Duel(Vec<String>);

impl Extension for Duel {
    const GAME: Game = Game::new("duel", 1);
    const REFUSALS: &[&str] = &["duels are silent"];
    type Command = ();

    fn new(world: &mut World, _: &Start) -> Result<Self, SetupError> {
        world.spawn(RED, world.rules().require_unit("soldier")?, at(9, 9));
        let victim = world.spawn(BLUE, world.rules().require_unit("dummy")?, at(10, 9)).unwrap();
        world.order(&[victim], Order::Hold, false).unwrap();
        world.damage(victim, 980, None);
        Ok(Self(Vec::new()))
    }

    fn check(&self, _: &World, _: SeatId, command: &Command) -> Result<(), Refusal> {
        if matches!(command, Command::Ping { .. }) { Err(Refusal::Custom(0)) } else { Ok(()) }
    }

    fn on_hit(&mut self, _: &mut World, hit: &mut Hit) {
        hit.set_damage(hit.damage() * 2);
    }

    fn on_trigger(&mut self, _: &mut World, triggered: &Triggered) {
        self.0.push(format!("{:?}", triggered.trigger));
    }

    fn statistics(&self, _: SeatId) -> Vec<(String, i64)> {
        vec![("triggers".into(), self.0.len() as i64)]
    }
}

#[test]
fn a_game_changes_hits_hears_triggers_and_adds_refusals_and_statistics() {
    let mut scene =
        Scene::<Duel>::new(Setup::new(open(), rules("")).sandbox(), &players(2)).unwrap();
    scene.command(RED, Command::Ping { at: at(1, 1) });
    let Event::Refused { reason, .. } = scene.step()[0] else { panic!("the ping went through") };
    assert_eq!(scene.rts().view(RED).explain(reason), "duels are silent");
    (0..20).for_each(|_| _ = scene.step());
    assert_eq!(scene.rts().extension().0, ["Attack", "Struck", "Hurt", "Hit", "Death", "Kill"]);
    assert!(format!("{:?}", scene.rts().outcome()).contains("\"triggers\""));
}
