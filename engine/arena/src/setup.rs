//! The floor, its pillars and the terms of a match.

use serde::{Deserialize, Serialize};
use tercio_core::{Angle, Fx, Offset, Pos, SetupError};

/// The furthest back that any match judges a shot.
pub(crate) const MAX_REWIND_TICKS: u8 = 60;

/// What every peer shares before the first tick. Lengths are in cells.
// A stored setup lacks later fields, so each of those needs a `#[serde(default)]` of its own that
// means the old behaviour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The floor runs from (0, 0) to this corner. Each side is 8 to 100.
    pub size: Pos,
    /// At most 64 pillars, which stop fighters, shots, rockets and sight.
    pub pillars: Vec<Pillar>,
    /// A team with this many kills wins. With 0, the match goes on until its time limit.
    pub kills_to_win: u16,
    /// How far back a shot may be judged, up to 60. With 0 there is no lag compensation.
    pub max_rewind_ticks: u8,
}

/// A round obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pillar {
    /// Its middle.
    pub centre: Pos,
    /// Its radius, up to 8.
    pub radius: Fx,
}

impl Pillar {
    /// A pillar with this middle and radius.
    pub const fn new(centre: Pos, radius: Fx) -> Self {
        Self { centre, radius }
    }
}

impl Default for Setup {
    fn default() -> Self {
        let pillar = |(x, y)| Pillar::new(Pos::from_ints(x, y), Fx::ratio(5, 4));
        Self {
            size: Pos::from_ints(32, 20),
            pillars: [(11, 6), (21, 6), (11, 14), (21, 14)].map(pillar).to_vec(),
            kills_to_win: 5,
            max_rewind_ticks: MAX_REWIND_TICKS,
        }
    }
}

impl Setup {
    /// Whether no pillar stands between two points.
    pub fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let way = to - from;
        self.first_pillar(from, way.with_length(Fx::ONE)).is_none_or(|at| at >= way.length())
    }

    /// How far a ray goes before it meets a pillar. `direction` has length 1.
    pub(crate) fn first_pillar(&self, from: Pos, direction: Offset) -> Option<Fx> {
        let distance = |pillar: &Pillar| ray_meets(from, direction, pillar.centre, pillar.radius);
        self.pillars.iter().filter_map(distance).min()
    }

    /// The nearest place to `pos` that has room for a body of this radius.
    pub(crate) fn make_room(&self, mut pos: Pos, radius: Fx) -> Pos {
        for pillar in &self.pillars {
            let apart = pillar.radius + radius;
            if pos.is_within(apart, pillar.centre) {
                pos = pillar.centre + (pos - pillar.centre).with_length(apart);
            }
        }
        let inside = |part: Fx, side: Fx| part.max(radius).min(side - radius);
        Pos::new(inside(pos.x, self.size.x), inside(pos.y, self.size.y))
    }

    /// The middle of the floor.
    pub(crate) fn centre(&self) -> Pos {
        Pos::new(self.size.x / 2, self.size.y / 2)
    }

    /// A place on the oval where fighters enter.
    pub(crate) fn gate(&self, bearing: Angle) -> Pos {
        let reach = Offset::polar(bearing, Fx::ratio(2, 5));
        self.centre() + Offset::new(reach.x * self.size.x, reach.y * self.size.y)
    }

    pub(crate) fn contains(&self, pos: Pos) -> bool {
        (Fx::ZERO..=self.size.x).contains(&pos.x) && (Fx::ZERO..=self.size.y).contains(&pos.y)
    }

    /// A setup comes from a peer or a file, so nothing in it is taken on trust.
    pub(crate) fn validate(&self) -> Result<(), SetupError> {
        let sides = Fx::from_int(8)..=Fx::from_int(100);
        let is_valid = |pillar: &Pillar| {
            self.contains(pillar.centre) && (Fx::EPSILON..=Fx::from_int(8)).contains(&pillar.radius)
        };
        Err(SetupError::new(if !sides.contains(&self.size.x) || !sides.contains(&self.size.y) {
            "each side of the arena must be 8 to 100 cells"
        } else if self.pillars.len() > 64 {
            "an arena has at most 64 pillars"
        } else if !self.pillars.iter().all(is_valid) {
            "a pillar must stand on the floor, with a radius above 0 and up to 8 cells"
        } else if self.max_rewind_ticks > MAX_REWIND_TICKS {
            "max_rewind_ticks must be at most 60"
        } else {
            return Ok(());
        }))
    }
}

/// How far a ray goes before it meets a circle. `direction` has length 1.
pub(crate) fn ray_meets(from: Pos, direction: Offset, centre: Pos, radius: Fx) -> Option<Fx> {
    let along = (centre - from).dot(direction);
    let aside = centre.distance(from + direction * along);
    (along >= Fx::ZERO && aside <= radius)
        .then(|| (along - (radius * radius - aside * aside).sqrt()).max(Fx::ZERO))
}
