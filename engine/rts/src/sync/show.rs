//! Lists what a view has as entities.

use std::collections::BTreeMap;

use tercio_core::Shown;
use tercio_nav::Cell;

use super::entity::{
    Action, Condition, Entity, FACINGS, FLIGHT_STEPS, FOG_WORDS, FogPiece, Means, Sort, Thing,
    Unit, Will, Works,
};
use crate::command::{MAX_SELECTIONS, Selection};
use crate::ids::Owner;
use crate::state::{Hero, World};
use crate::view::{Projectile, UnitView, View};

/// Under a tight byte rate, the player's means come first, then enemies in sight, then the rest.
const MEANS: u8 = 16;
const ENEMY: u8 = 4;
const USUAL: u8 = 2;

type List = Vec<Shown<Entity>>;

fn thing(key: u64, thing: Thing) -> Shown<Entity> {
    Shown::new(key, Entity(thing))
}

pub(super) fn all(world: &World, view: &View<'_>, shown: &mut List) {
    units(world, view, shown);
    for it in view.remembered() {
        let memory =
            Thing::Remembered { kind: it.kind, owner: world.index_of(it.owner).unwrap_or(0) };
        shown.push(thing(it.id.to_bits().into(), memory).at(it.position));
    }
    for it in view.items() {
        shown.push(thing(Sort::Item.key(it.id.0), Thing::Item(it.kind)).at(it.position));
    }
    projectiles(world, view, shown);
    trees(world, view, shown);
    fog(world, view, shown);
    players(world, view, shown);
    shown.extend(
        world.end.map(|end| thing(Sort::End.key(0_u8), Thing::End(end)).with_importance(MEANS)),
    );
}

fn units(world: &World, view: &View<'_>, shown: &mut List) {
    let mut selections = BTreeMap::new();
    for number in 0..MAX_SELECTIONS {
        for unit in view.selection(Selection(number)) {
            *selections.entry(unit.id()).or_insert(0) |= 1 << number;
        }
    }
    for unit in view.units() {
        let is_enemy = matches!(unit.owner(), Owner::Seat(_)) && view.is_hostile(unit.owner());
        let facts = describe(world, view, &unit, selections.get(&unit.id()).copied().unwrap_or(0));
        let entity = thing(unit.id().to_bits().into(), Thing::Unit(Box::new(facts)));
        shown.push(entity.at(unit.position()).with_importance(if is_enemy {
            ENEMY
        } else {
            USUAL
        }));
    }
}

fn describe(world: &World, view: &View<'_>, unit: &UnitView<'_>, selections: u64) -> Unit {
    let slot = unit.id().slot();
    let (identity, cargo) = (world.units.identities[slot], world.units.cargo[slot]);
    let is_privy = view.is_privy_to(identity.team);
    let action = action_of(unit);
    let facing = (u32::from(unit.facing().to_bits()) * FACINGS + (1 << 15)) >> 16;
    let status = world.status(slot).map(|status| Condition {
        mana: status.mana.unsigned_abs(),
        is_stunned: unit.is_stunned(),
        buffs: status.buffs.iter().map(|buff| (buff.ability, buff.rank, buff.effect)).collect(),
        cooldowns: status.cooldowns.iter().copied().filter(|_| is_privy).collect(),
    });
    let in_public =
        |hero: &Hero| if is_privy { *hero } else { Hero { ranks: Default::default(), ..*hero } };
    Unit {
        kind: unit.kind(),
        owner: identity.owner,
        health: unit.health().unsigned_abs(),
        action,
        facing: if action == Action::Walking { 0 } else { (facing % FACINGS) as u8 },
        cargo: [cargo.gold, cargo.lumber],
        status,
        hero: world.heroes.get(slot as u32).map(in_public),
        building: world.buildings.get(slot as u32).map(|building| Works {
            progress: unit.construction().map(|_| building.progress),
            gold: unit.gold_left().unwrap_or(0),
            queue: unit.jobs().to_vec(),
            done_at: if is_privy { building.done_at } else { 0 },
            rally: unit.rally(),
        }),
        will: is_privy.then(|| Will {
            has_strayed: world.units.wills.minds[slot].strayed,
            foe: unit.foe(),
            selections,
            orders: unit.orders().take(Will::MAX_ORDERS).collect(),
        }),
    }
}

fn action_of(unit: &UnitView<'_>) -> Action {
    match (unit.is_winding_up(), unit.is_working(), unit.is_walking()) {
        (true, ..) => Action::WindingUp,
        (_, true, _) => Action::Working,
        (.., true) => Action::Walking,
        _ => Action::Standing,
    }
}

fn projectiles(world: &World, view: &View<'_>, shown: &mut List) {
    for shot in world.shots.iter() {
        let Projectile { kind, position, progress, .. } = Projectile::new(*view, shot);
        if view.is_visible(Cell::of(position)) {
            let number =
                u64::from(shot.fired_at & 0xff_ffff) << 32 | u64::from(shot.attacker.to_bits());
            let step = (progress * FLIGHT_STEPS).round() as u8;
            let projectile = Thing::Projectile { kind, owner: shot.owner, step };
            shown.push(thing(Sort::Projectile.key(number), projectile).at(position));
        }
    }
}

/// Unlike a view, this keeps felling under the fog a secret. The puppet remembers what it has seen.
fn trees(world: &World, view: &View<'_>, shown: &mut List) {
    let width = view.map().width() as u32;
    for (&cell, &taken) in world.chopped.iter() {
        if view.is_visible(Cell::new((cell % width) as i32, (cell / width) as i32)) {
            shown.push(thing(Sort::Tree.key(cell), Thing::Tree { cell, taken }));
        }
    }
}

fn fog(world: &World, view: &View<'_>, shown: &mut List) {
    for (team, fog) in (0..).zip(&world.fog).filter(|(team, _)| view.is_privy_to(*team)) {
        let (visible, explored) = fog.words();
        let pieces = (0..).zip(visible.chunks(FOG_WORDS).zip(explored.chunks(FOG_WORDS)));
        for (piece, (visible, explored)) in
            pieces.filter(|(_, (_, it))| it.iter().any(|word| *word != 0))
        {
            let mut bits =
                FogPiece { team, piece, visible: Default::default(), dim: Default::default() };
            for (place, (now, ever)) in visible.iter().zip(explored).enumerate() {
                bits.visible.set(place, *now);
                bits.dim.set(place, ever & !now);
            }
            let key = Sort::Fog.key(u64::from(team) << 32 | u64::from(piece));
            shown.push(thing(key, Thing::Fog(Box::new(bits))).with_importance(USUAL));
        }
    }
}

fn players(world: &World, view: &View<'_>, shown: &mut List) {
    for (owner, player) in (0..).zip(&world.players[..world.seats()]) {
        let means = view.is_privy_to(player.team).then(|| {
            let (gold, lumber, tally) = (player.gold, player.lumber, player.tally);
            Box::new(Means { gold, lumber, researched: player.researched.clone(), tally })
        });
        let entity = Thing::Player { owner, standing: player.standing, means };
        shown.push(thing(Sort::Player.key(owner), entity).with_importance(MEANS));
    }
}
