//! Where buttons lie on the card, and which keys they get.

use macroquad::prelude::KeyCode::{self, *};

use super::{Action, Button};
use crate::art::Sprite;

pub const COLUMNS: usize = 6;
pub const PLACES: usize = 3 * COLUMNS;
pub const ITEM_KEYS: [KeyCode; COLUMNS] = [Z, X, C, V, F, G];

/// All but the last place, with the keys as they lie on a keyboard. The last is for Back or Rally.
pub const WHOLE: Area =
    Area { first: 0, keys: &[Q, W, E, R, T, Y, A, S, D, F, G, H, Z, X, C, V, B] };
/// What a unit's orders leave free. Its keys are none of theirs.
pub const BODY: Area = Area { first: COLUMNS, keys: &[Q, W, E, R, T, Y, Z, X, C, V, F, G] };
/// The same for a hero, whose items take the last row.
pub const BODY_OF_HERO: Area = Area { first: COLUMNS, keys: &[Q, W, E, R, T, Y] };

/// Which part of the card shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Page {
    pub is_building: bool,
    /// One page of a list that is too long for its area.
    pub number: usize,
}

/// A run of places, with the key of each.
pub struct Area {
    first: usize,
    keys: &'static [KeyCode],
}

impl Area {
    /// Lays out a list, in which `None` leaves a gap. If it is too long, the last place turns pages.
    pub fn lay_out(&self, list: impl Iterator<Item = Option<Button>>, page: Page) -> Vec<Button> {
        let mut list: Vec<_> = list.collect();
        if list.len() > self.keys.len() {
            let room = self.keys.len() - 1;
            let pages = list.len().div_ceil(room);
            let number = page.number % pages;
            let next = Action::Turn(Page { number: number + 1, ..page });
            let note = format!("This is page {} of {pages}.", number + 1);
            list = list.into_iter().skip(room * number).collect();
            list.resize_with(room, || None);
            list.push(Some(Button::plain(Sprite::March, "More", &note, next)));
        }
        let places = (self.first..).zip(self.keys);
        let place = |(button, (place, &key)): (Option<Button>, _)| {
            button.map(|it| Button { place, key: it.key.or(Some(key)), ..it })
        };
        list.into_iter().zip(places).filter_map(place).collect()
    }
}
