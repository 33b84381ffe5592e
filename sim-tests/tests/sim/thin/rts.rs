//! What an RTS client sees, and what that costs.

use std::hint::black_box;
use std::time::Duration;

use tercio::lab::{Fidelity, Hosting, Lab, NodeSpec, Observer, Typed};
use tercio::math::{Fx, Pos};
use tercio::nav::Cell;
use tercio::rts::{
    Bot, Command, Map, MapObject, Order, Rts, Rules, Selection, Setup, StandardBot, TICK_RATE,
    Target, View,
};
use tercio::sync::{StateSync, Technique};
use tercio::{Header, SeatId, Start};

use super::support::*;

/// Open ground, with a base at each end.
pub fn plain() -> Map {
    let start = |player, x| {
        MapObject::new(MapObject::START, Cell::new(x, 64)).with_property("player", player)
    };
    Map::open(320, 128).with_object(start(0, 20)).with_object(start(1, 300))
}

pub fn header(map: Map, army: u32, seed: u64) -> Header {
    let setup = Setup::new(map, Rules::built_in()).with_army(army);
    Header::of::<Rts>(&setup, Start::new(seed, TICK_RATE).with_players(2))
}

/// Selects all of a seat's soldiers, and gives them an order.
pub fn order_army(view: &View<'_>, order: Order) -> [Command; 2] {
    let soldiers = view.own_units().filter(|it| !it.is_building() && it.rules().gather.is_none());
    [Command::select(Selection(0), soldiers.map(|it| it.id())), Command::order(Selection(0), order)]
}

/// All that a view says, but for ids and what is rounded. Positions are to a sixteenth of a cell.
pub fn describe(view: &View<'_>) -> Vec<String> {
    let place = |at: Pos| [at.x, at.y].map(|along| (along.to_bits() + (1 << 11)) >> 12);
    let units = view.units_and_passengers().map(|it| {
        let body = (it.kind(), it.owner(), place(it.position()), it.health(), it.is_walking());
        let works = (it.construction(), it.jobs(), it.gold_left(), it.footprint(), it.mana());
        let switches: Vec<_> = it.abilities().map(|it| it.autocast).collect();
        let spells = (it.statuses().collect::<Vec<_>>(), it.casting(), switches, it.stats());
        let ties = (it.carrier().is_some(), it.orders().count());
        format!("{body:?} {works:?} {spells:?} {ties:?} {:?}", it.hero())
    });
    let memories = view.remembered().map(|it| format!("{:?}", (it.kind, it.owner, it.footprint)));
    let items = view.items().map(|it| format!("{:?}", (it.kind, place(it.position))));
    let corpses = view.corpses().map(|it| format!("{:?}", (it.kind, it.owner, place(it.position))));
    let players = view.players().map(|it| {
        let means = (it.gold(), it.lumber(), it.supply_used(), it.supply_limit(), it.researched());
        let stocks: Vec<_> = view.rules().resources().map(|resource| it.amount(resource)).collect();
        let standing = (it.is_playing(), it.faction(), view.can_command(it.seat().into()));
        format!("{:?} {standing:?} {means:?} {stocks:?}", it.seat())
    });
    let mut lines: Vec<_> =
        units.chain(memories).chain(items).chain(corpses).chain(players).collect();
    lines.sort_unstable();
    let cell = |cell| match (view.lumber_left(cell), view.is_explored(cell)) {
        (Some(lumber), _) => char::from(b'a' + (lumber % 26) as u8),
        (None, true) => '.',
        (None, false) => ' ',
    };
    let row = |y| (0..view.map().width()).map(|x| cell(Cell::new(x, y))).collect();
    lines.extend((0..view.map().height()).map(row));
    lines
}

#[track_caller]
pub fn assert_same(puppet: &View<'_>, truth: &View<'_>) {
    let (drawn, real) = (describe(puppet), describe(truth));
    let only = |one: &[String], two: &[String]| {
        one.iter().filter(|line| !two.contains(line)).take(5).cloned().collect::<Vec<_>>()
    };
    assert!(drawn == real, "drawn: {:#?}\ntrue: {:#?}", only(&drawn, &real), only(&real, &drawn));
}

/// 500 soldiers march 200 cells, which takes nearly a minute.
fn march(seed: u64, hosting: Hosting, technique: Technique, link: &str) -> Fidelity {
    let config = config(header(plain(), 500, seed).with_limit_seconds(30), |_| {});
    let make = move |_| {
        let mut has_ordered = false;
        let player = Typed::<Rts>::new(seed, move |runner, hand| {
            if hand.seat() == SeatId(1) && !std::mem::replace(&mut has_ordered, true) {
                let goal = Pos::from_ints(90, 30 + 20 * (seed as i32 % 4));
                let commands = order_army(&runner.state().view(hand.seat()), Order::Move(goal));
                commands.into_iter().for_each(|command| hand.command(command));
            }
        });
        let movers = |rts: &Rts, seat| {
            rts.view(seat).units().map(|it| (it.id().to_bits().into(), it.position())).collect()
        };
        Observer::new(player.with_state_sync(StateSync::new().with_technique(technique)), movers)
    };
    let mut lab = Lab::new(config, hosting, make).unwrap();
    let [_, marcher] = ["delay=0", link].map(|it| lab.add(NodeSpec::player(it.parse().unwrap())));
    lab.run_to_end(seconds(60)).unwrap();
    let fidelity = lab.fidelity(marcher, seconds(2), Duration::MAX).unwrap();
    println!("{technique:?} over {link}: {fidelity:.3?}");
    assert!(fidelity.movers > 490.0);
    fidelity
}

