//! The mouse and keyboard, one action a frame.

use std::collections::VecDeque;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::*;

use super::keys::{self, Bindings};

/// What the player did in this frame. Whoever acts on a press or a key takes it.
#[derive(Clone, Default)]
pub struct Input {
    /// Where the pointer is, once it has moved.
    pub pointer: Option<Vec2>,
    pub press: Option<MouseButton>,
    pub release: Option<MouseButton>,
    /// Whether the left button is down.
    pub is_held: bool,
    /// The job of the key that was pressed, as the code of that job's usual key.
    pub key: Option<KeyCode>,
    /// The name of the key that was pressed or has repeated, whatever its job.
    pub key_name: Option<String>,
    pub typed: String,
    /// Notches away from the player.
    pub wheel: f32,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    /// The code and the job of each key that is down. It is empty while a menu or the chat has the keyboard.
    pub down: Vec<(KeyCode, KeyCode)>,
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

    /// The way that the keys for left, right, up and down point.
    pub fn direction(&self, keys: [KeyCode; 4]) -> Vec2 {
        let [left, right, up, down] =
            keys.map(|key| f32::from(self.down.iter().any(|(_, job)| *job == key)));
        vec2(right - left, down - up)
    }
}

enum Event {
    Move(Vec2),
    Press(MouseButton),
    Release(MouseButton),
    KeyDown { code: KeyCode, typed: Option<char>, is_repeat: bool },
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
    /// X11 gives a key's character just before the key, and the other systems just after it.
    early_character: Option<char>,
    #[cfg(target_os = "linux")]
    number_row: super::number_row::NumberRow,
}

impl Inbox {
    pub fn new() -> Self {
        Self {
            subscriber: register_input_subscriber(),
            events: VecDeque::new(),
            last: Input::default(),
            early_character: None,
            #[cfg(target_os = "linux")]
            number_row: super::number_row::NumberRow::new(),
        }
    }

    /// `pixels` is how many of the screen's pixels one of the interface's takes.
    pub fn next_frame(&mut self, bindings: &Bindings, pixels: f32) -> Input {
        repeat_all_miniquad_input(self, self.subscriber);
        let Input { pointer, shift, control, alt, is_held, .. } = self.last;
        let down = std::mem::take(&mut self.last.down);
        let mut input = Input { pointer, shift, control, alt, is_held, down, ..Input::default() };
        while input.press.or(input.release).is_none()
            && input.key_name.is_none()
            && let Some(event) = self.events.pop_front()
        {
            match event {
                Event::Move(to) => input.pointer = Some(to / pixels),
                Event::Press(button) => {
                    input.press = Some(button);
                    input.is_held |= button == MouseButton::Left;
                }
                Event::Release(button) => {
                    input.release = Some(button);
                    input.is_held &= button != MouseButton::Left;
                }
                Event::KeyDown { code, typed, is_repeat } => match modifier(&mut input, code) {
                    Some(is_down) => *is_down = true,
                    None => {
                        let name = keys::name_of(self.place_of(code, typed), typed);
                        input.key = bindings.job_of(&name).filter(|_| !is_repeat);
                        input.down.extend(input.key.map(|job| (code, job)));
                        input.key_name = Some(name);
                    }
                },
                Event::KeyUp(code) => match modifier(&mut input, code) {
                    Some(is_down) => *is_down = false,
                    None => input.down.retain(|(down, _)| *down != code),
                },
                Event::Typed(letter) => input.typed.push(letter),
                Event::Wheel(notches) => input.wheel += notches,
                Event::FocusLost => input = Input { pointer: input.pointer, ..Input::default() },
            }
        }
        self.last = input.clone();
        input
    }

    #[cfg(target_os = "linux")]
    fn place_of(&self, code: KeyCode, typed: Option<char>) -> KeyCode {
        let is_of_keypad = format!("{code:?}").starts_with("Kp");
        typed.filter(|_| !is_of_keypad).and_then(|it| self.number_row.key_of(it)).unwrap_or(code)
    }

    /// Elsewhere a code is a place on the keyboard already.
    #[cfg(not(target_os = "linux"))]
    fn place_of(&self, code: KeyCode, _: Option<char>) -> KeyCode {
        code
    }
}

fn modifier(input: &mut Input, code: KeyCode) -> Option<&mut bool> {
    Some(match code {
        KeyCode::LeftShift | KeyCode::RightShift => &mut input.shift,
        KeyCode::LeftControl | KeyCode::RightControl => &mut input.control,
        KeyCode::LeftSuper | KeyCode::RightSuper if cfg!(target_os = "macos") => &mut input.control,
        KeyCode::LeftAlt => &mut input.alt,
        _ => return None,
    })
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

    fn char_event(&mut self, letter: char, mods: KeyMods, _: bool) {
        if cfg!(target_os = "linux") {
            self.early_character = Some(letter);
        } else if let Some(Event::KeyDown { typed, .. }) = self.events.back_mut() {
            typed.get_or_insert(letter);
        }
        // Windows reports AltGr as Ctrl and Alt.
        let is_text = !letter.is_control() && (mods.alt || !(mods.ctrl || mods.logo));
        self.events.extend(is_text.then_some(Event::Typed(letter)));
    }

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, is_repeat: bool) {
        let typed = self.early_character.take();
        // Repeats must not pile up behind a slow frame.
        if !is_repeat || self.events.len() <= 1 {
            self.events.push_back(Event::KeyDown { code, typed, is_repeat });
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.events.push_back(Event::KeyUp(key));
    }

    fn window_minimized_event(&mut self) {
        self.events.push_back(Event::FocusLost);
    }
}
