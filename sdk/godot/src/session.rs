//! The class through which the add-on's nodes reach their session.

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

use godot::prelude::*;
use tercio::rts::Rts;
use tercio::session::{Closing, Move};
use tercio::{SeatId, Session, replay};
use tercio_dynamic::{Error, Result, Value, facts, lobby, orders};

use crate::data::Data;
use crate::files;
use crate::running::{Running, either};
use crate::scripted::{Scripted, with_script};
use crate::units::TercioUnits;
use crate::variants::{read, to_variant};

/// The native half of a `TercioMatch`. Use the nodes instead.
///
/// A method that fails returns null, and `take_error` then says why. A negative seat means none.
#[derive(GodotClass)]
#[class(init)]
pub struct TercioSession {
    /// The node whose script is the rules. With none, the game is the RTS.
    game: Option<InstanceId>,
    /// It is borrowed while that script runs, which may call back.
    running: RefCell<Option<Running>>,
    closing: RefCell<Option<Closing>>,
    error: RefCell<String>,
}

fn seat_id(seat: i64) -> Option<SeatId> {
    (seat >= 0).then(|| SeatId(seat.try_into().unwrap_or(u16::MAX)))
}

fn no_match() -> Error {
    Error::State("there is no match".into())
}

impl TercioSession {
    fn game(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.game?).ok()
    }

    fn attempt<T: ToGodot>(&self, work: impl FnOnce(&mut Option<Running>) -> Result<T>) -> Variant {
        let inside = "`_start` and `_tick` may use only their `state` and `tick`";
        let running = self.running.try_borrow_mut().map_err(|_| Error::State(inside.into()));
        match running.and_then(|mut it| with_script(self.game(), || work(&mut it))) {
            Ok(value) => value.to_variant(),
            Err(error) => {
                self.error.replace(error.to_string());
                Variant::nil()
            }
        }
    }

    fn with<T: ToGodot>(&self, work: impl FnOnce(&mut Running) -> Result<T>) -> Variant {
        self.attempt(|running| work(running.as_mut().ok_or_else(no_match)?))
    }

    fn with_rts<T: ToGodot>(&self, work: impl FnOnce(&mut Session<Rts>) -> Result<T>) -> Variant {
        self.with(|it| if let Running::Rts(session) = it { work(session) } else { Err(no_match()) })
    }

    fn with_scripted<T: ToGodot>(
        &self,
        work: impl FnOnce(&mut Session<Scripted>) -> Result<T>,
    ) -> Variant {
        self.with(
            |it| if let Running::Scripted(session) = it { work(session) } else { Err(no_match()) },
        )
    }

    /// Waits until the last match has let go of its port and its files.
    fn await_closing(&self) {
        if let Some(Err(cause)) = self.closing.take().map(|it| it.wait().recording) {
            godot_warn!("Tercio could not complete the replay: {cause}");
        }
    }
}

impl Drop for TercioSession {
    fn drop(&mut self) {
        self.await_closing();
    }
}

#[godot_api]
impl TercioSession {
    #[func]
    fn set_game(&mut self, game: Gd<Object>) {
        self.game = Some(game.instance_id());
    }

    #[func]
    fn take_error(&self) -> String {
        self.error.take()
    }

    /// Starts a match from `local`, `host`, `join` or `replay`. `place` is an invitation or a path.
    #[func]
    fn start(&self, source: String, place: String, options: Variant) {
        self.attempt(|running| {
            self.await_closing();
            *running = Some(match self.game() {
                Some(game) => Running::scripted(&game, &source, place, &options)?,
                None => Running::rts(&source, place, &options)?,
            });
            Ok(())
        });
    }

    #[func]
    fn close(&self) {
        self.attempt(|running| {
            if let Some(running) = running.take() {
                self.closing.replace(Some(either!(running, session => session.close())));
            }
            Ok(())
        });
    }

    #[func]
    fn update(&self, seconds: f64) {
        let elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        self.with(|it| Ok(either!(it, session => session.update(elapsed))));
    }

    #[func]
    fn step(&self) -> Variant {
        self.with(|it| Ok(either!(it, session => session.step().is_some())))
    }

    #[func]
    fn seek(&self, turn: i64) {
        let turn = u64::try_from(turn).unwrap_or(0);
        self.with(|it| {
            let sought = either!(it, session => session.playback_mut().map(|it| it.seek(turn.min(it.length()))));
            sought.ok_or_else(|| Error::State("only a replay can seek".into()))
        });
    }

