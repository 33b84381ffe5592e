//! A session of the RTS, from any source.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tercio::net::Ending;
use tercio::replay::SavedGame;
use tercio::rts::{Command, Disk, Event, Rts, View};
use tercio::session::Move;
use tercio::{Header, SeatId, Session, Turn};
use tercio_dynamic::{
    Error, Online, Plan, Result, command_columns, facts, lobby, orders, rts_session,
};

use crate::arrays::{self, Cells};
use crate::error::{detached, exception, read, repeat, to_python, warn};
use crate::verify::open;

/// How long a wait for the network lasts between two looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The header, the encoded turns, and the commands that wait for the next.
type Pickle = (Header, Vec<Vec<u8>>, Vec<(Option<SeatId>, Command)>);

#[pyclass(module = "tercio._native", name = "Session")]
pub struct NativeSession {
    /// The lock only makes the class `Sync`. Every method has it by `&mut`.
    session: Mutex<Option<Session<Rts>>>,
    /// The game's events of the last step, each with a bit for each seat that noticed it.
    events: Vec<(Event, u32)>,
    /// The commands that were given since then.
    pending: Vec<(Option<SeatId>, Command)>,
}

impl From<Session<Rts>> for NativeSession {
    fn from(session: Session<Rts>) -> Self {
        Self { session: Mutex::new(Some(session)), events: Vec::new(), pending: Vec::new() }
    }
}

fn opened(session: &mut Mutex<Option<Session<Rts>>>) -> PyResult<&mut Session<Rts>> {
    let session = session.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut();
    session.ok_or_else(|| exception(Error::State("the match is closed".into())))
}

/// With no seat, the view has no fog.
fn view_of(session: &Session<Rts>, seat: Option<u16>) -> PyResult<View<'_>> {
    facts::view(session, seat.map(SeatId)).map_err(exception)
}

fn header(py: Python<'_>, plan: Plan, is_online: bool) -> PyResult<Header> {
    let plan = plan.with_usual_seats(is_online);
    let content = detached(py, || plan.content(&Disk))?;
    warn(py, &content.warnings)?;
    detached(py, || plan.rts_header(&content))
}

fn only(what: &str) -> PyErr {
    exception(Error::State(format!("only {what}")))
}

/// The fog moves on, so who notices an event is settled in the turn that it happens.
fn noticed(session: &Session<Rts>) -> impl Iterator<Item = (Event, u32)> {
    session.events().filter_map(|event| {
        let game = session.runner()?;
        let seats = 0..game.start().seats().len() as u16;
        let seats = seats.filter(|&it| game.state().view(SeatId(it)).notices(event));
        Some((*event, seats.fold(0, |bits, seat| bits | 1 << seat)))
    })
}

/// Waits a little for an online match. Returns the ticks that ran.
fn poll(session: &mut Session<Rts>) -> Result<u32> {
    let ticks = session.update(Duration::ZERO);
    if let Some(client) = session.client().filter(|_| ticks == 0) {
        if let Some(Ending::Failed(failure)) = client.peer().ending() {
            return Err(Error::Network(failure.to_string()));
        }
        client.peer().wait(POLL_INTERVAL);
    }
    Ok(ticks)
}

#[pymethods]
impl NativeSession {
    #[staticmethod]
    fn local(py: Python<'_>, plan: &str) -> PyResult<Self> {
        let header = header(py, read(plan)?, false)?;
        detached(py, || Ok(rts_session().local(&header)?.into()))
    }

    #[staticmethod]
    fn host(py: Python<'_>, options: &str) -> PyResult<Self> {
        let (plan, online) = Online::split_from(read(options)?).map_err(exception)?;
        let header = header(py, plan, true)?;
        detached(py, || online.host(rts_session(), header).map(Self::from))
    }

    #[staticmethod]
    fn join(py: Python<'_>, invitation: &str, online: &str) -> PyResult<Self> {
        let online = read::<Online>(online)?;
        detached(py, || online.join(rts_session(), invitation).map(Self::from))
    }

    #[staticmethod]
    fn replay(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let file = open(&path)?;
        let named = |error| Error::input(format_args!("{}: {error}", path.display()));
        detached(py, || Session::replay(file).map(Self::from).map_err(named))
    }

    #[staticmethod]
    fn resume(py: Python<'_>, path: PathBuf, turn: Option<u64>) -> PyResult<Self> {
        let file = open(&path)?;
        detached(py, || {
            let saved = match turn {
                Some(turn) => SavedGame::read_until(file, turn)?,
                None => SavedGame::read(file)?,
            };
            Ok(rts_session().restore(saved.header(), saved.turns())?.into())
        })
    }

    #[staticmethod]
    fn unpickle(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        detached(py, || {
            let (header, turns, pending): Pickle =
                tercio::decode_named(bytes).map_err(Error::input)?;
            let turns = (0..).zip(&turns).map(|(number, it)| Ok(Turn::decode_from(number, it)?.0));
            let turns: std::result::Result<Vec<_>, tercio::DecodeError> = turns.collect();
            let mut session = rts_session().restore(&header, &turns.map_err(Error::input)?)?;
            for (seat, command) in &pending {
                session.submit(*seat, &Move::Command(command.clone()))?;
            }
            Ok(Self { pending, ..session.into() })
        })
    }

