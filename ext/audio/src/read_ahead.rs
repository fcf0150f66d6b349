//! Decoding ahead of a sound card, on a thread of its own.
//!
//! The card's thread has a few milliseconds for each buffer. Decoders allocate, and reopening a file
//! for a loop or playing a dense chord takes too long, so that thread only takes finished frames from
//! a lock-free ring. Each voice has its own ring: mixing ahead instead would delay every new sound.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use kira::Frame;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::clip::Stream;
use crate::{Error, RATE, Result};

pub const BLOCK_FRAMES: usize = 256;
/// At the sound's own speed. It is still more than two of the card's buffers at the highest.
const SECONDS_AHEAD: f64 = 0.4;
/// Decoded by `play` itself, so that the sound starts with the card's next buffer.
const SECONDS_AT_FIRST: f64 = 0.03;
const REST: Duration = Duration::from_millis(10);

struct Block {
    rate: u32,
    count: usize,
    frames: [Frame; BLOCK_FRAMES],
}

/// The decoding end of a ring.
struct Job {
    stream: Box<dyn Stream>,
    ring: Producer<Block>,
    decoded: Vec<Frame>,
    /// How many of `decoded` are in the ring already.
    sent: usize,
}

impl Job {
    /// False once the stream has ended, or its voice has.
    fn send(&mut self, most_blocks: usize) -> bool {
        for _ in 0..most_blocks.min(self.ring.slots()) {
            if self.sent == self.decoded.len() && !self.decode() {
                return false;
            }
            let count = (self.decoded.len() - self.sent).min(BLOCK_FRAMES);
            let mut block = Block { rate: self.stream.rate(), count, frames: [Frame::ZERO; BLOCK_FRAMES] };
            block.frames[..count].copy_from_slice(&self.decoded[self.sent..][..count]);
            self.sent += count;
            // It has a free slot.
            let _ = self.ring.push(block);
        }
        !self.ring.is_abandoned()
    }

    fn decode(&mut self) -> bool {
        self.decoded.clear();
        self.sent = 0;
        catch_unwind(AssertUnwindSafe(|| self.stream.read(&mut self.decoded))).is_ok() && !self.decoded.is_empty()
    }
}

/// The playing end of a ring.
pub struct Decoded {
    ring: Consumer<Block>,
    rate: u32,
}

impl Stream for Decoded {
    fn rate(&self) -> u32 {
        self.rate
    }

    /// If decoding has fallen behind, the sound waits for it in silence.
    fn read(&mut self, frames: &mut Vec<Frame>) {
        // Asked first, since the last blocks may arrive in between.
        let is_complete = self.ring.is_abandoned();
        match self.ring.pop() {
            Ok(block) => {
                self.rate = block.rate;
                frames.extend_from_slice(&block.frames[..block.count]);
            }
            Err(_) if is_complete => {}
            Err(_) => frames.extend([Frame::ZERO; BLOCK_FRAMES / 4]),
        }
    }
}

/// The thread ends when this is dropped.
pub struct ReadAhead(Sender<Job>);

impl ReadAhead {
    pub fn start() -> Result<Self> {
        let (sender, receiver) = channel();
        std::thread::Builder::new()
            .name("dxruby-decoder".into())
            .spawn(move || work(&receiver))
            .map_err(Error::Thread)?;
        Ok(Self(sender))
    }

    /// The same frames as `stream` gives.
    pub fn take_over(&self, stream: Box<dyn Stream>) -> Decoded {
        let rate = stream.rate();
        let blocks_in = |seconds: f64, rate: u32| (seconds * f64::from(rate)) as usize / BLOCK_FRAMES + 1;
        let (producer, consumer) = RingBuffer::new(blocks_in(SECONDS_AHEAD, rate.max(RATE)));
        let mut job = Job { stream, ring: producer, decoded: Vec::new(), sent: 0 };
        if job.send(blocks_in(SECONDS_AT_FIRST, rate)) {
            // Without the thread the job is dropped, and the sound ends.
            let _ = self.0.send(job);
        }
        Decoded { ring: consumer, rate }
    }
}

fn work(arrivals: &Receiver<Job>) {
    /// Jobs take turns, so that a new one does not wait while others fill their rings.
    const BLOCKS_PER_TURN: usize = 8;
    let mut jobs: Vec<Job> = Vec::new();
    loop {
        jobs.retain_mut(|job| job.send(BLOCKS_PER_TURN));
        let arrival = if jobs.is_empty() {
            arrivals.recv().map_err(RecvTimeoutError::from)
        } else {
            let is_behind = jobs.iter().any(|job| job.ring.slots() >= BLOCKS_PER_TURN);
            arrivals.recv_timeout(if is_behind { Duration::ZERO } else { REST })
        };
        match arrival {
            Ok(job) => jobs.extend(std::iter::once(job).chain(arrivals.try_iter())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
