//! Golden matches with a script, which guard what the interpreter gives and where its limits lie.

use std::path::Path;

use tercio::nav::Cell;
use tercio::rts::{
    Bot, Command, GameFolder, Map, MapObject, Rts, Rules, Script, Setup, Skirmish, Standard,
    StandardBot, TICK_RATE, View,
};
use tercio::{Header, SeatId, Start};

use crate::Recorded;
use crate::skirmishes::record;

/// Bots play one of the built-in games.
pub fn game(name: &str, seconds: u64) -> Recorded {
    let game =
        GameFolder::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../games").join(name))?;
    let start = Start::new(21, TICK_RATE).with_players(4);
    let header = Header::of::<Rts>(&game.setup(&start)?, start).with_limit_seconds(seconds);
    record::<Standard>(&header, Skirmish::new(&header)?.with_standard_bots())
}

pub fn everything() -> Recorded {
    let zone = MapObject::new("zone", Cell::new(48, 48))
        .with_property("points", "44,44 53,45 52,52 45,51");
    let map = Map::open(96, 96).with_object(zone).prepared(3, 22)?;
    let rules = Rules::parse("", b"extends = 'built-in'\ngame.day = 30")?;
    let script = Script::parse("", include_bytes!("everything.rhai"))?;
    let header = Header::of::<Rts>(
        &Setup::new(map, rules).with_script(script),
        Start::new(22, TICK_RATE).with_players(3),
    );
    let mut bot = StandardBot::new(22);
    let talker = move |view: &View<'_>, commands: &mut Vec<Command>| {
        bot.think(view, commands);
        if view.tick() == 110 {
            commands.push(Command::Say { text: "-hola, ¿qué tal?".into() });
            commands.push(Command::Press { name: "again".into(), answer: None });
        }
    };
    record::<Standard>(
        &header,
        Skirmish::new(&header)?.with_standard_bots().with_bot(SeatId(0), talker),
    )
}

/// After ten seconds, a statement is repeated until it meets a limit. The state keeps how often.
pub fn limit(statement: &str) -> Recorded {
    let text = format!(
        "fn on_start() {{ state.count = 0; after(11, \"run\"); }}
        fn run() {{ let it = [\"x\"]; loop {{ state.count += 1; {statement} }} }}"
    );
    let setup = Setup::new(Map::open(16, 16), Rules::parse("", b"unit.ox = {}")?);
    let setup = setup.with_script(Script::parse("", text.as_bytes())?);
    let header =
        Header::of::<Rts>(&setup, Start::new(23, TICK_RATE).with_players(1)).with_limit_seconds(20);
    record::<Standard>(&header, Skirmish::new(&header)?)
}
