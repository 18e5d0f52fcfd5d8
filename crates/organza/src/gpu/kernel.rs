//! Compiles kernels when they are first used, and reflects their bindings.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use organza_shaders::{Composed, MODULES, Module, Shape};

pub(super) struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// Those that the kernel uses.
    pub bindings: Vec<Binding>,
    /// All of its module's. A kernel need not bind a buffer to ask for its length.
    pub declared: Vec<Binding>,
}

pub(super) struct Binding {
    pub number: u32,
    /// In WGSL.
    pub name: String,
    /// The bytes from one item to the next, if it is a storage buffer.
    pub item_size: Option<usize>,
}

#[derive(Default)]
pub(super) struct Library {
    modules: HashMap<usize, (Composed, wgpu::ShaderModule)>,
    kernels: HashMap<&'static str, Arc<Kernel>>,
}

impl Library {
    pub fn kernel(&mut self, device: &wgpu::Device, shape: Shape, name: &'static str) -> Result<Arc<Kernel>, String> {
        if let Some(kernel) = self.kernels.get(name) {
            return Ok(Arc::clone(kernel));
        }
        let missing = || format!("there is no kernel `{name}`");
        let number = Module::defining(name).ok_or_else(missing)?;
        let (composed, shader) = match self.modules.entry(number) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let composed = MODULES[number].compose(shape)?;
                let source = wgpu::ShaderSource::Wgsl(composed.source.as_str().into());
                let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
                entry.insert((composed, shader))
            }
        };
        let index = composed.module.entry_points.iter().position(|entry| entry.name == name).ok_or_else(missing)?;
        let uses = composed.info.get_entry_point(index);
        let bindings = (composed.module.global_variables.iter())
            .filter(|(handle, _)| !uses[*handle].is_empty())
            .filter_map(|(_, variable)| Binding::of(&composed.module, variable))
            .collect();
        let variables = composed.module.global_variables.iter();
        let declared = variables.filter_map(|(_, variable)| Binding::of(&composed.module, variable)).collect();
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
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
        let layout = pipeline.get_bind_group_layout(0);
        let kernel = Arc::new(Kernel { pipeline, layout, bindings, declared });
        self.kernels.insert(name, Arc::clone(&kernel));
        Ok(kernel)
    }
}

impl Binding {
    fn of(module: &naga::Module, variable: &naga::GlobalVariable) -> Option<Self> {
        let item_size = match (variable.space, &module.types[variable.ty].inner) {
            (naga::AddressSpace::Storage { .. }, naga::TypeInner::Array { stride, .. }) => Some(*stride as usize),
            _ => None,
        };
        Some(Self { number: variable.binding.as_ref()?.binding, name: variable.name.clone()?, item_size })
    }
}
