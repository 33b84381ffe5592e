//! Pauses, speed, chat, votes, leaving and the end.

use tercio_core::{EndReason, Entry, LeaveReason, SeatId};
use tercio_lab::{Fault, Hosting, NodeSpec};
use tercio_proto::{Confirmation, Ending, Event, Request, SubmitError};

use crate::support::*;

#[test]
fn a_match_ends_at_its_time_limit_in_every_mode() {
    for mode in MODES {
        for hosting in [Hosting::Relay, Hosting::RefereedRelay, Hosting::Player] {
            let (mut lab, nodes) =
                Scene::new(mode, 3, 10).hosted_by(hosting).start(["delay=25"; 3]);
            lab.finish(&nodes);
            let verdict = lab.verdict(nodes[0]);
            assert_eq!(
                (verdict.turns(), verdict.outcome().end()),
                (100, Some(EndReason::TimeLimit))
            );
            assert_eq!(
                verdict.confirmation() == Confirmation::Refereed,
                hosting == Hosting::RefereedRelay
            );
            assert!(lab.now() < ms(11_500), "{mode:?} {hosting:?} took {:?}", lab.now());
            assert_eq!(nodes.map(|node| lab.report(node).stall_ms), [0; 3], "{mode:?} {hosting:?}");
        }
    }
}

#[test]
fn a_victory_ends_the_match_for_a_host_that_knows_no_game() {
    for mode in MODES {
        let (mut lab, nodes) = Scene::new(mode, 2, 600).start(["delay=25"; 2]);
        lab.send(nodes[1], &Order::Win).unwrap();
        lab.finish(&nodes);
        let verdict = lab.verdict(nodes[0]);
        assert!(verdict.outcome().winner() == Some(1) && verdict.turns() < 25, "{verdict:?}");
    }
}

#[test]
fn a_pause_stops_everyone_at_one_turn_and_is_no_stall() {
    for mode in MODES {
        let (mut lab, nodes @ [first, second]) =
            Scene::new(mode, 2, 10).start(["delay=10", "delay=60"]);
        lab.request(second, Request::Pause);
        lab.run_for(secs(2));
        let turns = lab.report(first).turns;
        lab.request(first, Request::Chat("tea".into()));
        lab.run_for(secs(60));
        assert_eq!(nodes.map(|node| lab.report(node).turns), [turns; 2]);
        assert!(lab.saw(second, &Event::chat(SeatId(0), "tea")));
        lab.request(first, Request::Resume);
        lab.finish(&nodes);
        assert!(
            lab.saw(first, &Event::Paused(SeatId(1)))
                && lab.saw(second, &Event::Resumed(Some(SeatId(0))))
        );
        assert_eq!(lab.turns_with(first, |entry| matches!(entry, Entry::Chat(..))).len(), 1);
        assert!(
            nodes.iter().all(|node| lab.report(*node).stall_ms < 150),
            "{mode:?}: {:?}",
            lab.report(first)
        );
        assert_none_lost(&lab, second);
    }
}

#[test]
fn pauses_have_a_budget_run_out_and_are_not_for_the_defeated() {
    for mode in MODES {
        let scene = Scene::new(mode, 3, 60).set(|settings| settings.max_pause_ms = 5_000);
        let (mut lab, nodes @ [patient, pest, loser]) = scene.start(["delay=20"; 3]);
        lab.send(loser, &Order::Surrender).unwrap();
        lab.request(pest, Request::Pause);
        lab.run_for(secs(10));
        assert!(lab.saw(patient, &Event::Resumed(None)));
        for _ in 1..20 {
            lab.request(pest, Request::Pause);
            lab.request(patient, Request::Resume);
            lab.request(loser, Request::Pause);
        }
        assert_eq!(lab.send(loser, &Order::Win), Err(SubmitError::NotPlaying));
        lab.finish(&nodes);
        assert_eq!(lab.turns_with(patient, |entry| matches!(entry, Entry::Pause(_))).len(), 3);
        assert_eq!(lab.denials(pest), ["this player has used all 3 pauses"; 17]);
        assert_eq!(lab.denials(loser).len(), 19);
    }
}

#[test]
fn the_owner_changes_the_speed() {
    for mode in MODES {
        let (mut lab, nodes @ [owner, guest]) =
            Scene::new(mode, 2, 100).start(["delay=5", "delay=20"]);
        lab.request(guest, Request::SetSpeed(500));
        lab.request(owner, Request::SetSpeed(0));
        lab.request(owner, Request::SetSpeed(4_000));
        lab.finish(&nodes);
        assert_eq!(nodes.map(|node| lab.denials(node).len()), [1, 1]);
        assert!(
            lab.saw(guest, &Event::Speed(4_000)) && (26..29).contains(&lab.now().as_secs()),
            "{mode:?} {:?}",
            lab.now()
        );
    }
}

