//! What the lobby shows of an RTS match, and lets its players choose.

use egui::{Color32, ColorImage};
use tercio::nav::Cell;
use tercio::rts::{Map, MapObject, Script, ScriptOption, Setup, Skill, Tile};

use crate::lobby::{Choice, Offer, Preview, START};
use crate::ui::theme::title;

/// The most pixels along a side of a map's picture.
const MAX_PIXELS: i32 = 256;

/// How a match is won.
pub fn goal(setup: &Setup) -> &str {
    match setup.script().map(Script::goal).filter(|it| !it.is_empty()) {
        Some(goal) => goal,
        None if setup.is_sandbox() => "",
        None => "Destroy all of your enemies' buildings.",
    }
}

pub fn of(setup: &Setup) -> Offer {
    let (rules, script) = (setup.rules(), setup.script());
    let names = || rules.factions().map(|(name, _)| name);
    let titled =
        |name: &str| (name.to_owned(), rules.faction_title(Some(name)).unwrap_or_default());
    let choice = |key: &str, values, default| Choice {
        key: key.into(),
        values,
        default,
        is_for_bots: false,
    };
    let plain = |value: String| (value.clone(), title(value));
    let usual_faction = names().position(|it| Some(it) == rules.faction_name(None)).unwrap_or(0);
    let starts = (1..=setup.map().starts().len()).map(|it| it.to_string());
    let usual_skill = Skill::ALL.iter().position(|&it| it == Skill::default()).unwrap_or(0);
    let of_seats = vec![
        choice("faction", names().map(titled).collect(), usual_faction),
        choice(START, ["any".into()].into_iter().chain(starts).map(plain).collect(), 0),
        Choice {
            is_for_bots: true,
            ..choice(
                "skill",
                Skill::ALL.iter().map(|it| plain(it.to_string())).collect(),
                usual_skill,
            )
        },
    ];
    let of_match =
        |option: &ScriptOption| choice(option.name(), option.values().map(plain).collect(), 0);
    Offer {
        title: script.map(Script::title).unwrap_or_default().into(),
        goal: goal(setup).into(),
        of_seats: if setup.is_sandbox() { Vec::new() } else { of_seats },
        of_match: script.iter().flat_map(|it| it.options()).map(of_match).collect(),
        teams: script.and_then(Script::teams),
        preview: Some(preview(setup.map(), !setup.is_sandbox())),
    }
}

fn preview(map: &Map, has_starts: bool) -> Preview {
    let longest = map.width().max(map.height());
    let size =
        [map.width(), map.height()].map(|cells| (cells * MAX_PIXELS / longest).max(1) as usize);
    let cell_at = |pixel: usize| pixel as i32 * longest / MAX_PIXELS;
    let pixels =
        (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| colour(map, cell_at(x), cell_at(y))));
    let mut image = ColorImage::new(size, pixels.collect());
    let marks =
        [(MapObject::CAMP, Color32::from_rgb(150, 70, 30), 2), (MapObject::MINE, Color32::GOLD, 3)];
    for (kind, colour, reach) in marks {
        for object in map.objects().iter().filter(|it| it.kind == kind) {
            let around = |cell: i32, side: usize| {
                let middle = (cell * MAX_PIXELS / longest) as usize;
                middle.saturating_sub(reach)..side.min(middle + reach + 1)
            };
            around(object.at.y, size[1])
                .for_each(|y| around(object.at.x, size[0]).for_each(|x| image[(x, y)] = colour));
        }
    }
    let share = |Cell { x, y }| {
        [(x as f32 + 0.5) / map.width() as f32, (y as f32 + 0.5) / map.height() as f32]
    };
    Preview {
        caption: format!(
            "{}, {} × {}",
            title(map.name().replace('-', " ")),
            map.width(),
            map.height()
        ),
        starts: map.starts().into_iter().filter(|_| has_starts).take(64).map(share).collect(),
        image,
        texture: Default::default(),
    }
}

fn colour(map: &Map, x: i32, y: i32) -> Color32 {
    let [_, red, green, blue] = u32::to_be_bytes(match map.tile(x, y) {
        Tile::Water => 0x2c6096,
        Tile::Shallows => 0x6badb8,
        Tile::Tree => 0x2b572e,
        Tile::Cliff => 0x77767a,
        Tile::Ledge => 0x6b4f36,
        Tile::Ramp => 0xc2a878,
        _ if map.level(x, y) > 0 => 0x92b05c,
        _ => 0x6f9a4c,
    });
    Color32::from_rgb(red, green, blue)
}
