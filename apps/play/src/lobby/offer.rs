//! What a match's setup lets the lobby show and choose.

use std::sync::OnceLock;

use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Response, Sense, Stroke, TextureHandle, pos2, vec2,
};
use tercio::net::Request;
use tercio::{Occupant, Seat, SeatId};

use crate::ui::forms::colour;
use crate::ui::theme::{WELL, seat_colour};

/// The seat's option that holds the number of its start.
pub const START: &str = "start";

#[derive(Default)]
pub struct Offer {
    /// A custom game's title.
    pub title: String,
    /// How the match is won.
    pub goal: String,
    pub of_seats: Vec<Choice>,
    /// What is chosen for the whole match.
    pub of_match: Vec<Choice>,
    /// How many teams there are, if the game decides that.
    pub teams: Option<u16>,
    pub preview: Option<Preview>,
}

impl Offer {
    /// The requests that take back the choices which it does not have.
    pub fn resets(&self, seats: &[Seat]) -> Vec<Request> {
        let of_seat = |(id, seat): (u16, &Seat)| {
            let lacking = self
                .of_seats
                .iter()
                .filter(|it| seat.option(&it.key).is_some() && it.place_for(seat).is_none());
            let reset = |it: &Choice| {
                Some(Request::SetOption(
                    SeatId(id),
                    it.key.clone(),
                    it.values.get(it.default)?.0.clone(),
                ))
            };
            lacking.filter_map(reset).collect::<Vec<_>>()
        };
        (0..).zip(seats).flat_map(of_seat).collect()
    }
}

/// An option, such as a seat's faction.
pub struct Choice {
    pub key: String,
    /// Each value, and what players see it called.
    pub values: Vec<(String, String)>,
    /// The index of the value of a seat that chooses none.
    pub default: usize,
    pub is_for_bots: bool,
}

impl Choice {
    pub fn applies_to(&self, seat: &Seat) -> bool {
        let is_bot = seat.occupant() == Occupant::Bot;
        seat.occupant() != Occupant::Empty && (is_bot || !self.is_for_bots)
    }

    fn place_for(&self, seat: &Seat) -> Option<usize> {
        let chosen = seat.option(&self.key)?;
        self.values.iter().position(|(value, _)| value.eq_ignore_ascii_case(chosen))
    }

    /// What players see a seat's value called.
    pub fn title_for(&self, seat: &Seat) -> &str {
        self.values.get(self.place_for(seat).unwrap_or(self.default)).map_or("", |(_, title)| title)
    }
}

/// A small picture of a map.
pub struct Preview {
    pub caption: String,
    pub image: ColorImage,
    /// Each from 0 to 1, across and down.
    pub starts: Vec<[f32; 2]>,
    pub texture: OnceLock<TextureHandle>,
}

impl Preview {
    /// Draws it in a square. A start has the colour of the seat that has chosen it.
    pub fn draw(&self, form: &mut egui::Ui, side: f32, seats: &[Seat]) -> Response {
        let (response, painter) = form.allocate_painter(vec2(side, side), Sense::click());
        let texture = self
            .texture
            .get_or_init(|| form.ctx().load_texture("map", self.image.clone(), Default::default()));
        let size = texture.size_vec2() * side / texture.size_vec2().max_elem();
        let rect = Rect::from_center_size(response.rect.center(), size);
        painter.rect_filled(response.rect, 0, colour(WELL));
        painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        for (number, place) in (1..).map(|it: u32| it.to_string()).zip(&self.starts) {
            let chooser = seats.iter().position(|it| {
                it.occupant() != Occupant::Empty && it.option(START) == Some(&number)
            });
            let fill = colour(chooser.map_or(WELL, |seat| seat_colour(SeatId(seat as u16))));
            let at = rect.min + size * egui::Vec2::from(place);
            painter.circle(at, side / 22.0, fill, Stroke::new(1.5, Color32::WHITE));
            painter.text(
                at,
                Align2::CENTER_CENTER,
                number,
                FontId::proportional(side / 18.0),
                Color32::WHITE,
            );
        }
        response
    }
}
