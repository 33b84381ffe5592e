//! What a link is like.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::router::Router;
use crate::table::{self, ParseError};

/// The longest delay that a link may have, in milliseconds.
const MAX_DELAY_MS: f64 = 600_000.0;
/// The latest time in a trace, in milliseconds.
pub(crate) const MAX_TIME_MS: f64 = 1e13;

/// The path between one process and the network, the same in each direction. The default is ideal.
///
/// ```
/// use std::time::Duration;
/// use tercio_lab::LinkSpec;
///
/// let built = LinkSpec::default().with_delay(Duration::from_millis(40)).with_loss(0.05);
/// assert_eq!("delay=40,loss=5%".parse(), Ok(built));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkSpec {
    pub(crate) delay: Duration,
    pub(crate) jitter: Duration,
    pub(crate) loss: f64,
    pub(crate) burst: f64,
    pub(crate) duplicate: f64,
    pub(crate) reorder: f64,
    pub(crate) bits_per_second: Option<u64>,
    pub(crate) trace: Option<Arc<Trace>>,
    pub(crate) router: Option<Router>,
}

impl LinkSpec {
    /// Sets the one-way delay.
    #[must_use]
    pub fn with_delay(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    /// Puts the process behind a home router. The match's players then find each other through a
    /// meeting place in the middle of the network. A process keeps its router if its link changes.
    #[must_use]
    pub fn with_router(mut self, router: Router) -> Self {
        self.router = Some(router);
        self
    }

    /// Makes each packet earlier or later by up to this much, evenly spread.
    #[must_use]
    pub fn with_jitter(mut self, jitter: Duration) -> Self {
        self.jitter = jitter;
        self
    }

    /// Sets the share of packets that are lost, from 0 to 1.
    #[must_use]
    pub fn with_loss(mut self, share: f64) -> Self {
        self.loss = share;
        self
    }

    /// Makes losses come in runs of this many packets on average. Their share stays the same.
    #[must_use]
    pub fn with_burst(mut self, packets: f64) -> Self {
        self.burst = packets;
        self
    }

    /// Sets the share of packets that arrive twice.
    #[must_use]
    pub fn with_duplication(mut self, share: f64) -> Self {
        self.duplicate = share;
        self
    }

    /// Sets the share of packets that are held back by up to 200 ms, so that others overtake them.
    #[must_use]
    pub fn with_reordering(mut self, share: f64) -> Self {
        self.reorder = share;
        self
    }

    /// Caps the bandwidth. Each packet costs 60 bytes of headers, and a second's worth can queue.
    #[must_use]
    pub fn with_bits_per_second(mut self, rate: u64) -> Self {
        self.bits_per_second = Some(rate.max(1));
        self
    }

    /// Adds a recording's delay and loss to the link's own.
    #[must_use]
    pub fn with_trace(mut self, trace: Trace) -> Self {
        self.trace = Some(Arc::new(trace));
        self
    }

    /// Reads a list such as `delay=40,jitter=10,loss=5%`. The keys are `delay` and `jitter` in
    /// milliseconds; `loss`, `dup` and `reorder` as percentages; `burst` in packets; `rate` in
    /// kbit/s; and `trace`, whose value is handed to `open`.
    ///
    /// # Errors
    /// Names the part that is wrong, or passes on the error of `open`.
    pub fn parse_with(
        text: &str,
        mut open: impl FnMut(&str) -> Result<Trace, String>,
    ) -> Result<Self, ParseError> {
        let (mut link, mut rest) = (Self::default(), text.trim());
        while !rest.is_empty() {
            let (part, after) = rest.split_at(part_end(rest));
            let wrong = |cause: String| ParseError(format!("in the link {text:?}: {cause}"));
            let (key, value) =
                part.split_once('=').ok_or_else(|| wrong(format!("{part:?} is not KEY=VALUE")))?;
            link = link
                .with_part(&key.trim().to_ascii_lowercase(), value.trim(), &mut open)
                .map_err(wrong)?;
            rest = after.trim_start_matches(',').trim_start();
        }
        Ok(link)
    }

    fn with_part(
        self,
        key: &str,
        value: &str,
        open: &mut impl FnMut(&str) -> Result<Trace, String>,
    ) -> Result<Self, String> {
        let number = |unit: &str, least: f64, most: f64| {
            let digits = value.to_ascii_lowercase();
            let parsed = digits.strip_suffix(unit).unwrap_or(&digits).trim().parse().ok();
            let wrong = format!("{key} is {value:?}; it must be {least} to {most} {unit}");
            parsed.filter(|number| (least..=most).contains(number)).ok_or(wrong)
        };
        let time = || number("ms", 0.0, MAX_DELAY_MS).map(|ms| Duration::from_secs_f64(ms / 1e3));
        let share = || match number("%", 0.0, 100.0)? {
            percent if value.ends_with('%') || percent == 0.0 => Ok(percent / 100.0),
            _ => Err(format!("{key} is {value:?}; write it as a percentage, such as 5%")),
        };
        Ok(match key {
            "delay" => self.with_delay(time()?),
            "jitter" => self.with_jitter(time()?),
            "loss" => self.with_loss(share()?),
            "burst" => self.with_burst(number("packets", 1.0, 1e4)?),
            "dup" => self.with_duplication(share()?),
            "reorder" => self.with_reordering(share()?),
            "rate" => self.with_bits_per_second((number("kbit/s", 1.0, 1e8)? * 1e3) as u64),
            "router" => self.with_router(match value.to_ascii_lowercase().as_str() {
                "ordinary" => Router::Ordinary,
                "symmetric" => Router::Symmetric,
                _ => return Err(format!("router is {value:?}; it must be ordinary or symmetric")),
            }),
            "trace" => self.with_trace(open(value)?),
            _ => {
                return Err(format!(
                    "{key:?} is none of delay, jitter, loss, burst, dup, reorder, rate, router, trace"
                ));
            }
        })
    }
}

/// Where the first part of a list ends. A comma that no `KEY=` follows belongs to a file's name.
fn part_end(list: &str) -> usize {
    let starts_part = |rest: &str| {
        let key = rest.split_once('=').map(|(key, _)| key.trim());
        rest.trim().is_empty()
            || key.is_some_and(|key| key.chars().all(|char| char.is_ascii_alphabetic()))
    };
    list.match_indices(',')
        .map(|(at, _)| at)
        .find(|at| starts_part(&list[at + 1..]))
        .unwrap_or(list.len())
}

impl FromStr for LinkSpec {
    type Err = ParseError;

