use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::*;
use crate::{Game, Header, Offline, SeatId, SetupError, Simulation, Start, Tick};

/// Recurses through each kind of container.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Plan {
    Stop,
    Then(Box<Plan>),
    All(Vec<Plan>),
    If { ready: bool, then: Option<Box<Plan>> },
    Choose(BTreeMap<u8, Plan>),
}

fn nested(levels: u32) -> Plan {
    (1..levels).fold(Plan::Stop, |plan, _| Plan::Then(Box::new(plan)))
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[track_caller]
fn assert_says<T>(result: Result<T, impl ToString>, words: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn trailing_and_missing_bytes_are_refused() {
    let value = (300_u32, "pike".to_owned());
    let (short, named) = (encode(&value), encode_named(&value));
    assert_eq!(decode(&short), Ok(value.clone()));
    assert_eq!(decode_named(&named), Ok(value));
    assert!(decode::<(u32, String)>(&[&short[..], &[0]].concat()).is_err());
    assert!(decode::<(u32, String)>(&short[..short.len() - 1]).is_err());
    assert!(decode_named::<(u32, String)>(&[&named[..], &[0]].concat()).is_err());
    assert!(decode_named::<(u32, String)>(&named[..named.len() - 1]).is_err());
}

#[test]
fn a_value_may_nest_up_to_the_limit() {
    on_a_small_stack(|| {
        let (deepest, deeper) = (nested(MAX_DEPTH), nested(MAX_DEPTH + 1));
        assert_eq!(decode(&encode(&deepest)).as_ref(), Ok(&deepest));
        assert_eq!(decode_named(&encode_named(&deepest)), Ok(deepest));
        assert_says(decode::<Plan>(&encode(&deeper)), "more than 128 levels");
        assert_says(decode_named::<Plan>(&encode_named(&deeper)), "nests");
    });
}

#[test]
fn endless_nesting_leaves_the_stack_whole() {
    #[derive(Deserialize)]
    struct Chain(#[expect(dead_code)] Option<Box<Chain>>);

    on_a_small_stack(|| {
        for level in [&[1][..], &[2, 1], &[3, 0, 1], &[4, 1, 0]] {
            assert_says(decode::<Plan>(&level.repeat(100_000)), "nests");
        }
        assert_says(decode::<Chain>(&[1; 100_000]), "nests");
        assert_says(decode_named::<Chain>(&[1]), "nests");
        assert_says(decode_named::<ciborium::Value>(&[0x81; 100_000]), "nests");
    });
}

#[test]
fn a_few_bytes_cannot_claim_millions_of_items() {
    assert_says(decode::<Vec<()>>(&encode(&u32::MAX)), "take no bytes");
    assert_says(decode::<BTreeMap<(), ()>>(&encode(&u32::MAX)), "take no bytes");
    assert_says(decode::<Vec<Vec<()>>>(&encode(&vec![60_000_u32; 100])), "take no bytes");
    assert!(encode_checked(&vec![(); 65_536]).is_ok());
    assert!(encode_checked(&vec![Vec::<u8>::new(); 200_000]).is_ok());
}

#[test]
fn a_length_that_only_some_platforms_read_is_refused_on_all() {
    assert_eq!(decode_portably::<Vec<u8>>(&[0x81, 0x80, 0x80, 0x80, 0x80, 0, 7]), None);
    let lookalike = vec![0x80_u8, 0x80, 0x80, 0x80, 0x80, 0];
    assert_eq!(decode_portably(&encode(&lookalike)), Some(lookalike));
}

#[test]
fn a_value_that_would_not_arrive_says_what_to_change() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Fire { target: u8 },
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Fire(u8),
    }
    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }
    #[derive(Serialize, Deserialize)]
    struct Skipping {
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<u8>,
    }

    assert_says(encode_checked(&Tagged::Fire { target: 1 }), "Tagged cannot be sent");
    assert_says(encode_checked(&Untagged::Fire(1)), "`untagged`");
    assert_says(encode_checked(&Flat { rest: BTreeMap::new() }), "`flatten`");
    assert_says(encode_checked(&Skipping { target: None }), "`skip_serializing_if`");
    assert_says(encode_checked(&nested(MAX_DEPTH + 1)), "flat list");
    assert_eq!(encode_checked(&Skipping { target: Some(5) }), Ok(vec![1, 5]));
}

#[test]
fn an_offline_match_logs_no_command_that_would_do_nothing() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Planner;

    impl Simulation for Planner {
        const GAME: Game = Game::new("planner", 1);
        type Setup = ();
        type Command = Plan;
        type Input = Option<Plan>;
        type Event = ();

        fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
            Ok(Self)
        }

        fn step(&mut self, _: &mut Tick<'_, Self>) {}
    }

    let header = Header::of::<Planner>(&(), Start::new(7, 20).with_players(1));
    let mut game = Offline::<Planner>::new(&header).unwrap();
    assert_says(game.try_command(SeatId(0), &nested(300)), "nests");
    assert_says(game.try_set_input(SeatId(0), &Some(nested(300))), "nests");
    assert!(game.step().unwrap().entries().is_empty());
}
