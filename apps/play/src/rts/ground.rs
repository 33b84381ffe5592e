//! Terrain, its relief, and fog. Each is a texture with a texel for a cell, and a shader rounds the edges, so
//! their cost does not grow with the map or the zoom.

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::nav::{self, Cell};
use tercio::rts::{Map, Tile, View};

use crate::art::material;
use crate::ui::Ui;

/// The most texels along a side. A wider view takes every second cell, or fewer.
const MAX_TEXELS: i32 = 256;
/// A sheet's corner is a multiple of this many texels, so scrolling seldom needs a new one.
const SNAP: i32 = 8;
/// How often the sheets are read again from the game.
const REFRESH_TICKS: u32 = 4;

/// Red is depth of water, green rock, blue forest, and alpha the tone of the grass.
const TERRAIN_SHADER: &str = "
void main() {
    vec4 cell = texture2D(Texture, uv);
    vec3 colour = mix(vec3(0.37, 0.55, 0.27), vec3(0.52, 0.66, 0.33), cell.a);
    colour = mix(colour, vec3(0.17, 0.34, 0.18), smoothstep(0.15, 0.8, cell.b));
    colour = mix(colour, vec3(0.82, 0.76, 0.54), smoothstep(0.04, 0.12, cell.r));
    colour = mix(colour, vec3(0.42, 0.68, 0.72), smoothstep(0.24, 0.28, cell.r));
    colour = mix(colour, vec3(0.16, 0.37, 0.58) + 0.07 * cell.a, smoothstep(0.62, 0.85, cell.r));
    colour *= 1.0 - 0.45 * smoothstep(0.15, 0.5, cell.g);
    vec3 rock = mix(vec3(0.27), vec3(0.42, 0.41, 0.40) + 0.12 * cell.a, smoothstep(0.6, 0.8, cell.g));
    gl_FragColor = vec4(mix(colour, rock, smoothstep(0.46, 0.52, cell.g)), 1);
}";

/// Drawn over the terrain. Red is height, green ledge, blue ramp, and alpha the shadow of a ledge.
const RELIEF_SHADER: &str = "
void main() {
    vec4 cell = texture2D(Texture, uv);
    vec4 colour = vec4(0.90, 0.90, 0.55, 1) * 0.6 * cell.r;
    colour = mix(colour, vec4(0.03, 0.07, 0.05, 1), 0.45 * cell.a);
    vec3 ramp = mix(vec3(0.58, 0.47, 0.31), vec3(0.95, 0.84, 0.60), cell.r);
    colour = mix(colour, vec4(ramp, 1), smoothstep(0.35, 0.6, cell.b));
    vec3 ledge = mix(vec3(0.24, 0.17, 0.12), vec3(0.55, 0.42, 0.29), smoothstep(0.45, 0.9, cell.g));
    gl_FragColor = mix(colour, vec4(ledge, 1), smoothstep(0.34, 0.42, cell.g));
}";

/// Drawn over the fog from the relief's texture. Ledges are light lines, with a gap at each ramp.
const LEDGE_SHADER: &str = "
void main() {
    gl_FragColor = vec4(0.80, 0.68, 0.50, 1) * 0.7 * smoothstep(0.15, 0.7, texture2D(Texture, uv).g);
}";

/// The cells that a set of textures covers.
#[derive(Clone, Copy, PartialEq)]
struct Sheet {
    corner: IVec2,
    texels: IVec2,
    /// Cells a texel.
    stride: i32,
}

impl Sheet {
    fn covering(cells: nav::Rect) -> Self {
        let stride = cells.width.max(cells.height) / MAX_TEXELS + 1;
        let block = SNAP * stride;
        let first = (ivec2(cells.x, cells.y) - stride).div_euclid(IVec2::splat(block));
        let blocks = ivec2(cells.width, cells.height) / block + 3;
        Self { corner: first * block, texels: blocks * SNAP, stride }
    }

