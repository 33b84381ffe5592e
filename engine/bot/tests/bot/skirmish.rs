//! Stepping a match with no network.

use tercio_bot::{ExtensionBot, Skirmish};
use tercio_core::{EndReason, Game, Header, Runner, SeatId, SetupError, Start};
use tercio_rts::{Command, Extension, Map, Rts, Rules, Setup, TICK_RATE, View, World};

use crate::{duel, header};

#[test]
fn its_turns_replay_to_the_same_state_without_the_bots() {
    let header = header(&Setup::new(Map::generate(2, 1), Rules::built_in()), 2, 1, 90);
    let mut skirmish: Skirmish = Skirmish::new(&header).unwrap().with_standard_bots();
    let mut replay = Runner::<Rts>::new(&header).unwrap();
    while let Some(turn) = skirmish.step() {
        replay.run_turn(&turn);
    }
    assert_eq!((replay.hash(), replay.turns()), (skirmish.hash(), 900));
    assert_eq!(replay.outcome().end(), Some(EndReason::TimeLimit));
}

#[test]
fn a_seed_always_gives_the_same_match() {
    let hash = |seed| {
        let mut skirmish = duel(Rules::built_in(), seed, 200).with_standard_bots();
        skirmish.play();
        skirmish.hash()
    };
    assert_eq!(hash(2), hash(2));
    assert_ne!(hash(2), hash(3));
}

#[test]
fn a_users_bot_and_the_caller_can_play() {
    let quitter = |view: &View<'_>, commands: &mut Vec<Command>| {
        commands.extend((view.tick() == 40).then_some(Command::Resign))
    };
    let mut skirmish =
        duel(Rules::built_in(), 4, 60).with_bot(SeatId(0), quitter).with_standard_bots();
    assert_eq!((skirmish.play().winner(), skirmish.commands_given(SeatId(0))), (Some(1), 1));

    let mut skirmish = duel(Rules::built_in(), 4, 60);
    skirmish.command(SeatId(9), &Command::Resign);
    skirmish.command(SeatId(1), &Command::Resign);
    assert_eq!((skirmish.play().winner(), skirmish.step()), (Some(0), None));
}

#[test]
fn a_saved_game_goes_on_from_where_it_stood() {
    let mut first = duel(Rules::built_in(), 5, 60).with_standard_bots();
    let turns: Vec<_> = (0..300).map_while(|_| first.step()).collect();
    let mut second = duel(Rules::built_in(), 5, 60).resuming(&turns).with_standard_bots();
    assert_eq!(
        (second.hash(), second.commands_given(SeatId(1))),
        (first.hash(), first.commands_given(SeatId(1)))
    );
    assert_eq!((second.play().end(), second.turns()), (Some(EndReason::TimeLimit), 600));
}

/// A game whose state is a countdown.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Fuse(u32);

impl Extension for Fuse {
    const GAME: Game = Game::new("fuse", 1);
    type Command = ();

    fn new(_: &mut World, _: &Start) -> Result<Self, SetupError> {
        Ok(Fuse(60))
    }

    fn after_units(&mut self, _: &mut World) {
        self.0 = self.0.saturating_sub(1);
    }
}

#[test]
fn a_bot_reads_the_state_of_a_custom_game() {
    struct Nervous;
    impl ExtensionBot<Fuse> for Nervous {
        fn think_with(&mut self, _: &View<'_>, fuse: &Fuse, commands: &mut Vec<Command>) {
            commands.extend((fuse.0 == 0).then_some(Command::Resign));
        }
    }
    let setup = Setup::new(Map::generate(2, 1), Rules::built_in());
    let header = Header::of::<Rts<Fuse>>(&setup, Start::new(1, TICK_RATE).with_players(2));
    let skirmish = Skirmish::<Fuse>::new(&header.with_limit_seconds(60)).unwrap();
    let mut skirmish = skirmish.with_bot(SeatId(0), Nervous).with_standard_bots();
    assert_eq!(skirmish.play().winner(), Some(1));
    assert!((60..66).contains(&skirmish.game().view_all().tick()));
}
