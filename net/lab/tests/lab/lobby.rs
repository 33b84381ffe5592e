//! Before the start.

use tercio_core::{Entry, Game, LeaveReason, Occupant, SeatId, Simulation, encode, encode_named};
use tercio_lab::{Fault, GameLoop, Hosting, Lab, NodeId, NodeSpec, Typed};
use tercio_proto::{
    Action, ConnEvent, ConnId, Ending, Event, Failure, Host, HostOptions, Machine, MatchConfig,
    Peer, PeerId, PeerOptions, Remote, Request, SubmitError, Time,
};

use crate::support::*;

fn refusal<G: GameLoop>(lab: &Lab<G>, node: NodeId) -> String {
    match lab.peer(node).unwrap().ending() {
        Some(Ending::Failed(Failure::Refused(reason))) => reason.clone(),
        other => panic!("{other:?}"),
    }
}

/// A lobby of four seats with an owner and `N - 1` guests in it, none of them ready.
fn lobby<const N: usize>() -> (ArmyLab, [NodeId; N]) {
    let mut lab = Scene::new(Mode::Merge, 4, 10).hosted_by(Hosting::Player).empty();
    let nodes =
        [(); N].map(|()| lab.add(NodeSpec::player(link("delay=10")).with_auto_ready(false)));
    lab.run_for(secs(1));
    (lab, nodes)
}

#[test]
fn players_arrange_the_match_and_start_with_a_bot_and_an_empty_seat() {
    let (mut lab, nodes @ [owner, guest]) = lobby();
    lab.request(guest, Request::SetName(SeatId(1), "Inés".into()));
    lab.request(guest, Request::SetTeam(SeatId(1), 0));
    lab.request(guest, Request::SetOption(SeatId(1), "faction".into(), "Spain".into()));
    lab.request(guest, Request::Chat("hola".into()));
    lab.request(guest, Request::SetReady(true));
    lab.request(owner, Request::SetOccupant(SeatId(2), Occupant::Bot));
    lab.request(
        owner,
        Request::SetSetup(encode_named(&Rules { map: vec![7; 50_000], ..Rules::default() })),
    );
    lab.request(owner, Request::Start);
    assert_eq!(lab.denials(owner), ["player 1 is not ready"]);
    lab.request(guest, Request::SetReady(true));
    lab.run_for(secs(1));
    assert!(lab.peer(guest).unwrap().lobby().unwrap().seats()[3].is_open());
    lab.request(owner, Request::Start);
    lab.run_for(secs(2));
    let for_bot =
        lab.act(guest, |peer, _, now| peer.submit_for(now, SeatId(2), encode(&Order::Win)));
    assert_eq!(for_bot, Some(Err(SubmitError::NotOwnBot)));
    lab.finish(&nodes);

    let seats = lab.peer(guest).unwrap().header().unwrap().start().seats();
    assert_eq!(
        (seats[1].name(), seats[1].team(), seats[1].option("faction")),
        ("Inés", 0, Some("Spain"))
    );
    assert_eq!((seats[2].occupant(), seats[3].occupant()), (Occupant::Bot, Occupant::Empty));
    assert!(lab.saw(owner, &Event::chat(SeatId(1), "hola")));
    let state = lab.state(guest);
    assert!(state.map.len() == 50_000 && state.orders[2] > 40 && state.orders[3] == 0);
}

fn is_ready(lab: &ArmyLab, node: NodeId) -> bool {
    let peer = lab.peer(node).unwrap();
    peer.lobby().unwrap().seats()[peer.seat().unwrap().index()].is_ready()
}

#[test]
fn any_change_to_what_a_player_agreed_to_clears_its_flag() {
    let (mut lab, [owner, guest]) = lobby();
    for (change, stays_ready) in [
        (Request::SetTeam(SeatId(1), 0), false),
        (Request::SetTeam(SeatId(0), 3), false),
        (Request::SetOption(SeatId(0), "handicap".into(), "none".into()), false),
        (Request::SetOccupant(SeatId(2), Occupant::Bot), false),
        (Request::SetTeam(SeatId(0), 3), true),
        (Request::SetName(SeatId(0), "Ana".into()), true),
    ] {
        lab.request(guest, Request::SetReady(true));
        lab.request(owner, change.clone());
        assert_eq!(is_ready(&lab, guest), stays_ready, "{change:?}");
    }
}

#[test]
fn a_flag_that_crosses_a_change_on_its_way_does_not_count() {
    let (mut lab, [owner, guest]) = lobby();
    lab.act(guest, |peer, _, now| peer.request(now, Request::SetReady(true)));
    lab.request(owner, Request::SetTeam(SeatId(1), 0));
    assert!(!is_ready(&lab, guest));
}

