//! Which key does what. The code knows each job by its usual key, and the player may give it another.

use std::collections::BTreeMap;

use macroquad::input::KeyCode::{self, *};
use serde::{Deserialize, Serialize};

/// The usual key of each job, and that job.
pub const JOBS: &[(KeyCode, &str)] = &[
    (A, "Attack, or card 2.1"),
    (M, "Move"),
    (S, "Stop, or card 2.2"),
    (H, "Hold, or card 2.6"),
    (P, "Patrol"),
    (B, "Build, or card 3.5"),
    (L, "Board"),
    (U, "Unload"),
    (N, "Rally"),
    (D, "Deliver, or card 2.3"),
    (Q, "Card 1.1"),
    (W, "Card 1.2"),
    (E, "Card 1.3"),
    (R, "Card 1.4"),
    (T, "Card 1.5"),
    (Y, "Card 1.6"),
    (Z, "Item 1, or card 3.1"),
    (X, "Item 2, or card 3.2"),
    (C, "Item 3, or card 3.3"),
    (V, "Item 4, or card 3.4"),
    (F, "Item 5, or card 2.4"),
    (G, "Item 6, or card 2.5"),
    (F1, "First hero"),
    (F2, "Second hero"),
    (F3, "Third hero"),
    (F4, "Whole army"),
    (F8, "Idle worker"),
    (Tab, "Next type"),
    (Space, "Last alarm"),
    (Backspace, "Home"),
    (F6, "Allies"),
    (F7, "Network figures"),
    (F9, "Pause"),
    (F10, "Menu"),
    (F11, "Full screen"),
    (Equal, "Faster"),
    (Minus, "Slower"),
    (PageUp, "Seek back"),
    (PageDown, "Seek on"),
    (Left, "Scroll left"),
    (Right, "Scroll right"),
    (Up, "Scroll up"),
    (Down, "Scroll down"),
    (Key1, "Group 1"),
    (Key2, "Group 2"),
    (Key3, "Group 3"),
    (Key4, "Group 4"),
    (Key5, "Group 5"),
    (Key6, "Group 6"),
    (Key7, "Group 7"),
    (Key8, "Group 8"),
    (Key9, "Group 9"),
    (Key0, "Group 0"),
];
pub const DIGITS: [KeyCode; 10] = [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0];
/// These keep their jobs.
const FIXED: [KeyCode; 3] = [Enter, Escape, Pause];

/// What a key is called, by its code and the character that it types.
///
/// A key of the number row is its digit, whatever it types. Any other goes by what it types, so that
/// A is the key that says so. One that types a letter of another alphabet goes by its code.
pub fn name_of(code: KeyCode, typed: Option<char>) -> String {
    let usual = match code {
        Equal | KpAdd => "+".into(),
        Minus | KpSubtract => "-".into(),
        KpEnter => "Enter".into(),
        _ => format!("{code:?}").trim_start_matches("Key").to_owned(),
    };
    // With Ctrl, Windows gives a letter as its number in the alphabet.
    let is_letter = usual.len() == 1 && !DIGITS.contains(&code);
    let typed = typed.map(|it| {
        if is_letter && ('\x01'..='\x1a').contains(&it) { char::from(it as u8 + 64) } else { it }
    });
    match typed.filter(|it| !it.is_control() && !it.is_whitespace()) {
        _ if DIGITS.contains(&code) || usual.starts_with("Kp") => usual,
        Some('=') => "+".into(),
        Some(letter) if letter.is_ascii() || !is_letter => letter.to_uppercase().collect(),
        _ => usual,
    }
}

/// By the name of a job's usual key, the name of the key that the player has given it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Bindings(BTreeMap<String, String>);

impl Bindings {
    /// The name of the key that does this job.
    pub fn name_of(&self, job: KeyCode) -> String {
        let usual = name_of(job, None);
        self.0.get(&usual).cloned().unwrap_or(usual)
    }

    /// The keys that the player has changed, in words.
    pub fn changes(&self) -> Option<String> {
        let changes: Vec<_> =
            self.0.iter().map(|(usual, given)| format!("{usual} is on {given}")).collect();
        (!changes.is_empty()).then(|| changes.join(", "))
    }

    /// The job of the key with this name.
    pub fn job_of(&self, name: &str) -> Option<KeyCode> {
        let mut jobs = FIXED.into_iter().chain(JOBS.iter().map(|(job, _)| *job));
        let is_given = |job: &KeyCode| {
            self.0.get(&name_of(*job, None)).is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        jobs.clone().find(is_given).or_else(|| jobs.find(|job| self.name_of(*job) == name))
    }

    /// Gives a job a key. The job that had that key gets the other in return.
    pub fn bind(&mut self, job: KeyCode, name: &str) {
        match self.job_of(name) {
            Some(other) if FIXED.contains(&other) => return,
            Some(other) => _ = self.0.insert(name_of(other, None), self.name_of(job)),
            None => {}
        }
        self.0.insert(name_of(job, None), name.into());
        self.0.retain(|usual, given| usual != given);
    }
}

impl TryFrom<BTreeMap<String, String>> for Bindings {
    type Error = String;

    fn try_from(typed: BTreeMap<String, String>) -> Result<Self, String> {
        let known = |name: &str| {
            JOBS.iter().map(|(job, _)| name_of(*job, None)).find(|it| it.eq_ignore_ascii_case(name))
        };
        let pair = |(usual, given): (String, String)| {
            let usual =
                known(&usual).ok_or(format!("the key {usual} has no job to give to another"))?;
            let is_letter = given.chars().count() == 1;
            Ok((
                usual,
                known(&given).unwrap_or(if is_letter { given.to_uppercase() } else { given }),
            ))
        };
        typed.into_iter().map(pair).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_row_goes_by_its_place_and_a_letter_by_what_it_says() {
        let job = |code, typed| Bindings::default().job_of(&name_of(code, Some(typed)));
        // On AZERTY: the 6 key, the 2 key, the key that says A, the same with Ctrl, and the M key.
        let azerty =
            [job(Key6, '-'), job(Key2, 'é'), job(Q, 'a'), job(Q, '\x01'), job(Semicolon, 'm')];
        assert_eq!(azerty, [Key6, Key2, A, A, M].map(Some));
        // A Russian letter, the German keys for + and -, and the keypad's.
        assert_eq!(
            [job(A, 'ф'), job(RightBracket, '+'), job(Slash, '-'), job(KpAdd, '+')],
            [A, Equal, Minus, Equal].map(Some)
        );
    }

    #[test]
    fn no_job_is_left_without_a_key_and_no_key_has_two() {
        let mut keys = Bindings::default();
        [(A, "S"), (F4, "É"), (M, "Escape")]
            .into_iter()
            .for_each(|(job, name)| keys.bind(job, name));
        let jobs = ["S", "A", "É", "F4", "M", "Escape"].map(|name| keys.job_of(name));
        assert_eq!(jobs, [Some(A), Some(S), Some(F4), None, Some(M), Some(Escape)]);
    }
}
