//! The table of seats.

use egui::{Id, RichText};
use tercio::net::Request;
use tercio::{Occupant, Seat, SeatId};

use super::{Choice, Offer, START};
use crate::settings::MAX_NAME_BYTES;
use crate::ui::forms::{self, colour};
use crate::ui::palette::{self, Palette};
use crate::ui::theme::{ACCENT, GOOD, name_of, seat_colour, title};

const NAME_WIDTH: f32 = 150.0;
const CHOICE_WIDTH: f32 = 96.0;

pub struct Row {
    pub seat: Seat,
    /// Whether a person has taken it.
    pub is_taken: bool,
    /// Whether that person is ready, in an online match.
    pub is_ready: Option<bool>,
    pub round_trip_ms: Option<u16>,
}

pub struct Table<'a> {
    pub rows: Vec<Row>,
    pub offer: &'a Offer,
    pub palette: Palette,
    pub own: Option<SeatId>,
    pub may_edit_own: bool,
    pub may_edit_all: bool,
    /// Whether other people can come.
    pub is_online: bool,
}

impl Table<'_> {
    pub fn seats(&self) -> Vec<Seat> {
        self.rows.iter().map(|row| row.seat.clone()).collect()
    }

    pub fn draw(&self, form: &mut egui::Ui) -> Option<Request> {
        let is_open = |it: &&Choice| {
            it.values.len() > 1 && self.rows.iter().any(|row| it.applies_to(&row.seat))
        };
        let options = || self.offer.of_seats.iter().filter(is_open);
        let (colours, mut request) = (palette::numbers(&self.seats()), None);
        let grid = |grid: &mut egui::Ui| {
            let headings = ["Player", "Colour", "Team"].map(String::from).into_iter().chain(
                options().map(|it| title(if it.key == START { "position" } else { &it.key })),
            );
            headings.for_each(|heading| drop(grid.weak(heading)));
            grid.end_row();
            for (id, row) in (0..).map(SeatId).zip(&self.rows) {
                request = request.take().or(self.draw_occupant(grid, id, row));
                if row.seat.occupant() != Occupant::Empty {
                    let may_edit = self.may_edit_all || self.may_edit_own && self.own == Some(id);
                    let mut cell =
                        |key: &str, shown: RichText, values: Vec<(RichText, Request)>| {
                            let chosen = match may_edit && !values.is_empty() {
                                true => {
                                    let letters =
                                        values.iter().map(|it| it.0.text().chars().count()).max();
                                    let width = (40.0 + 8.0 * letters.unwrap_or(0) as f32)
                                        .clamp(CHOICE_WIDTH, NAME_WIDTH);
                                    forms::choice(grid, (id.0, key), (shown, width), values)
                                }
                                false => {
                                    grid.label(shown);
                                    None
                                }
                            };
                            request = request.take().or(chosen);
                        };
                    let swatch = |number: usize| {
                        RichText::new(title(palette::NAMES[number])).color(
                            colour(self.palette.colour(number))
                                .lerp_to_gamma(egui::Color32::WHITE, 0.15),
                        )
                    };
                    let free = (0..palette::NAMES.len()).filter(|it| !colours.contains(it));
                    let set =
                        |key: &str, value: &str| Request::SetOption(id, key.into(), value.into());
                    cell(
                        "colour",
                        swatch(colours[id.index()]),
                        free.map(|it| (swatch(it), set(palette::OPTION, palette::NAMES[it])))
                            .collect(),
                    );
                    let teams = self.offer.teams.unwrap_or(self.rows.len() as u16);
                    let team =
                        |number: u16| RichText::new(format!("Team {}", u32::from(number) + 1));
                    let own_team =
                        self.offer.teams.map_or(row.seat.team(), |teams| row.seat.team() % teams);
                    cell(
                        "team",
                        team(own_team),
                        (0..teams).map(|it| (team(it), Request::SetTeam(id, it))).collect(),
                    );
                    for option in options() {
                        let is_taken = |value: &str| {
                            let has_it = |it: &Row| {
                                it.seat.occupant() != Occupant::Empty
                                    && it.seat.option(START) == Some(value)
                            };
                            option.key == START
                                && value != option.values[option.default].0
                                && self.rows.iter().any(has_it)
                        };
                        let values =
                            option.values.iter().filter(|(value, _)| !is_taken(value)).map(
                                |(value, title)| (RichText::new(title), set(&option.key, value)),
                            );
                        match option.applies_to(&row.seat) {
                            true => cell(
                                &option.key,
                                option.title_for(&row.seat).into(),
                                values.collect(),
                            ),
                            false => cell(&option.key, "".into(), Vec::new()),
                        }
                    }
                    request = request.take().or(self.draw_presence(grid, id, row));
                }
                grid.end_row();
            }
        };
        egui::ScrollArea::horizontal().show(form, |form| {
            egui::Grid::new("seats").striped(true).min_row_height(30.0).show(form, grid)
        });
        request
    }

    fn draw_occupant(&self, grid: &mut egui::Ui, id: SeatId, row: &Row) -> Option<Request> {
        let kinds =
            [("Open", Occupant::Player), ("Bot", Occupant::Bot), ("Closed", Occupant::Empty)];
        let kind =
            kinds.iter().find(|(_, it)| *it == row.seat.occupant()).map_or("", |(name, _)| name);
        if self.own == Some(id) && self.may_edit_own {
            return name_field(grid, row.seat.name()).map(|name| Request::SetName(id, name));
        } else if !row.is_taken && self.may_edit_all {
            let values = kinds.into_iter().skip((!self.is_online).into());
            let values =
                values.map(|(name, it)| (RichText::new(name), Request::SetOccupant(id, it)));
            return forms::choice(grid, id.0, (kind, NAME_WIDTH), values);
        }
        let name = if row.is_taken { name_of(&row.seat, id) } else { kind.into() };
        forms::name_tag(grid, &name, seat_colour(id), NAME_WIDTH);
        None
    }

    fn draw_presence(&self, grid: &mut egui::Ui, id: SeatId, row: &Row) -> Option<Request> {
        let (state, tint) = if row.is_ready? { ("Ready ✓", GOOD) } else { ("Not ready", ACCENT) };
        grid.colored_label(colour(tint), state);
        grid.weak(row.round_trip_ms.map(|ms| format!("{ms} ms")).unwrap_or_default());
        (self.may_edit_all && self.own != Some(id) && grid.button("Kick").clicked())
            .then_some(Request::Kick(id))
    }
}

/// Returns the name whenever it is changed. While it is typed, the field does not wait for the host.
fn name_field(form: &mut egui::Ui, name: &str) -> Option<String> {
    let id = Id::new("own name");
    let typed = form.data(|data| data.get_temp::<String>(id));
    let mut text = typed.filter(|_| form.memory(|it| it.has_focus(id))).unwrap_or(name.into());
    let field = form.add_sized([NAME_WIDTH, 26.0], forms::field(&mut text, "Your name").id(id));
    text.truncate(text.floor_char_boundary(MAX_NAME_BYTES));
    form.data_mut(|data| data.insert_temp(id, text.clone()));
    field.changed().then(|| text.replace(char::is_control, " "))
}
