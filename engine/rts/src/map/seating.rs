//! Chooses each seat's start, so that allies begin side by side.
//!
//! This decides how a match opens, so a change to its results needs a behaviour switch.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use tercio_core::SetupError;
use tercio_nav::{Cell, Distances};

use super::{Map, MapObject};
use crate::ids::MAX_SEATS;
use crate::setup::MatchSetup;
use crate::state::{Player, Players, Standing};

/// How far walks between starts are followed, in cells. It bounds the cost on the largest maps.
const LONGEST_WALK: i32 = 500;

/// What is kept between the times that waves and bots ask for the starts.
///
/// Only a map in a setup fills it, and nothing changes such a map. A clone may be changed, so it
/// starts empty.
#[derive(Default)]
pub(super) struct Cache {
    /// From each of the map's first starts to each later one.
    walks: OnceLock<Vec<Vec<i32>>>,
    /// The teams that were last asked about, and their plan.
    last: Mutex<(Vec<Option<u16>>, Vec<usize>)>,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Cache::default()
    }
}

/// The start of each seat of a match. If the map has too few, the last seats have none.
pub(crate) fn seat_starts(setup: &MatchSetup, players: &Players) -> Vec<Cell> {
    let team = |it: &Player| (it.standing != Standing::Absent).then_some(it.team_name);
    let teams: Vec<_> = players.seated().iter().map(team).collect();
    // Release 0.1 gave out the starts as if nobody had an ally.
    let mut plan =
        setup.map.starts_for(&if setup.is_v1() { vec![None; teams.len()] } else { teams });
    for (seat, player) in players.seated().iter().enumerate().take(plan.len()) {
        let Some(chosen) =
            player.start.and_then(|it| setup.map.starts().get(usize::from(it)).copied())
        else {
            continue;
        };
        match plan.iter().position(|start| *start == chosen) {
            Some(other) => plan.swap(seat, other),
            None => plan[seat] = chosen,
        }
    }
    plan
}

/// Refuses a choice of a start that the map lacks, or that another seat has made too.
pub(crate) fn check_chosen_starts(map: &Map, players: &Players) -> Result<(), SetupError> {
    let mut chosen = BTreeSet::new();
    for start in players.seated().iter().filter_map(|it| it.start) {
        let (number, count) = (usize::from(start) + 1, map.starts().len());
        if number > count {
            return Err(SetupError::new(format!(
                "a seat has chosen start {number}, but the map has {count}"
            )));
        } else if !chosen.insert(start) {
            return Err(SetupError::new(format!("two seats have chosen start {number}")));
        }
    }
    Ok(())
}

impl Map {
    /// The start of each seat, given its team, or `None` if it is empty.
    ///
    /// The seats share the map's first starts among them. A start with a number stays with its seat,
    /// and the others go to whoever makes the walks between allies shortest.
    fn starts_for(&self, teams: &[Option<u16>]) -> Vec<Cell> {
        let mut starts = self.starts();
        starts.truncate(teams.len());
        let numbered = self.of_kind(MapObject::START).filter(|it| it.number("player").is_some());
        let (seats, fixed) = (teams.len(), numbered.count());
        let pairs = (0..seats).flat_map(|b| (0..b).map(move |a| (a, b)));
        let allies: Vec<_> =
            pairs.filter(|&(a, b)| teams[a].is_some() && teams[a] == teams[b]).collect();
        if allies.is_empty() || fixed + 1 >= seats || starts.len() < seats {
            return starts;
        }
        let walks = self.seating.walks.get_or_init(|| self.measure_walks());
        let mut last = self.seating.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != teams {
            *last = (teams.to_vec(), Seating { teams, allies, walks, fixed }.best());
        }
        last.1.iter().map(|&at| starts[at]).collect()
    }

    /// A start that is out of reach counts as farther than any other, and then by the straight line.
    fn measure_walks(&self) -> Vec<Vec<i32>> {
        let (mut starts, grid) = (self.starts(), self.grid());
        starts.truncate(MAX_SEATS);
        let from = |(index, &start): (usize, &Cell)| {
            let walks = Distances::new(&grid, &[start], LONGEST_WALK);
            let far = |to: Cell| LONGEST_WALK + start.distance_squared(to).isqrt() as i32;
            starts[index..].iter().map(|&to| walks.to(to).unwrap_or_else(|| far(to))).collect()
        };
        starts.iter().enumerate().map(from).collect()
    }
}

