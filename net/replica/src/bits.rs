//! Streams of bits, with Exp-Golomb codes so that small numbers take few.

/// Bits, the lowest of each byte first.
#[derive(Clone, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    len: usize,
}

impl BitWriter {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn bit(&mut self, bit: bool) {
        self.bits(bit.into(), 1);
    }

    /// Appends the low `count` bits of `value`.
    pub fn bits(&mut self, mut value: u64, mut count: usize) {
        while count > 0 {
            let used = self.len % 8;
            if used == 0 {
                self.bytes.push(0);
            }
            let taken = count.min(8 - used);
            self.bytes[self.len / 8] |= ((value & ((1 << taken) - 1)) as u8) << used;
            (value, count, self.len) = (value >> taken, count - taken, self.len + taken);
        }
    }

    /// A number below 2<sup>62</sup>: 0 takes one bit, 1 and 2 take three, and so on.
    pub fn number(&mut self, value: u64) {
        let width = (value + 1).ilog2() as usize;
        self.bits(1 << width, width + 1);
        self.bits(value + 1, width);
    }

    /// A number that is seldom near 0: its low `plain` bits go as they are.
    pub fn wide(&mut self, value: u64, plain: usize) {
        self.bits(value, plain);
        self.number(value >> plain);
    }

    pub fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63) as u64);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.bits((*byte).into(), 8));
    }

    pub fn append(&mut self, other: &Self) {
        let (whole, rest) = other.bytes.split_at(other.len / 8);
        self.bytes(whole);
        rest.iter().for_each(|byte| self.bits((*byte).into(), other.len % 8));
    }
}

/// The bits that [`BitWriter::number`] takes.
pub(crate) fn number_size(value: u64) -> usize {
    2 * (value + 1).ilog2() as usize + 1
}

/// Reads what a [`BitWriter`] wrote. Each method gives `None` where the bytes end.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    /// No number that is read has more bits than this, so sums and products of a few cannot
    /// overflow.
    const MAX_WIDTH: usize = 44;

    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn bit(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
        self.at += 1;
        Some(bit == 1)
    }

    pub fn bits(&mut self, count: usize) -> Option<u64> {
        (0..count).try_fold(0, |value, place| Some(value | u64::from(self.bit()?) << place))
    }

    pub fn number(&mut self) -> Option<u64> {
        self.wide(0)
    }

    pub fn wide(&mut self, plain: usize) -> Option<u64> {
        let (low, mut width) = (self.bits(plain)?, 0);
        while !self.bit()? {
            width += 1;
            if width + plain >= Self::MAX_WIDTH {
                return None;
            }
        }
        Some(((1 << width | self.bits(width)?) - 1) << plain | low)
    }

    pub fn signed(&mut self) -> Option<i64> {
        self.number().map(|folded| (folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// A number that counts things, of which there may be up to `limit`.
    pub fn count(&mut self, limit: usize) -> Option<usize> {
        usize::try_from(self.number()?).ok().filter(|count| *count <= limit)
    }

    pub fn bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        (0..count).map(|_| self.bits(8).map(|byte| byte as u8)).collect()
    }
}
