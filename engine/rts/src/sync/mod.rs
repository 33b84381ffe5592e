//! The RTS under state sync. A seat is shown what its [`View`] has, and its puppet
//! gives the same view again.

mod entity;
mod names;
mod notice;
mod parts;
mod puppet;
mod show;

use tercio_core::{Fx, Names, Replicated, SeatId, SetupError, Shown, Sight, Start, Viewer, decode};

pub use self::entity::Entity;
pub use self::notice::Notice;
use self::parts::Whole;
use self::puppet::Puppet;
use crate::command::Command;
use crate::event::Event;
use crate::extension::Extension;
use crate::game::Rts;
use crate::setup::{Role, Setup};
use crate::state::KnownTerrain;
use crate::view::View;
use crate::world::World;

fn view_for(world: &World, viewer: Viewer) -> View<'_> {
    match viewer {
        Viewer::Seat(seat) => world.view_of(seat),
        Viewer::Omniscient => world.view(),
        _ => world.view_of(SeatId(u16::MAX)),
    }
}

impl<E: Extension> Replicated for Rts<E> {
    type Entity = Entity;
    type Notice = Notice;

    const PRECISION: Fx = Fx::ratio(1, 16);
    /// Faster than any unit walks. A projectile that outruns it is drawn at each update only.
    const TOP_SPEED: Fx = Fx::from_int(3);

    fn show(&self, _: &Setup, viewer: Viewer, shown: &mut Vec<Shown<Entity>>) {
        show::all(&self.world, &view_for(&self.world, viewer), shown);
        if let Some(extension) = self.extension.shown_to(viewer) {
            parts::show(Whole::Extension, &extension, shown);
        }
    }

    fn notice(&self, _: &Setup, viewer: Viewer, event: &Event) -> Option<Notice> {
        view_for(&self.world, viewer).notices(event).then_some(Notice(*event))
    }

    fn puppet(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut world = World::empty(setup, start)?;
        world.setup.role = Role::Puppet;
        // All that a puppet holds is what its viewer knows.
        world.state.terrain.known = KnownTerrain::default();
        world.setup.refusals = E::REFUSALS;
        // An extension with no state decodes from nothing, and needs no world to be set up for it.
        let extension = decode(&[]).or_else(|_| E::new(&mut World::new(setup, start)?, start))?;
        Ok(Self { world, extension })
    }

    fn mirror(&mut self, _: &Setup, sight: &Sight<'_, Entity>) {
        self.world.derived.reset();
        Puppet { setup: &self.world.setup, state: &mut self.world.state }.mirror(sight);
        if sight.has_changed
            && let Some(extension) = parts::assemble(Whole::Extension, sight)
        {
            self.extension = extension;
        }
    }

    fn name_entity(entity: &mut Entity, names: &dyn Names) {
        names::in_entity(entity, names);
    }

    fn name_notice(notice: &mut Notice, names: &dyn Names) {
        names::in_event(&mut notice.0, names);
    }

    fn resolve(command: &mut Command, names: &dyn Names) {
        names::in_command::<E>(command, names);
    }
}
