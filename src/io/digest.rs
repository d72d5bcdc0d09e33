//! Hashes of content, by which a rerun knows what is unchanged.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::bytes::ByteStream;
use crate::stop::Stop;

/// The start of a stream, or all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    pub bytes: u64,
    /// XXH3-128 in hexadecimal.
    pub hash: String,
    /// The stream ended there.
    pub ended: bool,
}

impl Digest {
    /// Whether `stream` holds what was digested. Returns the meter that has passed over it.
    pub fn verify(&self, stream: impl Read, interrupt: &Stop) -> Option<Meter> {
        let meter = Meter::new(true);
        // One byte more shows whether a stream that had ended has grown.
        let mut stream = stream.take(self.bytes.saturating_add(self.ended.into()));
        let mut buffer = vec![0; self.bytes.clamp(1, 1 << 18) as usize];
        while !interrupt.is_set() {
            match stream.read(&mut buffer) {
                Ok(0) => {
                    return (Self { ended: self.ended, ..meter.digest() } == *self)
                        .then_some(meter);
                }
                Ok(read) => meter.add(&buffer[..read]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(_) => break,
            }
        }
        None
    }
}

/// A hash of some options, which is the same in every run and every release.
pub fn fingerprint(value: &impl Serialize) -> String {
    hash_of(&serde_json::to_vec(value).unwrap_or_default())
}

pub(crate) fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

struct Passed {
    bytes: u64,
    hasher: Option<XxHash3_128>,
    ended: bool,
}

/// Counts, and may hash, the bytes that pass. Clones watch the same stream.
#[derive(Clone)]
pub struct Meter(Arc<Mutex<Passed>>);

impl Meter {
    pub fn new(hashes: bool) -> Self {
        Self(Arc::new(Mutex::new(Passed {
            bytes: 0,
            hasher: hashes.then(XxHash3_128::new),
            ended: false,
        })))
    }

    pub fn over(&self, stream: ByteStream) -> ByteStream {
        Box::new(Metered { stream, meter: self.clone() })
    }

    pub fn add(&self, bytes: &[u8]) {
        let mut passed = self.passed();
        passed.bytes += bytes.len() as u64;
        if let Some(hasher) = &mut passed.hasher {
            hasher.write(bytes);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.passed().bytes
    }

    pub fn digest(&self) -> Digest {
        let passed = self.passed();
        let hash = passed.hasher.as_ref().map(|hasher| format!("{:032x}", hasher.finish_128()));
        Digest { bytes: passed.bytes, hash: hash.unwrap_or_default(), ended: passed.ended }
    }

    fn passed(&self) -> MutexGuard<'_, Passed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Metered {
    stream: ByteStream,
    meter: Meter,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // An end is final, even if the file grows or a terminal has more to say.
        if buffer.is_empty() || self.meter.passed().ended {
            return Ok(0);
        }
        let read = self.stream.read(buffer)?;
        self.meter.add(&buffer[..read]);
        self.meter.passed().ended = read == 0;
        Ok(read)
    }
}
