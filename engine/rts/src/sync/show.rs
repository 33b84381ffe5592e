//! Lists what a view has as entities.

use std::collections::BTreeMap;

use tercio_core::Shown;
use tercio_nav::Cell;

use super::entity::{
    Activity, BuildingState, Economy, Entity, FACINGS, FLIGHT_STEPS, FOG_WORDS, FogChunk, KeySpace,
    Payload, SentBuff, Unit, UnitControl, UnitStatus,
};
use super::parts::{self, Whole};
use crate::command::{MAX_SELECTIONS, Selection};
use crate::ids::Owner;
use crate::state::{Buff, Hero, Status};
use crate::view::{Projectile, UnitView, View};
use crate::world::World;

/// Under a tight byte rate, the player's economy comes first, then enemies in sight, then the rest.
pub(super) const ESSENTIAL: u8 = 16;
const ENEMY: u8 = 4;
const USUAL: u8 = 2;

type List = Vec<Shown<Entity>>;

fn shown_as(key: u64, payload: Payload) -> Shown<Entity> {
    Shown::new(key, Entity(payload))
}

pub(super) fn all(world: &World, view: &View<'_>, shown: &mut List) {
    units(world, view, shown);
    for it in view.remembered() {
        let memory = Payload::Remembered {
            kind: it.kind,
            owner: world.setup.owner_number(it.owner).unwrap_or(0),
        };
        shown.push(shown_as(it.id.to_bits().into(), memory).at(it.position));
    }
    for it in view.items() {
        let item = Payload::Item { kind: it.kind, charges_used: it.charges_used };
        shown.push(shown_as(KeySpace::Item.key(it.id.0), item).at(it.position));
    }
    for it in view.corpses() {
        let corpse = Payload::Corpse {
            kind: it.kind,
            owner: world.setup.owner_number(it.owner).unwrap_or(0),
        };
        shown.push(shown_as(KeySpace::Corpse.key(it.unit.to_bits()), corpse).at(it.position));
    }
    projectiles(world, view, shown);
    trees(world, view, shown);
    fog(world, view, shown);
    players(world, view, shown);
    if world.state.interface.was_used() {
        parts::show(Whole::Widgets, &view.widgets().collect::<Vec<_>>(), shown);
    }
    shown.extend(world.state.end.map(|end| {
        shown_as(KeySpace::End.key(0_u8), Payload::End(end)).with_importance(ESSENTIAL)
    }));
}

fn units(world: &World, view: &View<'_>, shown: &mut List) {
    let mut selections = BTreeMap::new();
    for number in 0..MAX_SELECTIONS {
        for unit in view.selection(Selection(number)) {
            *selections.entry(unit.id()).or_insert(0) |= 1 << number;
        }
    }
    for unit in view.units_and_passengers() {
        let is_enemy = matches!(unit.owner(), Owner::Seat(_)) && view.is_hostile(unit.owner());
        let facts = describe(world, view, &unit, selections.get(&unit.id()).copied().unwrap_or(0));
        let entity = shown_as(unit.id().to_bits().into(), Payload::Unit(Box::new(facts)));
        shown.push(entity.at(unit.position()).with_importance(if is_enemy {
            ENEMY
        } else {
            USUAL
        }));
    }
}

fn describe(world: &World, view: &View<'_>, unit: &UnitView<'_>, selections: u64) -> Unit {
    let slot = unit.id().slot();
    let (identity, cargo) = (world.state.units.identity(slot), world.state.units.cargo[slot]);
    let knows_secrets = view.knows_secrets_of(identity.team);
    let activity = activity_of(unit);
    let facing = (u32::from(unit.facing().to_bits()) * FACINGS + (1 << 15)) >> 16;
    let status = world
        .state
        .units
        .status(slot)
        .map(|status| describe_status(world, unit, status, knows_secrets));
    let in_public = |hero: &Hero| {
        if knows_secrets { *hero } else { Hero { ranks: Default::default(), ..*hero } }
    };
    Unit {
        kind: unit.kind(),
        owner: identity.owner,
        health: unit.health().unsigned_abs(),
        activity,
        facing: if activity == Activity::Walking { 0 } else { (facing % FACINGS) as u8 },
        cargo: (
            cargo.gold,
            if cargo.gold > 0 { world.state.units.ores[slot] } else { 0 },
            cargo.lumber,
        ),
        status,
        hero: world.state.units.hero(slot).map(in_public),
        building: world.state.units.building(slot).map(|building| BuildingState {
            progress: unit.construction().map(|_| building.progress),
            gold: unit.gold_left().unwrap_or(0),
            restocks: building.restocks.iter().copied().filter(|it| it.1 > view.tick()).collect(),
            queue: unit.jobs().to_vec(),
            done_at: if knows_secrets { building.done_at } else { 0 },
            rally: unit.rally(),
        }),
        control: knows_secrets.then(|| UnitControl {
            left_post: world.state.control.ai[slot].left_post,
            foe: unit.foe(),
            selections,
            orders: unit.orders().take(UnitControl::MAX_ORDERS).collect(),
        }),
    }
}

