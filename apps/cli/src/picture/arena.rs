//! One moment of an arena match, seen from above.

use tercio::arena::{Arena, Fighter, Setup};
use tercio::math::{Angle, Fx, Offset, Pos};
use tercio::{Occupant, Runner, SeatId};

use super::canvas::{Canvas, Colour, Point, mix};
use super::{Drawable, Framing, INK, Image, PAPER, STRIP, seat_colour};
use crate::failure::{Failure, Result};
use crate::text;

const FLOOR: Colour = [46, 54, 66];
const STONE: Colour = [112, 122, 138];
const FLAME: Colour = [255, 190, 80];

impl Drawable for Arena {
    fn painter(
        setup: &Setup,
        framing: Framing,
    ) -> Result<impl FnMut(&Runner<Self>) -> Image + use<>> {
        if framing.area.is_some() {
            return Err(Failure::input("--area is for the RTS; the arena is drawn whole"));
        }
        let scale = framing.size as f32 / setup.size.x.max(setup.size.y).to_f32();
        Ok(move |runner: &Runner<Self>| Scale(scale).paint(runner, framing.seat))
    }
}

/// Pixels to a cell.
#[derive(Clone, Copy)]
struct Scale(f32);

impl Scale {
    fn pixel(self, pos: Pos) -> Point {
        (self.length(pos.x), self.length(pos.y) + STRIP as f32)
    }

    fn length(self, cells: Fx) -> f32 {
        cells.to_f32() * self.0
    }

    fn paint(self, runner: &Runner<Arena>, seat: Option<SeatId>) -> Image {
        let (setup, fighters) = (runner.setup(), runner.state().fighters());
        let eye = seat.and_then(|seat| fighters.get(seat.index()));
        let is_seen = |pos: Pos| eye.is_none_or(|eye| setup.is_clear(eye.pos, pos));
        let mut canvas = self.floor(setup);
        for rocket in runner.state().rockets().iter().filter(|it| is_seen(it.pos)) {
            let (tail, head) =
                (self.pixel(rocket.pos - rocket.velocity * 4), self.pixel(rocket.pos));
            canvas.line(&[tail, head], self.0 * 0.14, FLAME);
            canvas.disc(head, self.0 * 0.2, seat_colour(rocket.owner), 1.0);
        }
        for fighter in fighters.iter().filter(|it| it.is_alive() && is_seen(it.pos)) {
            self.fighter(&mut canvas, fighter);
        }
        canvas.block((0.0, 0.0), (canvas.width(), STRIP as f32), PAPER, 1.0);
        let clock = text::clock(runner.ticks() as f64 / f64::from(runner.start().tick_rate()));
        let end = canvas.write((8.0, 6.0), &clock, INK);
        let seats = fighters.iter().zip(runner.start().seats());
        let players: Vec<_> = seats
            .filter(|(_, seat)| seat.occupant() != Occupant::Empty)
            .map(|(it, seat)| (it.seat, seat.name(), format!(" {}", it.kills)))
            .collect();
        canvas.legend((end + 16.0, 6.0), &players);
        canvas.0
    }

    fn floor(self, setup: &Setup) -> Canvas {
        let (width, height) = self.pixel(setup.size);
        let mut canvas = Canvas::new(width.round() as u32, height.round() as u32);
        for y in 0..(setup.size.y / 2).ceil() {
            for x in 0..(setup.size.x / 2).ceil() {
                let colour = mix(FLOOR, PAPER, ((x + y) % 2) as f32 * 0.18);
                let side = self.0 * 2.0 + 1.0;
                canvas.block(self.pixel(Pos::from_ints(x * 2, y * 2)), (side, side), colour, 1.0);
            }
        }
        for pillar in &setup.pillars {
            let ((x, y), radius) = (self.pixel(pillar.centre), self.length(pillar.radius));
            canvas.disc((x + self.0 * 0.2, y + self.0 * 0.25), radius, PAPER, 0.6);
            canvas.disc((x, y), radius, STONE, 1.0);
            canvas.disc((x, y), radius * 0.75, mix(STONE, INK, 0.2), 1.0);
        }
        canvas
    }

    fn fighter(self, canvas: &mut Canvas, fighter: &Fighter) {
        let ((x, y), radius) = (self.pixel(fighter.pos), self.length(Fighter::RADIUS));
        let ahead = |degrees: i32, reach: Fx| {
            self.pixel(
                fighter.pos + Offset::polar(fighter.aim + Angle::from_degrees(degrees), reach),
            )
        };
        let colour = seat_colour(fighter.seat);
        if fighter.wind_up > 0 {
            let rim = (-6..=6).map(|step| ahead(step * 10, Fighter::REACH));
            canvas.polygon(&rim.chain([(x, y)]).collect::<Vec<_>>(), colour, 0.3);
        }
        if fighter.is_blocking {
            canvas.disc((x, y), radius * 1.5, INK, 0.45);
        }
        canvas.line(&[(x, y), ahead(0, Fx::ratio(9, 10))], self.0 * 0.16, INK);
        canvas.disc((x, y), radius, colour, 1.0);
        let share = f32::from(fighter.health) / f32::from(Fighter::FULL_HEALTH);
        let (corner, height) = ((x - radius * 1.2, y - radius * 2.2), self.0 * 0.16);
        canvas.block(corner, (radius * 2.4, height), PAPER, 1.0);
        canvas.block(corner, (radius * 2.4 * share, height), [110, 220, 110], 1.0);
    }
}
