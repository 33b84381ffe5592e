//! What the command card offers for a selection. It follows from the rules alone.

mod abilities;
mod button;
mod layout;
mod production;
mod shop;

use macroquad::prelude::KeyCode::*;
use tercio::math::Fx;
use tercio::rts::{Command, Order, UnitId, UnitView, View};

pub use self::button::{Action, Aiming, Button, Press};
use self::layout::{BODY, BODY_OF_HERO, ITEM_KEYS, WHOLE};
pub use self::layout::{COLUMNS, PLACES, Page};
use crate::art::Sprite;

/// The buttons for a selection whose first unit leads it.
pub fn buttons(view: &View<'_>, selected: &[UnitId], page: Page) -> Vec<Button> {
    let units = || selected.iter().filter_map(|&id| view.unit(id));
    let Some(leader) = units().next().filter(|_| view.seat().is_some()) else { return Vec::new() };
    if !view.can_command(leader.owner()) || leader.rules().autonomous {
        let is_open = !view.is_hostile(leader.owner()) && leader.construction().is_none();
        let wares = if is_open { shop::wares(view, &leader) } else { Vec::new() };
        return WHOLE.lay_out(wares.into_iter().map(Some), page);
    }
    let alike: Vec<_> = units().take_while(|it| it.kind() == leader.kind()).collect();
    match units().find(|unit| !unit.rules().builds.is_empty()) {
        Some(builder) if page.is_building => {
            let back = Button::plain(Sprite::Back, "Back", "", Action::Turn(Page::default()));
            let mut buttons = WHOLE.lay_out(production::sites(view, &builder).map(Some), page);
            buttons.push(back.at(PLACES - 1, Escape));
            buttons
        }
        _ if leader.is_building() => building_buttons(view, &alike, page),
        builder => {
            let mut buttons = unit_buttons(view, &alike, builder.is_some(), page);
            // A unit that is rooted has no pace for now, and one with no speed may be given some.
            if !units().any(|it| it.rules().speed > Fx::ZERO || it.stats().pace > Fx::ZERO) {
                let walks = [Aiming::Move, Aiming::Patrol].map(|it| Some(Action::Aim(it)));
                buttons.retain(|it| !walks.contains(&it.action));
            }
            buttons
        }
    }
}

/// `alike` are the selected units of the leading type.
fn unit_buttons(view: &View<'_>, alike: &[UnitView<'_>], builds: bool, page: Page) -> Vec<Button> {
    let (leader, rules) = (&alike[0], view.rules());
    let (aim, order) = (Action::Aim, Action::Order);
    let orders = [
        (
            A,
            Sprite::Sword,
            "Attack",
            aim(Aiming::Attack),
            "Attack a target, or all on the way to a place.",
        ),
        (M, Sprite::March, "Move", aim(Aiming::Move), "Go there, ignoring enemies."),
        (S, Sprite::Stop, "Stop", order(Order::Stop), "Drop all orders."),
        (H, Sprite::Shield, "Hold", order(Order::Hold), "Stand, and fight only what is in range."),
        (
            P,
            Sprite::Patrol,
            "Patrol",
            aim(Aiming::Patrol),
            "Go there and back, fighting on the way.",
        ),
    ];
    let orders =
        orders.into_iter().enumerate().map(|(place, (key, sprite, name, action, note))| {
            Button::plain(sprite, name, note, action).at(place, key)
        });
    let build = Action::Turn(Page { is_building: true, number: 0 });
    let build = builds.then(|| Button::plain(Sprite::Farm, "Build", "", build).keyed(B));
    let can_ride = leader.fits_a_carrier();
    let note = "Go aboard a transport, or into a building that takes a garrison.";
    let board = Button::plain(Sprite::Board, "Board", note, aim(Aiming::Board)).keyed(L);
    let is_laden = rules.resources().any(|resource| leader.carried(resource) > 0);
    let deliver = Button::plain(Sprite::Coin, "Deliver", "", order(Order::Deliver)).keyed(D);
    let unload = unload_button(alike, aim(Aiming::Unload));
    let mut chores = [build, unload, can_ride.then_some(board), is_laden.then_some(deliver)]
        .into_iter()
        .flatten();

    let mut buttons: Vec<_> = orders.collect();
    buttons.extend(chores.next().map(|first| Button { place: COLUMNS - 1, ..first }));
    let body = if leader.hero().is_some() { BODY_OF_HERO } else { BODY };
    buttons.extend(body.lay_out(abilities::of(view, alike).chain(chores).map(Some), page));
    buttons.extend(
        abilities::items(view, leader)
            .map(|(slot, button)| button.at(2 * COLUMNS + slot, ITEM_KEYS[slot])),
    );
    buttons
}

fn building_buttons(view: &View<'_>, alike: &[UnitView<'_>], page: Page) -> Vec<Button> {
    let least_busy = alike.iter().min_by_key(|it| (it.construction().is_some(), it.jobs().len()));
    let building = least_busy.unwrap_or(&alike[0]);
    if building.construction().is_some() {
        let cancel = Action::Send(Command::CancelConstruction { building: building.id() });
        let note = "Pull it down, for part of its price.";
        return vec![Button::plain(Sprite::Back, "Cancel", note, cancel).at(PLACES - 1, X)];
    }
    let rest = shop::wares(view, building).into_iter().chain(abilities::of(view, alike));
    let rest = rest.chain(unload_button(alike, Action::UnloadHere));
    let mut buttons = WHOLE.lay_out(production::jobs(view, building).chain(rest.map(Some)), page);
    if !building.rules().trains.is_empty() {
        let note = "Where new units go. A right click sets it too.";
        let rally = Button::plain(Sprite::Banner, "Rally", note, Action::Aim(Aiming::Rally));
        buttons.push(rally.at(PLACES - 1, N));
    }
    buttons
}

fn unload_button(alike: &[UnitView<'_>], action: Action) -> Option<Button> {
    alike[0].rules().transport.as_ref()?;
    let mut button = Button::plain(Sprite::Unload, "Unload", "Let the passengers out.", action);
    button.count = Some(alike.iter().map(|it| it.passengers().count()).sum()).filter(|&it| it > 0);
    button.tooltip.obstacle = button.count.is_none().then(|| "Nobody is inside".into());
    Some(button.keyed(U))
}
