//! The bars and icons over units' heads. They are drawn last, over the fog and the night.

use macroquad::prelude::*;
use tercio::rts::{AbilityType, Aim, Rules, TICK_RATE, UnitView, View};

use super::icons;
use crate::art::{Batch, Picture};
use crate::ui::theme::{ACCENT, MANA, SPELL};

/// Below this many pixels a cell, the icons of statuses are too small to read.
const ICON_ZOOM: f32 = 14.0;
const MAX_ICONS: usize = 4;
/// The bar of a summoned unit starts to drain this long before it vanishes.
const LAST_SECONDS: f32 = 45.0;

#[derive(Default)]
pub struct Overheads {
    /// Where, how full, and in what colour.
    bars: Vec<(Rect, f32, Color)>,
    /// What, where, and how many pixels across.
    icons: Vec<(Picture, Vec2, f32)>,
}

/// A unit as it was drawn.
pub struct Subject<'a> {
    pub unit: UnitView<'a>,
    /// In pixels.
    pub body: Rect,
    /// Whether the player wants its bars even while they are full.
    pub is_asked: bool,
    /// The colour of its health bar, which says whose side it is on.
    pub side: Color,
    /// How full the bar of its cast is.
    pub cast: Option<f32>,
}

impl Overheads {
    pub fn add(
        &mut self,
        view: &View<'_>,
        zoom: f32,
        Subject { unit, body, is_asked, side, cast }: Subject<'_>,
    ) {
        let (stats, is_mortal) = (unit.stats(), !unit.rules().invulnerable);
        let health = unit.health() as f32 / stats.health.max(1) as f32;
        let work = unit.construction().or(unit.job_progress()).map(|share| share.to_f32());
        let bars = [
            ((is_mortal && (is_asked || health < 1.0)).then_some(health), side),
            ((is_asked && stats.mana > 0).then(|| unit.mana() as f32 / stats.mana as f32), MANA),
            (work, WHITE),
            (cast, SPELL),
            (life_left(&unit), LIGHTGRAY),
        ];
        let height = (zoom / 8.0).clamp(2.0, 4.0).round();
        let top =
            Rect::new(body.x.round(), (body.y - 2.0 * height).round(), body.w.round(), height);
        let mut rect = top;
        for (share, colour) in bars {
            if let Some(share) = share {
                self.bars.push((rect, share, colour));
                rect.y += height + 1.0;
            }
        }
        if unit.rules().transport.is_some() {
            self.add_passengers(&unit, rect);
        }
        if zoom >= ICON_ZOOM {
            self.add_statuses(
                view.rules(),
                &unit,
                vec2(body.center().x, top.y),
                (0.6 * zoom).min(22.0),
            );
        }
    }

    /// A pip for each passenger, as wide as its share of the room.
    fn add_passengers(&mut self, carrier: &UnitView<'_>, mut rect: Rect) {
        let room = carrier.rules().transport.as_ref().map_or(1, |it| it.capacity.max(1));
        let pitch = rect.w / f32::from(room);
        for passenger in carrier.passengers() {
            let width = pitch * f32::from(passenger.rules().bulk);
            self.bars.push((Rect { w: (width - 4.0).max(1.0), ..rect }, 1.0, ACCENT));
            rect.x += width;
        }
    }

    fn add_statuses(&mut self, rules: &Rules, unit: &UnitView<'_>, foot: Vec2, side: f32) {
        // An aura is on a whole army, whose icons would hide it.
        let is_news = |&it: &AbilityType| {
            let ability = rules.ability(it);
            ability.target != Aim::Passive
                || ability.ranks.iter().any(|rank| !rank.triggers.is_empty())
        };
        let buffs = unit.buffs().filter(is_news).map(|it| icons::ability(rules, it));
        let statuses = unit.statuses().map(|it| icons::status(rules, it));
        let first = self.icons.len();
        self.icons.extend(statuses.chain(buffs).take(MAX_ICONS).map(|it| (it, foot, side)));
        let middle = (self.icons.len() - first) as f32 / 2.0 - 0.5;
        for (column, (_, at, _)) in self.icons[first..].iter_mut().enumerate() {
            *at += vec2(column as f32 - middle, -0.6) * side;
        }
    }

    pub fn draw(&mut self, batch: &mut Batch) {
        self.bars.drain(..).for_each(|(rect, share, colour)| batch.meter(rect, share, colour));
        self.icons.drain(..).for_each(|(icon, at, side)| batch.sprite(icon, at, side, WHITE));
    }
}

/// How full the bar of a summoned unit's time is.
pub fn life_left(unit: &UnitView<'_>) -> Option<f32> {
    Some(unit.time_left()? as f32 / f32::from(TICK_RATE) / LAST_SECONDS)
}
