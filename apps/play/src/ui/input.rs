//! The mouse and keyboard, one action a frame.

use std::collections::VecDeque;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::*;

/// What the player did in this frame. Whoever acts on a press or a key takes it.
#[derive(Clone, Default)]
pub struct Input {
    /// Where the pointer is, once it has moved.
    pub pointer: Option<Vec2>,
    pub press: Option<MouseButton>,
    pub release: Option<MouseButton>,
    pub key: Option<KeyCode>,
    pub typed: String,
    /// Notches away from the player.
    pub wheel: f32,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    /// Whether keys that are held belong to the game, and not to a menu or the chat.
    pub has_keyboard: bool,
}

impl Input {
    /// Takes this key, if it was pressed.
    pub fn take_key(&mut self, key: KeyCode) -> bool {
        self.key.take_if(|pressed| *pressed == key).is_some()
    }

    /// Takes a press of this button.
    pub fn take_press(&mut self, button: MouseButton) -> bool {
        self.press.take_if(|pressed| *pressed == button).is_some()
    }

    /// Whether a key is down, or was tapped within the frame.
    pub fn holds(&self, key: KeyCode) -> bool {
        self.has_keyboard && (is_key_down(key) || is_key_pressed(key))
    }

    /// The way that the keys for left, right, up and down point.
    pub fn direction(&self, keys: [KeyCode; 4]) -> Vec2 {
        let [left, right, up, down] = keys.map(|key| f32::from(self.holds(key)));
        vec2(right - left, down - up)
    }
}

enum Event {
    Move(Vec2),
    Press(MouseButton),
    Release(MouseButton),
    KeyDown(KeyCode),
    KeyUp(KeyCode),
    Typed(char),
    Wheel(f32),
    FocusLost,
}

/// Keeps events in order. A frame gets them up to the first press, release or key, so a slow frame
/// loses no click, and each click has its own position and modifiers.
pub struct Inbox {
    subscriber: usize,
    events: VecDeque<Event>,
    last: Input,
}

impl Inbox {
    pub fn new() -> Self {
        let subscriber = register_input_subscriber();
        Self { subscriber, events: VecDeque::new(), last: Input::default() }
    }

    pub fn next_frame(&mut self) -> Input {
        repeat_all_miniquad_input(self, self.subscriber);
        let Input { pointer, shift, control, alt, .. } = self.last;
        let mut input =
            Input { pointer, shift, control, alt, has_keyboard: true, ..Input::default() };
        while input.press.or(input.release).is_none()
            && input.key.is_none()
            && let Some(event) = self.events.pop_front()
        {
            match event {
                Event::Move(to) => input.pointer = Some(to / screen_dpi_scale()),
                Event::Press(button) => input.press = Some(button),
                Event::Release(button) => input.release = Some(button),
                Event::KeyDown(KeyCode::LeftShift | KeyCode::RightShift) => input.shift = true,
                Event::KeyUp(KeyCode::LeftShift | KeyCode::RightShift) => input.shift = false,
                Event::KeyDown(KeyCode::LeftControl | KeyCode::RightControl) => {
                    input.control = true
                }
                Event::KeyUp(KeyCode::LeftControl | KeyCode::RightControl) => input.control = false,
                Event::KeyDown(KeyCode::LeftAlt) => input.alt = true,
                Event::KeyUp(KeyCode::LeftAlt) => input.alt = false,
                Event::KeyDown(KeyCode::KpEnter) => input.key = Some(KeyCode::Enter),
                Event::KeyDown(key) => input.key = Some(key),
                Event::KeyUp(_) => {}
                Event::Typed(letter) => input.typed.push(letter),
                Event::Wheel(notches) => input.wheel += notches,
                Event::FocusLost => (input.shift, input.control, input.alt) = (false, false, false),
            }
        }
        self.last = input.clone();
        input
    }
}

impl EventHandler for Inbox {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push_back(Event::Move(vec2(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // A notch is 1 under X11, and 120 under Windows.
        self.events.push_back(Event::Wheel(y.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend([Event::Move(vec2(x, y)), Event::Press(button)]);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.extend([Event::Move(vec2(x, y)), Event::Release(button)]);
    }

    fn char_event(&mut self, letter: char, _: KeyMods, _: bool) {
        self.events.extend((!letter.is_control()).then_some(Event::Typed(letter)));
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, is_repeat: bool) {
        let is_wanted = !is_repeat || key == KeyCode::Backspace && self.events.is_empty();
        self.events.extend(is_wanted.then_some(Event::KeyDown(key)));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.events.push_back(Event::KeyUp(key));
    }

    fn window_minimized_event(&mut self) {
        self.events.push_back(Event::FocusLost);
    }
}
