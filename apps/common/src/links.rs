//! Reading a simulated link, with the trace file that it may name.

use std::path::Path;

use tercio::lab::{LinkSpec, Trace};

use crate::failure::{Failure, Result};
use crate::files;

pub const MAX_TRACE_BYTES: u64 = 256 << 20;

pub fn parse(text: &str) -> Result<LinkSpec> {
    let open = |name: &str| {
        let path = Path::new(name);
        let text = files::read_text(path, MAX_TRACE_BYTES);
        let trace =
            text.and_then(|text| Trace::parse(&text).map_err(|error| Failure::file(path, error)));
        trace.map_err(|failure| failure.message().to_owned())
    };
    LinkSpec::parse_with(text, open).map_err(Failure::input)
}