    /// As [`parse_with`](Self::parse_with), without traces.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse_with(text, |_| Err("a trace needs LinkSpec::parse_with or with_trace".into()))
    }
}

/// A recording of a real link. It loops at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// From each time on, the delay of a packet, or `None` if it is lost. All in microseconds.
    rows: Vec<(u64, Option<u64>)>,
}

impl Trace {
    /// Reads CSV with the columns `time_ms`, `delay_ms` and `lost`.
    ///
    /// # Errors
    /// Names the first line that is wrong.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut rows: Vec<(u64, _)> = Vec::new();
        for row in table::read(text, ["time_ms", "delay_ms", "lost"])? {
            let time = (row.number(0, MAX_TIME_MS)? * 1e3) as u64;
            if rows.last().is_some_and(|(earlier, _)| *earlier > time) {
                return Err(row.error("its time is before that of the row above"));
            }
            let delay = match row.text(2).to_ascii_lowercase().as_str() {
                "true" | "yes" => None,
                "" | "false" | "no" => Some(row.number(1, MAX_DELAY_MS)?),
                _ if row.number(2, 1.0)? > 0.0 => None,
                _ => Some(row.number(1, MAX_DELAY_MS)?),
            };
            rows.push((time, delay.map(|ms| (ms * 1e3) as u64)));
        }
        let start = rows[0].0;
        rows.iter_mut().for_each(|(time, _)| *time -= start);
        Ok(Self { rows })
    }

    /// The delay of a packet that is sent at this time, or `None` if it is lost.
    pub(crate) fn delay_at(&self, micros: u64) -> Option<u64> {
        let last = self.rows[self.rows.len() - 1].0;
        let mean_step = last / (self.rows.len() as u64 - 1).max(1);
        let time = micros % (last + mean_step).max(1);
        self.rows[self.rows.partition_point(|(at, _)| *at <= time) - 1].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_link_is_named() {
        for (text, cause) in [
            ("delay=-1", "delay is \"-1\""),
            ("loss=0.05", "as a percentage"),
            ("loss=101%", "0 to 100"),
            ("delay=nan", "delay is"),
            ("lag=4", "\"lag\" is none of"),
            ("40", "not KEY=VALUE"),
            ("router=cisco", "ordinary or symmetric"),
        ] {
            let error = text.parse::<LinkSpec>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert_eq!(" Delay = 40ms, LOSS=0 ,".parse::<LinkSpec>(), "delay=40".parse());
    }

    #[test]
    fn a_trace_holds_each_row_until_the_next_and_loops() {
        let trace = Trace::parse("time_ms,delay_ms,lost\n0,10,0\n100,20.5,0\n400,,1\n").unwrap();
        let at = |ms: u64| trace.delay_at(ms * 1_000);
        assert_eq!(
            [at(99), at(100), at(399), at(400), at(600)],
            [Some(10_000), Some(20_500), Some(20_500), None, Some(10_000)]
        );
        let saved = "\u{feff}My link\r\nLost;Time_ms;Delay_ms\r\n0;0;10\r\n;;\r\n0;100;\"20,5\"\r\nTRUE;400;\r\n";
        assert_eq!(Trace::parse(saved), Ok(trace));
        let error = Trace::parse("time_ms,delay_ms,lost\n5,1,0\n4,1,0").unwrap_err();
        assert!(error.to_string().starts_with("line 3"), "{error}");
        for doubtful in
            ["time_ms;delay_ms;lost\n1.005;1;0", "time_ms,delay_ms,lost\n0,1,0\n#N/A,1,0"]
        {
            assert!(Trace::parse(doubtful).is_err(), "{doubtful}");
        }
    }
}
