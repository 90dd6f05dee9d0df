//! Gathers dispatches into submissions of bounded work, each with all its parameters in one upload.

use super::Device;
use crate::wgsl::{MOST_PARAMETER_WORDS, Shader};
use wasm_bindgen::JsValue;
use web_sys::{
    GpuBindGroupDescriptor, GpuBindGroupEntry, GpuBuffer, GpuBufferBinding, GpuCommandEncoder, GpuComputePassEncoder,
    GpuErrorFilter, gpu_buffer_usage,
};

const PARAMETER_WORDS: usize = 1 << 17;
/// Every device allows a uniform binding to start at a multiple of 256 bytes.
const ALIGNMENT_WORDS: usize = 64;

pub struct Batch {
    uniforms: GpuBuffer,
    parameters: Vec<u32>,
    encoder: Option<GpuCommandEncoder>,
    pass: Option<GpuComputePassEncoder>,
    work: f64,
    /// The most work in one submission, in multiply-adds. Windows resets a device if one takes about two seconds.
    pub most_work: f64,
    pub submissions: u64,
    /// Whether the call in progress has commands in the open batch.
    pub holds_call: bool,
}

impl Batch {
    pub fn new(device: &Device) -> Result<Self, JsValue> {
        let usage = gpu_buffer_usage::UNIFORM | gpu_buffer_usage::COPY_DST;
        Ok(Self {
            uniforms: device.buffer(4 * PARAMETER_WORDS as u32, usage)?,
            parameters: Vec::new(),
            encoder: None,
            pass: None,
            work: 0.0,
            most_work: f64::INFINITY,
            submissions: 0,
            holds_call: false,
        })
    }

    /// The number of submissions once the open batch, if any, has been submitted.
    pub fn horizon(&self) -> u64 {
        self.submissions + u64::from(self.encoder.is_some())
    }

    /// For copies, which cannot be within a compute pass.
    pub fn encoder(&mut self, device: &Device) -> &GpuCommandEncoder {
        self.pass.take().inspect(GpuComputePassEncoder::end);
        self.holds_call = true;
        self.encoder.get_or_insert_with(|| device.device.create_command_encoder())
    }

    pub fn dispatch(&mut self, device: &mut Device, shader: &Shader, buffers: &[GpuBuffer]) -> Result<(), JsValue> {
        let most_groups = ((self.most_work / shader.work) as usize).max(1);
        for first in (0..shader.workgroups).step_by(most_groups) {
            let count = most_groups.min(shader.workgroups - first);
            let work = shader.work * count as f64;
            if self.work + work > self.most_work || self.parameters.len() + MOST_PARAMETER_WORDS > PARAMETER_WORDS {
                self.submit(device)?;
            }
            self.work += work;
            self.encode(device, shader, buffers, [first, count])?;
        }
        Ok(())
    }

    fn encode(
        &mut self,
        device: &mut Device,
        shader: &Shader,
        buffers: &[GpuBuffer],
        [first, count]: [usize; 2],
    ) -> Result<(), JsValue> {
        let (uniforms, start) = (GpuBufferBinding::new(&self.uniforms), self.parameters.len());
        uniforms.set_offset(4 * start as u32);
        uniforms.set_size(4 * MOST_PARAMETER_WORDS as u32);
        self.parameters.extend(&shader.parameters);
        self.parameters[start + 1..start + 3].copy_from_slice(&[first as u32, (first + count) as u32]);
        self.parameters.resize(self.parameters.len().next_multiple_of(ALIGNMENT_WORDS), 0);
        let bindings = [uniforms].into_iter().chain(shader.buffers.iter().map(|&i| GpuBufferBinding::new(&buffers[i])));
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(i, binding)| GpuBindGroupEntry::new_with_gpu_buffer_binding(i, &binding))
            .collect();

        let (pipeline, layout) = device.pipeline(shader)?.clone();
        let pass = self.pass.take().unwrap_or_else(|| self.encoder(device).begin_compute_pass());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, Some(&device.device.create_bind_group(&GpuBindGroupDescriptor::new(&entries, &layout))));
        let rows = count.div_ceil(device.most_workgroups);
        pass.dispatch_workgroups_with_workgroup_count_y(count.div_ceil(rows) as u32, rows as u32);
        (self.pass, self.holds_call) = (Some(pass), true);
        Ok(())
    }

    pub fn submit(&mut self, device: &Device) -> Result<(), JsValue> {
        self.pass.take().inspect(GpuComputePassEncoder::end);
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        (self.work, self.submissions) = (0.0, self.submissions + 1);
        let (parameters, held_call) = (std::mem::take(&mut self.parameters), std::mem::take(&mut self.holds_call));
        // A fault in any command of the batch shows when it is finished.
        let submit = || {
            device.queue.write_buffer_with_u32_and_u8_slice(&self.uniforms, 0, bytemuck::cast_slice(&parameters))?;
            device.queue.submit(&[encoder.finish()]);
            Ok(if held_call { "own batch" } else { "batch" }.into())
        };
        device.watching(&[GpuErrorFilter::Validation], submit).map(drop)
    }
}
