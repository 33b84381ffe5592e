//! The framing of a file: a magic number, then tagged and checksummed chunks.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use serde::Deserialize;

use crate::error::{ReadError, Result, misuse};

/// As in PNG, the high bit and the line endings are changed by a transfer in text mode, which
/// reveals it.
pub(crate) const MAGIC: [u8; 8] = *b"\x89TRC\r\n\x1a\n";
/// The most that a chunk, or all of its blobs once inflated, may hold.
pub(crate) const MAX_BYTES: usize = 64 << 20;

/// A reader must know a tag that starts with a capital, and may skip any other.
pub(crate) type Tag = [u8; 4];

pub(crate) const HEAD: Tag = *b"HEAD";
pub(crate) const TURN: Tag = *b"TURN";
pub(crate) const HASH: Tag = *b"HASH";
pub(crate) const DONE: Tag = *b"DONE";
pub(crate) const SNAP: Tag = *b"snap";

pub(crate) fn write(sink: &mut impl Write, tag: Tag, payload: &[u8]) -> io::Result<()> {
    if payload.len() > MAX_BYTES {
        return Err(misuse(format_args!(
            "a chunk of {} bytes is above the limit of 64 MiB",
            payload.len()
        )));
    }
    let head = [tag, (payload.len() as u32).to_le_bytes()];
    let head = head.as_flattened();
    sink.write_all(&[head, &crc(head), payload, &crc(payload)].concat())
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// Reads the chunks that this release knows, and checks the others as it passes them.
pub(crate) struct ChunkReader<R> {
    source: R,
    /// Where the next chunk starts.
    offset: u64,
    /// The payloads of snapshots, kept until they fill `snapshot_budget` bytes.
    pub(crate) snapshots: Vec<Vec<u8>>,
    pub(crate) snapshot_budget: usize,
}

impl<R: Read> ChunkReader<R> {
    pub(crate) fn open(mut source: R) -> Result<Self> {
        let mut magic = Vec::new();
        source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if magic == MAGIC {
            Ok(Self {
                source,
                offset: MAGIC.len() as u64,
                snapshots: Vec::new(),
                snapshot_budget: 0,
            })
        } else if MAGIC.starts_with(&magic) {
            Err(ReadError::Cut)
        } else if magic.windows(3).any(|letters| letters == b"TRC") {
            Err(ReadError::damaged("its first bytes are changed; was it copied as text?"))
        } else {
            Err(ReadError::damaged("it does not start as a Tercio replay does"))
        }
    }

    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    pub(crate) fn next(&mut self) -> Result<(Tag, Vec<u8>)> {
        loop {
            let (tag, payload) = self.any()?;
            if [HEAD, TURN, HASH, DONE].contains(&tag) {
                return Ok((tag, payload));
            } else if tag == SNAP && payload.len() + size_of::<Vec<u8>>() <= self.snapshot_budget {
                self.snapshot_budget -= payload.len() + size_of::<Vec<u8>>();
                self.snapshots.push(payload);
            } else if tag[0].is_ascii_uppercase() {
                return Err(ReadError::newer(format_args!(
                    "it needs the chunk {}",
                    tag.escape_ascii()
                )));
            }
        }
    }

    pub(crate) fn expect_end(&mut self) -> Result<()> {
        match self.source.by_ref().take(1).read_to_end(&mut Vec::new())? {
            0 => Ok(()),
            _ => Err(ReadError::damaged(format_args!(
                "bytes follow its end at byte {}",
                self.offset
            ))),
        }
    }

    /// Reads a chunk with any tag. The length has its own checksum, because a corrupted length
    /// would otherwise look like a cut file.
    fn any(&mut self) -> Result<(Tag, Vec<u8>)> {
        let mut words = [[0; 4]; 3];
        self.source.read_exact(words.as_flattened_mut())?;
        let [tag, length, head_crc] = words;
        let offset = self.offset;
        let damaged = |what| ReadError::damaged(format_args!("the chunk at byte {offset} {what}"));
        if crc([tag, length].as_flattened()) != head_crc {
            return Err(damaged("has a header that fails its checksum"));
        }
        let length = u64::from(u32::from_le_bytes(length));
        if length > MAX_BYTES as u64 {
            return Err(damaged("is above the limit of 64 MiB"));
        }
        let (mut payload, mut payload_crc) = (Vec::new(), [0; 4]);
        if (self.source.by_ref().take(length).read_to_end(&mut payload)? as u64) < length {
            return Err(ReadError::Cut);
        }
        self.source.read_exact(&mut payload_crc)?;
        if crc(&payload) != payload_crc {
            return Err(damaged("fails its checksum"));
        }
        self.offset += 16 + length;
        Ok((tag, payload))
    }
}

/// Appends a blob: its length, then its bytes, deflated if that is shorter.
pub(crate) fn put_blob(payload: &mut Vec<u8>, bytes: &[u8]) {
    put_blob_from(payload, bytes, Effort::Lasting);
}

/// Setting up the compressor costs more than a short blob could save. This is the least that is tried.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Lasting = 64,
    /// For a journal's frequent chunks, which are packed again in the end.
    Passing = 2_048,
}

pub(crate) fn put_blob_from(payload: &mut Vec<u8>, bytes: &[u8], effort: Effort) {
    let deflated =
        (bytes.len() >= effort as usize).then(|| miniz_oxide::deflate::compress_to_vec(bytes, 6));
    let stored =
        deflated.as_deref().filter(|deflated| deflated.len() < bytes.len()).unwrap_or(bytes);
    tercio_core::encode_into(&(bytes.len() as u64, stored.len() as u64), payload);
    payload.extend_from_slice(stored);
}

/// What is left to read of a payload or blob.
pub(crate) struct Cursor<'a>(pub(crate) &'a [u8]);

impl<'a> Cursor<'a> {
    pub(crate) fn value<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|error| match error {
            postcard::Error::SerdeDeCustom => ReadError::newer("it holds an unknown kind of entry"),
            _ => malformed(),
        })?;
        self.0 = rest;
        Ok(value)
    }

    pub(crate) fn bytes(&mut self, length: u64) -> Result<&'a [u8]> {
        let length = usize::try_from(length).map_err(|_| malformed())?;
        self.0.split_off(..length).ok_or_else(malformed)
    }

    pub(crate) fn blob(&mut self, limit_bytes: usize) -> Result<Cow<'a, [u8]>> {
        let (length, stored_length): (u64, u64) = self.value()?;
        let stored = self.bytes(stored_length)?;
        if length > limit_bytes as u64 {
            return Err(ReadError::damaged(format_args!(
                "a part of {length} bytes is above its limit of {limit_bytes}"
            )));
        } else if length == stored_length {
            return Ok(stored.into());
        }
        let inflated = miniz_oxide::inflate::decompress_to_vec_with_limit(stored, length as usize);
        inflated
            .ok()
            .filter(|bytes| bytes.len() as u64 == length)
            .map(Cow::Owned)
            .ok_or_else(malformed)
    }

    pub(crate) fn expect_end(&self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(malformed()) }
    }
}

pub(crate) fn malformed() -> ReadError {
    ReadError::damaged("a chunk's content is malformed")
}
