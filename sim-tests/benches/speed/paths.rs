//! Exact path queries on the Moving AI maps, beside the `grid_pathfinding` crate.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use tercio::nav::{Cell, Ground, Pathfinder, Search};
use tercio::rts::Map;

pub const WARCRAFT: &[&str] =
    &["losttemple", "gnollwood", "battleground", "duskwood", "bootybay", "icecrown"];
pub const STARCRAFT: &[&str] = &["BigGameHunters", "Aftershock", "IceFloes", "TheFrozenSea"];

/// Means over all the queries of some maps.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathTimes {
    /// `Pathfinder::find`, which `tercio path` runs.
    pub exact_us: f64,
    /// `Ground::route`, which matches run: no preparation, and the path is also pulled tight.
    pub route_us: f64,
    /// `grid_pathfinding` at the better of its two settings, giving waypoints only.
    pub peer_us: f64,
    /// `Pathfinder::new`, for each map.
    pub prepare_ms: f64,
}

/// Times every `stride`th query of the named maps in `folder`, or returns `None` if one is missing.
pub fn measure(folder: &Path, names: &[&str], stride: usize) -> Option<PathTimes> {
    let (mut seconds, mut count) = ([0.0; 5], 0);
    for name in names {
        let map = Map::parse(name, &fs::read(folder.join(format!("{name}.map"))).ok()?).ok()?;
        let scen = fs::read_to_string(folder.join(format!("{name}.map.scen"))).ok()?;
        let queries: Vec<_> = scen.lines().filter_map(query).step_by(stride).collect();
        seconds.iter_mut().zip(time_map(&map, &queries)).for_each(|(sum, spent)| *sum += spent);
        count += queries.len();
    }
    let [prepare, exact, route, peer, pruning_peer] = seconds;
    let mean_us = |seconds: f64| seconds * 1e6 / count as f64;
    Some(PathTimes {
        exact_us: mean_us(exact),
        route_us: mean_us(route),
        peer_us: mean_us(peer.min(pruning_peer)),
        prepare_ms: prepare * 1e3 / names.len() as f64,
    })
}

fn query(row: &str) -> Option<(Cell, Cell)> {
    let mut numbers = row.split_whitespace().skip(4).map(|word| word.parse().ok());
    let mut cell = || Some(Cell::new(numbers.next()??, numbers.next()??));
    Some((cell()?, cell()?))
}

fn time_map(map: &Map, queries: &[(Cell, Cell)]) -> [f64; 5] {
    let (grid, mut search, mut route) = (map.grid(), Search::default(), Vec::new());
    let began = Instant::now();
    let finder = Pathfinder::new(&grid);
    let prepare = began.elapsed().as_secs_f64();
    let exact =
        time(queries, |start, goal| black_box(finder.find(&mut search, start, goal)).is_some());
    let ground = Ground::new(&grid, 1);
    let routes = time(queries, |start, goal| {
        ground.route(&mut search, 1, start.centre(), goal.centre(), &mut route);
        route.last() == Some(&goal.centre())
    });
    let [plain, pruning] = [false, true].map(|improved_pruning| {
        let peer = peer_grid(map, improved_pruning);
        let point = |cell: Cell| Point::new(cell.x, cell.y);
        time(queries, |start, goal| {
            black_box(peer.get_waypoints_single_goal(point(start), point(goal), false)).is_some()
        })
    });
    [prepare, exact, routes, plain, pruning]
}

fn time(queries: &[(Cell, Cell)], mut solve: impl FnMut(Cell, Cell) -> bool) -> f64 {
    let began = Instant::now();
    assert!(queries.iter().all(|&(start, goal)| solve(start, goal)), "a query went unsolved");
    began.elapsed().as_secs_f64()
}

fn peer_grid(map: &Map, improved_pruning: bool) -> PathingGrid {
    let mut peer = PathingGrid::new(map.width() as usize, map.height() as usize, true);
    for Cell { x, y } in map.bounds().cells() {
        peer.grid.set(x, y, !map.tile(x, y).is_walkable());
    }
    peer.improved_pruning = improved_pruning;
    peer.initialize();
    peer.generate_components();
    peer
}
