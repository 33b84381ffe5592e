//! Entities that follow the game's things.

use std::f32::consts::PI;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::NonSendMarker;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_time::{Real, Time};
use bevy_transform::components::Transform;
use tercio::math::{Angle, Pos};
use tercio::{SeatId, Simulation};

use crate::tracks::Tracks;
use crate::{Match, TercioSystems};

/// A game whose things have entities.
pub trait Mirrored: Simulation {
    /// What an entity is told of its thing, besides its `Transform`.
    type Thing: Component<Mutability = Mutable> + PartialEq;

    /// Calls `show` for each thing that a seat may see, or with `None` for all. An id must stay with its
    /// thing, and name no other. Rising ids are the quickest.
    fn things(&self, viewer: Option<SeatId>, show: impl FnMut(u64, Pose, Self::Thing));
}

/// Where a thing is, in the game's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Its centre.
    pub position: Pos,
    /// The way that it faces.
    pub facing: Angle,
}

impl From<Pos> for Pose {
    fn from(position: Pos) -> Self {
        Self { position, facing: Angle::ZERO }
    }
}

/// How the game's x and y lie in Bevy's world. It is a resource too, for placing scenery and reading
/// the pointer. The third axis and the scale of a `Transform` are yours to set.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// For 2D: x goes right and y down, with this many of Bevy's units to one of the game's.
    Flat(f32),
    /// For 3D: x goes along x and y along z, likewise.
    Ground(f32),
}

impl Plane {
    /// A place of the game in Bevy's world.
    pub fn to_world(self, place: Vec2) -> Vec3 {
        match self {
            Self::Flat(scale) => Vec3::new(place.x, -place.y, 0.0) * scale,
            Self::Ground(scale) => Vec3::new(place.x, 0.0, place.y) * scale,
        }
    }

    /// The place of the game under a point of Bevy's world, for a command.
    pub fn to_game(self, point: Vec3) -> Pos {
        let place = match self {
            Self::Flat(scale) => Vec2::new(point.x, -point.y) / scale,
            Self::Ground(scale) => Vec2::new(point.x, point.z) / scale,
        };
        let [x, y] = place.to_array().map(|it| (it.clamp(-32_767.0, 32_767.0) * 65_536.0) as i32);
        Pos::new(tercio::math::Fx::from_bits(x), tercio::math::Fx::from_bits(y))
    }

    /// A thing faces along its own x axis.
    fn put(self, transform: &mut Transform, place: Vec2, facing: Angle) {
        let (at, old) = (self.to_world(place), transform.translation);
        let (sin, cos) = (f32::from(facing.to_bits()) * (-PI / 65_536.0)).sin_cos();
        (transform.translation, transform.rotation) = match self {
            Self::Flat(_) => (at.with_z(old.z), Quat::from_xyzw(0.0, 0.0, sin, cos)),
            Self::Ground(_) => (at.with_y(old.y), Quat::from_xyzw(0.0, sin, 0.0, cos)),
        };
    }
}

/// Keeps an entity for each of the game's things, with its [`Thing`](Mirrored::Thing) and a
/// `Transform` that moves smoothly between ticks and through rollback's corrections.
pub struct MirrorPlugin<S> {
    plane: Plane,
    snap_distance: f32,
    game: PhantomData<fn() -> S>,
}

impl<S> MirrorPlugin<S> {
    /// For 2D, on a [`Plane::Flat`].
    pub fn flat(scale: f32) -> Self {
        Self { plane: Plane::Flat(scale), snap_distance: 4.0, game: PhantomData }
    }

    /// For 3D, on a [`Plane::Ground`].
    pub fn ground(scale: f32) -> Self {
        Self { plane: Plane::Ground(scale), ..Self::flat(scale) }
    }

    /// A thing that moves further than this in a tick, or by a correction, jumps there. It is in the
    /// game's units, and 4 by default.
    #[must_use]
    pub fn with_snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }
}

#[derive(Resource)]
struct Mirrors<S: Mirrored>(Tracks<S>);

impl<S: Mirrored> Plugin for MirrorPlugin<S> {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.plane)
            .insert_resource(Mirrors::<S>(Tracks::new(self.snap_distance)))
            .add_systems(PreUpdate, mirror::<S>.in_set(TercioSystems::Mirror));
    }
}

fn mirror<S: Mirrored>(
    _: NonSendMarker,
    running: Option<Res<Match<S>>>,
    (plane, time): (Res<Plane>, Res<Time<Real>>),
    mut mirrors: ResMut<Mirrors<S>>,
    mut entities: Query<(&mut Transform, &mut S::Thing)>,
    mut commands: Commands,
) {
    let tracks = &mut mirrors.0;
    let mut despawn = |entity| commands.entity(entity).try_despawn();
    // A match that replaces another shares no entity with it.
    if running.as_ref().is_none_or(|it| it.is_changed()) {
        tracks.clear(&mut despawn);
    }
    let Some(session) = running.as_ref().map(|it| it.session()) else { return };
    tracks.follow(&session, time.delta(), despawn);
    tracks.draw(session.tick_progress(), |entity, place, facing, thing| {
        match (entity.and_then(|it| entities.get_mut(it).ok()), thing) {
            (Some((mut transform, mut held)), thing) => {
                let mut moved = *transform;
                plane.put(&mut moved, place, facing);
                transform.set_if_neq(moved);
                thing.into_iter().for_each(|it| _ = held.set_if_neq(it));
            }
            (None, Some(thing)) if entity.is_none() => {
                let mut transform = Transform::default();
                plane.put(&mut transform, place, facing);
                *entity = Some(commands.spawn((thing, transform)).id());
            }
            // The game has despawned it early.
            (None, _) => {}
        }
    });
}
