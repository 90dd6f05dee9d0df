//! Storage buffers that have been freed, kept for the next array of their size.

use super::Device;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;
use web_sys::{GpuBuffer, gpu_buffer_usage};

const MOST_IDLE_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub struct Pool {
    idle: FxHashMap<u32, Vec<GpuBuffer>>,
    idle_bytes: u64,
    /// Buffers that commands not yet submitted may still use, and so cannot be destroyed yet.
    doomed: Vec<GpuBuffer>,
}

impl Pool {
    /// A buffer of at least `words`, with arbitrary contents.
    pub fn take(&mut self, device: &Device, words: usize) -> Result<GpuBuffer, JsValue> {
        let (bytes, limit) = (4 * words as u64, device.most_bytes);
        if bytes > limit.into() {
            return Err(js_sys::RangeError::new(&format!(
                "this needs {bytes} bytes in one GPU buffer; the device allows {limit}"
            ))
            .into());
        }
        // Nearby sizes share buffers.
        let rounded = bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).max(256)).min(limit.into()) as u32;
        let Some(buffer) = self.idle.get_mut(&rounded).and_then(Vec::pop) else {
            return device
                .buffer(rounded, gpu_buffer_usage::STORAGE | gpu_buffer_usage::COPY_SRC | gpu_buffer_usage::COPY_DST);
        };
        self.idle_bytes -= u64::from(rounded);
        Ok(buffer)
    }

    /// Commands run in order, so a buffer may be used again while earlier ones that read it are still queued.
    pub fn give(&mut self, buffer: GpuBuffer) {
        let bytes = buffer.size() as u32;
        if self.idle_bytes + u64::from(bytes) > MOST_IDLE_BYTES {
            self.doomed.extend(self.idle.drain().flat_map(|(_, buffers)| buffers));
            self.idle_bytes = 0;
        }
        self.idle_bytes += u64::from(bytes);
        self.idle.entry(bytes).or_default().push(buffer);
    }

    /// Call once everything so far has been submitted.
    pub fn destroy_surplus(&mut self) {
        self.doomed.drain(..).for_each(|buffer| buffer.destroy());
    }
}
