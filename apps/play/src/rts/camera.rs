//! Which part of the map the window shows.

use macroquad::prelude::*;
use tercio::nav;

use crate::ui::Ui;

/// Pixels a cell.
const USUAL_ZOOM: f32 = 24.0;
const CLOSEST_ZOOM: f32 = 64.0;
/// Pixels a second.
const SCROLL_SPEED: f32 = 1100.0;
const EDGE_PIXELS: f32 = 6.0;
/// No event says that the pointer has left the window, so edge scrolling stops after this long
/// without a movement, except in full screen.
const EDGE_SECONDS: f64 = 1.0;

pub struct Camera {
    /// In cells.
    pub centre: Vec2,
    /// Pixels a cell.
    pub zoom: f32,
    /// The part of the window that shows the world.
    pub viewport: Rect,
    wanted_zoom: f32,
    map_size: Vec2,
    /// The place that the middle button holds under the pointer.
    grip: Option<Vec2>,
    /// Where the pointer last moved to, and when.
    last_move: (Option<Vec2>, f64),
}

impl Camera {
    pub fn new(map_size: Vec2, centre: Vec2) -> Self {
        let (viewport, grip, last_move) = Default::default();
        let zoom = USUAL_ZOOM;
        Self { centre, zoom, viewport, wanted_zoom: zoom, map_size, grip, last_move }
    }

    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        (point - self.centre) * self.zoom + self.viewport.center()
    }

    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.viewport.center()) / self.zoom + self.centre
    }

    /// Where a point is in the window, from -1 to 1 each way.
    pub fn across(&self, point: Vec2) -> Vec2 {
        2.0 * (point - self.centre) * self.zoom / self.viewport.size()
    }

    /// What is in the window, and `margin` cells round it.
    pub fn seen(&self, margin: f32) -> Rect {
        let half = self.viewport.size() / self.zoom / 2.0 + margin;
        Rect::new(self.centre.x - half.x, self.centre.y - half.y, 2.0 * half.x, 2.0 * half.y)
    }

    /// The same in whole cells, of which some may be off the map.
    pub fn cells(&self, margin: f32) -> nav::Rect {
        let Rect { x, y, w, h } = self.seen(margin);
        nav::Rect::new(x.floor() as i32, y.floor() as i32, w as i32 + 2, h as i32 + 2)
    }

    /// The pixels that some cells take.
    pub fn rect_of(&self, cells: nav::Rect) -> Rect {
        let corner = self.to_screen(vec2(cells.x as f32, cells.y as f32));
        Rect::new(
            corner.x,
            corner.y,
            cells.width as f32 * self.zoom,
            cells.height as f32 * self.zoom,
        )
    }

    /// Scrolls and zooms as the player asks.
    pub fn steer(&mut self, ui: &mut Ui) {
        let arrows = [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down];
        let push = (ui.input.direction(arrows) + self.edge_push(ui)).clamp_length_max(1.0);
        self.centre += push * SCROLL_SPEED * ui.elapsed.min(0.1) / self.zoom;

        let pointer = ui.input.pointer.unwrap_or(self.viewport.center());
        if ui.input.take_press(MouseButton::Middle) {
            self.grip = Some(self.to_world(pointer));
        } else if !is_mouse_button_down(MouseButton::Middle) {
            self.grip = None;
        }
        let anchor = self.grip.unwrap_or(self.to_world(pointer));
        let whole_map =
            (self.viewport.size() / self.map_size).min_element().clamp(0.05, USUAL_ZOOM);
        self.wanted_zoom *= 1.25_f32.powf(ui.input.wheel);
        self.wanted_zoom = self.wanted_zoom.clamp(whole_map, CLOSEST_ZOOM);
        self.zoom += (self.wanted_zoom - self.zoom) * (1.0 - (-18.0 * ui.elapsed).exp());
        self.centre += anchor - self.to_world(pointer);
        self.keep_on_map();
    }

    fn edge_push(&mut self, ui: &Ui) -> Vec2 {
        if ui.input.pointer != self.last_move.0 {
            self.last_move = (ui.input.pointer, ui.now);
        }
        let is_live = ui.is_fullscreen || ui.now < self.last_move.1 + EDGE_SECONDS;
        let pointer =
            ui.input.pointer.filter(|_| is_live && ui.settings.edge_scrolling && !ui.input.is_held);
        let along =
            |at: f32, side| f32::from(at > side - EDGE_PIXELS) - f32::from(at < EDGE_PIXELS);
        pointer.map_or(Vec2::ZERO, |at| vec2(along(at.x, ui.size.x), along(at.y, ui.size.y)))
    }

    /// Lets at most a few cells beyond the map's edge show.
    pub fn keep_on_map(&mut self) {
        let half = (self.viewport.size() / self.zoom / 2.0 - 3.0).min(self.map_size / 2.0);
        self.centre = self.centre.clamp(half, self.map_size - half);
    }
}
