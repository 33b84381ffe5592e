//! The table in which a spectator sees how the players stand, as far as the view knows that.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{PlayerView, Resource, View};

use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const NAME_WIDTH: f32 = 150.0;
const MAX_PITCH: f32 = 104.0;
const MAX_ROWS: usize = 6;

/// `command_rates` has each seat's commands a minute, if they are known.
pub fn draw(ui: &mut Ui, view: &View<'_>, start: &Start, command_rates: &[usize], rect: Rect) {
    let row_at = |row: usize| rect.y + 14.0 + 19.0 * row as f32;
    for (row, seat) in (1..).zip(known(view).map(|it| it.seat())) {
        let at = vec2(rect.x, row_at(row));
        ui.name_tag(&seat_name(start, seat), at, NAME_WIDTH, seat_colour(seat));
    }
    let mut columns = columns(view);
    let rates =
        known(view).filter_map(|it| command_rates.get(it.seat().index())).map(usize::to_string);
    columns.extend(
        (!command_rates.is_empty()).then(|| ["APM".into()].into_iter().chain(rates).collect()),
    );
    let pitch = ((rect.w - NAME_WIDTH) / columns.len() as f32).min(MAX_PITCH);
    for (index, column) in columns.iter().enumerate() {
        let right = rect.x + NAME_WIDTH + pitch * (index + 1) as f32;
        for (row, text) in column.iter().enumerate() {
            let (style, colour) =
                if row == 0 { (Style::Small, FAINT) } else { (Style::Body, TEXT) };
            let text = ui.shortened(text, style, pitch - 4.0);
            ui.right_aligned(&text, vec2(right, row_at(row)), style, colour);
        }
    }
}

/// Each has its heading, and then a cell for each player. A resource that the rules add has a
/// column while one of the players holds some.
pub fn columns(view: &View<'_>) -> Vec<Vec<String>> {
    let rules = view.rules();
    let column = |heading: &str, cell: &dyn Fn(PlayerView<'_>) -> String| {
        [heading.to_owned()].into_iter().chain(known(view).map(cell)).collect()
    };
    let faction = |player: PlayerView<'_>| {
        player.faction().and_then(|it| rules.faction_title(Some(it))).unwrap_or_default()
    };
    let mut columns = Vec::new();
    if rules.factions().len() > 1 && known(view).any(|it| it.faction().is_some()) {
        columns.push(column("Faction", &faction));
    }
    for resource in rules.resources() {
        let is_held = known(view).any(|it| it.amount(resource) > 0);
        if is_held || !matches!(resource, Resource::Named(_)) {
            let title = rules.resource_title(resource);
            columns.push(column(&title, &|it| it.amount(resource).to_string()));
        }
    }
    columns.push(column("Supply", &|it| it.supply_used().to_string()));
    columns.push(column("Kills", &|it| it.tally().kills.to_string()));
    columns.push(column("Losses", &|it| it.tally().losses.to_string()));
    columns
}

pub fn known<'a>(view: &View<'a>) -> impl Iterator<Item = PlayerView<'a>> + use<'a> {
    let team = view.seat().and_then(|seat| view.player(seat)).map(|player| player.team());
    view.players().filter(move |it| team.is_none_or(|team| team == it.team())).take(MAX_ROWS)
}
