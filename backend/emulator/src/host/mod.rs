//! Serves hostcalls, with which ROCm's device library asks the host to print.
//!
//! A wave takes a packet from a stack of free ones, fills a slot for each lane, pushes it on a stack of ready ones, and
//! sleeps until the host clears the packet's flag. A message takes several calls, and each lane has its own.

mod printf;

use std::collections::HashMap;

use crate::error::{Cause, Checked};
use crate::launch::{Observer, Stream};
use crate::memory::{Direction, Global};
use crate::wave::lanes_in;

// The layout is in 64-bit words. The buffer starts with these.
const HEADERS_POINTER: usize = 0;
const PAYLOADS_POINTER: usize = 1;
const DOORBELL_POINTER: usize = 2;
const FREE_STACK: usize = 3;
const READY_STACK: usize = 4;
const INDEX_MASK: usize = 5;

/// One for each wave of the largest work-group. They count from 1, since 0 ends a stack.
const PACKETS: usize = 32;
/// The bits of a link in a stack that are the packet's index. The rest is a tag.
const MASK: u64 = 63;
/// A header has the next packet, the active lanes, and the service below the flag.
const HEADER_WORDS: usize = 3;
const IS_READY: u64 = 1 << 32;
const SLOT_WORDS: usize = 8;
const PAYLOAD_WORDS: usize = 64 * SLOT_WORDS;

/// A signal that wakes nobody.
const DOORBELL: usize = 8;
const HEADERS: usize = 16;
const PAYLOADS: usize = HEADERS + (PACKETS + 1) * HEADER_WORDS;
const WORDS: usize = PAYLOADS + (PACKETS + 1) * PAYLOAD_WORDS;

const PRINT_SERVICE: u32 = 2;
// The first word of a slot has these flags, then the number of words that follow, then the message's id.
const BEGINS: u64 = 1;
const ENDS: u64 = 2;
const LENGTH_SHIFT: u32 = 5;
const ID_SHIFT: u32 = 8;

/// The host's side of a hostcall buffer.
pub struct Host {
    address: u64,
    /// The messages that have begun and not ended.
    messages: HashMap<u64, Vec<u8>>,
    next_id: u64,
}

/// The bytes of the buffer.
struct Buffer<'a>(&'a mut [[u8; 8]]);

impl Buffer<'_> {
    fn get(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.0[index])
    }

    fn set(&mut self, index: usize, value: u64) {
        self.0[index] = value.to_le_bytes();
    }
}

/// Adds a buffer in which all packets are free, and returns its address.
pub fn allocate_buffer(global: &mut Global) -> u64 {
    let address = global.allocate("the hostcall buffer", vec![0; 8 * WORDS], Direction::Write);
    let mut buffer = Buffer(global.window(address, Direction::Write).bytes.as_chunks_mut().0);
    for (pointer, start) in [(HEADERS_POINTER, HEADERS), (PAYLOADS_POINTER, PAYLOADS), (DOORBELL_POINTER, DOORBELL)] {
        buffer.set(pointer, address + 8 * start as u64);
    }
    for packet in 1..=PACKETS {
        buffer.set(HEADERS + packet * HEADER_WORDS, packet as u64 - 1);
    }
    buffer.set(FREE_STACK, PACKETS as u64);
    buffer.set(INDEX_MASK, MASK);
    address
}

impl Host {
    pub fn new(address: u64) -> Self {
        Self { address, messages: HashMap::new(), next_id: 0 }
    }

    /// Answers all packets that are ready.
    pub fn serve(&mut self, global: &mut Global, observer: &mut dyn Observer) -> Checked {
        let mut buffer = Buffer(global.window(self.address, Direction::Write).bytes.as_chunks_mut().0);
        let mut link = buffer.get(READY_STACK);
        buffer.set(READY_STACK, 0);
        while link != 0 {
            let packet = (link & MASK) as usize;
            let header = HEADERS + packet * HEADER_WORDS;
            if packet > PACKETS || buffer.get(header + 2) & IS_READY == 0 {
                return Err(Cause::Address.fault("the hostcall buffer is damaged"));
            }
            let service = buffer.get(header + 2) as u32;
            if service != PRINT_SERVICE {
                let message = format_args!("service {service} of the host is not emulated; only printing is");
                return Err(Cause::NotEmulated.fault(message));
            }
            for lane in lanes_in(buffer.get(header + 1)) {
                let slot = PAYLOADS + packet * PAYLOAD_WORDS + lane * SLOT_WORDS;
                let answer = self.receive(buffer.get(slot), &buffer.0[slot + 1..slot + SLOT_WORDS], observer);
                buffer.set(slot, answer);
            }
            buffer.set(header + 2, service.into());
            link = buffer.get(header);
        }
        Ok(())
    }

    /// Takes a part of a message. The answer is the descriptor for the next part, or after the last what `printf` returns.
    fn receive(&mut self, mut descriptor: u64, words: &[[u8; 8]], observer: &mut dyn Observer) -> u64 {
        if descriptor & BEGINS != 0 {
            descriptor = self.next_id << ID_SHIFT | descriptor & !BEGINS & ((1 << ID_SHIFT) - 1);
            self.next_id += 1;
        }
        let id = descriptor >> ID_SHIFT;
        let length = (descriptor >> LENGTH_SHIFT) as usize % SLOT_WORDS;
        self.messages.entry(id).or_default().extend(words[..length].as_flattened());
        if descriptor & ENDS == 0 {
            return descriptor;
        }
        let message = self.messages.remove(&id).unwrap_or_default();
        let Some((control, call)) = message.split_first_chunk::<8>() else { return 0 };
        let text = printf::format(call);
        observer.print(if control[0] & 1 == 0 { Stream::Output } else { Stream::Error }, &text);
        text.len() as u64
    }
}
