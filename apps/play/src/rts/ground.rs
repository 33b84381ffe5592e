//! Terrain, its relief, and fog. Each is a texture with a texel for a cell, and a shader rounds the edges, so
//! their cost does not grow with the map or the zoom.

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::nav::{self, Cell};
use tercio::rts::{Map, Tile, View};

use crate::art::{material, material_with};
use crate::ui::Ui;

/// The most texels along a side. A wider view takes every second cell, or fewer.
const MAX_TEXELS: i32 = 256;
/// A sheet's corner is a multiple of this many texels, so scrolling seldom needs a new one.
const SNAP: i32 = 8;
/// How often the sheets are read again from the game.
const REFRESH_TICKS: u32 = 4;

/// What the shaders share. `Sheet` is a texture's corner in cells, and its size in texels.
const COMMON: &str = "
uniform vec4 Sheet;
uniform float Stride;
uniform float Seconds;
uniform float Levels;

float chance(vec2 cell) {
    vec3 mixed = fract(cell.xyx * 0.1031);
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}

float noise(vec2 at) {
    vec2 cell = floor(at), way = smoothstep(0.0, 1.0, at - cell), step = vec2(1, 0);
    return mix(mix(chance(cell), chance(cell + step), way.x), mix(chance(cell + step.yx), chance(cell + step.xx), way.x), way.y);
}

vec2 place() {
    return Sheet.xy + uv * Sheet.zw * Stride;
}

// The mean of four samples round a point, which turns the steps of the grid into curves.
vec4 rounded(vec2 at) {
    vec2 near = 0.5 / Sheet.zw, other = vec2(near.x, -near.y);
    return 0.25 * (texture2D(Texture, at + near) + texture2D(Texture, at - near) + texture2D(Texture, at + other) + texture2D(Texture, at - other));
}
";

/// Red is water of any depth, green rock, blue forest, and alpha deep water.
const TERRAIN_SHADER: &str = "
void main() {
    vec2 at = place();
    float swell = noise(at / 7.0), grain = noise(at * 1.3);
    vec4 cell = rounded(uv), sharp = texture2D(Texture, uv);
    vec3 colour = mix(vec3(0.37, 0.55, 0.27), vec3(0.52, 0.66, 0.33), 0.8 * swell + 0.2 * grain);
    colour = mix(colour, vec3(0.17, 0.34, 0.18), smoothstep(0.15, 0.8, sharp.b));
    vec3 scree = vec3(0.40, 0.40, 0.39) + 0.1 * grain;
    colour = mix(colour, scree, smoothstep(0.25, 0.5, sharp.g + 0.25 * grain - 0.125));
    float wet = cell.r + 0.2 * (grain - 0.5) * step(0.02, cell.r);
    if (wet > 0.02) {
        float tide = 0.03 * sin(1.3 * Seconds + 9.0 * swell), ripple = noise(at * vec2(0.9, 3.2) + vec2(0.25, 0.4) * Seconds);
        vec3 water = mix(vec3(0.42, 0.70, 0.73), vec3(0.15, 0.37, 0.58) + 0.06 * swell, smoothstep(0.2, 0.75, cell.a));
        water += 0.13 * smoothstep(0.72, 0.86, ripple) * smoothstep(0.3, 0.7, grain);
        water = mix(vec3(0.93, 0.97, 0.95), water, smoothstep(0.44, 0.56, wet + tide));
        vec3 sand = mix(vec3(0.84, 0.77, 0.55), vec3(0.68, 0.61, 0.44), smoothstep(0.24, 0.38, wet));
        colour = mix(mix(colour, sand, smoothstep(0.05, 0.1, wet)), water, smoothstep(0.37, 0.40, wet + tide));
    }
    gl_FragColor = vec4(colour, 1);
}";

/// Drawn over the terrain. Red is the level as a share of `Levels`, green ledge, blue ramp, and alpha the shadow of a
/// ledge. A cliff is the band between the top of a level, moved north, and its foot.
const RELIEF_SHADER: &str = "
float level(vec2 offset) {
    return rounded(uv + offset / (Sheet.zw * Stride)).r * Levels;
}

// Breaks the plane into stones. Gives the distance to a crack, the stone's shade, and the way from its middle.
vec4 stone(vec2 at) {
    vec4 found = vec4(9);
    float second = 9.0;
    for (int index = 0; index < 9; index++) {
        vec2 cell = floor(at) + vec2(index - index / 3 * 3 - 1, index / 3 - 1);
        vec2 way = at - cell - 0.15 - 0.7 * vec2(chance(cell), chance(cell + 57.0));
        second = min(second, max(found.x, length(way)));
        if (length(way) < found.x) found = vec4(length(way), chance(cell + 19.0), way);
    }
    return vec4(second - found.x, found.yzw);
}

