//! Gathers sprites and plain shapes into few draw calls.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use super::{FIRST_OWN, HEIGHT, Picture, Sprite, WIDTH, levels, paint_atlas, paint_png, region};

/// As many as macroquad's default index buffer takes.
const MAX_QUADS: usize = 800;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
varying highp vec2 uv;
varying highp vec4 accent;
varying highp vec2 place;
varying lowp vec4 tint;
uniform mat4 Model;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * Model * vec4(position, 1);
    tint = color0 / 255.0;
    accent = normal;
    place = position.xy;
    uv = texcoord;
}";

const SPRITE_SHADER: &str = "
varying highp vec4 accent;
void main() {
    vec4 texel = texture2D(Texture, uv);
    float magenta = max(min(texel.r, texel.b) - texel.g, 0.0);
    float cyan = max(min(texel.g, texel.b) - texel.r, 0.0) * accent.a;
    vec3 change = magenta * (tint.rgb - vec3(1, 0, 1)) + cyan * (accent.rgb - vec3(0, 1, 1));
    gl_FragColor = vec4(texel.rgb + change, texel.a) * tint.a;
}";

/// A material whose fragment shader reads `Texture`, `uv` and `tint`, and gives premultiplied colour.
pub fn material(main: &str) -> Result<Material, macroquad::Error> {
    material_with(main, Vec::new())
}

pub fn material_with(main: &str, uniforms: Vec<UniformDesc>) -> Result<Material, macroquad::Error> {
    let fragment = &format!(
        "#version 100\nprecision highp float;\nvarying highp vec2 uv;\nvarying lowp vec4 tint;\n\
         uniform sampler2D Texture;\n{main}"
    );
    let rest = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, rest));
    let pipeline_params = PipelineParams { color_blend, ..PipelineParams::default() };
    let params = MaterialParams { pipeline_params, uniforms, ..MaterialParams::default() };
    load_material(ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment }, params)
}

/// What has been drawn since the last [`flush`](Self::flush).
pub struct Batch {
    mesh: Mesh,
    material: Material,
    /// How many of the screen's pixels one of the interface's takes.
    pub pixels: f32,
}

impl Batch {
    pub fn new() -> Result<Self, macroquad::Error> {
        let atlas = Texture2D::from_rgba8(WIDTH as u16, HEIGHT as u16, &paint_atlas());
        let mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: Some(atlas) };
        Ok(Self { mesh, material: material(SPRITE_SHADER)?, pixels: 1.0 })
    }

    /// Puts the PNG files that rules bring into the atlas, in place of any earlier ones.
    pub fn set_own_pictures<'a>(&mut self, files: impl Iterator<Item = &'a [u8]>) {
        let Some(atlas) = &self.mesh.texture else { return };
        for (index, file) in (FIRST_OWN..).zip(files) {
            for ((x, y), side, bytes) in levels(index, paint_png(file)) {
                let image = Image { bytes, width: side as u16, height: side as u16 };
                atlas.update_part(&image, x as i32, y as i32, side as i32, side as i32);
            }
        }
    }

    /// An upright, square sprite.
    pub fn sprite(&mut self, picture: impl Into<Picture>, centre: Vec2, side: f32, tint: Color) {
        self.stretched(picture, centre, Vec2::splat(side), tint);
    }

    /// An upright sprite. A negative width mirrors it.
    pub fn stretched(
        &mut self,
        picture: impl Into<Picture>,
        centre: Vec2,
        size: Vec2,
        tint: Color,
    ) {
        self.turned(picture, centre, size, Vec2::X, tint);
    }

    /// A sprite whose right points along the unit vector `heading`.
    pub fn turned(
        &mut self,
        picture: impl Into<Picture>,
        centre: Vec2,
        size: Vec2,
        heading: Vec2,
        tint: Color,
    ) {
        let Picture { sprite, own, accent } = picture.into();
        let index = own.map_or(sprite as usize, |own| FIRST_OWN + usize::from(own));
        let region = region(index, size.x.abs().max(size.y) * self.pixels);
        self.quad(centre, [heading * size.x, heading.perp() * size.y], region, tint, accent);
    }

    pub fn rect(&mut self, rect: Rect, colour: Color) {
        let middle = region(Sprite::Disc as usize, 0.0).center();
        let solid = Rect::new(middle.x, middle.y, 0.0, 0.0);
        self.quad(rect.center(), [vec2(rect.w, 0.0), vec2(0.0, rect.h)], solid, colour, None);
    }

    /// A border just inside `rect`.
    pub fn frame(&mut self, Rect { x, y, w, h }: Rect, width: f32, colour: Color) {
        self.rect(Rect::new(x, y, w, width), colour);
        self.rect(Rect::new(x, y + h - width, w, width), colour);
        self.rect(Rect::new(x, y + width, width, h - 2.0 * width), colour);
        self.rect(Rect::new(x + w - width, y + width, width, h - 2.0 * width), colour);
    }

    /// A line. It is a slice of a disc, which gives it soft edges.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let disc = region(Sprite::Disc as usize, width * self.pixels);
        let slice = Rect { x: disc.center().x, w: 0.0, ..disc };
        let across = (to - from).normalize_or_zero().perp() * width;
        self.quad((from + to) / 2.0, [to - from, across], slice, colour, None);
    }

    /// A bar that is filled from the left by `share`.
    pub fn meter(&mut self, rect: Rect, share: f32, colour: Color) {
        let back = Color::new(0.03, 0.04, 0.05, 0.85);
        self.rect(Rect::new(rect.x - 1.0, rect.y - 1.0, rect.w + 2.0, rect.h + 2.0), back);
        self.rect(Rect { w: rect.w * share.clamp(0.0, 1.0), ..rect }, colour);
    }

    #[inline]
    fn quad(
        &mut self,
        centre: Vec2,
        [along, across]: [Vec2; 2],
        region: Rect,
        tint: Color,
        accent: Option<Color>,
    ) {
        if self.mesh.vertices.len() == 4 * MAX_QUADS {
            self.flush();
        }
        let (first, color) = (self.mesh.vertices.len() as u16, tint.into());
        let normal = accent.map_or(Vec4::ZERO, |it| it.to_vec());
        let origin = centre - (along + across) * 0.5;
        let vertex =
            |at: Vec2, u, v| Vertex { position: at.extend(0.0), uv: vec2(u, v), color, normal };
        self.mesh.vertices.extend_from_slice(&[
            vertex(origin, region.x, region.y),
            vertex(origin + along, region.right(), region.y),
            vertex(origin + along + across, region.right(), region.bottom()),
            vertex(origin + across, region.x, region.bottom()),
        ]);
        let indices = [first, first + 1, first + 2, first, first + 2, first + 3];
        self.mesh.indices.extend_from_slice(&indices);
    }

    /// Hands the batch to macroquad. Whatever draws in another way calls this first.
    pub fn flush(&mut self) {
        if !self.mesh.vertices.is_empty() {
            gl_use_material(&self.material);
            draw_mesh(&self.mesh);
            gl_use_default_material();
            self.mesh.vertices.clear();
            self.mesh.indices.clear();
        }
    }
}
