//! What the corpus reaches, found by playing it. A command or effect counts only once it has worked.

use std::collections::BTreeSet;

use serde::Deserialize;
use tercio::arena::{self, Arena};
use tercio::math::Fx;
use tercio::net::{Late, SyncMode, Topology};
use tercio::replay::{Creator, Reader};
use tercio::rts::{
    AbilityType, Aim, Command, EffectKind, Event, Extension, Map, Order, Refusal, Resource, Rts,
    Rules, Setup, Standard, Target, UnitId, UnitView, View,
};
use tercio::sync::Replicated;
use tercio::{
    EndReason, Entry, Envelope, LeaveReason, Runner, StateHash, Turn, decode, decode_named, encode,
    encode_named,
};

use super::checklist::Checklist;
use super::steward::Steward;
use super::{Golden, corpus};

#[test]
fn every_kind_of_entry_ending_topology_and_sync_mode_is_in_some_log() {
    let mut list = Checklist::default();
    list.want::<Entry>().want::<LeaveReason>().want::<EndReason>().want::<Creator>();
    list.want::<Topology>().want::<Late>().want::<SyncMode>();
    for golden in corpus() {
        let mut reader = Reader::new(&golden.bytes[..]).unwrap();
        // A file does not store how its turns were sealed, so the recorder names the match after that.
        let settings = reader.provenance().name().unwrap_or_default();
        list.tick_named::<Topology>(settings);
        list.tick_named::<Late>(settings);
        list.tick_named::<SyncMode>(settings);
        list.tick(&reader.provenance().created_by());
        while let Ok(Some(recorded)) = reader.next_turn() {
            for entry in recorded.turn().entries() {
                list.tick(entry);
                match entry {
                    Entry::Leave(_, reason) => list.tick(reason),
                    Entry::End(reason) => list.tick(reason),
                    _ => {}
                }
            }
        }
    }
    list.assert_done();
}

#[test]
fn every_behaviour_switch_is_in_some_match() {
    #[derive(Deserialize)]
    struct Stored {
        switches: BTreeSet<String>,
    }
    let switches = |setup: &[u8]| decode_named::<Stored>(setup).unwrap().switches;
    let mut missing = switches(&encode_named(&Setup::new(Map::open(1, 1), Rules::built_in())));
    for golden in corpus().iter().filter(|golden| golden.is_of::<Rts>()) {
        missing = &missing - &switches(Reader::new(&golden.bytes[..]).unwrap().header().setup());
    }
    assert!(missing.is_empty(), "add a match to the corpus that has {missing:?}");
}

#[test]
fn every_weapon_of_the_arena_hits_and_every_event_happens() {
    let mut list = Checklist::default();
    list.want::<arena::Weapon>().want::<arena::Event>();
    for golden in corpus().iter().filter(|golden| golden.is_of::<Arena>()) {
        let mut playback = golden.open::<Arena>();
        while playback.step() {
            for event in playback.drain_events() {
                list.tick(&event);
                if let arena::Event::Hit { weapon, .. } = event {
                    list.tick(&weapon);
                }
            }
        }
    }
    list.assert_done();
}

#[test]
fn every_command_order_and_effect_of_the_rts_works_and_every_event_happens() {
    let (mut accepted, mut done) = (Checklist::default(), Checklist::default());
    accepted.want::<Command>().want::<Order>().want::<Target>();
    done.want::<Order>().want::<EffectKind>().want::<Aim>().want::<Refusal>();
    done.want_as::<Event, <Rts as Replicated>::Notice>();
    // A unit that has stopped has no order to be seen with. Being accepted is all that it does.
    done.tick(&Order::Stop);

    // These reach most, so the others are played only if something is left.
    let mut corpus = corpus();
    let first =
        ["scenes", "pageant-v2", "veto-v2", "flood-v2", "script-v2", "steward", "every-rule"];
    corpus
        .sort_by_key(|golden| first.iter().position(|it| *it == golden.name).unwrap_or(usize::MAX));
    for golden in corpus {
        if golden.is_of::<Rts>() {
            play::<Standard>(&golden, &mut accepted, &mut done);
        } else if golden.is_of::<Rts<Steward>>() {
            play::<Steward>(&golden, &mut accepted, &mut done);
        }
    }
    accepted.assert_done();
    done.assert_done();
}

