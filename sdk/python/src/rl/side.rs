//! What one seat's agents know: which unit has which row, and who is near it.

use tercio::SeatId;
use tercio::math::Pos;
use tercio::rts::{Owner, UnitId, UnitView, View};

use super::nearest::nearest;

/// How many of the nearest enemies a unit observes, and can attack.
pub const ENEMIES: usize = 6;
/// How many of the nearest allies a unit observes.
pub const ALLIES: usize = 4;

/// A unit in sight.
#[derive(Clone, Copy)]
pub struct Seen {
    pub id: UnitId,
    pub at: [f32; 2],
    pub radius: f32,
    /// The share of its health that is left.
    pub health: f32,
    /// Its type's number, over the number of types.
    pub kind: f32,
}

impl Seen {
    fn of(view: &View<'_>, unit: &UnitView<'_>) -> Self {
        let (at, stats) = (unit.position(), unit.stats());
        Self {
            id: unit.id(),
            at: [at.x.to_f32(), at.y.to_f32()],
            radius: stats.radius.to_f32(),
            health: unit.health() as f32 / stats.health.max(1) as f32,
            kind: f32::from(unit.kind().0) / view.rules().unit_types().len() as f32,
        }
    }
}

pub struct Side {
    pub seat: SeatId,
    /// Where to advance to while no enemy is in sight.
    pub enemy_home: Pos,
    /// A unit keeps its row for life.
    rows: Vec<Option<UnitId>>,
    /// By a unit's slot, the row that it may have.
    row_by_slot: Vec<usize>,
    /// The units that have rows, with their rows.
    own: Vec<(usize, Seen)>,
    enemies: Vec<Seen>,
    friends: Vec<Seen>,
    /// For each of `own`, the indexes of the nearest.
    nearest_enemies: Vec<[u32; ENEMIES]>,
    /// Likewise. One of them is the unit itself.
    nearest_friends: Vec<[u32; ALLIES + 1]>,
}

/// One of a side's own units.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub row: usize,
    pub seen: &'a Seen,
    side: &'a Side,
    index: usize,
}

impl<'a> Member<'a> {
    /// The enemies in its team's sight, the nearest first.
    pub fn enemies(&self) -> impl ExactSizeIterator<Item = &'a Seen> + use<'a> {
        let Side { enemies, nearest_enemies, .. } = self.side;
        nearest_enemies[self.index].iter().take(enemies.len()).map(|&it| &enemies[it as usize])
    }

    /// The other units of its team, the nearest first.
    pub fn allies(&self) -> impl Iterator<Item = &'a Seen> + use<'a> {
        let (Side { friends, nearest_friends, .. }, id) = (self.side, self.seen.id);
        let near = nearest_friends[self.index].iter().take(friends.len());
        near.map(|&it| &friends[it as usize]).filter(move |it| it.id != id).take(ALLIES)
    }
}

impl Side {
    pub fn new(seat: SeatId, rows: usize, enemy_home: Pos) -> Self {
        Self {
            seat,
            enemy_home,
            rows: vec![None; rows],
            row_by_slot: Vec::new(),
            own: Vec::new(),
            enemies: Vec::new(),
            friends: Vec::new(),
            nearest_enemies: Vec::new(),
            nearest_friends: Vec::new(),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        let own = self.own.iter().enumerate();
        own.map(|(index, (row, seen))| Member { row: *row, seen, side: self, index })
    }

    /// Takes in what the seat sees now. A new unit gets the first free row, if there is one.
    pub fn look(&mut self, view: &View<'_>) {
        let me = Owner::Seat(self.seat);
        for row in &mut self.rows {
            row.take_if(|id| view.unit(*id).is_none_or(|it| it.owner() != me));
        }
        self.own.clear();
        self.enemies.clear();
        self.friends.clear();
        let mut first_free = 0;
        for unit in view.units().filter(|it| it.owner() != Owner::Nobody) {
            let seen = Seen::of(view, &unit);
            if view.is_hostile(unit.owner()) {
                self.enemies.push(seen);
                continue;
            }
            self.friends.push(seen);
            if let Some(row) =
                (unit.owner() == me).then(|| self.row_of(seen.id, &mut first_free)).flatten()
            {
                self.own.push((row, seen));
            }
        }
        let own: Vec<_> = self.own.iter().map(|(_, it)| it.at).collect();
        let places = |of: &[Seen]| of.iter().map(|it| it.at).collect::<Vec<_>>();
        nearest(&own, &places(&self.enemies), &mut self.nearest_enemies);
        nearest(&own, &places(&self.friends), &mut self.nearest_friends);
    }

    fn row_of(&mut self, id: UnitId, first_free: &mut usize) -> Option<usize> {
        if self.row_by_slot.len() <= id.slot() {
            self.row_by_slot.resize(id.slot() + 1, 0);
        }
        let row = &mut self.row_by_slot[id.slot()];
        if self.rows[*row] != Some(id) {
            *first_free += self.rows[*first_free..].iter().take_while(|it| it.is_some()).count();
            *self.rows.get_mut(*first_free)? = Some(id);
            *row = *first_free;
        }
        Some(*row)
    }
}
