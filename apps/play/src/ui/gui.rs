//! Runs egui, which has the forms and the text fields, on macroquad.

use std::collections::HashMap;

use egui::epaint::{ClippedShape, ImageDelta, Primitive};
use egui::{Event, Galley, Modifiers, OutputCommand, PointerButton, Shape, TextureId};
use macroquad::miniquad::window::{clipboard_get, clipboard_set};
use macroquad::prelude::*;

use super::{Input, forms};
use crate::art::material;

/// As many as macroquad's default index buffer takes, in whole triangles.
const MAX_INDICES: usize = 4_800;
const WHEEL_POINTS: f32 = 60.0;

/// Each vertex brings its rectangle to clip to.
const SHADER: &str = "
varying highp vec4 accent;
varying highp vec2 place;
void main() {
    if (any(lessThan(place, accent.xy)) || any(greaterThan(place, accent.zw))) discard;
    gl_FragColor = texture2D(Texture, uv) * tint;
}";

pub struct Gui {
    pub context: egui::Context,
    textures: HashMap<TextureId, Texture2D>,
    /// Those that the last frame used for the last time.
    spent: Vec<TextureId>,
    material: Material,
}

impl Gui {
    pub fn new() -> Result<Self, macroquad::Error> {
        let context = egui::Context::default();
        forms::set_style(&context);
        Ok(Self {
            context,
            textures: HashMap::new(),
            spent: Vec::new(),
            material: material(SHADER)?,
        })
    }

    pub fn begin(&mut self, input: &Input, size: Vec2, pixels: f32, now: f64) {
        self.spent.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        let Input { shift, control: ctrl, alt, .. } = *input;
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: false, command: ctrl };
        let mut raw = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.to_array().into())),
            time: Some(now),
            modifiers,
            events: events(input, modifiers),
            ..Default::default()
        };
        raw.viewports.entry(raw.viewport_id).or_default().native_pixels_per_point = Some(pixels);
        self.context.begin_pass(raw);
    }

    /// Draws the frame's forms. Shows their shapes to `inspect` first.
    pub fn end(&mut self, inspect: impl FnOnce(&[ClippedShape])) {
        let output = self.context.end_pass();
        inspect(&output.shapes);
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                clipboard_set(&text);
            }
        }
        output.textures_delta.set.into_iter().for_each(|(id, delta)| self.upload(id, &delta));
        self.spent = output.textures_delta.free;
        gl_use_material(&self.material);
        for clipped in self.context.tessellate(output.shapes, output.pixels_per_point) {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                self.draw(&mesh, clipped.clip_rect);
            }
        }
        gl_use_default_material();
    }

    /// Draws a line at once, so that what is drawn later covers it.
    pub fn write(&self, line: &Galley, corner: Vec2, colour: Color) {
        let Some(font) = self.textures.get(&TextureId::default()) else { return };
        let texel = Vec2::ONE / font.size();
        gl_use_material(&self.material);
        for row in &line.rows {
            let mut mesh = row.visuals.mesh.clone();
            mesh.translate(row.pos.to_vec2() + egui::vec2(corner.x, corner.y));
            for vertex in &mut mesh.vertices {
                vertex.uv = egui::pos2(vertex.uv.x * texel.x, vertex.uv.y * texel.y);
                vertex.color = forms::colour(colour);
            }
            self.draw(&mesh, egui::Rect::EVERYTHING);
        }
        gl_use_default_material();
    }

    fn upload(&mut self, id: TextureId, delta: &ImageDelta) {
        let egui::ImageData::Color(image) = &delta.image;
        let [width, height] = image.size.map(|it| it as u16);
        let image = Image {
            bytes: image.pixels.iter().flat_map(egui::Color32::to_array).collect(),
            width,
            height,
        };
        match delta.pos.zip(self.textures.get(&id)) {
            Some(([x, y], texture)) => {
                texture.update_part(&image, x as i32, y as i32, width.into(), height.into())
            }
            None => _ = self.textures.insert(id, Texture2D::from_image(&image)),
        }
    }

    fn draw(&self, mesh: &egui::Mesh, clip: egui::Rect) {
        let normal = vec4(clip.min.x, clip.min.y, clip.max.x, clip.max.y)
            .clamp(Vec4::splat(-1e5), Vec4::splat(1e5));
        let vertex = |index: &u32| {
            let egui::epaint::Vertex { pos, uv, color } = mesh.vertices[*index as usize];
            Vertex {
                position: vec3(pos.x, pos.y, 0.0),
                uv: vec2(uv.x, uv.y),
                color: color.to_array(),
                normal,
            }
        };
        for indices in mesh.indices.chunks(MAX_INDICES) {
            draw_mesh(&Mesh {
                vertices: indices.iter().map(vertex).collect(),
                indices: (0..indices.len() as u16).collect(),
                texture: self.textures.get(&mesh.texture_id).cloned(),
            });
        }
    }
}

fn events(input: &Input, modifiers: Modifiers) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(pos) = input.pointer.map(|it| egui::pos2(it.x, it.y)) {
        events.push(Event::PointerMoved(pos));
        for (button, pressed) in [(input.press, true), (input.release, false)] {
            if button == Some(MouseButton::Left) {
                events.push(Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    modifiers,
                });
            }
        }
    }
    if input.wheel != 0.0 {
        let (unit, delta) =
            (egui::MouseWheelUnit::Point, egui::vec2(0.0, WHEEL_POINTS * input.wheel));
        events.push(Event::MouseWheel { unit, delta, modifiers: Modifiers::NONE });
    }
    events.extend((!input.typed.is_empty()).then(|| Event::Text(input.typed.clone())));
    match input.key_name.as_deref().and_then(egui::Key::from_name) {
        Some(egui::Key::C) if modifiers.ctrl => events.push(Event::Copy),
        Some(egui::Key::X) if modifiers.ctrl => events.push(Event::Cut),
        Some(egui::Key::V) if modifiers.ctrl => events.extend(clipboard_get().map(Event::Paste)),
        Some(key) => events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        })),
        None => {}
    }
    events
}

/// Each text that shows and where its middle is, in pixels, with tabs between them.
pub fn describe(shapes: &[ClippedShape], pixels: f32) -> String {
    let texts = shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) if !text.galley.is_empty() => {
            let middle = text.visual_bounding_rect().center();
            let [x, y] = [middle.x, middle.y].map(|it| (it * pixels).round());
            let words = tercio_common::escape::line(text.galley.text());
            clipped.clip_rect.contains(middle).then(|| format!("{words} @{x},{y}"))
        }
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\t")
}
