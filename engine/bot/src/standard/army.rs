//! Leads the soldiers: a squad that goes out, and a reserve that gathers at home.

use std::collections::BTreeSet;

use tercio_core::Pos;
use tercio_nav::Search;
use tercio_rts::{Order, UnitId};

use super::intel::PlaceKind;
use super::issuer::{CommandIssuer, Group};
use super::objectives::{BATTLE_RADIUS, LARGE_SQUAD, army_in_sight, base, threat};
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::{is_armed, is_worker};
use super::{Context, SECOND};
use crate::Skill;

/// How often those who have stopped short are ordered again.
const REPEAT_INTERVAL: u32 = 3 * SECOND;
/// How far ahead of its middle a squad is sent.
const LEG: i32 = 22;
/// The walk from home within which the reserve clears camps.
const CREEPING_RANGE: i32 = 66;
/// Until this tick, a rival that began with an army may be marching too.
const OPENING: u32 = 90 * SECOND;
/// A group this large is always ordered as a whole, through a stored selection.
const HUGE_GROUP: usize = 1000;
const SEARCH_PARTIES: usize = 6;
/// The seconds from the end of one attack by an easy bot to the start of the next.
const EASY_PAUSE: u32 = 120;

#[derive(Clone, Default)]
pub(super) struct Army {
    /// Those who are out on an attack. The other soldiers are the reserve.
    squad: BTreeSet<UnitId>,
    /// The reserve runs home without fighting until this tick, and does not set out for a while
    /// after.
    flees_until: u32,
    /// The tick since which it has been waiting to attack.
    waiting_since: u32,
    /// For the squad and the reserve, the last order and its tick.
    last: [Option<(Order, u32)>; 2],
    has_passed_midway: bool,
    next_search: u32,
    search: Search,
}

/// The one nearest the mean of some units, which unlike the mean is where a unit can stand.
fn middle(members: &[&KnownUnit]) -> Option<Pos> {
    let mean = |part: fn(&KnownUnit) -> i32| {
        members.iter().map(|it| i64::from(part(it))).sum::<i64>().checked_div(members.len() as i64)
    };
    let mean =
        Pos::from_bits(mean(|it| it.at.x.to_bits())? as i32, mean(|it| it.at.y.to_bits())? as i32);
    members.iter().map(|it| it.at).min_by_key(|at| (at.x - mean.x).abs() + (at.y - mean.y).abs())
}

impl Army {
    pub(super) fn lead(
        &mut self,
        context: &Context<'_>,
        detached: &[UnitId],
        issuer: &mut CommandIssuer,
    ) {
        let soldiers = context.observation.soldiers().filter(|it| !detached.contains(&it.id));
        let has_landed =
            |it: &KnownUnit| context.intel.landing.is_some() && context.intel.is_overseas(it.at);
        let (mut squad, mut reserve): (Vec<_>, Vec<_>) =
            soldiers.partition(|it| self.squad.contains(&it.id) || has_landed(it));
        let threat = threat(context);
        if !squad.is_empty() && self.should_return(context, &squad, &reserve, threat) {
            reserve.append(&mut squad);
        } else if threat.is_none() {
            let (stranded, mut ready): (Vec<_>, Vec<_>) =
                reserve.iter().partition(|it| context.is_stranded(it));
            if self.should_set_out(context, &squad, &ready) {
                let is_easy = context.personality.skill == Skill::Easy;
                let count = if is_easy { context.personality.wave } else { usize::MAX };
                squad.extend(ready.drain(..count.min(ready.len())));
                reserve = [stranded, ready].concat();
            }
        }
        if !squad.is_empty() {
            self.waiting_since = context.observation.now;
        }
        if squad.len() != self.squad.len() || squad.iter().any(|it| !self.squad.contains(&it.id)) {
            self.squad = squad.iter().map(|it| it.id).collect();
        }
        if let Some(at) = middle(&squad) {
            self.attack(context, &squad, at, issuer);
        }
        let order = self.home_order(context, &reserve, threat);
        self.direct(context.observation, Group::Reserve, &reserve, order, issuer);
    }

