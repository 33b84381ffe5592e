//! What every screen works with: sprites, text, forms, sound, the settings and this frame's input.

pub mod forms;
mod gui;
mod input;
pub mod keys;
#[cfg(target_os = "linux")]
mod number_row;
pub mod palette;
pub mod theme;

use std::sync::Arc;

pub use input::Input;
use macroquad::prelude::*;

use self::gui::Gui;
use self::input::Inbox;
use self::theme::*;
use crate::art::{Batch, Sprite};
use crate::settings::Settings;
use crate::sound::Sound;

/// The size for which the interface is laid out. In a larger window it is drawn larger.
const USUAL_SIZE: Vec2 = vec2(1280.0, 720.0);

/// The sizes of text.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Small = 12,
    Body = 14,
    Strong = 16,
    Title = 34,
}

impl Style {
    fn font(self) -> egui::FontId {
        let size = f32::from(self as u16);
        match self {
            Self::Small | Self::Body => egui::FontId::proportional(size),
            Self::Strong | Self::Title => forms::serif(size),
        }
    }
}

pub struct Ui {
    pub batch: Batch,
    pub input: Input,
    pub sound: Sound,
    pub settings: Settings,
    /// Why the settings do not last, if they do not.
    pub settings_trouble: Option<String>,
    /// The window's size, in the interface's pixels.
    pub size: Vec2,
    /// Seconds since the window opened.
    pub now: f64,
    /// Seconds that the last frame took.
    pub elapsed: f32,
    /// Whether the pointer is over a panel that the last frame drew.
    pub is_covered: bool,
    pub is_fullscreen: bool,
    /// How many times its usual size the interface is drawn.
    scale: f32,
    /// With `--log`, what the forms showed last.
    logged: Option<String>,
    gui: Gui,
    panels: Vec<Rect>,
    inbox: Inbox,
}

impl Ui {
    pub fn new(
        settings: Settings,
        is_fullscreen: bool,
        logs: bool,
    ) -> Result<Self, macroquad::Error> {
        Ok(Self {
            batch: Batch::new()?,
            input: Input::default(),
            sound: Sound::new(),
            settings,
            settings_trouble: None,
            size: Vec2::ZERO,
            now: 0.0,
            elapsed: 0.0,
            is_covered: false,
            is_fullscreen,
            scale: 0.0,
            logged: logs.then(String::new),
            gui: Gui::new()?,
            panels: Vec::new(),
            inbox: Inbox::new(),
        })
    }

    pub fn begin_frame(&mut self) {
        self.fit_to_window();
        self.input = self.inbox.next_frame(&self.settings.keys, self.batch.pixels);
        self.is_covered = std::mem::take(&mut self.panels).iter().any(|&rect| self.hovers(rect));
        (self.now, self.elapsed) = (get_time(), get_frame_time());
        // While a field takes text, a key that types does nothing else.
        let is_typed = self.input.key_name.as_ref().is_some_and(|it| it.chars().count() == 1);
        self.input.key.take_if(|_| is_typed && self.gui.context.wants_keyboard_input());
        if self.input.take_key(KeyCode::F11) {
            self.set_fullscreen(!self.is_fullscreen);
        }
        self.sound.begin_frame(self.now, self.settings.volume);
        self.gui.begin(&self.input, self.size, self.batch.pixels, self.now);
        clear_background(BACKDROP);
    }

    /// Draws the forms, which lie over all else.
    pub fn end_frame(&mut self) {
        self.batch.flush();
        self.gui.end(|shapes| {
            if let Some(logged) = &mut self.logged {
                let shown = gui::describe(shapes, self.batch.pixels);
                if std::mem::replace(logged, shown) != *logged {
                    crate::say(format_args!("screen: {logged}"));
                }
            }
        });
    }

    fn fit_to_window(&mut self) {
        let window = vec2(screen_width(), screen_height());
        // Steps of a quarter keep lines crisp, and the fonts' textures small.
        let fitting = (((window / USUAL_SIZE).min_element() * 4.0 + 0.2).floor() / 4.0).max(0.5);
        // The scale waits for its slider to be let go, which would otherwise move under the pointer.
        let scale = fitting * self.settings.interface_scale as f32 / 100.0;
        if !self.input.is_held || self.scale == 0.0 {
            self.scale = scale;
        }
        (self.size, self.batch.pixels) = (window / self.scale, self.scale * screen_dpi_scale());
        set_camera(&Camera2D {
            target: self.size / 2.0,
            zoom: 2.0 / self.size,
            ..Camera2D::default()
        });
    }

    pub fn set_fullscreen(&mut self, is_on: bool) {
        (self.is_fullscreen, self.settings.fullscreen) = (is_on, is_on);
        set_fullscreen(is_on);
    }

    /// What forms are made with.
    pub fn gui(&self) -> egui::Context {
        self.gui.context.clone()
    }

    /// Takes Escape, unless that only closes a list that has dropped down.
    pub fn goes_back(&mut self) -> bool {
        self.input.take_key(KeyCode::Escape) && !egui::Popup::is_any_open(&self.gui.context)
    }

    /// Prints a line, with `--log`.
    pub fn log(&self, line: std::fmt::Arguments<'_>) {
        if self.logged.is_some() {
            crate::say(line);
        }
    }

    /// The name of the key that does what this one usually does.
    pub fn key_name(&self, job: KeyCode) -> String {
        self.settings.keys.name_of(job)
    }

    fn lay_out(&self, text: &str, style: Style) -> Arc<egui::Galley> {
        let line = text.replace('\n', " ");
        self.gui.context.fonts_mut(|it| it.layout_no_wrap(line, style.font(), egui::Color32::WHITE))
    }

