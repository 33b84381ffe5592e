//! What the graphs and the timeline show of an RTS match.

use tercio::rts::{Event, Owner, UnitRules, View};

use crate::hud::match_history::{Highlight, Sample};

pub fn is_soldier(unit: &UnitRules) -> bool {
    !unit.is_building() && unit.gather.is_none()
}

/// Adds each seat's workers, and what its soldiers cost.
pub fn add_figures(sample: &mut Sample, view: &View<'_>) {
    let mut counts = vec![[0; 2]; sample.len()];
    for unit in view.units_and_passengers() {
        let (Owner::Seat(seat), rules) = (unit.owner(), unit.rules()) else { continue };
        let Some([army, workers]) = counts.get_mut(seat.index()) else { continue };
        *army += i64::from(is_soldier(rules)) * (i64::from(rules.gold) + i64::from(rules.lumber));
        *workers += i64::from(rules.gather.is_some());
    }
    for (figures, counts) in sample.iter_mut().zip(counts) {
        figures.extend(["army_value", "workers"].map(String::from).into_iter().zip(counts));
    }
}

pub fn highlight(event: &Event, view: &View<'_>) -> Option<Highlight> {
    let rules = view.rules();
    let is_base =
        |kind| !rules.unit(kind).accepts.is_empty() && !rules.unit(kind).trains.is_empty();
    let (seat, label) = match *event {
        Event::Died { kind, owner: Owner::Seat(seat), .. }
            if rules.unit(kind).hero.is_some() || is_base(kind) =>
        {
            (Some(seat), format!("{} lost", rules.unit_title(kind)))
        }
        Event::Died { owner: Owner::Seat(_), killer: Some(Owner::Seat(_)), .. } => {
            (None, "Fallen".into())
        }
        Event::Built { seat, kind, .. } if is_base(kind) => {
            (Some(seat), format!("{} built", rules.unit_title(kind)))
        }
        Event::Defeated { seat, .. } => (Some(seat), "Defeated".into()),
        _ => return None,
    };
    Some(Highlight { seat, label })
}