    fn sample<T>(self, view: &View<'_>, value: impl Fn(Cell) -> T) -> Vec<T> {
        let last = ivec2(view.map().width(), view.map().height()) - 1;
        let texels = nav::Rect::new(0, 0, self.texels.x, self.texels.y).cells();
        let cells =
            texels.map(|at| self.corner + ivec2(at.x, at.y) * self.stride + self.stride / 2);
        cells.map(|at| at.clamp(IVec2::ZERO, last)).map(|at| value(Cell::new(at.x, at.y))).collect()
    }
}

pub struct Ground {
    material: Material,
    terrain: Texture2D,
    relief_material: Material,
    ledge_material: Material,
    relief: Texture2D,
    fog: Texture2D,
    /// What the textures were made from.
    made_from: Option<(Sheet, u32, Option<SeatId>)>,
    darkness: Vec<u8>,
    /// The fog as drawn, which eases towards `darkness`.
    fog_texels: Vec<[u8; 4]>,
    cells: nav::Rect,
}

impl Ground {
    pub fn new() -> Result<Self, macroquad::Error> {
        Ok(Self {
            material: material(TERRAIN_SHADER)?,
            terrain: Texture2D::empty(),
            relief_material: material(RELIEF_SHADER)?,
            ledge_material: material(LEDGE_SHADER)?,
            relief: Texture2D::empty(),
            fog: Texture2D::empty(),
            made_from: None,
            darkness: Vec::new(),
            fog_texels: Vec::new(),
            cells: nav::Rect::new(0, 0, 0, 0),
        })
    }

    /// Draws the terrain of `cells`, which are on the map, into `rect`.
    pub fn draw_terrain(&mut self, ui: &mut Ui, view: &View<'_>, cells: nav::Rect, rect: Rect) {
        self.cells = cells;
        self.refresh(view);
        ui.batch.flush();
        gl_use_material(&self.material);
        self.draw(&self.terrain, rect);
        if !view.map().is_flat() {
            gl_use_material(&self.relief_material);
            self.draw(&self.relief, rect);
        }
        gl_use_default_material();
    }

    /// Draws the fog of the same cells.
    pub fn draw_fog(&mut self, ui: &mut Ui, rect: Rect) {
        let Some((sheet, _, Some(_))) = self.made_from else { return };
        let (step, mut is_changed) = ((ui.elapsed * 400.0).max(1.0) as u8, false);
        for ([.., shown], &dark) in self.fog_texels.iter_mut().zip(&self.darkness) {
            is_changed |= *shown != dark;
            *shown = dark.clamp(shown.saturating_sub(step), shown.saturating_add(step));
        }
        if is_changed {
            upload(&mut self.fog, sheet, &self.fog_texels);
        }
        ui.batch.flush();
        self.draw(&self.fog, rect);
    }

    /// Draws the ledges of the same cells again, so that a small map shows them through the fog.
    pub fn draw_ledges(&self, ui: &mut Ui, view: &View<'_>, rect: Rect) {
        if !view.map().is_flat() {
            ui.batch.flush();
            gl_use_material(&self.ledge_material);
            self.draw(&self.relief, rect);
            gl_use_default_material();
        }
    }

    fn refresh(&mut self, view: &View<'_>) {
        let sheet = Sheet::covering(self.cells);
        let key = (sheet, view.tick() / REFRESH_TICKS, view.seat());
        let before = self.made_from.replace(key);
        if before == Some(key) {
            return;
        }
        upload(&mut self.terrain, sheet, &sheet.sample(view, |cell| terrain_texel(view, cell)));
        if !view.map().is_flat() && before.is_none_or(|(old, ..)| old != sheet) {
            let texels = sheet.sample(view, |cell| relief_texel(view.map(), cell, sheet.stride));
            upload(&mut self.relief, sheet, &texels);
        }
        self.darkness = sheet.sample(view, |cell| match view.is_visible(cell) {
            true => 0,
            false if view.is_explored(cell) => 105,
            false => 182,
        });
        blur(&mut self.darkness, 1);
        blur(&mut self.darkness, sheet.texels.x as usize);
        if before.is_none_or(|(old, _, seat)| (old, seat) != (sheet, view.seat())) {
            self.fog_texels = self.darkness.iter().map(|&dark| [8, 11, 18, dark]).collect();
            upload(&mut self.fog, sheet, &self.fog_texels);
        }
    }