    #[func]
    fn request(&self, verb: String, details: Variant) {
        self.with(|it| either!(it, session => lobby::request(session, &verb, read(&details)?)));
    }

    /// With no match, every fact is null.
    #[func]
    fn tell(&self, fact: String) -> Variant {
        self.attempt(|running| {
            let told =
                running.as_mut().map(|it| either!(it, session => lobby::tell(session, &fact)));
            Ok(to_variant(&told.unwrap_or_default()))
        })
    }

    #[func]
    fn events(&self, seat: i64) -> Variant {
        self.with(|it| match it {
            Running::Rts(session) => {
                let view = facts::view(session, seat_id(seat))?;
                Ok(to_variant(
                    &session
                        .events()
                        .filter(|it| view.notices(it))
                        .map(|it| facts::event(&view, it))
                        .collect::<Value>(),
                ))
            }
            Running::Scripted(session) => {
                Ok(session.events().map(Data::variant).collect::<VarArray>().to_variant())
            }
        })
    }

    #[func]
    fn save_replay(&self, path: String) -> Variant {
        let path = files::on_disk(Path::new(&path));
        self.with(|it| {
            let written = either!(it, session => tercio_dynamic::save_replay(session, &path))?;
            Ok(written.display().to_string())
        })
    }

    #[func]
    fn verify(&self, path: String) -> Variant {
        self.attempt(|_| {
            let verify = if self.game.is_some() {
                replay::verify::<Scripted>
            } else {
                replay::verify::<Rts>
            };
            let verdict = verify(files::read_replay(&path)?).map_err(Error::input)?;
            Ok(to_variant(&tercio_dynamic::verification(&verdict)))
        })
    }

    #[func]
    fn order(&self, seat: i64, verb: String, ids: PackedInt64Array, details: Variant) {
        self.with_rts(|session| {
            let ids = ids.as_slice().iter().map(|&id| {
                u32::try_from(id).map_err(|_| Error::input(format_args!("{id} is not a unit's id")))
            });
            let ids = ids.collect::<Result<Vec<_>>>()?;
            orders::give(session, seat_id(seat), &verb, &ids, read(&details)?).map(drop)
        });
    }

    #[func]
    fn look(&self, seat: i64, fact: String, about: i64) -> Variant {
        self.with_rts(|it| Ok(to_variant(&facts::look(it, seat_id(seat), &fact, about)?)))
    }

    #[func]
    fn cells(&self, seat: i64, layer: String) -> Variant {
        self.with_rts(|it| {
            Ok(PackedByteArray::from(facts::cells(&facts::view(it, seat_id(seat))?, &layer)))
        })
    }

    #[func]
    fn read_units(&self, seat: i64, mut units: Gd<TercioUnits>) {
        self.with_rts(|it| {
            facts::view(it, seat_id(seat))
                .map(|view| units.bind_mut().read(&view, it.tick_progress()))
        });
    }

    /// The unit at a place, or those that a box with this other corner selects.
    #[func]
    fn pick(&self, seat: i64, at: Variant, corner: Variant) -> Variant {
        self.with_rts(|it| {
            let (view, orders::Point(at)) = (facts::view(it, seat_id(seat))?, read(&at)?);
            let ids = match read(&corner)? {
                Some(orders::Point(corner)) => view.pick_box(at, corner),
                None => {
                    view.pick(at, tercio::math::Fx::HALF).map(|it| it.id()).into_iter().collect()
                }
            };
            Ok(ids.into_iter().map(|it| i64::from(it.to_bits())).collect::<PackedInt64Array>())
        })
    }

    #[func]
    fn building_refusal(&self, seat: i64, unit: String, at: Variant) -> Variant {
        self.with_rts(|it| {
            let view = facts::view(it, seat_id(seat))?;
            Ok(facts::building_refusal(&view, &unit, read(&at)?)?.unwrap_or_default())
        })
    }

    #[func]
    fn state(&self) -> Variant {
        self.with_scripted(|it| Ok(it.state().ok_or_else(Error::not_started)?.state.variant()))
    }

    #[func]
    fn submit(&self, seat: i64, value: Variant, is_input: bool) {
        self.with_scripted(|it| {
            let data = Data::of(&value, if is_input { "input" } else { "command" })
                .map_err(Error::Input)?;
            let next = if is_input { Move::Input(data) } else { Move::Command(data) };
            orders::submit(it, seat_id(seat), &next)
        });
    }
}
