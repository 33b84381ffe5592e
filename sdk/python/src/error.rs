//! Crossing into Python: its values, its exceptions and its lock.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::create_exception;
use pyo3::exceptions::{PyConnectionError, PyOSError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use tercio_dynamic::{Error, Result, Value};

create_exception!(tercio, StateError, PyRuntimeError, "The match cannot do that now.");
create_exception!(tercio, NetworkError, PyConnectionError, "The other side refused, or is gone.");

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(text) => PyValueError::new_err(text),
        Error::File(text) => PyOSError::new_err(text),
        Error::State(text) => StateError::new_err(text),
        Error::Network(text) => NetworkError::new_err(text),
    }
}

/// Runs the engine while other Python threads run. A panic becomes an ordinary exception.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    match py.detach(|| catch_unwind(AssertUnwindSafe(work))) {
        Ok(result) => result.map_err(exception),
        Err(_) => Err(PyRuntimeError::new_err("a bug in Tercio; standard error says where")),
    }
}

/// Calls `work` for as long as it gives true, unless Ctrl-C comes first.
pub fn repeat(py: Python<'_>, mut work: impl FnMut() -> Result<bool> + Send) -> PyResult<()> {
    while detached(py, &mut work)? {
        py.check_signals()?;
    }
    Ok(())
}

/// Reads JSON that the Python half has written.
pub fn read<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let value = json.parse().map_err(Error::input);
    value.and_then(tercio_dynamic::read).map_err(exception)
}

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

pub fn warn(py: Python<'_>, warnings: &[String]) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings.iter().try_for_each(|it| PyErr::warn(py, &category, &CString::new(&**it)?, 2))
}
