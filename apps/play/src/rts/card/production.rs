//! The buttons that build, train, research and upgrade.

use std::collections::BTreeMap;

use tercio::rts::{
    Command, Job, Mention, Owner, PlayerView, Refusal, ResearchType, UnitType, UnitView, View,
};

use super::button::Needs;
use super::{Action, Aiming, Button};
use crate::rts::looks::unit_picture;
use crate::rts::{describe, icons};

fn player_of<'a>(view: &View<'a>, unit: &UnitView<'_>) -> Option<PlayerView<'a>> {
    if let Owner::Seat(seat) = unit.owner() { view.player(seat) } else { None }
}

pub(super) fn unit_button(
    view: &View<'_>,
    owner: Owner,
    kind: UnitType,
    action: Action,
    refusal: Option<Refusal>,
) -> Button {
    let (rules, unit) = (view.rules(), view.rules().unit(kind));
    let needs = Needs { owner, units: &unit.requires, research: &unit.requires_research };
    Button::new(unit_picture(rules, kind), describe::unit(rules, kind), Some(action))
        .refused(view, refusal, &needs)
}

fn timed(view: &View<'_>, kind: UnitType, mut button: Button) -> Button {
    button.tooltip.notes.extend(describe::duration(view.rules().unit(kind).time));
    button
}

pub fn sites<'a>(
    view: &'a View<'_>,
    builder: &'a UnitView<'_>,
) -> impl Iterator<Item = Button> + 'a {
    builder.rules().builds.iter().map(Mention::id).map(|kind| {
        let refusal = player_of(view, builder).and_then(|it| it.check_unit(kind).err());
        let action = Action::Aim(Aiming::Build(kind));
        timed(view, kind, unit_button(view, builder.owner(), kind, action, refusal))
    })
}

/// What a building can add to its queue. Finished research leaves a gap, so that no key changes.
pub fn jobs<'a>(
    view: &'a View<'_>,
    building: &'a UnitView<'_>,
) -> impl Iterator<Item = Option<Button>> + 'a {
    let button = move |job, kind, command| {
        let refusal = building.check_job(job).err();
        timed(view, kind, unit_button(view, building.owner(), kind, Action::Send(command), refusal))
    };
    let units = building.rules().trains.iter().map(Mention::id).map(move |unit| {
        Some(button(Job::Train(unit), unit, Command::Train { building: building.id(), unit }))
    });
    let upgrades = building.rules().upgrades.iter().map(Mention::id).map(move |unit| {
        let mut button =
            button(Job::Upgrade(unit), unit, Command::Upgrade { building: building.id(), unit });
        button.tooltip.name.insert_str(0, "Upgrade to ");
        Some(button)
    });
    let research =
        next_levels(view, building).map(|it| it.map(|it| research_button(view, building, it)));
    units.chain(research).chain(upgrades)
}

/// For each line of research, the level that comes next, or `None` once all are done.
fn next_levels(
    view: &View<'_>,
    building: &UnitView<'_>,
) -> impl Iterator<Item = Option<ResearchType>> + use<> {
    let done = player_of(view, building).map_or(&[][..], |it| it.researched());
    let offered = &building.rules().researches;
    let places: BTreeMap<_, _> = offered.iter().map(Mention::id).zip(0..).collect();
    let before = |it: &ResearchType| {
        view.rules()
            .research(*it)
            .follows
            .as_ref()
            .map(Mention::id)
            .filter(|it| places.contains_key(it))
    };
    let mut lines: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for level in offered.iter().map(Mention::id) {
        let first = std::iter::successors(Some(level), before).last().unwrap_or(level);
        let is_next = !done.contains(&level) && before(&level).is_none_or(|it| done.contains(&it));
        lines.entry(places[&first]).or_default().extend(is_next.then_some(Some(level)));
    }
    lines.into_values().flat_map(|next| if next.is_empty() { vec![None] } else { next })
}

fn research_button(view: &View<'_>, building: &UnitView<'_>, research: ResearchType) -> Button {
    let (rules, it) = (view.rules(), view.rules().research(research));
    let tooltip = describe::research(rules, research).noting([describe::duration(it.time)]);
    let action = Action::Send(Command::Research { building: building.id(), research });
    let refusal = building.check_job(Job::Research(research)).err();
    let needs =
        Needs { owner: building.owner(), units: &it.requires, research: &it.requires_research };
    let mut button = Button::new(icons::research(rules, research), tooltip, Some(action))
        .refused(view, refusal, &needs);
    button.count = Some(rules.research_level(research)).filter(|&level| level > 1);
    if refusal == Some(Refusal::LimitReached) {
        button.tooltip.obstacle = Some("That is being researched".into());
    }
    button
}
