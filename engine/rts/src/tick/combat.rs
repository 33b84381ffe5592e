//! Blows are rolled when they are struck, and do their damage when they land.
//!
//! Nobody is removed until every blow of the tick has landed, so two units can kill each other.

use tercio_core::Fx;

use crate::event::Event;

use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::rules::UnitType;
use crate::state::{Death, Luck, Shot, World};
use crate::time::TICK_RATE;

/// A projectile that does not follow its target still hits it within this of where it falls.
const NEAR_MISS: Fx = Fx::HALF;

/// Damage about to be done.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    pub attacker: UnitId,
    pub owner: Option<u8>,
    pub damage: i32,
    pub critical: bool,
}

impl World {
    /// Rolls a blow at the unit's foe and sends it on its way.
    pub(super) fn strike(&mut self, slot: usize) {
        let target = self.units.wills.minds[slot].foe;
        let (Some(victim), Some(attack)) = (self.units.find(target), &self.rules_of(slot).attack)
        else {
            return;
        };
        let (identity, from, to) =
            (self.units.identities[slot], self.units.positions[slot], self.units.positions[victim]);
        let stats = self.stats(slot);
        let ([low, high], crit_chance, multiplier) =
            (stats.damage, stats.crit_chance, attack.crit_multiplier);
        let miss_chance =
            Fx::ONE - (Fx::ONE - attack.miss_chance) * (Fx::ONE - self.stats(victim).evasion);
        let speed = attack.projectile_speed.to_bits();
        let flight = if speed == 0 {
            0
        } else {
            (from.distance(to).to_bits() as u64 * u64::from(TICK_RATE) / speed as u64).max(1) as u32
        };

        let dice = &mut self.dice.combat;
        let roll = dice.between(low, high);
        let (luck, damage) = if miss_chance > Fx::ZERO && dice.chance(miss_chance) {
            (Luck::Miss, 0)
        } else if crit_chance > Fx::ZERO && dice.chance(crit_chance) {
            (Luck::Critical, scale(roll, multiplier))
        } else {
            (Luck::Plain, roll)
        };
        let (attacker, kind, owner) = (self.units.id(slot), identity.kind, identity.owner);
        self.shots.push(Shot {
            from,
            to,
            attacker,
            target,
            fired_at: self.tick,
            lands_at: self.tick + flight,
            damage,
            kind,
            owner,
            luck,
        });
        self.report(Event::Attacked { attacker, target, at: from });
    }

    pub(super) fn land_shots(&mut self) {
        let (mut shots, tick) = (std::mem::take(&mut self.shots), self.tick);
        shots.retain(|shot| {
            if shot.lands_at <= tick {
                self.land(shot);
            }
            shot.lands_at > tick
        });
        self.shots = shots;
    }

    fn land(&mut self, shot: &Shot) {
        let Some(attack) = &self.cache.rules.unit(UnitType(shot.kind)).attack else { return };
        let (splash, share, friendly_fire, homing) =
            (attack.splash, attack.splash_share, attack.friendly_fire, attack.homing);
        let victim = self
            .units
            .find(shot.target)
            .filter(|&victim| homing || self.site(victim).is_within(NEAR_MISS, shot.to));
        let at = victim.filter(|_| homing).map_or(shot.to, |victim| self.units.positions[victim]);
        if shot.luck == Luck::Miss {
            return self.report(Event::Missed { attacker: shot.attacker, target: shot.target, at });
        }
        if let Some(victim) = victim {
            self.hit(shot, victim, shot.damage);
        }
        if splash > Fx::ZERO {
            self.refresh_index();
            let (team, weapon) =
                (self.player(shot.owner).team, *self.plain_stats(shot.owner, UnitType(shot.kind)));
            self.for_each(
                |world, near| world.list_within(at, splash, near),
                |world, other| {
                    let side = world.units.identities[other].team;
                    let spared = Some(other) == victim
                        || world.units.id(other) == shot.attacker
                        || side == PASSIVE_TEAM;
                    if !spared
                        && (friendly_fire || side != team)
                        && weapon.can_hit(world.stats(other))
                    {
                        world.hit(shot, other, scale(shot.damage, share));
                    }
                },
            );
        }
    }

    /// Applies attack and armour types, then armour. A blow that can harm at all takes at least 1.
    fn hit(&mut self, shot: &Shot, victim: usize, damage: i32) {
        let multiplier = self
            .cache
            .rules
            .damage_multiplier(UnitType(shot.kind), self.units.identities[victim].kind());
        let (typed, armour) = (
            i64::from(damage) * i64::from(multiplier.to_bits()),
            i64::from(self.stats(victim).armour.to_bits()),
        );
        // 6% more effective health for each point; below zero, 6% more damage, up to double.
        let armoured = match armour {
            0 => typed,
            1.. => (i128::from(typed) * (100 << 16) / i128::from((100 << 16) + 6 * armour)) as i64,
            _ => {
                (i128::from(typed) * i128::from(((100 << 16) - 6 * armour).min(200 << 16))
                    / (100 << 16)) as i64
            }
        };
        let damage = ((armoured + (1 << 15)) >> 16).clamp(typed.min(1), i32::MAX.into()) as i32;
        self.harm(
            victim,
            Blow {
                attacker: shot.attacker,
                owner: Some(shot.owner),
                damage,
                critical: shot.luck == Luck::Critical,
            },
        );
    }

    /// Takes health. The blow that takes the last of it gets the credit.
    pub(crate) fn harm(&mut self, victim: usize, blow: Blow) {
        if self.stats(victim).hit_as == 0 {
            return;
        }
        let health = self.units.health.edit(victim);
        let before = *health;
        *health = before.saturating_sub(blow.damage).max(0);
        let (target, at) = (self.units.id(victim), self.units.positions[victim]);
        self.report(Event::Hit {
            attacker: blow.attacker.some(),
            target,
            at,
            damage: blow.damage,
            critical: blow.critical,
        });
        if before > 0 && before <= blow.damage {
            let death = Death::new(self, victim, blow.attacker.some(), blow.owner);
            self.scratch.dying.push(death);
        } else if let Some(attacker) = self.units.find(blow.attacker) {
            self.provoke(victim, attacker);
        }
    }

    /// Gives health, but not to the dying.
    pub(crate) fn heal(&mut self, slot: usize, amount: i32) {
        let (health, full) = (self.units.health[slot], self.stats(slot).health);
        if health > 0 && health < full && amount > 0 {
            *self.units.health.edit(slot) = health.saturating_add(amount).min(full);
        }
    }
}

fn scale(damage: i32, factor: Fx) -> i32 {
    ((i64::from(damage) * i64::from(factor.to_bits()) + (1 << 15)) >> 16).min(i32::MAX.into())
        as i32
}
