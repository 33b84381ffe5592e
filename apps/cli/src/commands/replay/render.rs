//! `tercio replay render`.

use std::io;
use std::path::PathBuf;

use serde_json::json;
use tercio::SeatId;
use tercio::nav::Rect;
use tercio::replay::Playback;

use super::Moment;
use crate::failure::{Failure, Result, Status};
use crate::game::Game;
use crate::output::Output;
use crate::picture::{self, Film, Painter};
use crate::standing::Standing;
use crate::text;

/// The frames of a film unless `--speed` is given, and the most that it may have.
const USUAL_FRAMES: u64 = 240;
const MAX_FRAMES: u64 = 10_000;
/// The frames a second to aim for.
const FRAME_RATE: f64 = 10.0;
const PLOT_POINTS: u64 = 300;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,

    /// A .png for one moment or a plot, or a .gif for the match up to that moment
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    moment: Moment,

    /// Plot each player's army and income over time
    #[arg(long, conflicts_with_all = ["player", "area", "speed", "from"])]
    plot: bool,

    /// Show only what this player sees
    #[arg(long, value_name = "SEAT")]
    player: Option<u16>,

    /// The cells to show [default: all the land]
    #[arg(long, value_name = "X,Y,W,H", value_parser = area)]
    area: Option<Rect>,

    /// The length of the picture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 900, value_parser = clap::value_parser!(u32).range(320..=4096))]
    size: u32,

    /// Where a GIF starts, as seconds or M:SS
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = super::game_time)]
    from: f64,

    /// A GIF's game seconds per second [default: whatever makes it last 24 s, and at least 1]
    #[arg(long, value_name = "X", value_parser = crate::match_options::speed_permille)]
    speed: Option<u32>,
}

fn area(text: &str) -> std::result::Result<Rect, String> {
    match text
        .split(',')
        .map(|part| part.trim().parse().ok())
        .collect::<Option<Vec<_>>>()
        .as_deref()
    {
        Some(&[x, y, width, height]) => Ok(Rect::new(x, y, width, height)),
        _ => Err("give the left column, top row, width and height, such as 40,30,80,45".into()),
    }
}

pub fn run(args: &Args, out: &Output) -> Result<Status> {
    let is_film = match args.out.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" => false,
        Some(ending) if ending == "gif" && !args.plot => true,
        _ => {
            return Err(Failure::file(
                &args.out,
                "the name must end in .png, or in .gif for a film",
            ));
        }
    };
    let mut playback = super::open(&args.file, out)?;
    let end = args.moment.position(&playback)?;
    let frames = if is_film {
        film(args, &mut playback, end, out)?
    } else {
        let _spinner = out.progress(None, "turns");
        let image = if args.plot {
            plot(args, &mut playback, end)
        } else {
            playback.seek(end);
            painter(args, &playback)?.paint(playback.runner())
        };
        super::write(&args.out, |sink| {
            sink.write_all(&image.encode_png().map_err(io::Error::other)?)
        })?;
        1
    };
    let record = json!({ "file": args.out.to_string_lossy(), "frames": frames });
    out.emit(&record, || {
        format!("Wrote {}: {}", text::path(&args.out), text::count(frames, "frame"))
    });
    Ok(super::soundness(&mut playback, out))
}

fn painter(args: &Args, playback: &Playback<Game>) -> Result<Painter> {
    let (map, seats) = (playback.runner().setup().map(), playback.header().start().seats().len());
    if args.player.is_some_and(|seat| usize::from(seat) >= seats) {
        return Err(Failure::input(format_args!(
            "--player must be below {seats}, the number of seats"
        )));
    }
    let area = args.area.map_or_else(|| picture::land(map), |area| area.intersection(map.bounds()));
    if area.is_empty() {
        return Err(Failure::input(format_args!(
            "--area holds no cell of the {} x {} map",
            map.width(),
            map.height()
        )));
    }
    Ok(Painter::new(area, args.size, args.player.map(SeatId)))
}

fn film(args: &Args, playback: &mut Playback<Game>, end: u64, out: &Output) -> Result<u64> {
    let first = super::position_at(playback, args.from);
    let turns =
        end.checked_sub(first).ok_or_else(|| Failure::input("--from lies after the film's end"))?;
    let turn_seconds = super::seconds_at(playback, 1);
    let speed = args.speed.map_or_else(
        || (turns as f64 * turn_seconds * FRAME_RATE / USUAL_FRAMES as f64).max(1.0),
        |permille| f64::from(permille) / 1000.0,
    );
    let stride = (speed / FRAME_RATE / turn_seconds).round().max(1.0) as u64;
    let frames = turns.div_ceil(stride) + 1;
    if frames > MAX_FRAMES {
        return Err(Failure::input(format_args!(
            "that makes {frames} frames, and the limit is {MAX_FRAMES}; raise --speed"
        )));
    }
    let (mut painter, bar) = (painter(args, playback)?, out.progress(Some(frames), "frames"));
    super::write(&args.out, |sink| {
        let mut film = Film::new(sink, stride as f64 * turn_seconds / speed);
        for frame in bar.wrap_iter(0..frames) {
            playback.seek((first + frame * stride).min(end));
            film.add(&painter.paint(playback.runner()), frame + 1 == frames)?;
        }
        film.finish()
    })?;
    Ok(frames)
}

fn plot(args: &Args, playback: &mut Playback<Game>, end: u64) -> picture::Image {
    let points = PLOT_POINTS.min(end).max(1);
    let sample = |point: u64| {
        playback.seek(end * point / points);
        (super::seconds_at(playback, playback.position()), Standing::of_all(playback.runner()))
    };
    let history: Vec<_> = (0..=points).map(sample).collect();
    picture::plot(&history, playback.header().start(), args.size)
}