    fn should_set_out(
        &self,
        context: &Context<'_>,
        squad: &[&KnownUnit],
        reserve: &[&KnownUnit],
    ) -> bool {
        let Context { observation, catalogue, personality, intel, .. } = *context;
        let waited = (observation.now - self.waiting_since) / SECOND;
        if personality.skill == Skill::Easy {
            return observation.now >= personality.attack_at && waited > EASY_PAUSE;
        }
        if !squad.is_empty() {
            return reserve.len() >= (squad.len() / 3).clamp(3, 8);
        }
        let is_full =
            observation.supply_used + 6 >= i64::from(observation.rules.game().supply_limit);
        let theirs: u64 = intel.enemy_soldiers().map(|kind| catalogue.strength_of(kind)).sum();
        let is_ready = reserve.len() >= personality.wave
            && catalogue.strength(reserve.iter().copied()) >= theirs * 5 / 4;
        let is_fighting =
            middle(reserve).is_none_or(|at| observation.foes_near(at, 12).next().is_some());
        observation.now >= self.flees_until.max(personality.attack_at)
            && (is_full || (!is_fighting && (is_ready || waited > 600)))
    }

    /// Whether the squad is unarmed or losing its fight, or is needed at home and can get there in time.
    fn should_return(
        &mut self,
        context: &Context<'_>,
        squad: &[&KnownUnit],
        reserve: &[&KnownUnit],
        threat: Option<(Pos, u64)>,
    ) -> bool {
        let Context { observation, catalogue, personality, intel, .. } = *context;
        // Healers who outlive the rest could do nothing, and would hold up the next attack.
        if intel.landing.is_none() && !squad.iter().any(|it| is_armed(observation.unit(it))) {
            return true;
        }
        let can_return = personality.skill > Skill::Easy && intel.landing.is_none();
        let Some(at) = middle(squad).filter(|_| can_return) else { return false };
        let armed = observation
            .foes
            .iter()
            .chain(&observation.foe_buildings)
            .filter(|it| !is_worker(observation.unit(it)));
        let theirs = catalogue.strength(armed.filter(|it| is_near(it.at, BATTLE_RADIUS, at)));
        let ours = catalogue.strength(
            squad
                .iter()
                .copied()
                .chain(&observation.allied_soldiers)
                .filter(|it| is_near(it.at, 2 * BATTLE_RADIUS, at)),
        );
        if theirs > ours * 3 / 2 && threat.is_none() {
            self.flees_until = observation.now + 15 * SECOND;
            return true;
        }
        threat.is_some_and(|(place, strength)| {
            let target = observation.foe_buildings.iter().map(|it| it.at.distance(at)).min();
            strength > catalogue.strength(reserve.iter().copied())
                && target.is_none_or(|way| at.distance(place) < way * 2)
        })
    }

    fn attack(
        &mut self,
        context: &Context<'_>,
        squad: &[&KnownUnit],
        at: Pos,
        issuer: &mut CommandIssuer,
    ) {
        let Context { observation, intel, .. } = *context;
        self.has_passed_midway |=
            observation.now > OPENING || intel.midway.is_some_and(|it| is_near(it, 12, at));
        let midway = intel.midway.filter(|_| !self.has_passed_midway);
        let target =
            army_in_sight(context, squad, at).or(midway).or_else(|| base(context, squad, at));
        let Some(mut goal) = target else { return self.search(context, squad, issuer) };
        if squad.len() <= LARGE_SQUAD {
            // Short legs let the slow catch up, so that the squad arrives as one.
            goal = intel.toward(&mut self.search, at, goal, LEG);
        }
        self.direct(observation, Group::Squad, squad, Order::AttackMove(goal), issuer);
    }

