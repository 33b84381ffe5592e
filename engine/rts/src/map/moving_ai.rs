//! Reads the `.map` files of the Moving AI Lab's benchmarks.

use super::{Map, Tile};
use crate::input::InputError;

const HEADER: &str = "a .map file starts with the lines `type octile`, `height H`, `width W` and `map`, \
    and a Tiled map with `<` or `{`";

pub(super) fn parse(file: &str, text: &str) -> Result<Map, InputError> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let (width, height, mut last_line) = header(file, &mut lines)?;
    let mut tiles = Vec::new();
    for found in 0..height {
        let Some((row, number)) = lines.next() else {
            let cause = format!("the map ends after {found} rows, but its height is {height}");
            return Err(InputError::new(file, cause).at_line(last_line));
        };
        read_row(file, row, width as usize, &mut tiles).map_err(|error| error.at_line(number))?;
        last_line = number;
    }
    if let Some((_, number)) = lines.next() {
        let cause = format!("the map has more rows than its height of {height}");
        return Err(InputError::new(file, cause).at_line(number));
    }
    Ok(Map::new(width, height, tiles))
}

/// The width, the height and the number of the line `map`.
fn header<'a>(
    file: &str,
    lines: &mut impl Iterator<Item = (&'a str, u32)>,
) -> Result<(i32, i32, u32), InputError> {
    let mut sides = [None, None];
    for (line, number) in lines {
        let fault = |cause: String| InputError::new(file, cause).at_line(number);
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let key = key.chars().take(20).collect::<String>().to_lowercase();
        match (key.as_str(), value.trim()) {
            ("type", value) if value.eq_ignore_ascii_case("octile") => {}
            ("type", value) => {
                return Err(fault(format!("the type must be `octile`, not `{value}`")));
            }
            ("width" | "height", value) => {
                let side = value.parse().ok().filter(|side| (1..=Map::MAX_SIDE).contains(side));
                let most = Map::MAX_SIDE;
                let cause =
                    || format!("the {key} must be a whole number from 1 to {most}, not `{value}`");
                if sides[usize::from(key == "height")]
                    .replace(side.ok_or_else(|| fault(cause()))?)
                    .is_some()
                {
                    return Err(fault(format!("the {key} is given twice")));
                }
            }
            ("map", "") => {
                let [Some(width), Some(height)] = sides else {
                    let missing = if sides[0].is_none() { "width" } else { "height" };
                    return Err(fault(format!("the {missing} is missing")).suggest(HEADER));
                };
                return Ok((width, height, number));
            }
            _ => {
                let error = fault(format!("`{key}` is not a header line")).suggest(HEADER);
                return Err(error.suggest_nearest(&key, ["type", "height", "width", "map"]));
            }
        }
    }
    Err(InputError::new(file, "the file holds no map").suggest(HEADER))
}

fn read_row(file: &str, row: &str, width: usize, tiles: &mut Vec<Tile>) -> Result<(), InputError> {
    for (x, letter) in row.chars().take(width).enumerate() {
        tiles.push(Tile::from_letter(letter).ok_or_else(|| {
            InputError::new(file, format!("`{letter}` in column {} is no terrain", x + 1))
                .suggest("use . or G for ground, S for shallows, W for water, T for trees, @ or O for cliffs")
        })?);
    }
    match row.chars().count() {
        cells if cells == width => Ok(()),
        cells => Err(InputError::new(
            file,
            format!("the row has {cells} cells, but the width is {width}"),
        )),
    }
}
