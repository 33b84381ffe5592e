//! What a thin client is shown of a custom game.

use serde::{Deserialize, Serialize};
use tercio::math::Pos;
use tercio::rts::{
    Command, Extension, Map, Refusal, Rts, Rules, Script, Setup, TICK_RATE, UnitId, Widget, World,
};
use tercio::sync::{StateSync, Viewer};
use tercio::{Game, Header, SeatId, SetupError, Start};

use super::support::*;

const LINKS: [&str; 2] = ["delay=50,loss=10%"; 2];

fn setup() -> Setup {
    Setup::new(Map::open(64, 64), Rules::parse("", b"unit.ox.sight = 3").unwrap()).sandbox()
}

#[test]
fn each_player_gets_its_own_widgets_whole_and_nobody_elses() {
    let script = r#"fn on_start() {
            scoreboard("All", range(0, 120, 1).map(|it| [it, "a long row"]));
            for it in players() { button(it, "key", `secret of ${it.seat}`); }
        }
        fn on_button(player) { hide(player, "key"); }"#;
    let setup = setup().with_script(Script::parse("", script.as_bytes()).unwrap());
    let config =
        config(Header::of::<Rts>(&setup, Start::new(1, TICK_RATE).with_players(2)), |_| {});
    let mut game = Match::<Rts>::new(config, HOSTS[0], StateSync::new(), &LINKS).started();
    let (players, spectator) = (game.players.clone(), game.watch("delay=10"));
    game.send(players[1], &Command::Press { name: "key".into(), answer: None });
    game.lab.run_for(seconds(3));
    let mut all_held =
        |node| -> Vec<Widget> { game.draw(node).view_all().widgets().cloned().collect() };
    let [first, second, public] = [players[0], players[1], spectator].map(&mut all_held);
    assert!(matches!(&public[..], [Widget::Scoreboard { rows, .. }] if rows.len() == 120));
    assert!(matches!(&first[1..], [Widget::Button { label, .. }] if label == "secret of 0"));
    assert_eq!((&first[..1], &second), (&public[..], &public));
}

/// Each player may sell an ox, and knows only its own takings.
#[derive(Clone, Serialize, Deserialize)]
struct Market([u32; 2]);

impl Extension for Market {
    const GAME: Game = Game::new("market", 1);
    type Command = UnitId;

    fn new(world: &mut World, _: &Start) -> Result<Self, SetupError> {
        let ox = world.rules().require_unit("ox")?;
        world.spawn_group(SeatId(0), ox, Pos::from_ints(5, 5), 9);
        world.spawn(SeatId(1), ox, Pos::from_ints(50, 50));
        Ok(Self([0; 2]))
    }

    fn command(&mut self, world: &mut World, seat: SeatId, ox: UnitId) -> Result<(), Refusal> {
        world.view().unit(ox).filter(|it| it.owner() == seat.into()).ok_or(Refusal::NotYours)?;
        self.0[seat.index()] += 10;
        Ok(())
    }

    fn shown_to(&self, viewer: Viewer) -> Option<Self> {
        let known = |seat: u16| {
            if viewer == Viewer::Seat(SeatId(seat)) { self.0[usize::from(seat)] } else { 0 }
        };
        Some(Self([known(0), known(1)]))
    }

    fn resolve(ox: UnitId, unit: &dyn Fn(UnitId) -> UnitId) -> Option<Command> {
        Some(Command::custom(&unit(ox)))
    }
}

#[test]
fn an_extension_shows_each_player_its_part_and_takes_commands_that_name_units() {
    let header = Header::of::<Rts<Market>>(&setup(), Start::new(1, TICK_RATE).with_players(2));
    let mut game =
        Match::<Rts<Market>>::new(config(header, |_| {}), HOSTS[0], StateSync::new(), &LINKS)
            .started();
    let players = game.players.clone();
    game.lab.run_for(seconds(1));
    let ox = game.draw(players[1]).view(SeatId(1)).own_units().next().unwrap().id();
    game.send(players[1], &Command::custom(&ox));
    game.lab.run_for(seconds(2));
    assert_eq!([players[0], players[1]].map(|it| game.draw(it).extension().0), [[0, 0], [0, 10]]);
}