    /// Splits the squad to comb the map for what is left of the enemy.
    fn search(&mut self, context: &Context<'_>, squad: &[&KnownUnit], issuer: &mut CommandIssuer) {
        let Context { observation, intel, .. } = *context;
        if observation.now < self.next_search {
            return;
        }
        (self.next_search, self.last[0]) = (observation.now + 2 * SECOND, None);
        let goal_of = |party: &[&KnownUnit]| match party[0].order {
            Some(Order::AttackMove(goal)) if !observation.sees(goal) => Some(goal),
            _ => None,
        };
        let parties = squad.chunks(squad.len().div_ceil(SEARCH_PARTIES).max(4));
        let mut claimed = Vec::new();
        for party in parties {
            let kept = goal_of(party).filter(|goal| !claimed.contains(goal));
            let Some(goal) =
                kept.or_else(|| intel.next_to_search(party[0].at, observation.now, &claimed))
            else {
                return;
            };
            claimed.push(goal);
            if kept.is_none() {
                issuer.order(
                    &party.iter().map(|it| it.id).collect::<Vec<_>>(),
                    &[Order::AttackMove(goal)],
                );
            }
        }
    }

    /// The reserve flees, or defends, or clears a camp that it can beat, or waits.
    fn home_order(
        &self,
        context: &Context<'_>,
        reserve: &[&KnownUnit],
        threat: Option<(Pos, u64)>,
    ) -> Order {
        let Context { observation, catalogue, intel, .. } = *context;
        if let Some((place, _)) = threat {
            return Order::AttackMove(place);
        }
        if observation.now < self.flees_until {
            return Order::Move(intel.rally_point);
        }
        let strength = catalogue.strength(reserve.iter().copied());
        let reach = intel
            .of(PlaceKind::Start)
            .map(|start| start.walk * 2 / 5)
            .min()
            .unwrap_or(0)
            .max(CREEPING_RANGE);
        let camps = intel.of(PlaceKind::Camp).filter(|camp| camp.walk <= CREEPING_RANGE);
        let guarded = catalogue
            .trades
            .iter()
            .filter_map(|trade| intel.expansion(observation, trade.resource))
            .filter(|mine| mine.walk <= reach || observation.now > 600 * SECOND);
        let prey = guarded.chain(camps).find(|it| it.guards > 0 && it.guards * 3 / 2 <= strength);
        Order::AttackMove(prey.map_or(intel.rally_point, |it| it.at))
    }

    /// Gives a group its order when that has changed, and now and then to those who do not have it.
    fn direct(
        &mut self,
        observation: &Observation<'_>,
        group: Group,
        members: &[&KnownUnit],
        order: Order,
        issuer: &mut CommandIssuer,
    ) {
        let (Order::AttackMove(goal) | Order::Move(goal)) = order else { return };
        let is_like = |other: Order| match (order, other) {
            (Order::AttackMove(_), Order::AttackMove(to)) | (Order::Move(_), Order::Move(to)) => {
                is_near(to, 6, goal)
            }
            _ => false,
        };
        let last = &mut self.last[usize::from(matches!(group, Group::Reserve))];
        let is_new = last.is_none_or(|(other, _)| !is_like(other));
        if last.is_some_and(|(_, when)| {
            observation.now < when + if is_new { SECOND } else { REPEAT_INTERVAL }
        }) {
            return;
        }
        let is_needed = |it: &&&KnownUnit| match it.order {
            _ if issuer.has_new_order(it.id) => false,
            Some(Order::Cast(..) | Order::UseItem(..) | Order::PickUp(_)) => false,
            Some(Order::Follow(_)) if !is_new => false,
            // A new order would cancel the attack that it has started.
            _ if it.foe.is_some() && matches!(order, Order::AttackMove(_)) => false,
            Some(other) => !is_like(other),
            None => {
                is_new
                    || !is_near(it.at, 4 + members.len().isqrt() as i32, goal)
                    || observation.foe_buildings.iter().any(|foe| foe.at == goal)
            }
        };
        let units: Vec<_> = members.iter().filter(is_needed).map(|it| it.id).collect();
        let is_given = if members.len() < HUGE_GROUP {
            issuer.order_group(group, &units, &[order])
        } else {
            let all: Vec<_> = members.iter().map(|it| it.id).collect();
            units.len() > all.len() / 8 && issuer.order_huge_group(group, &all, order)
        };
        if is_given {
            *last = Some((order, observation.now));
        }
    }
}