#[test]
fn five_hundred_marchers_take_under_10_kb_a_second_and_a_fifth_of_that_by_dead_reckoning() {
    for (seed, hosting, link) in
        [(1, Hosting::Relay, "delay=40"), (2, Hosting::Player, "delay=40,jitter=10,loss=5%")]
    {
        let [fixed, reckoned] = [TECHNIQUES[0], Technique::FirstOrder(Fx::HALF)]
            .map(|it| march(seed, hosting, it, link));
        assert!(fixed.bytes_per_second <= 10_000.0 && fixed.path_error_p99 <= 0.25);
        assert!(reckoned.bytes_per_second <= fixed.bytes_per_second / 5.0);
        assert!(reckoned.path_error_p99 <= 0.6);
    }
}

#[test]
fn at_a_tenth_lost_every_view_ends_on_the_referees() {
    for (seed, technique) in (0..).zip(TECHNIQUES) {
        let config = config(header(plain(), 60, seed), |it| it.spectators_see_all = true);
        let (sync, link) = (StateSync::new().with_technique(technique), "delay=50,loss=10%");
        let mut game =
            Match::<Rts>::new(config, HOSTS[seed as usize % 2], sync, &[link; 2]).started();
        let spectator = game.watch(link);
        for (seat, x) in [(0, 155), (1, 165)] {
            let (node, goal) = (game.players[usize::from(seat)], Pos::from_ints(x, 64));
            let commands = order_army(&game.draw(node).view(SeatId(seat)), Order::AttackMove(goal));
            commands.iter().for_each(|command| game.send(node, command));
        }
        game.lab.run_for(seconds(130));
        let truth = game.truth().0;
        assert!(truth.state().view_all().unit_count() < 100, "they must have fought");
        for (seat, node) in (0..).map(SeatId).zip(game.players.clone()) {
            assert_same(&game.draw(node).view(seat), &truth.state().view(seat));
        }
        assert_same(&game.draw(spectator).view_all(), &truth.state().view_all());
    }
}

#[test]
fn bots_play_a_whole_economy_on_their_puppets() {
    let header = header(Map::generate(2, 5), 0, 5).with_limit_seconds(300);
    let make = |_| {
        let mut bot = StandardBot::new(5);
        let player = Typed::<Rts>::new(5, move |runner, hand| {
            let mut commands = Vec::new();
            bot.think(&runner.state().view(hand.seat()), &mut commands);
            commands.into_iter().for_each(|command| hand.command(command));
        });
        player.with_state_sync(StateSync::new())
    };
    let mut lab = Lab::new(config(header.clone(), |_| {}), Hosting::Relay, make).unwrap();
    let nodes = [(); 2].map(|()| lab.add(NodeSpec::player("delay=30".parse().unwrap())));
    lab.run_to_end(seconds(400)).unwrap();
    let mut truth = tercio::Runner::<Rts>::new(&header).unwrap();
    lab.turns(nodes[0]).for_each(|turn| truth.run_turn(turn));
    for (seat, node) in (0..).map(SeatId).zip(nodes) {
        let view = truth.state().view(seat);
        assert!(view.own_units().filter(|it| it.is_building()).count() >= 4);
        assert!(view.own_units().count() >= 20);
        assert_same(&lab.game(node).unwrap().client().state().unwrap().view(seat), &view);
    }
}

/// Asks a view what a user interface would.
pub fn read_all(view: &View<'_>) {
    for it in view.units() {
        black_box((it.stats(), it.facing(), it.previous_position(), it.hero(), it.construction()));
        black_box((it.job_progress(), it.rally(), it.foe(), it.is_idle(), it.footprint()));
        black_box(it.orders().count() + it.abilities().count() + it.buffs().count());
        black_box((it.statuses().count(), it.passengers().count(), it.casting(), it.time_left()));
        let casts = it.abilities().map(|it| Order::Cast(it.ability, Target::None));
        black_box(casts.filter_map(|order| it.advise_cast(order)).count());
    }
    black_box(view.remembered().count() + view.projectiles().count() + view.items().count());
    black_box(view.corpses().count());
    black_box(view.players().map(|it| it.supply_used() + it.supply_limit()).max());
    black_box(view.pick(Pos::from_ints(70, 70), Fx::ONE).is_some());
    black_box(view.pick_box(Pos::ZERO, Pos::from_ints(70, 70)).len());
    black_box(view.selection(Selection(0)).count());
    for kind in view.rules().unit_types() {
        black_box((
            view.check_unit(kind).is_ok(),
            view.check_site(kind, Cell::new(70, 70)).is_ok(),
        ));
    }
}
