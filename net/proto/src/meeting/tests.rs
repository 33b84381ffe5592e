use std::net::SocketAddr;

use super::*;
use crate::time::{SECOND, Time};

const RELAY: SocketAddr = address(0);
const LIMITS: MeetingLimits = MeetingLimits {
    meetings: 2,
    members: 3,
    member_bytes_per_second: 100_000,
    total_bytes_per_second: 1_000_000,
};

const fn address(host: u8) -> SocketAddr {
    SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, host)), 7450)
}

fn who(number: u8) -> PeerId {
    PeerId([number; 32])
}

fn from(host: u8) -> Binding {
    Binding { remote: address(host), local: None }
}

fn routes(meeting: u8, number: u8, hides: bool) -> Routes {
    Routes::new(MeetingId::of_match([meeting; 16]), [number; 32], (!hides).then(Vec::new))
}

/// A relay and its members, on a network with no delay. Member N is at [`address`] N.
struct World {
    now: Time,
    place: MeetingPlace,
    members: Vec<(u8, MemberId, Routes)>,
    blocks_direct_paths: bool,
    /// Who has sent a probe to which address.
    probed: BTreeSet<(u8, SocketAddr)>,
}

impl World {
    fn new() -> Self {
        let (now, members, probed) = Default::default();
        Self {
            now,
            place: MeetingPlace::new(LIMITS, [9; 32]),
            members,
            blocks_direct_paths: false,
            probed,
        }
    }

    fn enter(&mut self, number: u8, mut routes: Routes) -> Result<(), Refusal> {
        let id = self.place.enter(who(number), &routes.request(), true)?;
        routes.enter(self.now, id, RELAY);
        self.members.push((number, id, routes));
        self.run(0);
        Ok(())
    }

    /// Members 1 and 2, who name each other as players.
    fn of_two(second_hides: bool) -> Self {
        let mut world = Self::new();
        for (number, other) in [(1, 2), (2, 1)] {
            world.enter(number, routes(1, number, number == 2 && second_hides)).unwrap();
            world.name(number, &[other], &[]);
        }
        world.run(1);
        world
    }

    fn routes(&mut self, number: u8) -> &mut Routes {
        &mut self.members.iter_mut().rfind(|it| it.0 == number).unwrap().2
    }

    fn name(&mut self, number: u8, players: &[u8], spectators: &[u8]) {
        let [players, spectators] =
            [players, spectators].map(|it| it.iter().copied().map(who).collect());
        self.routes(number).set_participants(Participants { players, spectators });
    }

    fn route(&mut self, from: u8, to: u8) -> Option<Route> {
        let now = self.now;
        self.routes(from).route(now, who(to))
    }

    fn run(&mut self, seconds: i64) {
        for _ in 0..=seconds * 20 {
            self.now += SECOND / 20;
            for (_, id, routes) in &mut self.members {
                routes.poll_permissions().into_iter().for_each(|it| self.place.permit(*id, it));
                while let Some(Notice::Contact(identity, contact)) = self.place.poll_notice(*id) {
                    routes.set_contact(self.now, identity, contact);
                }
            }
            for index in 0..self.members.len() {
                while let Some((to, bytes)) = self.members[index].2.poll_packet(self.now) {
                    self.probed.insert((self.members[index].0, to));
                    self.carry(self.members[index].0, to, &bytes);
                }
            }
        }
    }

    /// Returns whose payload arrived, if one did.
    fn carry(&mut self, sender: u8, to: SocketAddr, bytes: &[u8]) -> Option<PeerId> {
        let now = self.now;
        if to == RELAY {
            return match self.place.handle_packet(now, from(sender), bytes).ok()? {
                Relayed::Forward(to) => self.carry(0, to.remote, bytes),
                Relayed::Answer(answer) => self.carry(0, address(sender), &answer),
            };
        }
        let is_blocked = sender != 0 && self.blocks_direct_paths;
        let (number, _, routes) =
            self.members.iter_mut().rfind(|it| address(it.0) == to && !is_blocked)?;
        match (*number, routes.handle_packet(now, address(sender), bytes)) {
            (_, Received::Payload(identity, _)) => Some(identity),
            (number, Received::Probe(answer)) => self.carry(number, address(sender), &answer?),
            (_, Received::Stray) => None,
        }
    }

    /// How many of so many packets of 1,000 bytes arrive.
    fn send(&mut self, sender: u8, to: u8, count: usize) -> usize {
        let arrives = |_: &usize| {
            let now = self.now;
            let packet = self.routes(sender).wrap(now, who(to), &[0; 991]);
            packet.and_then(|(to, bytes)| self.carry(sender, to, &bytes)) == Some(who(sender))
        };
        (0..count).filter(arrives).count()
    }
}

#[test]
fn players_go_directly_while_they_can_and_through_the_relay_meanwhile() {
    let mut world = World::of_two(false);
    for (is_blocked, route) in
        [(false, Route::Direct), (true, Route::Forwarded), (false, Route::Direct)]
    {
        world.blocks_direct_paths = is_blocked;
        world.run(4);
        assert_eq!(
            (world.route(1, 2), world.send(1, 2, 1), world.send(2, 1, 1)),
            (Some(route), 1, 1)
        );
    }
}