    pub fn width(&self, text: &str, style: Style) -> f32 {
        self.lay_out(text, style).size().x
    }

    /// Writes a line whose left end has its middle `at`. Returns its width.
    pub fn text(&mut self, text: &str, at: Vec2, style: Style, colour: Color) -> f32 {
        self.batch.flush();
        let (line, pixels) = (self.lay_out(text, style), self.batch.pixels);
        let corner = ((at - vec2(0.0, line.size().y / 2.0)) * pixels).round() / pixels;
        self.gui.write(&line, corner, colour);
        line.size().x
    }

    pub fn centred(&mut self, text: &str, at: Vec2, style: Style, colour: Color) {
        self.text(text, at - vec2(self.width(text, style) / 2.0, 0.0), style, colour);
    }

    pub fn right_aligned(&mut self, text: &str, at: Vec2, style: Style, colour: Color) {
        self.text(text, at - vec2(self.width(text, style), 0.0), style, colour);
    }

    /// Centred text with an outline, which is legible over the world.
    pub fn floating(&mut self, text: &str, at: Vec2, style: Style, colour: Color) {
        let at = at - vec2(self.width(text, style) / 2.0, 0.0);
        for way in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
            self.text(text, at + way, style, BLACK.with_alpha(colour.a * colour.a));
        }
        self.text(text, at, style, colour);
    }

    /// As much of `text` as fits in `width`.
    pub fn shortened(&self, text: &str, style: Style, width: f32) -> String {
        match self.split(text, style, width) {
            (all, "") => all.to_owned(),
            _ => format!("{}…", self.split(text, style, width - 12.0).0),
        }
    }

    /// `text` in lines that fit in `width`, broken at its own line ends, and at spaces where it has them.
    pub fn wrapped<'a>(&self, text: &'a str, style: Style, width: f32) -> Vec<&'a str> {
        text.lines().flat_map(|line| self.wrapped_line(line, style, width)).collect()
    }

    fn wrapped_line<'a>(&self, mut text: &'a str, style: Style, width: f32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        while !text.is_empty() {
            let (head, rest) = self.split(text, style, width);
            let space = head.rfind(' ').filter(|_| !rest.is_empty());
            let (line, rest) = text.split_at(space.map_or(head.len(), |space| space + 1));
            lines.push(line);
            text = rest;
        }
        lines
    }

    /// Cuts after the last letter that fits, or after the first.
    fn split<'a>(&self, text: &'a str, style: Style, mut width: f32) -> (&'a str, &'a str) {
        let font = style.font();
        let overflow = self.gui.context.fonts_mut(|fonts| {
            text.char_indices().find(|&(index, letter)| {
                width -= fonts.glyph_width(&font, letter);
                width < 0.0 && index > 0
            })
        });
        text.split_at(overflow.map_or(text.len(), |(index, _)| index))
    }

    pub fn hovers(&self, rect: Rect) -> bool {
        self.input.pointer.is_some_and(|pointer| rect.contains(pointer))
    }

    /// Takes a left click within `rect`.
    pub fn clicked(&mut self, rect: Rect) -> bool {
        self.hovers(rect) && self.input.take_press(MouseButton::Left)
    }

    /// Draws a panel. A click on it does not reach the world behind it.
    pub fn panel(&mut self, rect: Rect) {
        self.panels.push(rect);
        self.batch.rect(rect, PANEL.with_alpha(0.96));
        self.batch.frame(rect, 1.0, EDGE);
    }

    /// A solid panel with a bright top edge.
    pub fn sheet(&mut self, rect: Rect) {
        self.batch.rect(rect, PANEL);
        self.panel(rect);
        self.batch.rect(Rect { h: 3.0, ..rect }, ACCENT);
    }

    /// An empty button, marked if it `is_on`. Returns whether it was clicked.
    pub fn plate(&mut self, rect: Rect, is_on: bool) -> bool {
        self.panels.push(rect);
        self.batch.rect(rect, if self.hovers(rect) { HOVER } else { BUTTON });
        self.batch.frame(rect, 1.0, if is_on { ACCENT } else { EDGE });
        self.clicked(rect)
    }

    pub fn toggle(&mut self, rect: Rect, label: &str, is_on: bool) -> bool {
        let is_clicked = self.plate(rect, is_on);
        let style = if rect.h < 28.0 { Style::Small } else { Style::Body };
        let label = self.shortened(label, style, rect.w - 4.0);
        self.centred(&label, rect.center(), style, if is_on { ACCENT } else { TEXT });
        is_clicked
    }

    pub fn button(&mut self, rect: Rect, label: &str) -> bool {
        self.toggle(rect, label, false)
    }

    /// A coloured dot and a name after it, within `width`.
    pub fn name_tag(&mut self, name: &str, at: Vec2, width: f32, colour: Color) {
        self.batch.sprite(Sprite::Disc, at + vec2(6.0, 0.0), 13.0, colour);
        let name = self.shortened(name, Style::Body, width - 20.0);
        self.text(&name, at + vec2(20.0, 0.0), Style::Body, TEXT);
    }

    /// One line on a dark strip, centred `at`.
    pub fn notice(&mut self, text: &str, at: Vec2, colour: Color) {
        let width = self.width(text, Style::Body) + 28.0;
        let strip = Rect::new(at.x - width / 2.0, at.y - 14.0, width, 28.0);
        self.batch.rect(strip, BACKDROP.with_alpha(0.85 * colour.a));
        self.centred(text, at, Style::Body, colour);
    }
}
