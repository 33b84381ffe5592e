//! The RTS's units as arrays, for engines and numerical code.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::Session;
use crate::math::Pos;
use crate::rts::{Extension, Owner, Rts, UnitView, View};

/// The units and buildings of one view, in columns of plain numbers with a row for each.
///
/// Keep one from frame to frame. It reuses its memory, and compares each frame with the one before,
/// so that an engine knows which of its own objects to create and to free.
///
/// ```
/// use tercio::rts::{Map, Rts, Rules, Setup, TICK_RATE, UnitColumns};
/// use tercio::{Header, Session, Start};
///
/// let setup = Setup::new(Map::generate(2, 7), Rules::built_in());
/// let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
/// let mut session = Session::<Rts>::builder().local(&header)?;
///
/// let mut units = UnitColumns::default();
/// session.read_units(&mut units);
/// assert_eq!(units.appeared.len(), units.ids.len());
///
/// session.step();
/// session.read_units(&mut units);
/// assert!(units.appeared.is_empty() && units.vanished.is_empty());
/// # Ok::<(), tercio::SetupError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct UnitColumns {
    /// The bits of each [`UnitId`](crate::rts::UnitId).
    pub ids: Vec<u32>,
    /// The number of each [`UnitType`](crate::rts::UnitType).
    pub kinds: Vec<u16>,
    /// The owner's seat, or [`NOBODY`](Self::NOBODY) or [`CREEPS`](Self::CREEPS).
    pub owners: Vec<i32>,
    /// Where to draw the centre in this frame, in cells.
    pub positions: Vec<[f32; 2]>,
    /// The way that it faces, in radians from the x axis towards the y axis.
    pub facings: Vec<f32>,
    /// Its health.
    pub health: Vec<i32>,
    /// Its full health.
    pub max_health: Vec<i32>,
    /// A sum of [`BUILDING`](Self::BUILDING) and the flags after it.
    pub flags: Vec<u32>,
    /// The rows that the last frame lacked: these units are new, or have come into sight.
    pub appeared: Vec<usize>,
    /// The ids that only the last frame had: these units have died, or have left sight. Handle them
    /// before `appeared`, because after a rollback or a seek an id may name a different unit.
    pub vanished: Vec<u32>,
    /// The last frame's units, by slot.
    known: Vec<Known>,
    /// The memory of the frame before that.
    spare: Vec<Known>,
}

#[derive(Clone, Copy, Debug)]
struct Known {
    slot: usize,
    id: u32,
    kind: u16,
}

impl UnitColumns {
    /// The owner of mines and shops.
    pub const NOBODY: i32 = -1;
    /// The owner of creeps.
    pub const CREEPS: i32 = -2;

    /// It is a building, finished or not.
    pub const BUILDING: u32 = 1;
    /// It is a hero.
    pub const HERO: u32 = 1 << 1;
    /// It is the viewer's enemy.
    pub const HOSTILE: u32 = 1 << 2;
    /// It is trying to walk.
    pub const WALKING: u32 = 1 << 3;
    /// It is digging, chopping or constructing.
    pub const WORKING: u32 = 1 << 4;
    /// It has started an attack that has not landed.
    pub const WINDING_UP: u32 = 1 << 5;
    /// It is stunned.
    pub const STUNNED: u32 = 1 << 6;
    /// It is on the viewer's team, and has no order and no target.
    pub const IDLE: u32 = 1 << 7;
    /// Enemies see it only with detection.
    pub const INVISIBLE: u32 = 1 << 8;
    /// For now, nothing harms it.
    pub const INVULNERABLE: u32 = 1 << 9;
    /// It waits out a cast time, or channels.
    pub const CASTING: u32 = 1 << 10;

    /// The [`flags`](Self::flags) of one unit.
    pub fn flags_of(view: &View<'_>, unit: &UnitView<'_>) -> u32 {
        let flags = [
            (Self::BUILDING, unit.is_building()),
            (Self::HERO, unit.rules().hero.is_some()),
            (Self::HOSTILE, view.is_hostile(unit.owner())),
            (Self::WALKING, unit.is_walking()),
            (Self::WORKING, unit.is_working()),
            (Self::WINDING_UP, unit.is_winding_up()),
            (Self::STUNNED, unit.is_stunned()),
            (Self::IDLE, unit.is_idle()),
            (Self::INVISIBLE, unit.stats().is_invisible()),
            (Self::INVULNERABLE, unit.stats().has(crate::rts::Flag::Invulnerable)),
            (Self::CASTING, unit.casting().is_some()),
        ];
        flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum()
    }

