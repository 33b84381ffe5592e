//! State sync: what a thin client reads of a referee's packets, and a referee of a client's
//! feedback and commands. The input says how each is changed on its way.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use tercio_arena::Arena;
use tercio_core::{Fx, Header, Pos, Replicated, SeatId, Simulation, Start};
use tercio_nav::Cell;
use tercio_proto::{MatchConfig, Settings};
use tercio_replica::{StateSync, SyncHarness, Technique};
use tercio_rts::{Map, MapObject, Rts, Rules, Selection, Setup};

#[derive(Arbitrary, Debug)]
struct Turn {
    commands: Vec<Vec<u8>>,
    down: Vec<Edit>,
    up: Vec<Edit>,
}

#[derive(Arbitrary, Debug)]
enum Edit {
    Flip(u16, u8),
    Splice(u16, u8, Vec<u8>),
    Cut(u16),
}

impl Edit {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let length = bytes.len();
        let place = |at: &u16| usize::from(*at) % (length + 1);
        match self {
            Self::Flip(at, bits) => bytes.get_mut(place(at)).into_iter().for_each(|it| *it ^= bits),
            Self::Splice(at, count, new) => {
                let end = length.min(place(at) + usize::from(*count));
                bytes.splice(place(at)..end, new.iter().copied());
            }
            Self::Cut(at) => bytes.truncate(place(at)),
        }
    }
}

static RTS: LazyLock<Header> = LazyLock::new(|| {
    let start = |x| MapObject::new(MapObject::START, Cell::new(x, 12));
    let map = Map::open(48, 24).with_object(start(6)).with_object(start(40));
    let setup = Setup::new(map, Rules::built_in()).with_army(4);
    Header::of::<Rts>(&setup, Start::new(1, 20).with_players(2))
});

fn rehearse<S: Replicated>(header: Header, technique: u8, turns: &[Turn], look: impl Fn(&S)) {
    let techniques = [Technique::Interpolation, Technique::FirstOrder, Technique::SecondOrder];
    let technique = techniques[usize::from(technique) % 3](Fx::HALF);
    let sync = StateSync::new().with_technique(technique).with_update_rate(60);
    let config = MatchConfig::new(header, Settings::default());
    let mut harness = SyncHarness::new(config, &sync).unwrap();
    let calm = || Turn { commands: Vec::new(), down: Vec::new(), up: Vec::new() };
    for turn in turns.iter().take(40).chain(&[calm(), calm(), calm(), calm()]) {
        harness.turn(&turn.commands, |is_down, bytes| {
            let edits = if is_down { &turn.down } else { &turn.up };
            edits.iter().for_each(|edit| edit.apply(bytes));
        });
        harness.puppet().into_iter().for_each(&look);
    }
}

fn look_at_rts(rts: &Rts) {
    let view = rts.view(SeatId(0));
    for it in view.units() {
        black_box((it.stats(), it.facing(), it.previous_position(), it.hero(), it.construction()));
        black_box((it.job_progress(), it.rally(), it.foe(), it.is_idle(), it.footprint()));
        black_box(it.orders().count() + it.abilities().count() + it.buffs().count());
    }
    black_box(view.remembered().count() + view.projectiles().count() + view.items().count());
    black_box(view.players().map(|it| it.supply_limit()).max());
    black_box(view.pick_box(Pos::ZERO, Pos::from_ints(48, 24)).len());
    black_box((view.selection(Selection(0)).count(), rts.outcome()));
    for kind in view.rules().unit_types() {
        black_box(view.check_unit(kind).is_ok() && view.check_site(kind, Cell::new(9, 9)).is_ok());
    }
}

libfuzzer_sys::fuzz_target!(|input: (bool, u8, Vec<Turn>)| {
    let (is_rts, technique, turns) = input;
    if is_rts {
        rehearse(RTS.clone(), technique, &turns, look_at_rts);
    } else {
        let header = Header::of::<Arena>(&Default::default(), Start::new(1, 60).with_players(3));
        rehearse(header, technique, &turns, |arena: &Arena| drop(arena.outcome()));
    }
});
