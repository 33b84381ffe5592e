//! The RTS's units as packed arrays.

use godot::prelude::*;
use tercio::rts::{UnitColumns, View};

/// A seat past the end of the list gets a hue of its own, and other owners the colour of sand.
fn color_of(owner: i32, colors: &[Color]) -> Color {
    let Ok(seat) = usize::try_from(owner) else { return Color::from_rgb(0.85, 0.8, 0.6) };
    let spare = || ColorHsv::from_hsv((seat as f32 * 0.382).fract(), 0.6, 0.9).to_rgb();
    colors.get(seat).copied().unwrap_or_else(spare)
}

/// The units and buildings in sight, as packed arrays with a row for each.
#[derive(GodotClass)]
#[class(init)]
pub struct TercioUnits {
    /// What names each in an order.
    #[var]
    ids: PackedInt64Array,
    /// Indexes into `TercioRts.get_unit_types()`.
    #[var]
    types: PackedInt32Array,
    /// Seats, `NOBODY` or `CREEPS`.
    #[var]
    owners: PackedInt32Array,
    /// Where to draw each centre in this frame, in cells.
    #[var]
    positions: PackedVector2Array,
    /// Radians from the x axis towards the y axis.
    #[var]
    facings: PackedFloat32Array,
    /// The health of each.
    #[var]
    health: PackedInt32Array,
    /// The full health of each.
    #[var]
    max_health: PackedInt32Array,
    /// Sums of `BUILDING` and the flags after it.
    #[var]
    flags: PackedInt32Array,
    /// The rows that the last reading lacked: these units are new, or have come into sight.
    #[var]
    appeared: PackedInt32Array,
    /// The ids that only the last reading had. Handle them before `appeared`.
    #[var]
    vanished: PackedInt64Array,
    columns: UnitColumns,
    /// The level of the ground under each.
    levels: Vec<u8>,
}

/// Converts in place, which spares Godot a call for each element.
fn fill<T: Copy, U: godot::meta::PackedElement>(
    to: &mut PackedArray<U>,
    from: &[T],
    map: impl Fn(T) -> U,
) {
    to.resize(from.len());
    to.as_mut_slice().iter_mut().zip(from).for_each(|(to, &from)| *to = map(from));
}

impl TercioUnits {
    pub fn read(&mut self, view: &View<'_>, tick_progress: f32) {
        self.columns.read(view, tick_progress);
        let it = &self.columns;
        fill(&mut self.ids, &it.ids, i64::from);
        fill(&mut self.types, &it.kinds, i32::from);
        fill(&mut self.owners, &it.owners, i32::from);
        fill(&mut self.positions, &it.positions, Vector2::from_array);
        fill(&mut self.facings, &it.facings, f32::from);
        fill(&mut self.health, &it.health, i32::from);
        fill(&mut self.max_health, &it.max_health, i32::from);
        fill(&mut self.flags, &it.flags, u32::cast_signed);
        fill(&mut self.appeared, &it.appeared, |row| row as i32);
        fill(&mut self.vanished, &it.vanished, i64::from);
        self.levels.clear();
        self.levels.extend(it.positions.iter().map(|&[x, y]| view.map().level(x as i32, y as i32)));
    }

    /// Writes an instance for each unit of a type, whose transform has `N` floats.
    fn buffer<const N: usize>(
        &self,
        kind: i32,
        colors: &[Color],
        transform: impl Fn(usize, [f32; 2], (f32, f32)) -> [f32; N],
    ) -> PackedFloat32Array {
        let (it, mut buffer) = (&self.columns, PackedFloat32Array::new());
        let rows = (0..it.ids.len()).filter(|&row| kind < 0 || kind == i32::from(it.kinds[row]));
        buffer.resize(rows.clone().count() * (N + 8));
        for (out, row) in buffer.as_mut_slice().chunks_exact_mut(N + 8).zip(rows) {
            let owner = it.owners[row];
            let Color { r, g, b, a } = color_of(owner, colors);
            let health = it.health[row] as f32 / it.max_health[row].max(1) as f32;
            let (flags, kind) = (it.flags[row] as f32, it.kinds[row].into());
            out[..N].copy_from_slice(&transform(row, it.positions[row], it.facings[row].sin_cos()));
            out[N..].copy_from_slice(&[r, g, b, a, health, flags, owner as f32, kind]);
        }
        buffer
    }
}

#[godot_api]
impl TercioUnits {
    /// The owner of mines and shops.
    #[constant]
    const NOBODY: i32 = UnitColumns::NOBODY;
    /// The owner of creeps.
    #[constant]
    const CREEPS: i32 = UnitColumns::CREEPS;
    /// It is a building, finished or not.
    #[constant]
    const BUILDING: u32 = UnitColumns::BUILDING;
    /// It is a hero.
    #[constant]
    const HERO: u32 = UnitColumns::HERO;
    /// It is the viewer's enemy.
    #[constant]
    const HOSTILE: u32 = UnitColumns::HOSTILE;
    /// It is trying to walk.
    #[constant]
    const WALKING: u32 = UnitColumns::WALKING;
    /// It is digging, chopping or constructing.
    #[constant]
    const WORKING: u32 = UnitColumns::WORKING;
    /// It has started an attack that has not landed.
    #[constant]
    const WINDING_UP: u32 = UnitColumns::WINDING_UP;
    /// It is stunned.
    #[constant]
    const STUNNED: u32 = UnitColumns::STUNNED;
    /// It is on the viewer's team, and has no order and no target.
    #[constant]
    const IDLE: u32 = UnitColumns::IDLE;
    /// Enemies see it only with detection.
    #[constant]
    const INVISIBLE: u32 = UnitColumns::INVISIBLE;
    /// For now, nothing harms it.
    #[constant]
    const INVULNERABLE: u32 = UnitColumns::INVULNERABLE;
    /// It waits out a cast time, or channels.
    #[constant]
    const CASTING: u32 = UnitColumns::CASTING;

    /// How many there are.
    #[func]
    fn size(&self) -> i64 {
        self.columns.ids.len() as i64
    }

    /// The `buffer` of a 3D `MultiMesh` with colours and custom data, for one type or with -1 for all.
    #[func]
    fn get_buffer_3d(
        &self,
        kind: i32,
        colors: PackedColorArray,
        level_height: f32,
    ) -> PackedFloat32Array {
        self.buffer(kind, colors.as_slice(), |row, [x, z], (sin, cos)| {
            let y = f32::from(self.levels[row]) * level_height;
            [cos, 0.0, -sin, x, 0.0, 1.0, 0.0, y, sin, 0.0, cos, z]
        })
    }

    /// The same for a 2D one.
    #[func]
    fn get_buffer_2d(&self, kind: i32, colors: PackedColorArray) -> PackedFloat32Array {
        self.buffer(kind, colors.as_slice(), |_, [x, y], (sin, cos)| {
            [cos, -sin, 0.0, x, sin, cos, 0.0, y]
        })
    }
}
