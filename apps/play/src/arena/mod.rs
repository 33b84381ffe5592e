//! The arena on screen.

mod effects;
mod floor;

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::arena::{Arena, Command, Event, Fighter, Life, Setup, Stick, Weapon};
use tercio::math::Angle;
use tercio::rollback::Correction;
use tercio::session::Move;

use self::effects::Effects;
use self::floor::Floor;
use crate::art::Sprite;
use crate::game::{Displacement, Frontend, Playable, Scene, to_pos, to_vec};
use crate::lobby::Offer;
use crate::sound::Cue;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const PANEL_HEIGHT: f32 = 56.0;
/// For this long, an event about a fighter out of sight is drawn where it was last seen.
const SIGHTING_SECONDS: f64 = 0.3;

impl Playable for Arena {
    type Frontend = ArenaFrontend;

    const CONTROLS: &[(&str, &str)] = &[
        ("W A S D, arrows", "Run"),
        ("Left click", "Shoot at the pointer. It hits at once"),
        ("Right click", "Launch a rocket"),
        ("Space", "Strike. It winds up first"),
        ("Shift", "Hold up the shield, which stops strikes"),
    ];

    const HAS_FOG: bool = false;
    const IS_ACTION_GAME: bool = true;

    fn offer(setup: &Setup) -> Offer {
        let goal = match setup.kills_to_win {
            0 => "Get as many kills as you can.".into(),
            kills => format!("Be the first to get {kills} kills."),
        };
        Offer { title: "Arena".into(), goal, ..Offer::default() }
    }

    fn resignation() -> Option<Command> {
        None
    }

    fn displacements(correction: &Correction<'_, Self>) -> Vec<Displacement> {
        let pairs = correction.before().fighters().iter().zip(correction.after().fighters());
        pairs.map(|(before, after)| (before.seat.0.into(), before.pos, after.pos)).collect()
    }
}

pub struct ArenaFrontend {
    floor: Floor,
    effects: Effects,
    /// Where each seat's fighter was last drawn, in cells.
    places: Vec<Vec2>,
    /// Where and when each fighter was last in sight.
    sightings: Vec<Option<(Vec2, f64)>>,
    stick: Stick,
}

impl Frontend<Arena> for ArenaFrontend {
    const PANEL_HEIGHT: f32 = PANEL_HEIGHT;

    fn new(_: &mut Ui, scene: &Scene<'_, Arena>) -> Result<Self, macroquad::Error> {
        let (effects, places, sightings, stick) = Default::default();
        Ok(Self {
            floor: Floor::within(scene.viewport, scene.runner.setup()),
            effects,
            places,
            sightings,
            stick,
        })
    }

    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, Arena>) -> Vec<Move<Arena>> {
        use KeyCode::*;
        let Some(&own) = scene.own_seat.and_then(|seat| self.places.get(seat.index())) else {
            return Vec::new();
        };
        let input = &mut ui.input;
        let way = input.direction([A, D, W, S]) + input.direction([Left, Right, Up, Down]);
        let [x, y] = (way.normalize_or_zero() * 127.0).to_array().map(|axis| axis as i8);
        let stick = Stick { x, y, block: input.shift };
        let steer =
            (std::mem::replace(&mut self.stick, stick) != stick).then_some(Move::Input(stick));

        let attacks = [
            (Weapon::Strike, input.take_key(Space)),
            (Weapon::Shot, !ui.is_covered && input.take_press(MouseButton::Left)),
            (Weapon::Rocket, !ui.is_covered && input.take_press(MouseButton::Right)),
        ];
        let aim = self.aim(ui, own);
        let attack = attacks.into_iter().find(|(_, is_asked)| *is_asked).map(|(weapon, _)| {
            self.effects.flash(own + 0.8 * aim);
            let aim = to_pos(aim);
            Move::Command(weapon.aimed(Angle::atan2(aim.y, aim.x)))
        });
        steer.into_iter().chain(attack).collect()
    }

    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, Arena>, events: &[Event]) {
        let arena = scene.runner.state();
        let place = |it: &Fighter| scene.place(it.seat.0.into(), it.pos - it.velocity, it.pos);
        self.floor = Floor::within(scene.viewport, scene.runner.setup());
        self.places = arena.fighters().iter().map(place).collect();
        self.sightings.resize(self.places.len(), None);
        for (sighting, fighter) in self.sightings.iter_mut().zip(arena.fighters()) {
            sighting.take_if(|(_, when)| ui.now > *when + SIGHTING_SECONDS);
            if fighter.is_alive() || !scene.is_thin {
                *sighting = Some((place(fighter), ui.now));
            }
        }
        let seen_at = |seat: SeatId| Some(self.sightings.get(seat.index())?.as_ref()?.0);
        self.effects.take(
            ui.now,
            events,
            (arena.fighters(), to_vec(scene.runner.setup().size)),
            seen_at,
        );
        for (cue, at) in events.iter().filter_map(|event| sound_of(event, seen_at)) {
            ui.sound.play_from(cue, 2.0 * self.floor.to_screen(at) / ui.size - 1.0);
        }

        // A referee sends no enemy behind a pillar, unless a friend sees it.
        let own = scene.viewer.and_then(|seat| arena.fighters().get(seat.index()));
        let is_alone = |own: &&Fighter| {
            arena.fighters().iter().all(|it| it.seat == own.seat || it.team != own.team)
        };
        let eye = own.filter(|_| scene.is_thin).filter(is_alone).map(place);
        self.floor.draw(&mut ui.batch, scene.runner.setup(), eye);
        for (fighter, &at) in arena.fighters().iter().zip(&self.places) {
            if fighter.is_alive() {
                self.draw_fighter(ui, scene, fighter, at);
            }
        }
        for rocket in arena.rockets() {
            let [from, to] = [rocket.pos - rocket.velocity, rocket.pos].map(to_vec);
            let (at, way) = (from.lerp(to, scene.tick_progress), (to - from).normalize_or_zero());
            self.floor.draw_rocket(&mut ui.batch, at, way, seat_colour(rocket.owner));
        }
        self.effects.draw(ui, &self.floor);
        draw_score(ui, scene);
    }

    fn units_drawn(&self) -> usize {
        self.places.len()
    }
}