#[test]
fn a_direct_path_outlives_the_relay_and_its_restart() {
    let mut world = World::of_two(false);
    world.place = MeetingPlace::new(LIMITS, [8; 32]);
    world.run(10);
    assert!(world.members.iter().all(|it| it.2.has_lost_relay(world.now)));
    for (number, _, routes) in std::mem::take(&mut world.members) {
        world.enter(number, routes).unwrap();
    }
    world.run(0);
    assert_eq!((world.route(1, 2), world.send(1, 2, 1)), (Some(Route::Direct), 1));
}

#[test]
fn a_player_who_hides_sends_only_to_the_relay_and_is_sent_nothing_directly() {
    let mut world = World::of_two(true);
    assert_eq!((world.route(1, 2), world.send(1, 2, 1)), (Some(Route::Forwarded), 1));
    assert_eq!(world.probed, [(1, RELAY), (2, RELAY)].into());
}

#[test]
fn a_caller_gets_a_trickle_and_a_spectator_no_address() {
    let (mut world, mut caller) = (World::of_two(false), routes(1, 3, false));
    caller.call(who(1).into());
    world.enter(3, caller).unwrap();
    world.name(3, &[1, 2], &[]);
    world.run(1);
    assert_eq!((world.send(3, 1, 300), world.route(3, 2)), (64, None));

    // It names nobody before its welcome has arrived.
    world.name(3, &[], &[]);
    world.name(1, &[2], &[3]);
    world.run(1);
    assert_eq!((world.route(3, 1), world.send(3, 1, 300)), (Some(Route::Forwarded), 300));
    assert!(world.probed.iter().all(|&(by, to)| to == RELAY || (by != 3 && to != address(3))));
}

#[test]
fn nothing_is_forwarded_beyond_a_member_s_rate_or_to_another_meeting() {
    let mut world = World::of_two(true);
    assert_eq!(world.send(2, 1, 1_000), 400);
    world.enter(3, routes(2, 3, false)).unwrap();
    world.name(1, &[2, 3], &[]);
    world.name(3, &[1], &[]);
    world.run(1);
    let across = packet::forwarded(world.members[2].1, world.members[0].1, b"hello");
    assert_eq!(world.place.handle_packet(world.now, from(3), &across), Err(Dropped::Stray));
}

#[test]
fn no_forged_or_copied_packet_turns_traffic_to_another_address() {
    let mut world = World::of_two(true);
    let later = world.now + SECOND;
    let (_, bind) = world.routes(2).poll_packet(later).unwrap();
    let (_, to_second) = world.routes(1).wrap(later, who(2), b"turn").unwrap();
    let mut handle = |host, bytes: &[u8]| world.place.handle_packet(later, from(host), bytes);
    assert!(matches!(handle(66, &bind), Ok(Relayed::Answer(answer)) if answer.len() == bind.len()));
    assert_eq!(
        [handle(66, &bind), handle(66, &to_second)],
        [Err(Dropped::Stray), Err(Dropped::Stray)]
    );
    assert_eq!(handle(1, &to_second), Ok(Relayed::Forward(from(2))));
}

#[test]
fn a_cut_or_changed_probe_is_ignored() {
    let mut world = World::of_two(false);
    let later = world.now + SECOND;
    let (_, bind) = world.routes(1).poll_packet(later).unwrap();
    for place in 0..bind.len() {
        let mut changed = bind.clone();
        changed[place] ^= 1;
        for bytes in [&changed[..], &bind[..place]] {
            assert_eq!(world.place.handle_packet(later, from(1), bytes), Err(Dropped::Stray));
            assert_eq!(world.routes(2).handle_packet(later, RELAY, bytes), Received::Stray);
        }
    }
}

#[test]
fn a_newcomer_needs_its_host_and_a_crowd_keeps_no_player_out() {
    let (mut world, mut newcomer) = (World::of_two(false), routes(1, 3, false));
    newcomer.call(who(7).into());
    assert_eq!(world.enter(3, newcomer), Err(Refusal::NoHost));
    world.enter(4, routes(1, 4, false)).unwrap();
    assert_eq!(world.enter(5, routes(1, 5, false)), Err(Refusal::Members));
    world.name(1, &[2, 5], &[]);
    world.run(0);
    assert_eq!(world.enter(5, routes(1, 5, false)), Ok(()));
    world.enter(6, routes(2, 6, false)).unwrap();
    // Dialling again does not take a meeting out of the count.
    world.place.enter(who(6), &routes(2, 6, false).request(), false).unwrap();
    assert_eq!(world.enter(6, routes(3, 6, false)), Err(Refusal::Meetings));
    world.name(1, &[7, 8, 9], &[]);
    world.run(0);
    let entries = [7, 8, 9].map(|it| world.enter(it, routes(1, it, false)));
    assert_eq!(entries, [Ok(()), Ok(()), Err(Refusal::Members)]);
}

#[test]
fn a_restarted_player_replaces_its_earlier_process_and_gets_a_new_path() {
    let mut world = World::of_two(false);
    let (_, earlier, _) = world.members.remove(1);
    world.enter(2, routes(1, 22, false)).unwrap();
    world.name(2, &[1], &[]);
    world.run(1);
    assert_eq!(world.place.poll_notice(earlier), Some(Notice::Replaced));
    world.place.leave(earlier);
    assert_eq!((world.route(1, 2), world.send(1, 2, 1)), (Some(Route::Direct), 1));
}