void main() {
    vec4 cell = rounded(uv);
    float height = cell.r * Levels;
    vec4 colour = vec4(0.90, 0.90, 0.55, 1) * 0.45 * height / (height + 1.0);
    colour = mix(colour, vec4(0.03, 0.07, 0.05, 1), 0.45 * cell.a);
    if (cell.b > 0.1) {
        float grain = noise(place() * 2.3), rise = fract(height * 0.98 + 0.01);
        float tread = fract(rise * 3.0 + 0.5 + 0.25 * grain);
        vec3 ramp = mix(vec3(0.62, 0.54, 0.34), vec3(0.84, 0.75, 0.50), min(height, 1.0)) + 0.04 * grain;
        ramp *= 0.80 + 0.2 * smoothstep(0.0, 0.3, tread);
        colour = mix(colour, vec4(ramp, 1), 0.85 * smoothstep(0.25, 0.6, cell.b + 0.25 * grain - 0.125));
    }
    if (Stride > 1.0) {
        colour = mix(colour, vec4(0.42, 0.31, 0.21, 1), smoothstep(0.3, 0.5, cell.g));
    } else if (cell.g > 0.0) {
        vec4 rock = stone(place() * vec2(1.5, 1.1));
        float bulge = 0.14 * (rock.y - 0.5);
        float foot = max(height, level(vec2(0, -0.25))) + 0.68 + bulge + 0.2 * min(rock.x, 0.4);
        float drop = floor(foot) - level(vec2(0, 0.45)) + 0.5 * bulge;
        float inside = min(min(drop - 0.07, fract(foot) + step(1.0, foot - height)), 0.45 * (cell.g - 0.7 * cell.b) - 0.02);
        vec3 face = mix(vec3(0.74, 0.60, 0.42), vec3(0.45, 0.34, 0.25), min(0.8 * drop + 0.35 * rock.y, 1.0));
        face *= 1.0 + 0.16 * sign(-rock.z - 0.6 * rock.w + 0.1);
        face = mix(vec3(0.24, 0.18, 0.13), face, smoothstep(0.03, 0.10, rock.x) * smoothstep(0.025, 0.05, inside));
        colour = mix(colour, vec4(face, 1), smoothstep(0.0, 0.015, inside));
    }
    gl_FragColor = colour;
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
    /// How much red a level has there. It is as much as fits, because a slope has that many steps.
    level_step: u8,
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
        let shaped = |shader: &str| {
            let uniforms = [
                ("Sheet", UniformType::Float4),
                ("Stride", UniformType::Float1),
                ("Seconds", UniformType::Float1),
                ("Levels", UniformType::Float1),
            ];
            material_with(
                &format!("{COMMON}{shader}"),
                uniforms.map(|(name, kind)| UniformDesc::new(name, kind)).into(),
            )
        };
        Ok(Self {
            material: shaped(TERRAIN_SHADER)?,
            terrain: Texture2D::empty(),
            relief_material: shaped(RELIEF_SHADER)?,
            ledge_material: material(LEDGE_SHADER)?,
            relief: Texture2D::empty(),
            level_step: 1,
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
        self.use_material(&self.material, ui.now);
        self.draw(&self.terrain, rect);
        if !view.map().is_flat() {
            self.use_material(&self.relief_material, ui.now);
            self.draw(&self.relief, rect);
        }
        gl_use_default_material();
    }

    fn use_material(&self, material: &Material, now: f64) {
        let Some((Sheet { corner, texels, stride }, ..)) = self.made_from else { return };
        material.set_uniform("Sheet", ivec4(corner.x, corner.y, texels.x, texels.y).as_vec4());
        material.set_uniform("Stride", stride as f32);
        material.set_uniform("Seconds", (now % 3_600.0) as f32);
        material.set_uniform("Levels", 255.0 / f32::from(self.level_step));
        gl_use_material(material);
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
            let mut texels =
                sheet.sample(view, |cell| relief_texel(view.map(), cell, sheet.stride));
            self.level_step = 255 / texels.iter().map(|[level, ..]| *level).fold(1, u8::max);
            texels.iter_mut().for_each(|[level, ..]| *level *= self.level_step);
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
    match view.map().tile(cell.x, cell.y) {
        Tile::Shallows => [255, 0, 0, 0],
        Tile::Water => [255, 0, 0, 255],
        Tile::Cliff => [0, 255, 0, 0],
        Tile::Tree if view.is_tree(cell) => [0, 0, 255, 0],
        _ => [0; 4],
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
    let (is_ramp, is_shaded) = (has(Tile::Ramp), map.level(x - stride, y - stride) > level);
    let full = |is_so: bool| u8::from(is_so) * 255;
    [level, full(has(Tile::Ledge) && !is_ramp), full(is_ramp), full(is_shaded)]
}

/// A number that looks random, and is always the same for a cell.
pub fn noise(cell: Cell) -> u32 {
    let mixed =
        (cell.x as u32).wrapping_mul(0x9e37_79b9) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8
}
