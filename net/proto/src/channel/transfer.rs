//! Moves a snapshot over the stream in chunks, so that it neither blocks the stream nor is copied
//! whole for each reader.

use std::sync::Arc;

use crate::wire::Message;

const CHUNK_BYTES: usize = 32 << 10;
const IN_FLIGHT_BYTES: usize = 8 * CHUNK_BYTES;

pub(crate) struct Upload {
    bytes: Arc<[u8]>,
    sent: usize,
}

impl Upload {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        Self { bytes, sent: 0 }
    }

    /// The chunks that may follow once `received` bytes have arrived.
    pub fn chunks(&mut self, received: u64) -> impl Iterator<Item = Message> {
        let received = received.min(self.sent as u64) as usize;
        let due = self.sent..(received + IN_FLIGHT_BYTES).clamp(self.sent, self.bytes.len());
        self.sent = due.end;
        self.bytes[due].chunks(CHUNK_BYTES).map(|chunk| Message::Chunk(chunk.to_vec()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_done(&self) -> bool {
        self.sent == self.bytes.len()
    }
}

pub(crate) struct Download {
    bytes: Vec<u8>,
    size: u64,
}

impl Download {
    pub fn new(size: u64) -> Self {
        Self { bytes: Vec::new(), size }
    }

    /// Adds a chunk, and returns its acknowledgement.
    pub fn add(&mut self, chunk: &[u8]) -> Message {
        let room = self.size - self.bytes.len() as u64;
        self.bytes.extend_from_slice(&chunk[..room.min(chunk.len() as u64) as usize]);
        Message::ChunkAck(self.bytes.len() as u64)
    }

    pub fn is_done(&self) -> bool {
        self.bytes.len() as u64 == self.size
    }

    pub fn received_bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn finish(self) -> Arc<[u8]> {
        self.bytes.into()
    }
}
