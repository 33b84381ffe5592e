//! Gives a map the starts and resources that it lacks.

mod base;
mod land;
mod neutrals;
mod starts;

use tercio_core::Dice;
use tercio_nav::Cell;

use super::{Map, MapObject, Tile};
use crate::input::InputError;
use land::Land;

pub(super) fn prepare(map: Map, players: usize, seed: u64) -> Result<Map, InputError> {
    let name = map.name.clone();
    check_footprints(&map).map_err(|cause| InputError::new(&name, cause))?;
    let mut starts = map.starts();
    starts.truncate(players);
    let drawn = starts.len();
    let lacks = |kind| map.of_kind(kind).next().is_none();
    let (lacks_mines, lacks_camps) = (lacks(MapObject::MINE), lacks(MapObject::CAMP));
    let lacks_trees = !map.bounds().cells().any(|at| map.tile(at.x, at.y) == Tile::Tree);
    if players == 0 || (drawn == players && !lacks_mines && !lacks_trees) {
        return Ok(map);
    }
    if players > usize::from(Map::MAX_PLAYERS) {
        let cause =
            format!("starts and resources are placed for at most {} players", Map::MAX_PLAYERS);
        return Err(InputError::new(name, cause).suggest("draw them on the map"));
    }

    let mut dice = Dice::new(seed, 0);
    let mut land = Land::new(map, starts.first().copied());
    let spacing =
        starts::complete(&mut land, &mut starts, players, &mut dice).ok_or_else(|| {
            InputError::new(&name, format!("the map has no room for {players} connected bases"))
                .suggest("use fewer players or a more open map")
        })?;
    for (seat, &start) in starts.iter().enumerate() {
        if seat >= drawn || lacks_mines {
            base::add_mine(&mut land, start).ok_or_else(|| no_mine(&name, start))?;
        }
    }
    for (seat, &start) in starts.iter().enumerate() {
        if seat >= drawn || lacks_mines || lacks_trees {
            base::add_trees(&mut land, start);
        }
    }
    if lacks_mines {
        neutrals::add(&mut land, &starts, spacing, lacks_camps);
    }
    Ok(land.map)
}

fn no_mine(name: &str, start: Cell) -> InputError {
    InputError::new(name, format!("there is no room for a mine near the start at {start}"))
        .suggest("use fewer players, or draw the mines on the map")
}

/// Refuses a hall or a mine that would stand on closed terrain or on another.
fn check_footprints(map: &Map) -> Result<(), String> {
    let mut free = map.grid();
    map.objects.iter().try_for_each(|object| object.claim(&mut free))
}