fn play<E: Extension>(golden: &Golden, accepted: &mut Checklist, done: &mut Checklist) {
    let playback = golden.open::<Rts<E>>();
    let (mut runner, mut before) = (playback.runner().clone(), playback.state().clone());
    for turn in playback.turns().iter().map(|recorded| recorded.turn()) {
        if accepted.is_done() && done.is_done() {
            return;
        }
        note_commands(&runner, turn, accepted);
        runner.begin_turn(turn);
        before.clone_from(runner.state());
        while runner.run_tick() {
            let events = runner.drain_events().collect();
            Change { before: before.view_all(), after: runner.state().view_all(), events }
                .note(done);
            before.clone_from(runner.state());
        }
    }
}

/// A command was accepted if, beside a dud in its place, it leaves another state and one refusal fewer.
fn note_commands<E: Extension>(runner: &Runner<Rts<E>>, turn: &Turn, accepted: &mut Checklist) {
    for (index, entry) in turn.entries().iter().enumerate() {
        let Entry::Command(envelope) = entry else { continue };
        let Ok(command) = decode::<Command>(envelope.bytes()) else { continue };
        let (order, target) = match command {
            Command::Order { order: order @ Order::Cast(_, aim), .. } => (Some(order), Some(aim)),
            Command::Order { order, .. } => (Some(order), None),
            _ => (None, None),
        };
        if !accepted.lacks(&command)
            && !order.is_some_and(|it| accepted.lacks(&it))
            && !target.is_some_and(|it| accepted.lacks(&it))
        {
            continue;
        }
        let dud = encode(&Command::CancelConstruction { building: UnitId::default() });
        let mut entries = turn.entries().to_vec();
        entries[index] = Entry::Command(Envelope::new(envelope.seat(), 0, dud));
        let (with, without) = (try_turn(runner, turn), try_turn(runner, &Turn::new(0, entries)));
        if with.0 != without.0 && with.1 < without.1 {
            accepted.tick(&command);
            order.iter().for_each(|it| accepted.tick(it));
            target.iter().for_each(|it| accepted.tick(it));
        }
    }
}

/// The hash after a turn, and how many refusals it gave.
fn try_turn<E: Extension>(runner: &Runner<Rts<E>>, turn: &Turn) -> (StateHash, usize) {
    let mut runner = runner.clone();
    runner.run_turn(turn);
    let refusals = runner.drain_events().filter(|it| matches!(it, Event::Refused { .. })).count();
    (runner.hash(), refusals)
}

/// What one tick did.
struct Change<'a> {
    before: View<'a>,
    after: View<'a>,
    events: Vec<Event>,
}

