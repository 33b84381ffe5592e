//! What a first-time player should do next. It follows from the rules, so it suits any faction.

use macroquad::prelude::*;
use tercio::rts::{Mention, UnitRules, UnitType, View};

use super::history::is_soldier;
use super::survey::Survey;
use crate::ui::theme::{ACCENT, TEXT};
use crate::ui::{Style, Ui};

const ENOUGH_WORKERS: usize = 8;
const ENOUGH_CHOPPERS: usize = 2;
const ENOUGH_SOLDIERS: usize = 16;
const WIDTH: f32 = 290.0;

/// `army_key` is the name of the key that selects the army.
pub fn next(view: &View<'_>, survey: &Survey, army_key: &str) -> Option<String> {
    let (rules, player) = (view.rules(), view.player(view.seat()?)?);
    let own = || survey.types.values().filter_map(|id| view.unit(*id));
    let worker = own().find(|it| it.rules().gather.is_some() && !it.rules().builds.is_empty())?;
    let (title, name) = (|kind| rules.unit_title(kind), rules.unit_title(worker.kind()));
    let trains_soldiers = |it: &UnitRules| {
        it.trains
            .iter()
            .map(|it| rules.unit(it.id()))
            .any(|it| is_soldier(it) && it.attack.is_some() && it.mana == 0 && it.hero.is_none())
    };
    let cheapest = |fits: &dyn Fn(&UnitRules) -> bool| {
        let kinds =
            worker.rules().builds.iter().map(Mention::id).filter(|it| fits(rules.unit(*it)));
        kinds.min_by_key(|it| (rules.unit(*it).requires.len(), rules.unit(*it).gold))
    };
    let build = |why: &str, kind: UnitType| {
        format!(
            "{why} Click a {name}, click Build at the bottom right, choose {}, and click on free ground.",
            title(kind)
        )
    };
    let hall = own().find(|it| it.rules().trains.iter().any(|it| it.id() == worker.kind()));
    let barracks = own().find(|it| it.rules().accepts.is_empty() && trains_soldiers(it.rules()));
    let house = cheapest(&|it| it.provides_supply > 0 && it.trains.is_empty());
    let is_building = |kind: &UnitType| survey.rising.contains(kind);
    let lacks_room = player.supply_used() + 2 >= player.supply_limit()
        && player.supply_limit() < u64::from(rules.game().supply_limit);
    Some(if survey.idle_workers.len() == survey.workers {
        format!("Drag a box round your {name}s, and right-click the gold mine.")
    } else if let Some(hall) = hall.filter(|it| {
        survey.workers < ENOUGH_WORKERS
            && it.jobs().is_empty()
            && view.check_unit(worker.kind()).is_ok()
    }) {
        format!(
            "More workers are needed, for lumber and building. Click your {}, and then the {name} at the bottom right.",
            title(hall.kind())
        )
    } else if let Some(house) =
        house.filter(|it| lacks_room && !is_building(it) && view.check_unit(*it).is_ok())
    {
        build("You need room for more units.", house)
    } else if survey.choppers < ENOUGH_CHOPPERS && player.lumber() < 200 {
        format!("Buildings cost lumber too. Select two {name}s, and right-click a tree.")
    } else if !survey.idle_workers.is_empty() {
        format!(
            "A {name} is idle. Click the idle button above the small map, and right-click the mine or a tree."
        )
    } else if let Some(hero) = survey
        .heroes
        .iter()
        .filter_map(|id| view.unit(*id))
        .find(|it| it.hero().is_some_and(|it| it.skill_points > 0))
    {
        format!(
            "Your {} can learn a spell. Click the portrait at the left, and Ctrl-click a spell at the bottom right.",
            title(hero.kind())
        )
    } else if survey.soldiers >= ENOUGH_SOLDIERS {
        format!(
            "Your army is ready. Press {army_key} to select it, click Attack, and click an enemy or a ring on the small map. Keep training, and raze every building."
        )
    } else if let Some(barracks) = barracks {
        format!(
            "Click your {}, and train soldiers. You have {}, and {ENOUGH_SOLDIERS} make an army.",
            title(barracks.kind()),
            survey.soldiers
        )
    } else {
        build("You need soldiers.", cheapest(&|it| it.accepts.is_empty() && trains_soldiers(it))?)
    })
}

/// Draws a hint whose top right is `corner`.
pub fn draw(ui: &mut Ui, hint: &str, corner: Vec2) {
    let lines = ui.wrapped(hint, Style::Body, WIDTH - 24.0);
    let rect = Rect::new(corner.x - WIDTH, corner.y, WIDTH, 44.0 + 19.0 * lines.len() as f32);
    ui.sheet(rect);
    ui.text("Hint", rect.point() + vec2(12.0, 20.0), Style::Strong, ACCENT);
    ui.settings.hints &=
        !ui.button(Rect::new(rect.right() - 108.0, rect.y + 9.0, 100.0, 22.0), "No more hints");
    for (row, line) in lines.into_iter().enumerate() {
        ui.text(line, rect.point() + vec2(12.0, 45.0 + 19.0 * row as f32), Style::Body, TEXT);
    }
}
