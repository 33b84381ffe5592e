//! All that a thin client knows of a match, and each frame that it makes of that.

use std::sync::Arc;

use tercio_core::{Replicated, Runner, SeatId, SetupError, Sight, Viewer, decode, decode_named};
use tercio_proto::{MatchConfig, SUBTICKS, ThinClock, ThinFrame, ThinInput, Time};

use super::decoder::{Decoder, Update};
use super::prediction::Prediction;
use super::reorder::{Arrival, ReorderBuffer};
use super::timeline::Timeline;
use super::track::{DrawParams, Track};
use crate::motion::fine;
use crate::options::SyncOptions;
use crate::packet::Notice;
use crate::rates::GrantedRates;

/// Notices beyond this many that wait for their moment are dropped.
const MAX_NOTICES: usize = 1 << 16;

pub(crate) struct Scene<S: Replicated> {
    options: SyncOptions,
    granted: GrantedRates,
    viewer: Viewer,
    /// The replica, until there is something to show in it.
    blank: Option<Runner<S>>,
    stream: Option<Stream<S>>,
    prediction: Option<Prediction<S>>,
}

/// What holds for one connection to the referee.
struct Stream<S: Replicated> {
    number: u64,
    reorder: ReorderBuffer,
    decoder: Decoder,
    timeline: Timeline,
    tracks: Vec<Track<S::Entity>>,
    notices: Vec<Notice>,
    /// The tick of the first update that followed a whole state, and whether it has been reached.
    whole_at: Option<u64>,
    is_whole: bool,
    /// Whether the replica lacks more than motion.
    has_changed: bool,
    is_acknowledged: bool,
}

impl<S: Replicated> Scene<S> {
    pub fn new(
        config: &MatchConfig,
        seat: Option<SeatId>,
        options: SyncOptions,
    ) -> Result<Self, SetupError> {
        let (header, settings) = (config.header(), config.settings());
        header.check_game(S::GAME)?;
        let setup: S::Setup = decode_named(header.setup()).map_err(|error| {
            SetupError::unsupported(format!("the setup does not decode: {error}"))
        })?;
        let (replica, start) = (S::puppet(&setup, header.start())?, header.start().clone());
        let granted = GrantedRates::grant(&options.requested, header, settings, S::PRECISION);
        let spectator =
            if settings.spectators_see_all { Viewer::Omniscient } else { Viewer::Public };
        let smoothing = granted.subticks(options.smoothing_ms);
        Ok(Self {
            options,
            granted,
            viewer: seat.map_or(spectator, Viewer::Seat),
            blank: Some(Runner::from_state(
                replica,
                Arc::new(setup),
                start,
                header.ticks_per_turn(),
            )),
            stream: None,
            prediction: seat
                .filter(|_| options.predicts)
                .map(|seat| Prediction::new(seat, smoothing)),
        })
    }

    pub fn send_rate(&self) -> u32 {
        self.granted.send_rate
    }

    fn style(&self) -> DrawParams {
        DrawParams {
            interpolates: self.granted.order == 0,
            interval: self.granted.interval as i64 * SUBTICKS,
            reach: self.stream.as_ref().map_or(0, |stream| stream.timeline.reach()),
            is_still: self.stream.as_ref().is_some_and(|stream| stream.timeline.is_still),
            top_speed: fine(S::TOP_SPEED),
            convergence: self.options.convergence,
            convergence_time: self.granted.subticks(self.options.convergence_ms),
        }
    }

    pub fn take(&mut self, input: ThinInput) {
        match (input, &mut self.stream, &mut self.prediction) {
            (ThinInput::Stream(number), stream, prediction) => {
                *stream = Some(Stream::new(number, self.granted, &self.options));
                prediction.iter_mut().for_each(Prediction::forget_entity);
            }
            (ThinInput::Packet { bytes, time, arrived, items_run }, Some(stream), _) => {
                stream.reorder.push(Arrival { bytes, time, moment: arrived, items_run });
            }
            (ThinInput::Given { item, tick, is_input, bytes }, _, Some(prediction)) => {
                prediction.note_given(item, tick, is_input, &bytes);
            }
            _ => {}
        }
    }

    fn take_packets(&mut self, now: Time) {
        let style = self.style();
        let Some(stream) = &mut self.stream else { return };
        while let Some(arrival) = stream.reorder.pop(stream.decoder.newest(), now) {
            let Some(update) = stream.decoder.take(&arrival.bytes, arrival.time) else { continue };
            if let Some(prediction) = &mut self.prediction {
                for (slot, version) in &update.records {
                    prediction.note_record(*slot, version.as_ref(), arrival.items_run);
                }
            }
            stream.timeline.note_update(update.head.tick, arrival.moment);
            stream.add(update, &style);
        }
    }