    fn pickle(&mut self) -> PyResult<Vec<u8>> {
        let session = &*opened(&mut self.session)?;
        let is_local = session.client().is_none() && session.playback().is_none();
        let header = session.header().filter(|_| is_local);
        let turns = (0..).map_while(|number| session.turn(number)).map(|turn| {
            let mut bytes = Vec::new();
            turn.encode_into(&mut bytes);
            bytes
        });
        let header = header.ok_or_else(|| only("a local match can be pickled"))?;
        let pickle: Pickle = (header, turns.collect(), self.pending.clone());
        Ok(tercio::encode_named(&pickle))
    }

    fn clone(&mut self) -> PyResult<Self> {
        let fork = opened(&mut self.session)?.fork();
        let fork = fork.ok_or_else(|| only("a local match can be cloned"))?;
        Ok(Self { events: self.events.clone(), pending: self.pending.clone(), ..fork.into() })
    }

    fn step(&mut self, py: Python<'_>, turns: u64) -> PyResult<bool> {
        let (session, events) = (opened(&mut self.session)?, &mut self.events);
        let turns_run = |session: &Session<Rts>| session.confirmed().map_or(0, |it| it.turns());
        let goal = turns_run(session).saturating_add(turns);
        events.clear();
        repeat(py, || {
            if turns_run(session) >= goal {
                return Ok(false);
            }
            match session.client() {
                Some(_) => drop(poll(session)?),
                None => drop(session.step()),
            }
            self.pending.clear();
            events.extend(noticed(session));
            Ok(turns_run(session) < goal && !session.is_over())
        })?;
        if let Some(Ending::Failed(failure)) = session.client().and_then(|it| it.peer().ending()) {
            return Err(exception(Error::Network(failure.to_string())));
        }
        Ok(!session.is_over())
    }

    /// Keeps an online match going for a moment.
    fn poll(&mut self, py: Python<'_>) -> PyResult<()> {
        let session = opened(&mut self.session)?;
        detached(py, || poll(session).map(drop))?;
        self.events = noticed(session).collect();
        Ok(())
    }

    fn seek(&mut self, py: Python<'_>, turn: u64) -> PyResult<()> {
        let playback = opened(&mut self.session)?.playback_mut();
        let playback = playback.ok_or_else(|| only("a replay can seek"))?;
        self.events.clear();
        let turn = turn.min(playback.length());
        repeat(py, || {
            playback.step_towards(turn);
            Ok(playback.position() != turn)
        })
    }

    fn order(
        &mut self,
        seat: Option<u16>,
        verb: &str,
        units: Vec<u32>,
        details: &str,
    ) -> PyResult<()> {
        let (session, seat) = (opened(&mut self.session)?, seat.map(SeatId));
        let given = orders::give(session, seat, verb, &units, read(details)?).map_err(exception)?;
        self.pending.extend(given.into_iter().map(|command| (seat, command)));
        Ok(())
    }

    fn request(&mut self, verb: &str, details: &str) -> PyResult<()> {
        lobby::request(opened(&mut self.session)?, verb, read(details)?).map_err(exception)
    }

    fn units<'py>(&mut self, py: Python<'py>, seat: Option<u16>) -> PyResult<Bound<'py, PyTuple>> {
        arrays::units(py, &view_of(opened(&mut self.session)?, seat)?)
    }

    fn cells<'py>(
        &mut self,
        py: Python<'py>,
        seat: Option<u16>,
        layer: &str,
    ) -> PyResult<Cells<'py>> {
        arrays::cells(py, &view_of(opened(&mut self.session)?, seat)?, layer)
    }

    fn look<'py>(
        &mut self,
        py: Python<'py>,
        seat: Option<u16>,
        fact: &str,
        about: i64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let value = facts::look(opened(&mut self.session)?, seat.map(SeatId), fact, about);
        to_python(py, &value.map_err(exception)?)
    }

    fn events<'py>(&mut self, py: Python<'py>, seat: Option<u16>) -> PyResult<Bound<'py, PyAny>> {
        let view = view_of(opened(&mut self.session)?, seat)?;
        let events =
            self.events.iter().filter(|(_, bits)| seat.is_none_or(|it| bits >> it & 1 == 1));
        to_python(py, &events.map(|(it, _)| facts::event(&view, it)).collect())
    }

    fn building_refusal(
        &mut self,
        seat: Option<u16>,
        unit: &str,
        at: &str,
    ) -> PyResult<Option<String>> {
        let view = view_of(opened(&mut self.session)?, seat)?;
        facts::building_refusal(&view, unit, read(at)?).map_err(exception)
    }

    fn tell<'py>(&mut self, py: Python<'py>, fact: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &lobby::tell(opened(&mut self.session)?, fact))
    }

    fn commands<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let playback = opened(&mut self.session)?.playback();
        to_python(py, &command_columns(playback.ok_or_else(|| only("a replay lists commands"))?))
    }

    fn save_replay(&mut self, py: Python<'_>, path: PathBuf) -> PyResult<PathBuf> {
        let session = opened(&mut self.session)?;
        detached(py, move || tercio_dynamic::save_replay(session, &path))
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        let session = self.session.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let Some(closing) = session.map(Session::close) else { return Ok(()) };
        while !closing.is_done() {
            py.detach(|| std::thread::sleep(POLL_INTERVAL / 4));
            py.check_signals()?;
        }
        Ok(closing.wait().recording?)
    }
}
