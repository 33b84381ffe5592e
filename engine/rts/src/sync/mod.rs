//! The RTS under state sync. A seat is shown what its [`View`](crate::View) has, and its puppet
//! gives the same view again.

mod entity;
mod names;
mod notice;
mod puppet;
mod show;

use tercio_core::{Fx, Names, Replicated, SeatId, SetupError, Shown, Sight, Start, Viewer};

pub use self::entity::Entity;
pub use self::notice::Notice;
use crate::command::Command;
use crate::event::Event;
use crate::extension::Standard;
use crate::game::Rts;
use crate::setup::Setup;
use crate::state::World;
use crate::view::View;

impl World {
    fn view_for(&self, viewer: Viewer) -> View<'_> {
        match viewer {
            Viewer::Seat(seat) => self.view_of(seat),
            Viewer::Omniscient => self.view(),
            _ => self.view_of(SeatId(u16::MAX)),
        }
    }
}

impl Replicated for Rts {
    type Entity = Entity;
    type Notice = Notice;

    const PRECISION: Fx = Fx::ratio(1, 16);
    /// Faster than any unit walks. A projectile that outruns it is drawn at each update only.
    const TOP_SPEED: Fx = Fx::from_int(3);

    fn show(&self, _: &Setup, viewer: Viewer, shown: &mut Vec<Shown<Entity>>) {
        show::all(&self.world, &self.world.view_for(viewer), shown);
    }

    fn notice(&self, _: &Setup, viewer: Viewer, event: &Event) -> Option<Notice> {
        self.world.view_for(viewer).notices(event).then_some(Notice(*event))
    }

    fn puppet(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut world = World::bare(setup, start)?;
        world.cache.puppet = Some(Vec::new());
        Ok(Self { world, extension: Standard })
    }

    fn mirror(&mut self, _: &Setup, sight: &Sight<'_, Entity>) {
        self.world.mirror(sight);
    }

    fn name_entity(entity: &mut Entity, names: &dyn Names) {
        names::in_entity(entity, names);
    }

    fn name_notice(notice: &mut Notice, names: &dyn Names) {
        names::in_event(&mut notice.0, names);
    }

    fn resolve(command: &mut Command, names: &dyn Names) {
        names::in_command(command, names);
    }
}
