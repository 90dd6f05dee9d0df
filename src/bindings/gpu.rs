//! The GPU module's functions.

use super::gpu_calls::Call;
use super::message::Message;
use crate::error::{Error, Kind};
use crate::fusion::{Program, Step};
use crate::gpu::{Batch, Device, Pool};
use crate::layout::View;
use crate::wgsl::{self, Flag, Tuning};
use js_sys::{Function, WeakSet};
use wasm_bindgen::prelude::*;
use web_sys::{GpuBuffer, GpuDevice, gpu_buffer_usage};

type Outcome<T = ()> = Result<T, JsValue>;

#[wasm_bindgen]
pub struct Gpu {
    device: Device,
    pool: Pool,
    batch: Batch,
    tuning: Tuning,
    doubtful: WeakSet,
}

#[wasm_bindgen]
impl Gpu {
    /// Failures are reported later. For each thing that can fail, `watch` is called with promises of an error or
    /// `null`, and with their subject. That is a new buffer, "pipeline", "own batch" for a batch that holds commands of
    /// the call in progress, or "batch".
    ///
    /// One bad buffer fails a whole batch, so a call that uses a `doubtful` buffer is submitted alone.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "object")] device: GpuDevice, watch: Function, #[wasm_bindgen(unchecked_param_type = "WeakSet<object>")] doubtful: WeakSet, has_subgroups: bool, has_f16: bool) -> Outcome<Gpu> {
        let (device, tuning) = (Device::new(device, watch), Tuning { has_subgroups, has_f16, ..Tuning::default() });
        Ok(Self { batch: Batch::new(&device)?, device, pool: Pool::default(), tuning, doubtful })
    }

    pub fn tune(&mut self, largest_side: usize, enough_groups: usize, most_work: f64) {
        self.tuning = Tuning { largest_side, enough_groups, ..self.tuning };
        self.batch.most_work = most_work;
    }

    pub fn allocate(&mut self, bytes: u32, is_for_upload: bool) -> Outcome<GpuBuffer> {
        self.pool.take(&self.device, bytes.into(), is_for_upload.then_some(self.batch.submissions))
    }

    pub fn release(&mut self, buffer: GpuBuffer) -> Outcome {
        self.pool.give(buffer, self.batch.horizon());
        if self.pool.has_surplus() { self.submit() } else { Ok(()) }
    }

    /// Gives the pool's memory back to the device.
    #[wasm_bindgen(js_name = emptyPool)]
    pub fn empty_pool(&mut self) -> Outcome {
        self.pool.empty();
        self.submit()
    }

    pub fn submit(&mut self) -> Outcome {
        self.batch.submit(&self.device)?;
        self.pool.destroy_surplus();
        Ok(())
    }

    /// Whether the last call has commands that have yet to be submitted.
    #[wasm_bindgen(js_name = holdsCall)]
    pub fn holds_call(&self) -> bool {
        self.batch.holds_call
    }

    /// Queues a copy of some whole words into a new buffer that can be mapped.
    pub fn stage(&mut self, from: GpuBuffer, start: u32, bytes: u32) -> Outcome<GpuBuffer> {
        let to = self.device.buffer(bytes, gpu_buffer_usage::MAP_READ | gpu_buffer_usage::COPY_DST)?;
        self.using(&[from.clone(), to.clone()], |batch, device| {
            batch.encoder(device).copy_buffer_to_buffer_with_u32_and_u32_and_u32(&from, start, &to, 0, bytes)
        })?;
        Ok(to)
    }

    /// Throws unless there is a kernel for this step's operation, with `count` arguments of its compute dtype.
    #[wasm_bindgen(js_name = checkStep)]
    pub fn check_step(operation: u32, count: usize) -> Outcome {
        let (mut program, mut step) = (Program::default(), Step::new(operation, [0; 4])?);
        let input = program.add_input(View::empty(step.compute()?));
        step.arguments.iter_mut().take(count).for_each(|argument| *argument = input);
        program.steps.push(step);
        Ok(wgsl::expression(&program, &[]).map(drop)?)
    }

    /// Whether the "fourier" kernel takes this length.
    #[wasm_bindgen(js_name = hasSmallFactors)]
    pub fn has_small_factors(len: usize) -> bool {
        wgsl::fourier::radices(len).is_some()
    }

    /// Queues one of the kernels in gpu_calls.rs. With a `slot`, the last buffer holds flags.
    pub unsafe fn run(&mut self, kernel: &str, words: &[u32], literals: &[f64], mut buffers: Vec<GpuBuffer>, slot: Option<usize>) -> Outcome {
        let (message, given) = (Message::of(bytemuck::cast_slice(words)), buffers.len());
        let call = Call { message, literals, flag: slot.map(|slot| Flag { buffer: given - 1, slot }), buffers_read: 0 };
        let shaders = call.shaders(kernel, self.tuning, &mut |bytes| {
            let refusal = |_| {
                let message = format!("the partial results need {bytes} bytes, which is more than one GPU buffer holds");
                Error { kind: Kind::Range, message }
            };
            buffers.push(self.pool.take(&self.device, bytes, None).map_err(refusal)?);
            Ok(buffers.len() - 1)
        })?;
        self.using(&buffers, |batch, device| shaders.iter().try_for_each(|shader| batch.dispatch(device, shader, &buffers)))?;
        buffers.drain(given..).try_for_each(|buffer| self.release(buffer))
    }

    /// Runs `encode`, which adds one call's commands. Submits them alone if any of `buffers` is doubtful.
    fn using(&mut self, buffers: &[GpuBuffer], encode: impl FnOnce(&mut Batch, &mut Device) -> Outcome) -> Outcome {
        let is_alone = buffers.iter().any(|buffer| self.doubtful.has(buffer));
        self.batch.holds_call = false;
        if is_alone {
            self.submit()?;
        }
        encode(&mut self.batch, &mut self.device)?;
        if is_alone { self.submit() } else { Ok(()) }
    }
}
