//! `tercio replay render`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use tercio::nav::Rect;
use tercio::replay::Playback;
use tercio::rts::Rts;
use tercio::{Runner, SeatId};

use super::Moment;
use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, GameName, Playable};
use crate::output::Output;
use crate::picture::{self, Animation, Framing, Image, Stamp};
use crate::player_stats::PlayerStats;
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

    /// Replace the file at --out even if it is not a picture of this match
    #[arg(long)]
    overwrite: bool,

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

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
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
    if !args.plot {
        return super::with_playback!(E, &args.file, out, draw(args, is_film, out));
    }
    let (GameName::Rts, source) = super::source(&args.file)? else {
        return Err(Failure::input("--plot is of armies and economies, which only the RTS has"));
    };
    let mut playback = super::open::<Rts<E>>(&args.file, source, out)?;
    let end = args.moment.position(&playback)?;
    let path = still(args, &Stamp::of(&playback), out, || plot(args, &mut playback, end))?;
    done(&path, 1, &mut playback, out)
}

fn draw<G: Playable>(
    mut playback: Playback<G>,
    args: &Args,
    is_film: bool,
    out: &Output,
) -> Result<Status> {
    let end = args.moment.position(&playback)?;
    let (path, frames) = if is_film {
        film(args, &mut playback, end, out)?
    } else {
        let mut paint = painter(args, &playback)?;
        let path = still(args, &Stamp::of(&playback), out, || {
            playback.seek(end);
            paint(playback.runner())
        })?;
        (path, 1)
    };
    done(&path, frames, &mut playback, out)
}

fn still(
    args: &Args,
    stamp: &Stamp,
    out: &Output,
    paint: impl FnOnce() -> Image,
) -> Result<PathBuf> {
    let _spinner = out.progress(None, "turns");
    let image = paint();
    write(args, stamp, |sink| stamp.write_png(image, sink))
}

fn write(
    args: &Args,
    stamp: &Stamp,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PathBuf> {
    super::write(&args.out, args.overwrite || stamp.is_on(&args.out), fill)
}

fn done(
    path: &Path,
    frames: u64,
    playback: &mut Playback<impl Playable>,
    out: &Output,
) -> Result<Status> {
    let record = json!({ "file": path.to_string_lossy(), "frames": frames });
    out.emit(&record, || format!("Wrote {}: {}", text::path(path), text::count(frames, "frame")));
    Ok(super::soundness(playback, out))
}

fn painter<G: Playable>(
    args: &Args,
    playback: &Playback<G>,
) -> Result<impl FnMut(&Runner<G>) -> Image + use<G>> {
    let seats = playback.header().start().seats().len();
    if args.player.is_some_and(|seat| usize::from(seat) >= seats) {
        return Err(Failure::input(format_args!(
            "--player must be below {seats}, the number of seats"
        )));
    }
    let framing = Framing { area: args.area, size: args.size, seat: args.player.map(SeatId) };
    G::painter(playback.runner().setup(), framing)
}

fn film(
    args: &Args,
    playback: &mut Playback<impl Playable>,
    end: u64,
    out: &Output,
) -> Result<(PathBuf, u64)> {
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
    let (mut paint, bar) = (painter(args, playback)?, out.progress(Some(frames), "frames"));
    let stamp = Stamp::of(playback);
    let path = write(args, &stamp, |sink| {
        let mut film = Animation::new(sink, &stamp, stride as f64 * turn_seconds / speed);
        for frame in bar.wrap_iter(0..frames) {
            playback.seek((first + frame * stride).min(end));
            film.add(&paint(playback.runner()), frame + 1 == frames)?;
        }
        film.finish()
    })?;
    Ok((path, frames))
}

fn plot(args: &Args, playback: &mut Playback<Rts<impl CustomGame>>, end: u64) -> Image {
    let points = PLOT_POINTS.min(end).max(1);
    let sample = |point: u64| {
        playback.seek(end * point / points);
        (super::seconds_at(playback, playback.position()), PlayerStats::of_all(playback.runner()))
    };
    let history: Vec<_> = (0..=points).map(sample).collect();
    picture::plot(&history, playback.header(), args.size)
}
