//! Files, on disk or in memory.

use std::ffi::c_char;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::boundary::{inputs, optional_text, read, slice};
use crate::status::{Fault, Result, TERCIO_ERROR_FILE, bad_argument};

/// A file on disk, or its bytes in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioFile {
    /// Its sizeof.
    pub size: u32,
    /// Where it is. With `data`, this only names it in messages and may be NULL.
    pub path: *const c_char,
    /// Its bytes, or NULL to read them from `path`.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub length: usize,
}

inputs!(TercioFile);

pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub data: Option<&'a [u8]>,
}

impl<'a> Source<'a> {
    pub unsafe fn new(file: *const TercioFile, name: &'a str) -> Result<Self> {
        let file = read(file, name)?;
        let (path, data) =
            (optional_text(file.path, "path")?, slice(file.data, file.length, "data")?);
        let data = (!file.data.is_null()).then_some(data);
        if path.is_none() && data.is_none() {
            return Err(bad_argument(format_args!("`{name}` has neither a path nor data")));
        }
        Ok(Self { name: path.unwrap_or(name), data })
    }

    /// A stream that outlives the call.
    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match self.data {
            Some(data) => Box::new(io::Cursor::new(data.to_vec())),
            None => Box::new(open(self.name.as_ref()).map_err(trouble_with(self.name))?),
        })
    }

    pub fn bytes(&self, limit: usize) -> Result<Vec<u8>> {
        read_up_to(self.open()?, limit).map_err(trouble_with(self.name))
    }
}

/// Opens a regular file. A pipe or a device might never answer.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

pub(crate) fn read_up_to(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {limit} bytes")));
    }
    Ok(bytes)
}

pub(crate) fn trouble_with(file: impl Display) -> impl FnOnce(io::Error) -> Fault {
    move |error| TERCIO_ERROR_FILE.because(format_args!("{file}: {error}"))
}
