//! Gathers dispatches into one submission, with all their parameters in one upload.

use super::Device;
use crate::wgsl::Shader;
use wasm_bindgen::JsValue;
use web_sys::{
    GpuBindGroupDescriptor, GpuBindGroupEntry, GpuBuffer, GpuBufferBinding, GpuCommandEncoder, GpuComputePassEncoder,
    GpuErrorFilter, gpu_buffer_usage,
};

const PARAMETER_WORDS: usize = 1 << 14;
/// Every device allows a uniform binding to start at a multiple of 256 bytes.
const ALIGNMENT_WORDS: usize = 64;
/// This much work is worth starting the GPU on, rather than waiting for more.
const WORTH_SUBMITTING: usize = 4096;

pub struct Batch {
    uniforms: GpuBuffer,
    parameters: Vec<u32>,
    encoder: Option<GpuCommandEncoder>,
    pass: Option<GpuComputePassEncoder>,
    workgroups: usize,
}

impl Batch {
    pub fn new(device: &Device) -> Result<Self, JsValue> {
        let uniforms =
            device.buffer(4 * PARAMETER_WORDS as u32, gpu_buffer_usage::UNIFORM | gpu_buffer_usage::COPY_DST)?;
        Ok(Self { uniforms, parameters: Vec::new(), encoder: None, pass: None, workgroups: 0 })
    }

    /// For copies and clears, which cannot be within a compute pass.
    pub fn encoder(&mut self, device: &Device) -> &GpuCommandEncoder {
        self.pass.take().inspect(GpuComputePassEncoder::end);
        self.encoder.get_or_insert_with(|| device.device.create_command_encoder())
    }

    pub fn dispatch(&mut self, device: &mut Device, shader: &Shader, buffers: &[GpuBuffer]) -> Result<(), JsValue> {
        if shader.workgroups == 0 {
            return Ok(());
        }
        if self.parameters.len() + shader.parameters.len() > PARAMETER_WORDS {
            self.submit(device)?;
        }
        let uniforms = GpuBufferBinding::new(&self.uniforms);
        uniforms.set_offset(4 * self.parameters.len() as u32);
        uniforms.set_size(4 * shader.parameters.len() as u32);
        self.parameters.extend(&shader.parameters);
        self.parameters.resize(self.parameters.len().next_multiple_of(ALIGNMENT_WORDS), 0);
        let bindings = [uniforms].into_iter().chain(shader.buffers.iter().map(|&i| GpuBufferBinding::new(&buffers[i])));
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(i, binding)| GpuBindGroupEntry::new_with_gpu_buffer_binding(i, &binding))
            .collect();

        let pass = self.pass.take().unwrap_or_else(|| self.encoder(device).begin_compute_pass());
        let (pipeline, layout) = device.pipeline(&shader.code);
        pass.set_pipeline(pipeline);
        let descriptor = GpuBindGroupDescriptor::new(&entries, layout);
        pass.set_bind_group(0, Some(&device.device.create_bind_group(&descriptor)));
        let rows = shader.workgroups.div_ceil(device.most_workgroups);
        pass.dispatch_workgroups_with_workgroup_count_y(shader.workgroups.div_ceil(rows) as u32, rows as u32);
        self.pass = Some(pass);
        self.workgroups += shader.workgroups;
        if self.workgroups >= WORTH_SUBMITTING { self.submit(device) } else { Ok(()) }
    }

    pub fn submit(&mut self, device: &Device) -> Result<(), JsValue> {
        self.pass.take().inspect(GpuComputePassEncoder::end);
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        self.workgroups = 0;
        let parameters = std::mem::take(&mut self.parameters);
        // A fault in any command of the batch shows when it is finished.
        device.watching(&[GpuErrorFilter::Validation], || {
            device.queue.write_buffer_with_u32_and_u8_slice(&self.uniforms, 0, bytemuck::cast_slice(&parameters))?;
            device.queue.submit(&[encoder.finish()]);
            Ok(())
        })
    }
}
