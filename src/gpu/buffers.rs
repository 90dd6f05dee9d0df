//! Storage buffers that have been freed, kept for the next array of their size.

use super::Device;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use wasm_bindgen::JsValue;
use web_sys::{GpuBuffer, gpu_buffer_usage};

const MOST_IDLE_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub struct Pool {
    /// Free buffers by size, oldest first. Each has the submission count after which no unsubmitted command uses it.
    idle: FxHashMap<u32, VecDeque<(GpuBuffer, u64)>>,
    idle_bytes: u64,
    /// Buffers that commands not yet submitted may still use, and so cannot be destroyed yet.
    doomed: Vec<GpuBuffer>,
}

impl Pool {
    /// A buffer of at least `bytes`, with arbitrary contents. An upload runs before commands that are not yet
    /// submitted, so it needs a buffer that they do not use. To get one, pass the number of `submissions` so far.
    pub fn take(&mut self, device: &Device, bytes: u64, submissions: Option<u64>) -> Result<GpuBuffer, JsValue> {
        let limit = device.most_bytes;
        if bytes > limit.into() {
            let message = format!("this needs {bytes} bytes in one GPU buffer; the device allows {limit}");
            return Err(js_sys::RangeError::new(&message).into());
        }
        // Nearby sizes share buffers.
        let rounded = bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).max(256)).min(limit.into()) as u32;
        let found = self.idle.get_mut(&rounded).and_then(|idle| match submissions {
            Some(submissions) => idle.pop_front_if(|(_, needed)| *needed <= submissions),
            None => idle.pop_back(),
        });
        let Some((buffer, _)) = found else {
            return device
                .buffer(rounded, gpu_buffer_usage::STORAGE | gpu_buffer_usage::COPY_SRC | gpu_buffer_usage::COPY_DST);
        };
        self.idle_bytes -= u64::from(rounded);
        Ok(buffer)
    }

    /// Commands run in order, so a buffer may be used again while earlier ones that read it are still queued.
    pub fn give(&mut self, buffer: GpuBuffer, horizon: u64) {
        let bytes = buffer.size() as u32;
        if self.idle_bytes + u64::from(bytes) > MOST_IDLE_BYTES {
            self.empty();
        }
        self.idle_bytes += u64::from(bytes);
        self.idle.entry(bytes).or_default().push_back((buffer, horizon));
    }

    pub fn empty(&mut self) {
        self.doomed.extend(self.idle.drain().flat_map(|(_, buffers)| buffers).map(|(buffer, _)| buffer));
        self.idle_bytes = 0;
    }

    pub fn has_surplus(&self) -> bool {
        !self.doomed.is_empty()
    }

    /// Call once everything so far has been submitted.
    pub fn destroy_surplus(&mut self) {
        self.doomed.drain(..).for_each(|buffer| buffer.destroy());
    }
}