fn describe_status(
    world: &World,
    unit: &UnitView<'_>,
    status: &Status,
    knows_secrets: bool,
) -> UnitStatus {
    let team = world.state.units.identity(unit.id().slot()).team;
    let describe = |buff: &Buff| {
        let is_from_friend =
            buff.source.is_some_and(|it| world.state.players[it.owner].team == team);
        Some(SentBuff {
            kind: buff.kind(world.rules())?.0,
            is_from_friend,
            is_renewed: buff.is_renewed,
        })
    };
    let secrets = if knows_secrets { status } else { &Status::default() };
    UnitStatus {
        mana: status.mana.unsigned_abs(),
        is_stunned: unit.is_stunned(),
        buffs: status.buffs().iter().filter_map(describe).take(UnitStatus::MAX_BUFFS).collect(),
        expires_at: status.expires_at,
        cooldowns: secrets.cooldowns.clone(),
        toggled: secrets.toggled.clone(),
        counts_as: secrets.counts_as(),
        carrier: secrets.carrier(),
        passengers: secrets.passengers().to_vec(),
    }
}

fn activity_of(unit: &UnitView<'_>) -> Activity {
    match unit.casting() {
        Some(ability) if unit.is_channelling() => return Activity::Channelling(ability),
        Some(ability) => return Activity::Casting(ability),
        None => {}
    }
    match (unit.is_winding_up(), unit.is_working(), unit.is_walking()) {
        (true, ..) => Activity::WindingUp,
        (_, true, _) => Activity::Working,
        (.., true) => Activity::Walking,
        _ => Activity::Standing,
    }
}

fn projectiles(world: &World, view: &View<'_>, shown: &mut List) {
    for shot in world.state.shots.iter() {
        let Projectile { kind, weapon, position, progress, .. } = Projectile::new(*view, shot);
        if view.is_visible(Cell::of(position)) {
            let number =
                u64::from(shot.fired_at & 0xff_ffff) << 32 | u64::from(shot.attacker.to_bits());
            let step = (progress * FLIGHT_STEPS).round() as u8;
            let projectile = Payload::Projectile { kind, weapon, owner: shot.owner, step };
            shown.push(shown_as(KeySpace::Projectile.key(number), projectile).at(position));
        }
    }
}

/// The trees in sight that have been chopped, and those that the viewer has seen felled.
fn trees(world: &World, view: &View<'_>, shown: &mut List) {
    for (tree, cell, taken) in world.state.terrain.chopped(view.map()) {
        if view.is_visible(tree) || !view.is_tree(tree) && !world.setup.is_v1() {
            shown.push(shown_as(KeySpace::Tree.key(cell), Payload::Tree { cell, taken }));
        }
    }
}

fn fog(world: &World, view: &View<'_>, shown: &mut List) {
    for (team, fog) in
        (0..).zip(&world.state.vision.fog).filter(|(team, _)| view.knows_secrets_of(*team))
    {
        let (visible, explored) = fog.words();
        let chunks = (0..).zip(visible.chunks(FOG_WORDS).zip(explored.chunks(FOG_WORDS)));
        for (chunk, (visible, explored)) in
            chunks.filter(|(_, (_, it))| it.iter().any(|word| *word != 0))
        {
            let mut bits = FogChunk {
                team,
                chunk,
                visible: Default::default(),
                explored_only: Default::default(),
            };
            for (place, (now, ever)) in visible.iter().zip(explored).enumerate() {
                bits.visible.set(place, *now);
                bits.explored_only.set(place, ever & !now);
            }
            let key = KeySpace::Fog.key(u64::from(team) << 32 | u64::from(chunk));
            shown.push(shown_as(key, Payload::Fog(Box::new(bits))).with_importance(USUAL));
        }
    }
}

fn players(world: &World, view: &View<'_>, shown: &mut List) {
    for (owner, player) in (0..).zip(world.state.players.seated()) {
        let economy = view.knows_secrets_of(player.team).then(|| {
            let (gold, lumber, tally) = (player.gold, player.lumber, player.tally);
            let (researched, stocks) = (player.researched().to_vec(), player.stocks.clone());
            Box::new(Economy {
                gold,
                lumber,
                researched,
                tally,
                stocks,
                shares_control: player.shares_control,
            })
        });
        let entity = Payload::Player { owner, standing: player.standing, economy };
        shown.push(shown_as(KeySpace::Player.key(owner), entity).with_importance(ESSENTIAL));
    }
}
