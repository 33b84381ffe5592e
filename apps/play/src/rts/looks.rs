//! How each type of unit or building is drawn. A name from the built-in rules has a picture of its
//! own, and any other gets the stock picture that suits its rules, in a colour of its own.

use macroquad::color::hsl_to_rgb;
use macroquad::prelude::Color;
use tercio::math::Fx;
use tercio::rts::{EffectKind, Movement, Owner, Resource, Rules, UnitRules, UnitType};

use crate::art::{Picture, Sprite};
use crate::ui::theme::seat_colour;

/// The share of a building's sprite that its footprint takes.
const FOOTPRINT: f32 = 0.76;
const GOLD: Color = Color::from_hex(0xffd23e);

/// How a type of unit or building is drawn.
#[derive(Clone, Copy)]
pub struct Look {
    pub picture: Picture,
    /// The side of the sprite, in cells.
    pub side: f32,
    /// How far the sprite's middle is above the unit's position, in cells.
    pub lift: f32,
    /// The radius of a unit's body, or half the side of a building's footprint.
    pub radius: f32,
    pub is_building: bool,
    pub flies: bool,
    pub swims: bool,
    /// Whether it takes time to turn, so that its heading matters.
    pub turns: bool,
}

impl Look {
    pub fn of(rules: &Rules, kind: UnitType) -> Self {
        let (unit, picture) = (rules.unit(kind), unit_picture(rules, kind));
        let (is_building, flies) = (unit.is_building(), unit.flies);
        let (radius, side, lift) = if is_building {
            let side = f32::from(unit.footprint) / FOOTPRINT;
            (f32::from(unit.footprint) / 2.0, side, 0.08 * side)
        } else {
            let radius = unit.radius.to_f32();
            let is_grand = unit.hero.is_some() || unit.transport.is_some();
            let side = (0.7 + 2.8 * radius) * if is_grand { 1.2 } else { 1.0 };
            (radius, side, 0.3 * side)
        };
        let swims = !flies && unit.movement != Movement::Foot;
        let turns = unit.turn_rate > Fx::ZERO;
        Self { picture, side, lift, radius, is_building, flies, swims, turns }
    }
}

pub fn owner_colour(owner: Owner) -> Color {
    match owner {
        Owner::Seat(seat) => seat_colour(seat),
        Owner::Creeps => Color::from_hex(0xb08850),
        _ => GOLD,
    }
}

/// A hue for the thing with this number. Steps of the golden angle keep near numbers far apart.
pub fn hue_of(number: usize, saturation: f32) -> Color {
    hsl_to_rgb((number as f32 * 0.618_034 + 0.3).fract(), saturation, 0.6)
}

pub fn resource_colour(resource: Resource) -> Color {
    if resource == Resource::Gold { GOLD } else { hue_of(resource.index(), 0.8) }
}

pub fn unit_picture(rules: &Rules, kind: UnitType) -> Picture {
    let (unit, name) = (rules.unit(kind), rules.unit_name(kind).unwrap_or_default());
    let accent = hue_of(kind.0.into(), 0.35);
    if let Some(own) = rules.picture_of(kind) {
        return Picture { own: Some(own as u8), ..Sprite::Token.into() };
    }
    match &unit.mine {
        Some(mine) => Sprite::Mine.accented(resource_colour(mine.yields())),
        None if unit.is_building() => own_building(name)
            .map_or_else(|| stock_building(rules, unit).accented(accent), Picture::from),
        None => {
            let stock = || stock_figure(unit, rules.has_tag(kind, "machine")).accented(accent);
            own_figure(name).map_or_else(stock, Picture::from)
        }
    }
}

fn own_building(name: &str) -> Option<Sprite> {
    Some(match name {
        "hall" => Sprite::Hall,
        "presidio" => Sprite::Presidio,
        "farm" => Sprite::Farm,
        "barracks" => Sprite::Barracks,
        "mill" => Sprite::Mill,
        "altar" => Sprite::Altar,
        "workshop" => Sprite::Workshop,
        "tower" => Sprite::Tower,
        "portcullis" | "wall" => Sprite::Portcullis,
        "raised_portcullis" => Sprite::RaisedPortcullis,
        "smugglers_den" => Sprite::Den,
        "free_port" => Sprite::FreePort,
        "shanty" => Sprite::Shanty,
        "muster_deck" => Sprite::MusterDeck,
        "chandlery" => Sprite::Chandlery,
        "grog_shop" => Sprite::GrogShop,
        "powder_store" => Sprite::PowderStore,
        "crows_nest" => Sprite::CrowsNest,
        "slipway" => Sprite::Slipway,
        _ => return None,
    })
}

