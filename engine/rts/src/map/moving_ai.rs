//! Reads the `.map` files of the Moving AI Lab's benchmarks, which may go on with a block of levels.

use super::{Map, Tile};
use crate::input::InputError;

const HEADER: &str = "a .map file starts with the lines `type octile`, `height H`, `width W` and `map`, \
    and a Tiled map with `<` or `{`";

/// A block of rows, with a letter for each cell.
struct Block<T> {
    name: &'static str,
    /// What a letter stands for.
    noun: &'static str,
    read: fn(char) -> Option<T>,
    advice: &'static str,
}

const TERRAIN: Block<Tile> = Block {
    name: "map",
    noun: "terrain",
    read: Tile::from_letter,
    advice: "use . or G for ground, S for shallows, W for water, T for trees, @ or O for cliffs, R for ramps",
};

const LEVELS: Block<u8> = Block {
    name: "block of levels",
    noun: "level",
    read: |letter| if letter == '.' { Some(0) } else { letter.to_digit(16).map(|it| it as u8) },
    advice: "use . or 0 for the lowest level, then 1 to 9, then A to F",
};

pub(super) fn parse(file: &str, text: &str) -> Result<Map, InputError> {
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let mut lines = lines.peekable();
    let (width, height, line) = header(file, &mut lines)?;
    let mut map =
        Map::new(width, height, TERRAIN.read_rows(file, &mut lines, [width, height], line)?);
    let mut last = TERRAIN.name;
    if let Some((_, line)) = lines.next_if(|(line, _)| starts_levels(line)) {
        map.set_levels(LEVELS.read_rows(file, &mut lines, [width, height], line)?);
        last = LEVELS.name;
    }
    if let Some((row, number)) = lines.next() {
        let cause = format!("the {last} has more rows than its height of {height}");
        let error = InputError::new(file, cause).at_line(number);
        return Err(error.suggest_nearest(&row.chars().take(20).collect::<String>(), ["levels"]));
    }
    Ok(map)
}

pub(super) fn starts_levels(line: &str) -> bool {
    line.eq_ignore_ascii_case("levels")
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

impl<T> Block<T> {
    /// Reads the rows that follow the line `last_line`.
    fn read_rows<'a>(
        &self,
        file: &str,
        lines: &mut impl Iterator<Item = (&'a str, u32)>,
        [width, height]: [i32; 2],
        mut last_line: u32,
    ) -> Result<Vec<T>, InputError> {
        let mut cells = Vec::new();
        for found in 0..height {
            let Some((row, number)) = lines.next().filter(|(row, _)| !starts_levels(row)) else {
                let name = self.name;
                let cause =
                    format!("the {name} ends after {found} rows, but its height is {height}");
                return Err(InputError::new(file, cause).at_line(last_line));
            };
            self.read_row(file, row, width as usize, &mut cells)
                .map_err(|error| error.at_line(number))?;
            last_line = number;
        }
        Ok(cells)
    }

    fn read_row(
        &self,
        file: &str,
        row: &str,
        width: usize,
        cells: &mut Vec<T>,
    ) -> Result<(), InputError> {
        for (x, letter) in row.chars().take(width).enumerate() {
            cells.push((self.read)(letter).ok_or_else(|| {
                let cause = format!("`{letter}` in column {} is no {}", x + 1, self.noun);
                InputError::new(file, cause).suggest(self.advice)
            })?);
        }
        match row.chars().count() {
            found if found == width => Ok(()),
            found => Err(InputError::new(
                file,
                format!("the row has {found} cells, but the width is {width}"),
            )),
        }
    }
}