    /// Until a stream has brought a whole state, the replica stays as it was.
    pub fn draw(
        &mut self,
        now: Time,
        clock: Option<&ThinClock>,
        replica: &mut Option<Runner<S>>,
        events: &mut Vec<S::Event>,
    ) -> ThinFrame {
        self.take_packets(now);
        let (style, mut frame) = (self.style(), ThinFrame::default());
        let Some(stream) = &mut self.stream else { return frame };
        if !std::mem::replace(&mut stream.is_acknowledged, true) {
            frame.feedback = Some((stream.number, stream.decoder.feedback(self.options.requested)));
        }
        let stall = stream.timeline.run(now, clock);
        let Some(moment) = stream.timeline.drawn else { return frame };
        stream.advance(moment, &style);
        if !stream.is_whole {
            return frame;
        }
        *replica = replica.take().or(self.blank.take());
        let Some(replica) = replica else { return frame };
        let horizon = clock.filter(|clock| !clock.is_over).map(|clock| clock.horizon);
        if let Some(prediction) = &mut self.prediction {
            prediction.run(replica, horizon, &style, events);
            frame.corrections = std::mem::take(&mut prediction.corrections);
            frame.is_predicting = prediction.is_active();
        }
        self.show(replica, moment, horizon, events);
        ThinFrame { drawn: Some(moment), stall_micros: stall, ..frame }
    }

    fn show(
        &mut self,
        replica: &mut Runner<S>,
        moment: i64,
        horizon: Option<i64>,
        events: &mut Vec<S::Event>,
    ) {
        let (style, ticks) = (self.style(), (moment / SUBTICKS) as u64);
        let Some(stream) = &mut self.stream else { return };
        let own = self.prediction.as_ref().and_then(|prediction| prediction.drawn(horizon));
        let predictor =
            if let Viewer::Seat(seat) = self.viewer { own.is_some().then_some(seat) } else { None };
        let due = stream.notices.extract_if(.., |notice| notice.tick <= ticks);
        let confirmed =
            due.filter_map(|notice| decode::<S::Notice>(&notice.bytes).ok()).map(Into::into);
        events.extend(
            confirmed.filter(|it| predictor.is_none_or(|seat| !S::shows_at_once(it, seat))),
        );

        let tracks = stream.tracks.iter().enumerate();
        let mut entities: Vec<_> =
            tracks.filter_map(|(slot, it)| it.drawn(slot, moment, &style)).collect();
        if let Some(own) = own {
            match entities.binary_search_by_key(&own.id.slot(), |it| it.id.slot()) {
                Ok(place) => entities[place] = own,
                Err(place) => entities.insert(place, own),
            }
        }
        let mut sight = Sight::new(ticks, self.viewer, entities);
        sight.has_changed = std::mem::take(&mut stream.has_changed) || predictor.is_some();
        let setup = replica.setup().clone();
        replica.state_mut().mirror(&setup, &sight);
        replica.show_ticks(ticks);
    }
}

impl<S: Replicated> Stream<S> {
    fn new(number: u64, granted: GrantedRates, options: &SyncOptions) -> Self {
        Self {
            number,
            reorder: ReorderBuffer::default(),
            decoder: Decoder::new(S::PRECISION, granted.order),
            timeline: Timeline::new(granted, options.compensation),
            tracks: Vec::new(),
            notices: Vec::new(),
            is_whole: false,
            has_changed: true,
            is_acknowledged: false,
            whole_at: None,
        }
    }

    fn add(&mut self, update: Update, style: &DrawParams) {
        let (tick, moment) = (update.head.tick, self.timeline.drawn.unwrap_or(0));
        for (slot, version) in update.records {
            if slot >= self.tracks.len() {
                self.tracks.resize_with(slot + 1, Track::default);
            }
            self.has_changed |= self.tracks[slot].add(tick, version, moment, style);
        }
        self.notices.extend(update.notices);
        self.notices.truncate(MAX_NOTICES);
        self.whole_at = self.whole_at.or(update.head.is_whole.then_some(tick));
        self.is_acknowledged = false;
    }

    fn advance(&mut self, moment: i64, style: &DrawParams) {
        for track in &mut self.tracks {
            self.has_changed |= track.advance(moment, style);
        }
        self.is_whole |= self.whole_at.is_some_and(|tick| tick as i64 * SUBTICKS <= moment);
    }
}