fn own_figure(name: &str) -> Option<Sprite> {
    Some(match name {
        "worker" => Sprite::Worker,
        "pikeman" => Sprite::Pikeman,
        "archer" => Sprite::Archer,
        "knight" => Sprite::Knight,
        "cannon" => Sprite::Cannon,
        "falcon" => Sprite::Falcon,
        "chaplain" => Sprite::Chaplain,
        "captain" => Sprite::Captain,
        "militia" => Sprite::Militia,
        "deckhand" => Sprite::Deckhand,
        "cutthroat" => Sprite::Cutthroat,
        "harpooner" => Sprite::Harpooner,
        "buccaneer" => Sprite::Buccaneer,
        "reef_crab" => Sprite::ReefCrab,
        "sea_witch" => Sprite::SeaWitch,
        "powder_monkey" => Sprite::PowderMonkey,
        "carronade" => Sprite::Carronade,
        "war_balloon" => Sprite::WarBalloon,
        "raiding_sloop" => Sprite::Sloop,
        "commodore" => Sprite::Commodore,
        "drowned_sailor" => Sprite::DrownedSailor,
        "hexed_gull" => Sprite::Gull,
        "wolf" => Sprite::Wolf,
        "bandit" => Sprite::Bandit,
        "ogre" => Sprite::Ogre,
        _ => return None,
    })
}

fn stock_building(rules: &Rules, unit: &UnitRules) -> Sprite {
    let abilities = unit.abilities.iter().map(|it| rules.ability(it.id()));
    let effects = abilities.flat_map(|it| &it.ranks).flat_map(|rank| &rank.effects);
    let mut forms = effects.filter(|it| it.kind == EffectKind::Morph).flat_map(|it| &it.unit);
    let is_gate = forms.any(|form| rules.unit(form.id()).passable != unit.passable);
    let (trains, accepts) = (!unit.trains.is_empty(), !unit.accepts.is_empty());
    let cases = [
        (is_gate && unit.passable, Sprite::RaisedPortcullis),
        (is_gate, Sprite::Portcullis),
        (unit.coastal, Sprite::Jetty),
        (trains && accepts, Sprite::Keep),
        (trains, Sprite::Lodge),
        (unit.provides_supply > 0, Sprite::Hut),
        (unit.attack.is_some(), Sprite::Watchtower),
        (accepts, Sprite::Storehouse),
        (!unit.sells.is_empty() || !unit.sells_units.is_empty(), Sprite::Stall),
        (!unit.researches.is_empty(), Sprite::Forge),
        (unit.transport.is_some(), Sprite::Hut),
    ];
    cases.into_iter().find(|(fits, _)| *fits).map_or(Sprite::Totem, |(_, sprite)| sprite)
}

fn stock_figure(unit: &UnitRules, is_machine: bool) -> Sprite {
    let shot = unit.attack.as_ref().filter(|attack| attack.projectile_speed > Fx::ZERO);
    let cases = [
        (unit.flies && (is_machine || unit.transport.is_some()), Sprite::Airship),
        (unit.flies, Sprite::Wyvern),
        (unit.movement == Movement::Ship, Sprite::Galley),
        (unit.speed == Fx::ZERO, Sprite::Totem),
        (unit.hero.is_some(), Sprite::Chieftain),
        (unit.gather.is_some() || !unit.builds.is_empty(), Sprite::Labourer),
        (is_machine, Sprite::Catapult),
        (unit.mana > 0, Sprite::Shaman),
        (shot.is_some_and(|attack| attack.splash > Fx::ZERO), Sprite::Catapult),
        (unit.movement == Movement::Amphibious, Sprite::Serpent),
        (unit.radius > Fx::HALF || unit.attack.is_none(), Sprite::Beast),
        (shot.is_some(), Sprite::Hunter),
    ];
    cases.into_iter().find(|(fits, _)| *fits).map_or(Sprite::Warrior, |(_, sprite)| sprite)
}
