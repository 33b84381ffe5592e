//! Decodes the tile numbers of a layer, never taking more than its size.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::node::Node;
use crate::input::InputError;

/// The `count` numbers in `node`, stored as the attributes of `format` say.
pub(super) fn decode(node: &Node, format: &Node, count: usize) -> Result<Vec<u32>, InputError> {
    let numbers = match format.get("encoding").map(str::to_lowercase).as_deref() {
        Some("base64") => from_base64(node, format.get("compression"), count)?,
        None if node.text.trim().is_empty() => {
            node.all("tile").map(|tile| tile.number("gid", Some(0))).collect::<Result<_, _>>()?
        }
        None | Some("csv") => {
            let words = node.text.split([',', '\n']).map(str::trim).filter(|word| !word.is_empty());
            let number = |word: &str| {
                word.strip_suffix(".0").unwrap_or(word).parse().map_err(|_| {
                    node.fault(format!("`{word}` in the layer's data is not a tile's number"))
                })
            };
            words.take(count + 1).map(number).collect::<Result<_, _>>()?
        }
        Some(other) => return Err(unknown(format, "encoding", other)),
    };
    match numbers.len() {
        found if found < count => {
            Err(node.fault(format!("the layer has {found} tiles, but {count} cells")))
        }
        found if found > count => {
            Err(node.fault(format!("the layer has more tiles than its {count} cells")))
        }
        _ => Ok(numbers),
    }
}

fn from_base64(
    node: &Node,
    compression: Option<&str>,
    count: usize,
) -> Result<Vec<u32>, InputError> {
    let damaged = |error: io::Error| node.fault(format!("the layer's data is damaged: {error}"));
    let letters: Vec<u8> = node.text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = STANDARD.decode(letters).map_err(io::Error::other).map_err(damaged)?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression.map(str::to_lowercase).as_deref() {
        None => Box::new(packed),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(packed)),
        Some("zstd") => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed)
                .map_err(io::Error::other)
                .map_err(damaged)?,
        ),
        Some(other) => return Err(unknown(node, "compression", other)),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn unknown(node: &Node, what: &str, name: &str) -> InputError {
    node.fault(format!("unknown {what} `{name}`")).suggest("set the map's tile layer format to CSV")
}
