//! Compiles kernels when they are first used, and reflects their bindings.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, PoisonError};

use organza_shaders::{Composed, MODULES, Module};

use super::Gpu;
use crate::Result;

pub(super) struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The number and WGSL name of each binding that the kernel uses.
    pub bindings: Vec<(u32, String)>,
    pub group_size: u32,
}

#[derive(Default)]
pub(super) struct Library {
    modules: HashMap<usize, (Composed, wgpu::ShaderModule)>,
    kernels: HashMap<&'static str, Arc<Kernel>>,
}

impl Gpu {
    pub(super) fn kernel(&self, name: &'static str) -> Result<Arc<Kernel>> {
        let mut library = self.0.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = library.kernels.get(name) {
            return Ok(Arc::clone(kernel));
        }
        let missing = || self.failed(format!("there is no kernel `{name}`"));
        let number = Module::defining(name).ok_or_else(missing)?;
        let (composed, shader) = match library.modules.entry(number) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let composed = MODULES[number].compose(self.0.shape).map_err(|complaint| self.failed(complaint))?;
                let source = wgpu::ShaderSource::Wgsl(composed.source.as_str().into());
                let shader = self.0.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
                entry.insert((composed, shader))
            }
        };
        let index = composed.module.entry_points.iter().position(|entry| entry.name == name).ok_or_else(missing)?;
        let uses = composed.info.get_entry_point(index);
        let bindings = (composed.module.global_variables.iter())
            .filter(|(handle, _)| !uses[*handle].is_empty())
            .filter_map(|(_, variable)| Some((variable.binding.as_ref()?.binding, variable.name.clone()?)))
            .collect();
        let pipeline = self.0.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: None,
            module: shader,
            entry_point: Some(name),
            // Every kernel writes its workgroup memory before reading it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        let group_size = composed.module.entry_points[index].workgroup_size[0];
        let layout = pipeline.get_bind_group_layout(0);
        self.check()?;
        let kernel = Arc::new(Kernel { pipeline, layout, bindings, group_size });
        library.kernels.insert(name, Arc::clone(&kernel));
        Ok(kernel)
    }
}
