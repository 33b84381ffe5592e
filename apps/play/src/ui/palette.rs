//! The players' colours, and those that tell friend from foe.

use std::cell::Cell;

use macroquad::prelude::Color;
use serde::{Deserialize, Serialize};
use tercio::{Seat, SeatId};

/// The seat's option that holds its colour.
pub const OPTION: &str = "colour";
pub const NAMES: [&str; 16] = [
    "red", "blue", "teal", "purple", "yellow", "orange", "green", "pink", "white", "sky", "maroon",
    "navy", "forest", "sand", "magenta", "grey",
];
const USUAL: [u32; 16] = [
    0xe8433a, 0x3f8cff, 0x22c7b0, 0xa75cf0, 0xf5d327, 0xff8c26, 0x9be04a, 0xff8ac4, 0xf0f0f0,
    0x8fd3ff, 0x8c2a3c, 0x2c3fa8, 0x14705a, 0xd9b38c, 0xd024b8, 0x707884,
];
/// The first eight differ in lightness as well as in hue, and most are from Okabe and Ito's palette.
const DISTINCT: [u32; 16] = [
    0xd55e00, 0x0072b2, 0x009e73, 0x4b2a7b, 0xf0e442, 0xe69f00, 0xd8f5e0, 0xcc79a7, 0xffffff,
    0x56b4e9, 0x661100, 0x101c50, 0x0a4030, 0xd9b38c, 0xaa4499, 0x707884,
];
const MAX_SEATS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Palette {
    #[default]
    Usual,
    ColourBlind,
    /// As that, and all of one's enemies have one colour, as have one's allies.
    BySide,
}

/// How the viewer stands to an owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Own,
    Ally,
    Neutral,
    Enemy,
}

thread_local! {
    // Nearly all that is drawn needs these, and they change only between frames.
    static PALETTE: Cell<Palette> = const { Cell::new(Palette::Usual) };
    static SEATS: [Cell<Color>; MAX_SEATS] = const { [const { Cell::new(Color::from_hex(0x707884)) }; MAX_SEATS] };
}

impl Palette {
    /// The colour at a place in [`NAMES`].
    pub fn colour(self, number: usize) -> Color {
        Color::from_hex((if self == Self::Usual { USUAL } else { DISTINCT })[number % NAMES.len()])
    }

    /// Colours these seats from now on, as the player in the seat `own` is to see them.
    pub fn apply(self, seats: &[Seat], own: Option<SeatId>) {
        PALETTE.set(self);
        let own = own.and_then(|id| Some((id.index(), seats.get(id.index())?.team())));
        let colour = |(index, number): (usize, usize)| match own.filter(|_| self == Self::BySide) {
            None => self.colour(number),
            Some((own, _)) if own == index => self.colour(1),
            Some((_, team)) if team == seats[index].team() => self.colour(4),
            Some(_) => self.colour(0),
        };
        let colours = numbers(seats).into_iter().enumerate().map(colour);
        SEATS.with(|all| all.iter().zip(colours).for_each(|(cell, colour)| cell.set(colour)));
    }
}

impl Stance {
    pub fn colour(self) -> Color {
        let [usual, distinct] = match self {
            Self::Own => [0x6fdc6f, 0xe4ffe8],
            Self::Ally => [0x5ad0ff, 0xf0e442],
            Self::Neutral => [0xf2c14e, 0xa8a8a8],
            Self::Enemy => [0xff4a3e, 0xdc267f],
        };
        Color::from_hex(if PALETTE.get() == Palette::Usual { usual } else { distinct })
    }
}

pub fn seat_colour(seat: SeatId) -> Color {
    SEATS.with(|all| all[seat.index() % MAX_SEATS].get())
}

/// Each seat's place in [`NAMES`]. Of two who choose one colour, the first gets it. A seat without
/// one gets that of its number, or else the first that is free.
pub fn numbers(seats: &[Seat]) -> Vec<usize> {
    let chosen = |seat: &Seat| {
        NAMES
            .iter()
            .position(|it| seat.option(OPTION).is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    let mut given = vec![None; seats.len()];
    let wishes = (0..seats.len()).flat_map(|seat| Some((seat, chosen(&seats[seat])?)));
    let by_number = (0..seats.len().min(NAMES.len())).map(|seat| (seat, seat));
    let any = (0..seats.len()).flat_map(|seat| (0..NAMES.len()).map(move |number| (seat, number)));
    for (seat, number) in wishes.chain(by_number).chain(any) {
        if given[seat].is_none() && !given.contains(&Some(number)) {
            given[seat] = Some(number);
        }
    }
    given.into_iter().enumerate().map(|(seat, it)| it.unwrap_or(seat % NAMES.len())).collect()
}

#[test]
fn no_two_seats_get_one_colour() {
    let seats = ["", "Red", "red", ""].map(|colour| Seat::new("", 0).with_option(OPTION, colour));
    assert_eq!(numbers(&seats), [1, 0, 2, 3]);
}
