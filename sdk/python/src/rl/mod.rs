//! Matches as environments for reinforcement learning. `docs/rl.md` describes the spaces.

mod action;
mod env;
mod game;
mod nearest;
mod observation;
mod side;

use std::sync::{Mutex, PoisonError};

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rayon::prelude::*;
use tercio_dynamic::{Error, Result};

use self::action::ACTIONS;
use self::env::{Env, Report};
use self::game::{Options, Source};
use self::observation::FEATURES;
use crate::arrays::{self, Cells};
use crate::error::{detached, exception, read, warn};

const MAX_ENVS: usize = 65_536;
const MAX_THREADS: usize = 1_024;

/// Many environments of one kind, which step together.
#[pyclass(module = "tercio._native")]
pub struct Batch {
    source: Source,
    /// The lock only makes the class `Sync`. Every method has it by `&mut`.
    envs: Mutex<Vec<Env>>,
    /// With `None`, the caller's thread does the work.
    threads: Option<rayon::ThreadPool>,
    /// The environments, the seats that agents play, and the rows of each.
    #[pyo3(get)]
    shape: [usize; 3],
    #[pyo3(get)]
    seats: Vec<u16>,
}

impl Batch {
    fn env(&mut self, index: usize) -> PyResult<&Env> {
        let envs = self.envs.get_mut().unwrap_or_else(PoisonError::into_inner);
        envs.get(index).ok_or_else(|| exception(Error::input("there is no such environment")))
    }

    /// Calls `change` for each environment, and then observes it.
    fn run<'py>(
        &mut self,
        py: Python<'py>,
        change: impl Fn(usize, &mut Env, &Source) -> Result<()> + Sync + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let ([count, seats, rows], source) = (self.shape, &self.source);
        let (threads, envs) =
            (&self.threads, self.envs.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut features = vec![[0.0; FEATURES]; count * seats * rows];
        let mut masks = vec![[0; ACTIONS]; count * seats * rows];
        let outputs = features.chunks_mut(seats * rows).zip(masks.chunks_mut(seats * rows));
        let jobs: Vec<_> = envs.iter_mut().zip(outputs).enumerate().collect();
        let work =
            |(index, (env, (features, masks))): (usize, (&mut Env, (&mut [_], &mut [_])))| {
                change(index, env, source).map(|()| env.observe(features, masks))
            };
        detached(py, || match threads {
            Some(pool) => pool.install(|| jobs.into_par_iter().try_for_each(work)),
            None => jobs.into_iter().try_for_each(work),
        })?;
        let reports: Vec<Report> = envs.iter().flat_map(Env::reports).collect();
        let by_seat = [count, seats];
        let arrays = (
            features.into_flattened().into_pyarray(py).reshape([count, seats, rows, FEATURES])?,
            masks.into_flattened().into_pyarray(py).reshape([count, seats, rows, ACTIONS])?,
            reports
                .iter()
                .map(|it| it.reward)
                .collect::<Vec<_>>()
                .into_pyarray(py)
                .reshape(by_seat)?,
            envs.iter().map(Env::is_terminated).collect::<Vec<_>>().into_pyarray(py),
            envs.iter().map(Env::is_truncated).collect::<Vec<_>>().into_pyarray(py),
            reports
                .iter()
                .map(|it| it.result)
                .collect::<Vec<_>>()
                .into_pyarray(py)
                .reshape(by_seat)?,
        );
        arrays.into_pyobject(py)
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, count: usize, threads: usize, options: &str) -> PyResult<Self> {
        if !(1..=MAX_ENVS).contains(&count) || !(1..=MAX_THREADS).contains(&threads) {
            let limits =
                format!("a batch has 1 to {MAX_ENVS} environments and 1 to {MAX_THREADS} threads");
            return Err(exception(Error::Input(limits)));
        }
        let options = read::<Options>(options)?;
        let source = detached(py, || Source::new(options))?;
        warn(py, &source.warnings)?;
        let mut envs = Vec::new();
        for seed in 0..count as u64 {
            envs.push(detached(py, || Env::new(&source, seed))?);
            py.check_signals()?;
        }
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads.min(count)).build();
        let threads = (threads.min(count) > 1).then(pool).transpose().map_err(Error::input);
        Ok(Self {
            shape: [count, source.agents.len(), source.rows],
            seats: source.agents.iter().map(|seat| seat.0).collect(),
            threads: threads.map_err(exception)?,
            envs: Mutex::new(envs),
            source,
        })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seeds: Vec<u64>) -> PyResult<Bound<'py, PyTuple>> {
        if seeds.len() != self.shape[0] {
            return Err(exception(Error::input("give a seed for each environment")));
        }
        self.run(py, |index, env, source| Env::new(source, seeds[index]).map(|new| *env = new))
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray3<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let known =
            |&action: &i64| u8::try_from(action).ok().filter(|&it| usize::from(it) < ACTIONS);
        let numbers: Option<Vec<u8>> = actions.as_array().iter().map(known).collect();
        let Some(numbers) = numbers.filter(|_| actions.shape() == self.shape) else {
            let (last, shape) = (ACTIONS - 1, self.shape);
            let wanted = format!("actions are numbers from 0 to {last}, in the shape {shape:?}");
            return Err(exception(Error::Input(wanted)));
        };
        let each = self.shape[1] * self.shape[2];
        self.run(py, |index, env, source| env.step(source, &numbers[index * each..][..each]))
    }

    fn units<'py>(&mut self, py: Python<'py>, env: usize) -> PyResult<Bound<'py, PyTuple>> {
        arrays::units(py, &self.env(env)?.view())
    }

    fn cells<'py>(&mut self, py: Python<'py>, env: usize, layer: &str) -> PyResult<Cells<'py>> {
        arrays::cells(py, &self.env(env)?.view(), layer)
    }
}
