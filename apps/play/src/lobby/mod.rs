//! The seats and the map before a match begins, in a skirmish and online.

mod catalogue;
mod draft;
mod offer;
mod online;
mod seats;

use egui::RichText;
use tercio::SeatId;
use tercio::net::Request;

pub use self::catalogue::Catalogue;
pub use self::draft::Draft;
pub use self::offer::{Choice, Offer, Preview, START};
pub use self::online::{Action, OnlineLobby, invitation};
use self::seats::Table;
use crate::ui::forms;
use crate::ui::theme::title;

const SIZE: [f32; 2] = [1_130.0, 600.0];
const MAP_WIDTH: f32 = 250.0;

/// What a click in a lobby asks for.
enum Edit {
    Ask(Request),
    ChooseMap,
}

/// Draws the table of seats with the map beside it. `below` fills the `reserve` under the table.
fn draw(
    form: &mut egui::Ui,
    table: &Table<'_>,
    reserve: f32,
    below: impl FnOnce(&mut egui::Ui),
) -> Option<Edit> {
    let height = form.available_height();
    form.horizontal_top(|row| {
        type Content<'a> = Box<dyn FnOnce(&mut egui::Ui) -> Option<Edit> + 'a>;
        let mut column = |width, add: Content<'_>| {
            let width = f32::min(width, row.available_width());
            let layout = egui::Layout::top_down(egui::Align::Min);
            row.allocate_ui_with_layout(egui::vec2(width, height), layout, add).inner
        };
        let of_map = column(
            MAP_WIDTH,
            Box::new(|form| {
                form.push_id("map", |form| forms::body(form, 0.0, |form| draw_map(form, table)))
                    .inner
            }),
        );
        let of_seats = column(
            f32::INFINITY,
            Box::new(|form| {
                let request = forms::body(form, reserve, |form| table.draw(form));
                below(form);
                request.map(Edit::Ask)
            }),
        );
        of_map.or(of_seats)
    })
    .inner
}

/// The map, the goal and a custom game's options. Seat 0 keeps those.
fn draw_map(form: &mut egui::Ui, table: &Table<'_>) -> Option<Edit> {
    let (offer, seats, width) = (table.offer, table.seats(), form.available_width() - 14.0);
    let mut edit = None;
    if let Some(preview) = &offer.preview {
        preview.draw(form, width, &seats);
        forms::note(form, &preview.caption);
        let button = egui::Button::new("Choose a map").min_size(egui::vec2(width, 30.0));
        edit = (table.may_edit_all && form.add(button).clicked()).then_some(Edit::ChooseMap);
    }
    form.label(&offer.goal);
    for option in &offer.of_match {
        let labelled = |value: &str| format!("{}: {value}", title(&option.key));
        let shown = labelled(option.title_for(seats.first()?));
        let values =
            option.values.iter().map(|(value, title)| (RichText::new(labelled(title)), value));
        let chosen = form.add_enabled_ui(table.may_edit_all, |form| {
            forms::choice(form, &option.key, (shown, width), values)
        });
        edit = edit.or(chosen
            .inner
            .map(|it| Edit::Ask(Request::SetOption(SeatId(0), option.key.clone(), it.clone()))));
    }
    edit
}