/// The search for a plan, which lists the index of each seat's start.
struct Seating<'a> {
    teams: &'a [Option<u16>],
    allies: Vec<(usize, usize)>,
    walks: &'a [Vec<i32>],
    /// The seats below this have numbered starts.
    fixed: usize,
}

impl Seating<'_> {
    /// Trying every plan is out of reach for 30 seats, so this improves one for each start.
    fn best(&self) -> Vec<usize> {
        let as_listed = (0..self.teams.len()).collect();
        let tours = (self.fixed..self.teams.len()).map(|first| self.along_tour(first));
        let plans = [as_listed].into_iter().chain(tours).map(|plan| self.improved(plan));
        plans.min_by_key(|plan| self.cost(plan)).unwrap_or_default()
    }

    fn walk(&self, a: usize, b: usize) -> i64 {
        self.walks[a.min(b)][a.abs_diff(b)].into()
    }

    /// Walks are squared, so that no team is spread out to bring another together.
    fn cost(&self, plan: &[usize]) -> i64 {
        self.allies.iter().map(|&(a, b)| self.walk(plan[a], plan[b]).pow(2)).sum()
    }

    /// Goes from `first` to the nearest free start again and again, and seats team after team.
    fn along_tour(&self, first: usize) -> Vec<usize> {
        let mut plan: Vec<_> = (0..self.teams.len()).collect();
        let (mut seats, mut free) = (plan[self.fixed..].to_vec(), plan[self.fixed..].to_vec());
        seats.sort_by_key(|&seat| self.teams[seat]);
        let mut last = first;
        for seat in seats {
            free.sort_by_key(|&start| (self.walk(last, start), start));
            last = free.remove(0);
            plan[seat] = last;
        }
        plan
    }

    /// Swaps the starts of two seats for as long as that helps.
    fn improved(&self, mut plan: Vec<usize>) -> Vec<usize> {
        let (mut cost, mut before) = (self.cost(&plan), i64::MAX);
        while cost < before {
            before = cost;
            for (a, b) in
                (self.fixed..plan.len()).flat_map(|b| (self.fixed..b).map(move |a| (a, b)))
            {
                plan.swap(a, b);
                match self.cost(&plan) {
                    lower if lower < cost => cost = lower,
                    _ => plan.swap(a, b),
                }
            }
        }
        plan
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Angle, Dice, Fx, Offset};
    use tercio_nav::Rect;

    use super::*;
    use crate::map::Tile;

    fn with_starts(map: Map, starts: &[Cell]) -> Map {
        starts.iter().fold(map, |map, &at| map.with_object(MapObject::new(MapObject::START, at)))
    }

    /// Checks that going round `ring`, each team is met only once.
    #[track_caller]
    fn assert_in_arcs(map: &Map, ring: &[Cell], teams: &[Option<u16>]) {
        let starts = map.starts_for(teams);
        let team_at = |at| teams[starts.iter().position(|start| start == at).unwrap()];
        let met: Vec<_> = ring.iter().map(team_at).collect();
        for team in teams.iter().filter(|team| team.is_some()) {
            let ends =
                (0..met.len()).filter(|&at| met[at] == *team && met[(at + 1) % met.len()] != *team);
            assert!(ends.count() <= 1, "{teams:?} sit as {met:?}");
        }
    }

    #[test]
    fn teams_that_are_dealt_in_turn_get_arcs_of_a_generated_map() {
        for players in [3, 4, 5, 6, 8, 9, 12] {
            let map = Map::generate(players, players.into());
            for count in 1..=players {
                let teams: Vec<_> = (0..players).map(|seat| Some(seat % count)).collect();
                assert_in_arcs(&map, &map.starts(), &teams);
            }
        }
    }

    #[test]
    fn any_teams_and_empty_seats_get_arcs_in_whatever_order_the_starts_are_listed() {
        let mut dice = Dice::new(1, 0);
        for seats in (3..=16).chain([30]) {
            let place = |turn| Offset::polar(Angle::turns(turn, seats), Fx::from_int(70));
            let middle = Cell::new(80, 80).centre();
            let ring: Vec<_> = (0..seats).map(|turn| Cell::of(middle + place(turn))).collect();
            let mut listed = ring.clone();
            dice.shuffle(&mut listed);
            let map = with_starts(Map::open(160, 160), &listed);
            for count in 2..8 {
                let team = |_| (dice.below(8) > 0).then(|| 3 * dice.below(count) as u16);
                assert_in_arcs(&map, &ring, &(0..seats).map(team).collect::<Vec<_>>());
            }
        }
    }

    const CORNERS: [Cell; 4] =
        [Cell::new(10, 10), Cell::new(30, 10), Cell::new(30, 70), Cell::new(10, 70)];
    const IN_TURN: [Option<u16>; 4] = [Some(0), Some(1), Some(0), Some(1)];

    #[test]
    fn side_by_side_goes_by_the_walk() {
        let open = with_starts(Map::open(40, 120), &CORNERS);
        let starts = open.starts_for(&IN_TURN);
        assert_eq!(starts[0].y, starts[2].y);
        for length in [100, 120] {
            let wall = Rect::new(20, 0, 1, length);
            let starts = open.clone().with_tiles(wall, Tile::Cliff).starts_for(&IN_TURN);
            assert_eq!(starts[0].x, starts[2].x);
        }
    }

    #[test]
    fn numbered_starts_stay_with_their_seats_and_allies_join_them() {
        let numbered = |count| {
            let mut map = with_starts(Map::open(40, 80), &CORNERS);
            for (number, start) in (1..=count).zip(&mut map.objects) {
                *start = start.clone().with_property("player", number);
            }
            map.starts_for(&IN_TURN)
        };
        assert_eq!(numbered(4), CORNERS);
        assert_eq!(numbered(1)[0], CORNERS[0]);
        assert_eq!(numbered(1)[2], CORNERS[1]);
    }

    #[test]
    fn seats_without_allies_take_the_starts_as_they_are_listed() {
        let map = with_starts(Map::open(40, 80), &CORNERS);
        assert_eq!(map.starts_for(&[Some(3), None, None, Some(0)]), CORNERS);
    }

    #[test]
    fn added_starts_leave_no_team_farther_apart_than_the_other() {
        // A hub with three arms tempts the starts into a star.
        let arms = [Rect::new(0, 100, 240, 30), Rect::new(105, 0, 30, 130)];
        let rock = Map::open(240, 130).with_tiles(Rect::new(0, 0, 240, 130), Tile::Cliff);
        let land = arms.into_iter().fold(rock, |map, arm| map.with_tiles(arm, Tile::Ground));
        for seed in 0..8 {
            let map = land.prepared(4, seed).unwrap();
            let starts = map.starts_for(&IN_TURN);
            let walk = |seat: usize| {
                Distances::new(&map.grid(), &[starts[seat]], 999).to(starts[seat + 2]).unwrap()
            };
            let (near, far) = (walk(0).min(walk(1)), walk(0).max(walk(1)));
            assert!(far * 100 <= near * 125, "{seed}: {near} and {far}");
        }
    }

    #[test]
    fn on_prepared_terrain_everyone_has_an_ally_as_near_as_any_rival() {
        for (seed, players, count) in
            [(1, 4, 2), (2, 4, 2), (3, 6, 2), (4, 6, 3), (5, 8, 2), (6, 8, 4)]
        {
            let map = Map::open(200, 200).prepared(players, seed).unwrap();
            let teams: Vec<_> = (0..players).map(|seat| Some(seat % count)).collect();
            let starts = map.starts_for(&teams);
            for (seat, start) in starts.iter().enumerate() {
                let nearest = |is_ally: bool| {
                    let others = (0..teams.len()).filter(|&it| it != seat);
                    let chosen = others.filter(|&it| (teams[it] == teams[seat]) == is_ally);
                    chosen.map(|it| starts[it].distance_squared(*start).isqrt()).min().unwrap()
                };
                assert!(nearest(true) * 100 <= nearest(false) * 135, "{seed}: {starts:?}");
            }
        }
    }
}