    /// The number that stands for an owner in [`owners`](Self::owners).
    #[inline]
    pub fn number_of(owner: Owner) -> i32 {
        match owner {
            Owner::Seat(seat) => seat.0.into(),
            Owner::Creeps => Self::CREEPS,
            _ => Self::NOBODY,
        }
    }

    /// The [facing](Self::facings) of one unit. It is within 0.001 of [`UnitView::facing`], and quicker.
    #[inline]
    pub fn facing_of(unit: &UnitView<'_>) -> f32 {
        let heading = unit.heading();
        let (x, y) = (heading.x.to_f32(), heading.y.to_f32());
        let slope = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::EPSILON);
        // The polynomial is Hastings's approximation of the arctangent.
        let in_octant =
            slope * (0.995_354 + slope * slope * (0.079_331 * slope * slope - 0.288_679));
        let in_quadrant = if y.abs() > x.abs() { FRAC_PI_2 - in_octant } else { in_octant };
        let in_half = if x < 0.0 { PI - in_quadrant } else { in_quadrant };
        if y < 0.0 { TAU - in_half } else { in_half }
    }

    /// Replaces the rows with what `view` shows, `tick_progress` of the way from the last tick to
    /// this one.
    pub fn read(&mut self, view: &View<'_>, tick_progress: f32) {
        self.clear_rows();
        let mut earlier = std::mem::replace(&mut self.known, std::mem::take(&mut self.spare));
        let mut unmatched = earlier.drain(..).peekable();
        // A view lists its units by slot, so one pass pairs them with the last frame's.
        for unit in view.units() {
            let now =
                Known { slot: unit.id().slot(), id: unit.id().to_bits(), kind: unit.kind().0 };
            let mut is_new = true;
            while let Some(old) = unmatched.next_if(|old| old.slot <= now.slot) {
                if (old.id, old.kind) == (now.id, now.kind) {
                    is_new = false;
                } else {
                    self.vanished.push(old.id);
                }
            }
            if is_new {
                self.appeared.push(self.ids.len());
            }
            self.known.push(now);
            self.push_row(view, &unit, tick_progress);
        }
        self.vanished.extend(unmatched.map(|old| old.id));
        self.spare = earlier;
    }

    fn clear_rows(&mut self) {
        self.ids.clear();
        self.kinds.clear();
        self.owners.clear();
        self.positions.clear();
        self.facings.clear();
        self.health.clear();
        self.max_health.clear();
        self.flags.clear();
        self.appeared.clear();
        self.vanished.clear();
    }

    fn push_row(&mut self, view: &View<'_>, unit: &UnitView<'_>, tick_progress: f32) {
        let cells = |pos: Pos| [pos.x.to_f32(), pos.y.to_f32()];
        let (from, to) = (cells(unit.previous_position()), cells(unit.position()));
        self.ids.push(unit.id().to_bits());
        self.kinds.push(unit.kind().0);
        self.owners.push(Self::number_of(unit.owner()));
        self.positions.push([0, 1].map(|it| from[it] + (to[it] - from[it]) * tick_progress));
        self.facings.push(Self::facing_of(unit));
        self.health.push(unit.health());
        self.max_health.push(unit.stats().health);
        self.flags.push(Self::flags_of(view, unit));
    }
}

impl<E: Extension> Session<Rts<E>> {
    /// The match as this player knows it, or with no seat, without fog.
    pub fn view(&self) -> Option<View<'_>> {
        let rts = self.state()?;
        Some(self.seat().map_or_else(|| rts.view_all(), |seat| rts.view(seat)))
    }

    /// Fills `units` from the [`view`](Self::view), with the positions at which to draw them now.
    pub fn read_units(&self, units: &mut UnitColumns) {
        if let Some(view) = self.view() {
            units.read(&view, self.tick_progress());
        }
    }
}