#[test]
fn a_player_who_is_ready_for_anything_says_so_again() {
    let (mut lab, [owner]) = lobby();
    let guest = lab.add(NodeSpec::player(link("delay=10")));
    lab.run_for(secs(1));
    lab.request(owner, Request::SetTeam(SeatId(1), 0));
    assert!(is_ready(&lab, guest));
}

#[test]
fn an_option_that_the_game_refuses_is_denied_to_that_guest_and_the_match_starts() {
    for hosting in [Hosting::Player, Hosting::Relay] {
        let mut lab = Scene::new(Mode::Merge, 2, 3).hosted_by(hosting).empty();
        let owner = lab.add(NodeSpec::player(link("delay=10")));
        let guest = lab.add(NodeSpec::player(link("delay=10")).with_auto_ready(false));
        lab.run_for(secs(1));
        lab.request(guest, Request::SetOption(SeatId(1), "faction".into(), "orcs".into()));
        lab.request(guest, Request::SetReady(true));
        lab.finish(&[owner, guest]);
        assert_eq!(lab.denials(guest), ["there are no orcs"]);
    }
}

#[test]
fn only_the_owner_runs_the_lobby_and_bad_text_is_refused() {
    let (mut lab, [_, guest]) = lobby();
    lab.request(guest, Request::Kick(SeatId(0)));
    lab.request(guest, Request::SetTeam(SeatId(0), 9));
    lab.request(guest, Request::SetName(SeatId(1), "\u{1b}[2J".into()));
    lab.request(guest, Request::Chat("x".repeat(600)));
    lab.request(guest, Request::Pause);
    let causes = ["owner", "owner", "control character", "the limit is 512", "not under way"];
    assert_eq!(lab.denials(guest).len(), causes.len());
    assert!(lab.denials(guest).iter().zip(causes).all(|(denial, cause)| denial.contains(cause)));
}

#[test]
fn a_kicked_player_stays_out_and_a_vanished_one_frees_its_seat() {
    let (mut lab, [owner, rude, flaky]) = lobby();
    lab.request(owner, Request::Kick(SeatId(1)));
    assert!(refusal(&lab, rude).contains("removed"));
    lab.inject(Fault::Crash(flaky, None));
    lab.run_for(secs(12));
    let seats = lab.peer(owner).unwrap().lobby().unwrap().seats();
    assert_eq!(
        seats.iter().map(|seat| seat.is_open()).collect::<Vec<_>>(),
        [false, true, true, true]
    );
}

#[test]
fn a_stranger_cannot_take_a_seat_in_a_running_match() {
    let (mut lab, [_, owner]) = Scene::new(Mode::Merge, 2, 20).start(["delay=10"; 2]);
    lab.inject(Fault::Crash(owner, None));
    let stranger = lab.add(NodeSpec::player(link("delay=10")));
    lab.run_for(secs(2));
    assert!(refusal(&lab, stranger).contains("no seat in it belongs to this identity"));
}

#[test]
fn a_player_who_never_loads_is_named_and_dropped_at_the_deadline() {
    for mode in MODES {
        let mut lab =
            Scene::new(mode, 3, 10).set(|settings| settings.load_timeout_ms = 20_000).empty();
        let [first, second, stuck] = [(); 3].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
        lab.plan(ms(1), Fault::Hang(stuck, secs(1_000)));
        lab.plan(secs(40), Fault::Crash(stuck, None));
        lab.run_for(secs(19));
        assert!(
            lab.saw(first, &Event::Lagging(vec![SeatId(2)])) && !lab.saw(first, &Event::Started)
        );
        lab.finish(&[first, second]);
        assert_eq!(
            lab.turns_with(first, |entry| *entry
                == Entry::Leave(SeatId(2), LeaveReason::NeverLoaded)),
            [0]
        );
    }
}

/// Plays the army game, and claims to be another.
struct Posing(Game, Typed<Army>);

impl GameLoop for Posing {
    fn game(&self) -> Game {
        self.0
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        self.1.frame(peer, now)
    }
}

#[test]
fn a_joiner_takes_the_match_s_rules_or_is_refused_with_the_difference_named() {
    let games = [
        Army::GAME,
        Game::new("army", 3).playing_since(1),
        Game::new("army", 3),
        Game::new("navy", 2),
    ];
    let scene =
        Scene::new(Mode::Merge, 2, 3).with_rules(&Rules { map: vec![1, 2, 3], ..Rules::default() });
    let mut player = scene.player();
    let make = move |node: NodeId| Posing(games[node.index() - 1], player(node));
    let mut lab = Lab::new(scene.config(), Hosting::Relay, make).unwrap();
    let [_, newer, too_new, other] = [(); 4].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
    lab.run_to_end(secs(20)).unwrap();
    assert_eq!(lab.game(newer).unwrap().1.client().state().unwrap().map, [1, 2, 3]);
    assert_eq!(
        refusal(&lab, too_new),
        "the match needs revision 2 of \"army\"; this build plays 3 to 3"
    );
    assert_eq!(refusal(&lab, other), "the match is of the game \"army\", not \"navy\"");
}

