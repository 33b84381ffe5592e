//! Armies and incomes over time.

use tercio::{Header, SeatId};

use super::canvas::{Canvas, LETTER_WIDTH, mix};
use super::{FAINT_INK, INK, Image, PAPER, seat_colour};
use crate::game::rts;
use crate::player_stats::PlayerStats;
use crate::text;

/// Game seconds, and how each player stood then.
type Sample = (f64, Vec<(SeatId, PlayerStats)>);

/// Income is averaged over this many seconds, since loads come in one by one.
const INCOME_WINDOW: f64 = 60.0;
const LEFT: f32 = 62.0;
const RIGHT: f32 = 28.0;

pub fn plot(history: &[Sample], header: &Header, width: u32) -> Image {
    let height = (width * 2 / 3).max(300);
    let mut canvas = Canvas::new(width, height);
    let (names, factions) = (header.start().seats(), rts::factions(header));
    let faction = |seat: SeatId| factions.get(seat.index()).map(|it| format!(" {it}"));
    let seats = history[0]
        .1
        .iter()
        .map(|&(seat, _)| (seat, names[seat.index()].name(), faction(seat).unwrap_or_default()));
    canvas.legend((LEFT, 12.0), &seats.collect::<Vec<_>>());

    let army = |at: usize, player: usize| history[at].1[player].1.army_value as f64;
    let income = |at: usize, player: usize| {
        let before = &history[history[..at]
            .partition_point(|sample| sample.0 < history[at].0 - INCOME_WINDOW)
            .min(at.saturating_sub(1))];
        let gathered = |sample: &Sample| {
            (sample.1[player].1.tally.gold_gathered + sample.1[player].1.tally.lumber_gathered)
                as f64
        };
        (gathered(&history[at]) - gathered(before)) * 60.0
            / (history[at].0 - before.0).max(INCOME_WINDOW)
    };
    let tall = (height as f32 - 44.0) / 2.0;
    panel(&mut canvas, history, "Army: what the soldiers cost", (40.0, tall), army);
    panel(&mut canvas, history, "Income: gold and lumber a minute", (40.0 + tall, tall), income);
    canvas.0
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|lead| lead * power)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}

fn panel(
    canvas: &mut Canvas,
    history: &[Sample],
    title: &str,
    (top, tall): (f32, f32),
    value: impl Fn(usize, usize) -> f64,
) {
    let (players, end) = (&history[0].1, history[history.len() - 1].0.max(1.0));
    let most = (0..history.len()).flat_map(|at| (0..players.len()).map(move |player| (at, player)));
    let most = most.map(|(at, player)| value(at, player)).fold(1.0, f64::max);
    let step = round_step(most / 5.0);
    let (lines, right, bottom) = ((most / step).ceil(), canvas.width() - RIGHT, top + tall - 30.0);
    let x = |seconds: f64| LEFT + (right - LEFT) * (seconds / end) as f32;
    let y = |amount: f64| bottom - (tall - 58.0) * (amount / step / lines) as f32;

    canvas.write((LEFT, top + 2.0), title, INK);
    for amount in (0..=lines as u32).map(|line| f64::from(line) * step) {
        let label = if step >= 1000.0 && amount > 0.0 {
            format!("{}k", amount / 1000.0)
        } else {
            amount.to_string()
        };
        canvas.block((LEFT, y(amount).round()), (right - LEFT, 1.0), mix(PAPER, INK, 0.14), 1.0);
        canvas.write(
            (LEFT - 8.0 - LETTER_WIDTH * label.len() as f32, y(amount) - 8.0),
            &label,
            FAINT_INK,
        );
    }
    let rough = end / f64::from((right - LEFT) / 80.0);
    let interval = if rough > 20.0 { 60.0 * round_step(rough / 60.0) } else { round_step(rough) };
    for seconds in (0..=(end / interval) as u32).map(|mark| f64::from(mark) * interval) {
        let label = text::clock(seconds);
        canvas.write(
            (x(seconds) - LETTER_WIDTH * label.len() as f32 / 2.0, bottom + 6.0),
            &label,
            FAINT_INK,
        );
    }
    for (player, &(seat, _)) in players.iter().enumerate() {
        let curve: Vec<_> =
            (0..history.len()).map(|at| (x(history[at].0), y(value(at, player)))).collect();
        let area = [&curve[..], &[(right, bottom), (LEFT, bottom)]].concat();
        canvas.polygon(&area, seat_colour(seat), 0.24 / players.len() as f32);
        canvas.line(&curve, 2.0, seat_colour(seat));
    }
}