#[test]
fn team_chat_and_spectators_chat_reach_only_their_own() {
    let (mut lab, [first, second]) = Scene::new(Mode::Merge, 2, 5).start(["delay=10"; 2]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=10")));
    lab.run_for(secs(1));
    lab.request(first, Request::TeamChat("flank".into()));
    lab.request(watcher, Request::Chat("he is flanking".into()));
    lab.finish(&[first, second, watcher]);
    let heard = |node| {
        lab.events(node).iter().filter(|(_, event)| matches!(event, Event::Chat { .. })).count()
    };
    assert_eq!([first, second, watcher].map(heard), [1, 0, 1]);
    assert_eq!(lab.turns_with(second, |entry| matches!(entry, Entry::Chat(..))), NEVER);
}

#[test]
fn the_others_are_told_who_lags_and_may_vote_to_drop_that_player() {
    for mode in MODES {
        let (mut lab, [first, second, gone]) = Scene::new(mode, 3, 20).start(["delay=20"; 3]);
        lab.request(first, Request::VoteDrop(SeatId(2)));
        assert_eq!(lab.denials(first).len(), 1);
        lab.inject(Fault::Crash(gone, None));
        lab.run_for(secs(2));
        assert!(lab.saw(second, &Event::Lagging(vec![SeatId(2)])));
        let dropped = Event::Left(SeatId(2), LeaveReason::VotedOut);
        lab.request(first, Request::VoteDrop(SeatId(2)));
        assert!(!lab.run_until(secs(2), |lab| lab.saw(first, &dropped)));
        lab.request(second, Request::VoteDrop(SeatId(2)));
        assert!(lab.run_until(secs(1), |lab| lab.saw(first, &dropped)), "{mode:?}");
        lab.finish(&[first, second]);
    }
}

#[test]
fn a_silent_player_is_passed_over_after_ten_seconds_and_dropped_after_thirty() {
    for mode in MODES {
        let (mut lab, [first, second, gone]) = Scene::new(mode, 3, 60).start(["delay=20"; 3]);
        lab.inject(Fault::Crash(gone, None));
        let crashed = lab.now();
        for (event, after) in
            [(Event::Away(SeatId(2)), 10), (Event::Left(SeatId(2), LeaveReason::TimedOut), 30)]
        {
            lab.run_until(secs(40), |lab| lab.saw(first, &event));
            assert_eq!((lab.now() - crashed).as_secs(), after, "{mode:?}");
        }
        lab.finish(&[first, second]);
        assert!(lab.verdict(first).outcome().seats()[2].left_turn().is_some());
    }
}

#[test]
fn a_player_who_quits_holds_nobody_up_and_the_last_one_ends_the_match() {
    for mode in MODES {
        let (mut lab, [first, second]) = Scene::new(mode, 2, 600).start(["delay=20"; 2]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
        lab.inject(Fault::Quit(first));
        lab.run_for(secs(5));
        assert!(lab.saw(second, &Event::Left(SeatId(0), LeaveReason::Quit)));
        assert_eq!(
            (lab.peer(first).unwrap().ending(), lab.report(second).stall_ms),
            (Some(&Ending::Quit), 0)
        );
        lab.inject(Fault::Quit(second));
        lab.run_to_end(secs(5)).unwrap();
        assert_eq!(lab.verdict(watcher).outcome().end(), Some(EndReason::Abandoned));
    }
}

#[test]
fn a_spectator_vanishes_and_nobody_notices() {
    for mode in MODES {
        let (mut lab, nodes) = Scene::new(mode, 2, 120).start(["delay=20"; 2]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
        lab.plan(secs(5), Fault::Crash(watcher, None));
        lab.finish(&nodes);
        assert_eq!(nodes.map(|node| lab.report(node).stall_ms), [0, 0]);
        assert!(lab.peak_backlog(lab.relay().unwrap()) < 50 && lab.now() < secs(122));
    }
}

#[test]
fn a_frozen_spectator_or_defeated_player_stalls_nobody_and_catches_up() {
    for (mode, freeze) in
        MODES.into_iter().flat_map(|mode| [Fault::Freeze, Fault::Hang].map(|fault| (mode, fault)))
    {
        let (mut lab, [first, second, loser]) = Scene::new(mode, 3, 60).start(["delay=20"; 3]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
        lab.send(loser, &Order::Surrender).unwrap();
        lab.run_for(secs(3));
        [loser, watcher].into_iter().for_each(|node| lab.inject(freeze(node, secs(30))));
        lab.run_for(secs(32));
        assert!(
            [loser, watcher].iter().all(|node| lab.peer(*node).unwrap().is_current()),
            "{mode:?}"
        );
        lab.finish(&[first, second, loser, watcher]);
        assert_eq!([first, second].map(|node| lab.report(node).stall_ms), [0, 0], "{mode:?}");
    }
}

#[test]
fn any_player_can_bring_back_the_speed_that_the_match_began_with() {
    for mode in MODES {
        let (mut lab, nodes @ [owner, guest]) = Scene::new(mode, 2, 10).start(["delay=20"; 2]);
        lab.request(owner, Request::SetSpeed(10));
        assert!(lab.run_until(secs(5), |lab| lab.saw(guest, &Event::Speed(10))));
        lab.request(guest, Request::SetSpeed(1_000));
        lab.finish(&nodes);
        assert!(lab.now() < secs(90), "{mode:?} took {:?}", lab.now());
    }
}

#[test]
fn a_pause_holds_the_timers_of_a_player_who_has_crashed() {
    for (mode, hosting) in
        MODES.into_iter().flat_map(|it| [(it, Hosting::Relay), (it, Hosting::Player)])
    {
        let scene = Scene::new(mode, 2, 20).hosted_by(hosting);
        let (mut lab, nodes @ [friend, crashed]) = scene.start(["delay=20"; 2]);
        lab.inject(Fault::Crash(crashed, Some(secs(100))));
        lab.run_for(secs(2));
        lab.request(friend, Request::Pause);
        lab.finish(&nodes);
        let left = lab.turns_with(friend, |entry| matches!(entry, Entry::Leave(..)));
        assert_eq!(left, NEVER, "{mode:?} {hosting:?}");
        assert!(lab.saw(crashed, &Event::Paused(SeatId(0))));
    }
}

#[test]
fn a_loser_who_kills_its_process_leaves_the_result_to_the_relay_s_referee() {
    for (hosting, confirmation) in [
        (Hosting::RelayWithRefereeOnCall, Confirmation::Refereed),
        (Hosting::Relay, Confirmation::Unconfirmed),
    ] {
        for (mode, leaving) in MODES.into_iter().flat_map(|mode| [(mode, true), (mode, false)]) {
            let scene = Scene::new(mode, 2, 600).hosted_by(hosting);
            let (mut lab, [winner, loser]) = scene.start(["delay=20"; 2]);
            lab.inject(if leaving { Fault::Quit(loser) } else { Fault::Crash(loser, None) });
            lab.run_for(ms(500));
            lab.send(winner, &Order::Win).unwrap();
            lab.run_to_end(secs(70)).unwrap();
            let verdict = lab.verdict(winner);
            assert_eq!(
                (verdict.confirmation(), verdict.outcome().winner()),
                (confirmation, Some(0))
            );
            let turns = verdict.turns() as usize;
            let hashes = if confirmation.is_confirmed() { turns..=turns } else { 8..=20 };
            lab.assert_verifies(lab.relay().unwrap(), hashes);
        }
    }
}

#[test]
fn a_relay_that_restarts_after_its_verdict_gives_a_late_player_the_same_one() {
    let (mut lab, [first, second, late]) = Scene::new(Mode::Merge, 3, 5).start(["delay=20"; 3]);
    lab.plan(secs(4), Fault::outage(late, secs(12)));
    assert!(lab.run_until(secs(15), |lab| lab.peer(first).unwrap().ending().is_some()));
    lab.inject(Fault::RelayCrash { downtime: secs(1), lost_turns: 0 });
    lab.finish(&[first, second, late]);
    assert_eq!(lab.verdict(late).confirmation(), Confirmation::Agreed);
}

#[test]
fn a_referee_on_call_is_not_troubled_when_the_players_agree() {
    let scene = Scene::new(Mode::Merge, 2, 5).hosted_by(Hosting::RelayWithRefereeOnCall);
    let (mut lab, nodes) = scene.start(["delay=20"; 2]);
    assert!(!lab.run_until(secs(20), |lab| lab.relay_host().unwrap().has_referee()));
    lab.finish(&nodes);
    assert_eq!(lab.verdict(nodes[0]).confirmation(), Confirmation::Agreed);
}

#[test]
fn a_game_that_takes_no_events_is_told_how_many_it_missed() {
    let (mut lab, [node, _]) = Scene::new(Mode::Merge, 2, 5).start(["delay=20"; 2]);
    let events = lab.act(node, |peer, _, now| {
        (0..1_030).for_each(|_| peer.request(now, Request::Chat("\n".into())));
        std::iter::from_fn(|| peer.poll_event()).collect::<Vec<_>>()
    });
    let events = events.unwrap();
    assert_eq!((&events[0], events.len()), (&Event::Missed(6), 1 + 1_024));
}

#[test]
fn a_spectator_sees_the_end_of_a_match_that_ends_just_after_its_relay_restarts() {
    for turns in 40..50 {
        let (mut lab, [first, second]) = Scene::new(Mode::Merge, 2, 5).start(["delay=5"; 2]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=150")));
        assert!(
            lab.run_until(secs(9), |lab| lab.relay_host().is_some_and(|it| it.turns() >= turns))
        );
        lab.inject(Fault::RelayCrash { downtime: secs(2), lost_turns: 0 });
        lab.finish(&[first, second, watcher]);
    }
}