    fn draw(&self, texture: &Texture2D, rect: Rect) {
        let Some((sheet, ..)) = self.made_from else { return };
        let in_texels = |cells: IVec2| cells.as_vec2() / sheet.stride as f32;
        let from = in_texels(ivec2(self.cells.x, self.cells.y) - sheet.corner);
        let size = in_texels(ivec2(self.cells.width, self.cells.height));
        let source = Some(Rect::new(from.x, from.y, size.x, size.y));
        let params =
            DrawTextureParams { dest_size: Some(rect.size()), source, ..Default::default() };
        draw_texture_ex(texture, rect.x, rect.y, WHITE, params);
    }
}

fn upload(texture: &mut Texture2D, sheet: Sheet, texels: &[[u8; 4]]) {
    let (IVec2 { x, y }, bytes) = (sheet.texels, texels.as_flattened());
    if texture.size() == sheet.texels.as_vec2() {
        texture.update_from_bytes(x as u32, y as u32, bytes);
    } else {
        *texture = Texture2D::from_rgba8(x as u16, y as u16, bytes);
    }
}

/// Mixes each value with those `step` before and after it.
fn blur(values: &mut [u8], step: usize) {
    let sharp = values.to_vec();
    for (value, around) in values[step..].iter_mut().zip(sharp.windows(2 * step + 1)) {
        let sum = u16::from(around[0]) + u16::from(around[step]) + u16::from(around[2 * step]);
        *value = (sum / 3) as u8;
    }
}

fn terrain_texel(view: &View<'_>, cell: Cell) -> [u8; 4] {
    let tone = (smooth_noise(cell, 7) * 205.0) as u8 + (noise(cell) % 50) as u8;
    match view.map().tile(cell.x, cell.y) {
        Tile::Shallows => [128, 0, 0, tone],
        Tile::Water => [255, 0, 0, tone],
        Tile::Cliff => [0, 255, 0, tone],
        Tile::Tree if view.is_tree(cell) => [0, 0, 255, tone],
        _ => [0, 0, 0, tone],
    }
}

/// A texel stands for a square of `stride` cells. It shows any ledge or ramp on a cross through
/// that square, because a ledge is too thin to be met by chance.
fn relief_texel(map: &Map, Cell { x, y }: Cell, stride: i32) -> [u8; 4] {
    let steps = -stride / 2..stride - stride / 2;
    let has = |tile| {
        steps.clone().any(|step| [map.tile(x + step, y), map.tile(x, y + step)].contains(&tile))
    };
    let level = map.level(x, y);
    let height = (255 * u32::from(level) / (u32::from(level) + 1)) as u8;
    let (is_ramp, is_shaded) = (has(Tile::Ramp), map.level(x - stride, y - stride) > level);
    let full = |is_so: bool| u8::from(is_so) * 255;
    [height, full(has(Tile::Ledge) && !is_ramp), full(is_ramp), full(is_shaded)]
}

/// A number that looks random, and is always the same for a cell.
pub fn noise(cell: Cell) -> u32 {
    let mixed =
        (cell.x as u32).wrapping_mul(0x9e37_79b9) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8
}

/// From 0 to 1, in swells about `period` cells wide.
fn smooth_noise(cell: Cell, period: i32) -> f32 {
    let corner = |x, y| (noise(Cell::new(cell.x / period + x, cell.y / period + y)) % 256) as f32;
    let [across, down] = [cell.x, cell.y].map(|along| (along % period) as f32 / period as f32);
    let row = |y| corner(0, y).lerp(corner(1, y), across);
    row(0).lerp(row(1), down) / 255.0
}