/// What an event sounds like and where, unless it is of a fighter who is out of sight.
fn sound_of(event: &Event, seen_at: impl Fn(SeatId) -> Option<Vec2>) -> Option<(Cue, Vec2)> {
    let (cue, seat) = match *event {
        Event::Burst(at) => return Some((Cue::Boom, to_vec(at))),
        Event::Shot { by: seat, .. } | Event::Launched(seat) => (Cue::Bow, seat),
        Event::Blocked(seat) => (Cue::Clash, seat),
        Event::Hit { target, .. } => (Cue::Thud, target),
        Event::Died(seat) => (Cue::Death, seat),
        _ => return None,
    };
    Some((cue, seen_at(seat)?))
}

fn heading(angle: Angle) -> Vec2 {
    vec2(angle.cos().to_f32(), angle.sin().to_f32())
}

impl ArenaFrontend {
    /// The way from a place to the pointer.
    fn aim(&self, ui: &Ui, from: Vec2) -> Vec2 {
        ui.input
            .pointer
            .and_then(|at| (at - self.floor.to_screen(from)).try_normalize())
            .unwrap_or(Vec2::X)
    }

    fn draw_fighter(&self, ui: &mut Ui, scene: &Scene<'_, Arena>, fighter: &Fighter, at: Vec2) {
        let (centre, cell) = (self.floor.to_screen(at), self.floor.cell);
        let is_own = scene.own_seat == Some(fighter.seat);
        let way =
            if is_own && fighter.wind_up == 0 { self.aim(ui, at) } else { heading(fighter.aim) };
        let batch = &mut ui.batch;
        if is_own {
            batch.sprite(Sprite::Glow, centre, 2.8 * cell, WHITE.with_alpha(0.5));
            batch.line(centre + way * cell, centre + way * 3.5 * cell, 2.0, WHITE.with_alpha(0.3));
        }
        let raised = f32::from(fighter.wind_up) / f32::from(Fighter::WIND_UP_TICKS);
        if raised > 0.0 {
            let reach = 2.0 * Fighter::REACH.to_f32() * cell;
            batch.sprite(Sprite::Disc, centre, reach * (1.0 - raised), BAD.with_alpha(0.25));
            batch.sprite(Sprite::Hoop, centre, reach, BAD);
        }
        let (size, colour) = (Vec2::splat(2.0 * cell), seat_colour(fighter.seat));
        let turn = Vec2::from_angle(if raised > 0.0 { 1.0 - raised } else { 0.0 });
        batch.turned(Sprite::Fighter, centre, size, turn.rotate(way), colour);
        if fighter.is_blocking {
            batch.sprite(Sprite::Ring, centre, 1.9 * cell, MANA);
        }
        let health = f32::from(fighter.health) / f32::from(Fighter::FULL_HEALTH);
        let bar = Rect::new(centre.x - 0.7 * cell, centre.y - 1.15 * cell, 1.4 * cell, 4.0);
        batch.meter(bar, health, health_colour(health));
        if is_own && fighter.cooldown > 0 {
            let waiting = f32::from(fighter.cooldown) / f32::from(Weapon::Rocket.cooldown_ticks());
            batch.meter(Rect { y: bar.y + 6.0, h: 2.0, ..bar }, waiting, TEXT);
        }
    }
}

fn draw_score(ui: &mut Ui, scene: &Scene<'_, Arena>) {
    let (runner, middle) = (scene.runner, ui.size.y - PANEL_HEIGHT / 2.0);
    ui.panel(Rect::new(0.0, ui.size.y - PANEL_HEIGHT, ui.size.x, PANEL_HEIGHT));
    let fighters = runner.state().fighters();
    let pitch = ((ui.size.x - 32.0) / fighters.len() as f32).min(170.0);
    for (column, fighter) in fighters.iter().enumerate() {
        let at = vec2(16.0 + pitch * column as f32, middle);
        let kills = ui.text(&fighter.kills.to_string(), at, Style::Strong, TEXT) + 8.0;
        let name = seat_name(scene.start, fighter.seat);
        ui.name_tag(&name, at + vec2(kills, 0.0), pitch - kills - 8.0, seat_colour(fighter.seat));
    }
    let keys = "WASD run · click shoot · right click rocket · Space strike · Shift block";
    let hint = match runner.setup().kills_to_win {
        kills if scene.own_seat.is_none() && kills > 0 => format!("First to {kills}"),
        0 => keys.to_owned(),
        kills => format!("First to {kills} · {keys}"),
    };
    if ui.width(&hint, Style::Small) + pitch * fighters.len() as f32 + 32.0 < ui.size.x {
        ui.right_aligned(&hint, vec2(ui.size.x - 16.0, middle), Style::Small, FAINT);
    }
    let own = scene.own_seat.and_then(|seat| fighters.get(seat.index()));
    if own.is_some_and(|own| matches!(own.life, Life::Dead(_))) {
        ui.floating("You fell", scene.viewport.center(), Style::Title, BAD);
    }
}
