//! A device, its limits and its pipelines.

use crate::wgsl::Shader;
use js_sys::Function;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;
use web_sys::{
    GpuAutoLayoutMode, GpuBindGroupLayout, GpuBuffer, GpuBufferDescriptor, GpuComputePipeline,
    GpuComputePipelineDescriptor, GpuDevice, GpuErrorFilter, GpuProgrammableStage, GpuQueue, GpuShaderModuleDescriptor,
};

const MOST_PIPELINES: usize = 512;

pub struct Device {
    pub device: GpuDevice,
    pub queue: GpuQueue,
    /// The largest buffer that a shader can see whole.
    pub most_bytes: u32,
    pub most_workgroups: usize,
    /// Called for everything that can fail, with promises of an error or `null`, and with what they are about.
    watch: Function,
    pipelines: FxHashMap<String, (GpuComputePipeline, GpuBindGroupLayout)>,
}

impl Device {
    pub fn new(device: GpuDevice, watch: Function) -> Self {
        let limits = device.limits();
        Self {
            queue: device.queue(),
            most_bytes: limits.max_storage_buffer_binding_size().min(limits.max_buffer_size()) as u32 & !15,
            most_workgroups: limits.max_compute_workgroups_per_dimension() as usize,
            device,
            watch,
            pipelines: FxHashMap::default(),
        }
    }

    /// Runs `action` within error scopes, since WebGPU otherwise carries on with zeros after a failure. The scopes
    /// close at once, so they catch none of the app's own errors on a shared device. `action` gives the subject for
    /// `watch`.
    pub fn watching(
        &self,
        filters: &[GpuErrorFilter],
        action: impl FnOnce() -> Result<JsValue, JsValue>,
    ) -> Result<JsValue, JsValue> {
        filters.iter().for_each(|&filter| self.device.push_error_scope(filter));
        let subject = action();
        let outcomes: js_sys::Array = filters.iter().map(|_| JsValue::from(self.device.pop_error_scope())).collect();
        self.watch.call2(&JsValue::NULL, &outcomes, subject.as_ref().map_err(Clone::clone)?)?;
        subject
    }

    pub fn buffer(&self, bytes: u32, usage: u32) -> Result<GpuBuffer, JsValue> {
        let filters = [GpuErrorFilter::Validation, GpuErrorFilter::OutOfMemory];
        let create = || self.device.create_buffer(&GpuBufferDescriptor::new(bytes, usage)).map(JsValue::from);
        self.watching(&filters, create).map(GpuBuffer::from)
    }

    pub fn pipeline(&mut self, shader: &Shader) -> Result<&(GpuComputePipeline, GpuBindGroupLayout), JsValue> {
        if !self.pipelines.contains_key(&shader.declarations) {
            if self.pipelines.len() == MOST_PIPELINES {
                self.pipelines.clear();
            }
            let mut compiled = None;
            self.watching(&[GpuErrorFilter::Validation, GpuErrorFilter::Internal], || {
                let module = self.device.create_shader_module(&GpuShaderModuleDescriptor::new(&shader.code()));
                let stage = GpuProgrammableStage::new(&module);
                stage.set_entry_point("main");
                let descriptor =
                    GpuComputePipelineDescriptor::new_with_gpu_auto_layout_mode(GpuAutoLayoutMode::Auto, &stage);
                let pipeline = self.device.create_compute_pipeline(&descriptor);
                compiled = Some((pipeline.clone(), pipeline.get_bind_group_layout(0)));
                Ok("pipeline".into())
            })?;
            self.pipelines.extend(compiled.map(|compiled| (shader.declarations.clone(), compiled)));
        }
        Ok(&self.pipelines[&shader.declarations])
    }
}
