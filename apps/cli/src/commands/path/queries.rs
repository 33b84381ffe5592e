//! Reads the `.scen` files of the Moving AI Lab's benchmarks.

use std::path::Path;

use tercio::nav::Cell;
use tercio::rts::{InputError, Map};

use crate::failure::{Failure, Result};
use crate::files;

const LIMIT_BYTES: u64 = 256 << 20;
const COLUMNS: &str =
    "a row is: bucket, map, width, height, start x, start y, goal x, goal y, length";

pub struct Query {
    pub line: u32,
    pub start: Cell,
    pub goal: Cell,
    /// The shortest length according to the file.
    pub length: f64,
}

pub fn read(path: &Path, map: &Map) -> Result<Vec<Query>> {
    let text = files::read_text(path, LIMIT_BYTES)?;
    let mut lines = text.lines().zip(1..).filter(|(row, _)| !row.trim().is_empty()).peekable();
    let fault = |line, cause: String| {
        Failure::input(InputError::new(path.to_string_lossy(), cause).at_line(line))
    };
    if let Some((row, line)) =
        lines.next_if(|(row, _)| row.trim().to_lowercase().starts_with("version"))
        && row.split_whitespace().nth(1).and_then(|number| number.parse().ok()) != Some(1.0)
    {
        return Err(fault(
            line,
            format!("expected `version 1` or `version 1.0`, not `{}`", row.trim()),
        ));
    }
    let queries =
        lines.map(|(row, line)| query(row, line, map).map_err(|cause| fault(line, cause)));
    let queries = queries.collect::<Result<Vec<_>>>()?;
    if queries.is_empty() {
        return Err(Failure::file(path, format_args!("it holds no queries; {COLUMNS}")));
    }
    Ok(queries)
}

/// Reads a row from its end, since the map's path may hold spaces.
fn query(row: &str, line: u32, map: &Map) -> std::result::Result<Query, String> {
    let words: Vec<_> = row.split_whitespace().collect();
    let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = words[..] else {
        return Err(format!("expected 9 columns, not {}; {COLUMNS}", words.len()));
    };
    let whole = |word: &str| {
        word.parse::<i32>().map_err(|_| format!("`{word}` is not a whole number; {COLUMNS}"))
    };
    let cell = |x, y| match Cell::new(whole(x)?, whole(y)?) {
        cell if map.bounds().contains(cell) => Ok(cell),
        cell => Err(format!("{cell} lies outside the {} x {} map", map.width(), map.height())),
    };
    if (whole(width)?, whole(height)?) != (map.width(), map.height()) {
        let (name, across, down) = (map.name(), map.width(), map.height());
        return Err(format!(
            "the row is for a {width} x {height} map, but {name} is {across} x {down}"
        ));
    }
    let stated = length.parse().ok().filter(|length: &f64| length.is_finite());
    let length = stated.ok_or_else(|| format!("`{length}` is not a length such as 12.34"))?;
    Ok(Query { line, start: cell(start_x, start_y)?, goal: cell(goal_x, goal_y)?, length })
}
