//! A view as NumPy arrays.

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tercio::rts::{UnitColumns, View};

pub type Cells<'py> = Bound<'py, PyArray2<u8>>;

/// The fields of `tercio.Units`, in order.
pub fn units<'py>(py: Python<'py>, view: &View<'_>) -> PyResult<Bound<'py, PyTuple>> {
    let mut units = UnitColumns::default();
    units.read(view, 1.0);
    let shape = [units.ids.len(), 2];
    let arrays = (
        units.ids.into_pyarray(py),
        units.kinds.into_pyarray(py),
        units.owners.into_pyarray(py),
        units.positions.into_flattened().into_pyarray(py).reshape(shape)?,
        units.facings.into_pyarray(py),
        units.health.into_pyarray(py),
        units.max_health.into_pyarray(py),
        units.flags.into_pyarray(py),
    );
    arrays.into_pyobject(py)
}

/// The layer `terrain`, `fog` or `levels`, by row and column.
pub fn cells<'py>(py: Python<'py>, view: &View<'_>, layer: &str) -> PyResult<Cells<'py>> {
    let shape = [view.map().height(), view.map().width()].map(|it| it as usize);
    tercio_dynamic::facts::cells(view, layer).into_pyarray(py).reshape(shape)
}
