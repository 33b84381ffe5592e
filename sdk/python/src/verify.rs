//! Verifying a replay.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use tercio::replay::{PublicKey, Verifier};
use tercio::rts::Rts;
use tercio_dynamic::{Error, verification};

use crate::error::{detached, exception, repeat, to_python};

/// How long the engine runs between two looks for Ctrl-C.
const SLICE: Duration = Duration::from_millis(20);

/// Opens a file, or raises what Python's `open` would.
pub fn open(path: &Path) -> PyResult<BufReader<File>> {
    let raise = |error: std::io::Error| {
        PyOSError::new_err((error.raw_os_error(), error.to_string(), path.as_os_str().to_owned()))
    };
    File::open(path).map(BufReader::new).map_err(raise)
}

#[pyfunction]
pub fn verify<'py>(
    py: Python<'py>,
    path: PathBuf,
    signer: Option<&str>,
    seconds: Option<f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let signer = signer.map(str::parse::<PublicKey>).transpose().map_err(Error::input);
    let budget = seconds.map(Duration::try_from_secs_f64).transpose().map_err(Error::input);
    let mut verifier = Verifier::new().with_signer(signer.map_err(exception)?);
    if let Some(budget) = budget.map_err(exception)? {
        verifier = verifier.with_time_budget(budget);
    }
    let file = open(&path)?;
    let mut run = detached(py, || verifier.begin::<Rts, _>(file).map_err(Error::input))?;
    repeat(py, || {
        let until = Instant::now() + SLICE;
        while run.step().map_err(Error::input)? {
            if Instant::now() > until {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    to_python(py, &verification(&run.finish()))
}