/// A hello and a refusal start alike in every version of the protocol.
#[test]
fn a_joiner_with_another_protocol_is_told_both_versions() {
    let (now, conn) = (Time::default(), ConnId(0));
    let mut host =
        Host::new(now, Scene::new(Mode::Merge, 2, 3).config(), HostOptions::new([0; 16])).unwrap();
    host.handle(now, conn, ConnEvent::Accepted(Remote::new(PeerId([1; 32]), "there")));
    // In CBOR, as release 0.1 sends it: {"join": {"name": "m"}}.
    host.handle(now, conn, ConnEvent::Message(b"\xa1\x64join\xa1\x64name\x61m"));
    let Some(Action::Message(_, reply)) = host.poll_action() else { panic!("no reply") };
    assert_eq!(host.poll_action(), Some(Action::Close(conn)));

    let mut peer = Peer::join(now, PeerOptions::new(Army::GAME, PeerId([1; 32]), 1));
    let Some(Action::Dial(conn, _)) = peer.poll_action() else { panic!("no dial") };
    peer.handle(now, conn, ConnEvent::Connected);
    peer.handle(now, conn, ConnEvent::Message(&reply));
    let reason = "the host speaks protocol 2, and this game speaks 1; update this game";
    assert_eq!(peer.ending(), Some(&Ending::Failed(Failure::Refused(reason.into()))));
}

#[test]
fn a_setup_that_takes_long_to_arrive_is_waited_for() {
    let config = Scene::new(Mode::Merge, 2, 3).config();
    let mut dice = tercio_core::Dice::new(1, 0);
    let noise = (0..1 << 20).map(|_| dice.below(256) as u8).collect::<Vec<_>>();
    let header = config.header().clone().with_setup(noise);
    let config = MatchConfig::new(header, config.settings().clone());
    let mut lab = Lab::new(config, Hosting::Relay, |_| Typed::<Army>::new(0, |_, _| {})).unwrap();
    let slow = lab.add(NodeSpec::player(link("delay=20,rate=400")));
    assert!(lab.run_until(secs(40), |lab| lab.peer(slow).is_some_and(|it| it.seat().is_some())));
    assert!(lab.now() > secs(16) && lab.report(slow).reconnects == 0);
}

#[test]
fn a_setup_that_the_game_refuses_ends_the_peer_with_the_cause() {
    let mut lab =
        Scene::new(Mode::Merge, 1, 3).with_header(|header| header.with_setup(vec![0xff])).empty();
    let node = lab.add(NodeSpec::player(link("delay=10")));
    lab.run_to_end(secs(20)).unwrap();
    let ending = format!("{:?}", lab.peer(node).unwrap().ending());
    assert!(ending.contains("Game(\"the setup does not decode"), "{ending}");
}

#[test]
fn a_peer_that_nobody_answers_gives_up() {
    let mut lab = Scene::new(Mode::Merge, 2, 3).empty();
    let node = lab.add(NodeSpec::player(link("loss=100%")));
    lab.run_for(secs(16));
    assert_eq!(lab.peer(node).unwrap().ending(), Some(&Ending::Failed(Failure::Unreachable)));
}

#[test]
fn a_countdown_delays_the_start_and_begins_again_after_a_player_holds_it() {
    let mut lab = Scene::new(Mode::Merge, 2, 10).set(|it| it.countdown_ms = 5_000).empty();
    let [_, guest] = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
    let after = |lab: &mut ArmyLab, seconds| {
        lab.run_for(secs(seconds));
        let lobby = lab.peer(guest).unwrap().lobby().unwrap();
        (lobby.counts_down(), lobby.is_closed())
    };
    assert_eq!(after(&mut lab, 3), (true, false));
    lab.request(guest, Request::SetReady(false));
    assert_eq!(after(&mut lab, 6), (false, false));
    lab.request(guest, Request::SetReady(true));
    assert_eq!(after(&mut lab, 3), (true, false));
    assert_eq!(after(&mut lab, 3), (false, true));
}

#[test]
fn every_player_sees_each_round_trip() {
    let mut lab = Scene::new(Mode::Merge, 3, 10).empty();
    let [near, _] = ["delay=10", "delay=60"].map(|it| lab.add(NodeSpec::player(link(it))));
    lab.run_for(secs(4));
    assert_eq!(lab.peer(near).unwrap().round_trips(), [Some(20), Some(120), None]);
}