impl Change<'_> {
    fn note(&self, done: &mut Checklist) {
        for event in &self.events {
            done.tick(event);
            match *event {
                Event::Refused { reason, .. } => done.tick(&reason),
                Event::Cast { caster, ability, .. } => self.note_effects(ability, caster, done),
                // A passenger is not among the survivors.
                Event::Loaded { unit, carrier, .. } => {
                    let order = self.before.unit(unit).and_then(|it| it.order());
                    order.filter(|&it| it == Order::Board(carrier)).inspect(|it| done.tick(it));
                }
                _ => {}
            }
        }
        for (was, is) in self.survivors() {
            was.order().filter(|&it| self.fulfils(it, &was, &is)).inspect(|it| done.tick(it));
            if is.buffs().count() > was.buffs().count() {
                is.buffs().for_each(|ability| self.note_effects(ability, is.id(), done));
            }
        }
    }

    /// Each unit before and after.
    fn survivors(&self) -> impl Iterator<Item = (UnitView<'_>, UnitView<'_>)> {
        self.before.units().filter_map(|was| Some((was, self.after.unit(was.id())?)))
    }

    /// Whether a unit has just done what its order is for.
    fn fulfils(&self, order: Order, was: &UnitView<'_>, is: &UnitView<'_>) -> bool {
        let is_at = |place| is.position().is_within(Fx::from_int(3), place);
        let items = |it: &UnitView<'_>| it.hero().map(|hero| hero.items().iter().flatten().count());
        let is_due = |event: &Event| match (order, *event) {
            (Order::Attack(id), Event::Attacked { attacker, target, .. }) => {
                (attacker, target) == (is.id(), id)
            }
            (Order::Hold | Order::AttackMove(_), Event::Attacked { attacker: id, .. })
            | (Order::Mine(_), Event::Delivered { worker: id, resource: Resource::Gold, .. })
            | (Order::Chop(_), Event::Delivered { worker: id, resource: Resource::Lumber, .. })
            | (Order::Deliver, Event::Delivered { worker: id, .. })
            | (Order::Cast(..) | Order::UseItem(..), Event::Cast { caster: id, .. })
            | (Order::PickUp(_), Event::TookItem { hero: id, .. }) => id == is.id(),
            (Order::Build(..), Event::Placed { building, .. }) => {
                is.order() == Some(Order::Construct(building))
            }
            (Order::Unload(_), Event::Unloaded { carrier, .. }) => carrier == is.id(),
            (Order::Construct(id), Event::Built { building, .. }) => id == building,
            _ => false,
        };
        match order {
            Order::Move(to) => was.is_walking() && is.is_idle() && is_at(to),
            Order::Patrol(to) => {
                is_at(to) && matches!(is.order(), Some(Order::Patrol(next)) if !is_at(next))
            }
            Order::Follow(id) => {
                let has_caught_up = self.after.unit(id).is_some_and(|it| is_at(it.position()));
                was.is_walking() && !is.is_walking() && has_caught_up
            }
            Order::Drop(..) => items(is) < items(was) && self.after.items().count() > 0,
            _ => self.events.iter().any(is_due),
        }
    }

    /// Notes the effects of an ability that show in this tick.
    fn note_effects(&self, ability: AbilityType, caster: UnitId, done: &mut Checklist) {
        let rules = self.after.rules().ability(ability);
        let has_buff = |unit: &UnitView<'_>| unit.buffs().any(|it| it == ability);
        let is_hit = |event: &Event| matches!(*event, Event::Hit { attacker, .. } if attacker == Some(caster));
        for effect in &rules.ranks[0].effects {
            let is_summoned = |it: UnitView<'_>| {
                effect.unit.as_ref().is_some_and(|kind| kind.id() == it.kind())
                    && self.before.unit(it.id()).is_none()
            };
            let shows = self.survivors().any(|(was, is)| match effect.kind {
                EffectKind::Damage => is.health() < was.health() && self.events.iter().any(is_hit),
                EffectKind::Heal => is.health() - was.health() >= effect.amount.low,
                EffectKind::Stun => is.is_stunned() && !was.is_stunned(),
                EffectKind::Modifier | EffectKind::Aura => {
                    has_buff(&is) && !has_buff(&was) && is.stats() != was.stats()
                }
                EffectKind::Summon => self.after.units().any(is_summoned),
                EffectKind::Mana => is.mana() - was.mana() == effect.amount.low,
                EffectKind::Status => is.statuses().count() > was.statuses().count(),
                EffectKind::Dispel => is.statuses().count() < was.statuses().count(),
                EffectKind::Teleport => !is.position().is_within(Fx::ONE, was.position()),
                EffectKind::Morph => is.kind() != was.kind(),
                EffectKind::Convert => is.owner() != was.owner(),
                EffectKind::Load => is.passengers().count() > was.passengers().count(),
                EffectKind::Unload => is.passengers().count() < was.passengers().count(),
                EffectKind::Grant => {
                    let resource = effect.granted();
                    let all =
                        |view: View<'_>| view.players().map(|it| it.amount(resource)).sum::<u64>();
                    all(self.after) > all(self.before)
                }
                _ => false,
            });
            if shows {
                done.tick(&effect.kind);
                done.tick(&rules.target);
            }
        }
    }
}
