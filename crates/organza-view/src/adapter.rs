//! Chooses a graphics adapter and opens it.

use wgpu::{Backend, DeviceType};

use crate::Error;

/// Which adapter draws. By default it is the best among the backends that `WGPU_BACKEND` allows.
#[derive(Clone, Debug, Default)]
pub struct AdapterChoice {
    name: String,
    backend: Option<String>,
}

impl AdapterChoice {
    /// Any adapter, hardware before software.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only adapters whose name holds this text, in any case.
    #[must_use]
    pub fn name(mut self, name: &str) -> Self {
        self.name = name.to_lowercase();
        self
    }

    /// Only adapters of this backend: `vulkan`, `metal`, `dx12` or `gl`, in any case.
    #[must_use]
    pub fn backend(mut self, backend: &str) -> Self {
        self.backend = Some(backend.to_lowercase());
        self
    }

    fn admits(&self, info: &wgpu::AdapterInfo) -> bool {
        info.name.to_lowercase().contains(&self.name)
            && self.backend.as_ref().is_none_or(|backend| backend == info.backend.to_str())
    }

    pub(crate) fn open(&self) -> Result<(wgpu::Device, wgpu::Queue), Error> {
        let adapters = adapters(&instance(wgpu::InstanceDescriptor::new_without_display_handle()));
        device(self.best(&adapters).ok_or_else(|| Error::NoAdapter(advice(&adapters)))?)
    }

    pub(crate) fn best<'a>(&self, adapters: &'a [wgpu::Adapter]) -> Option<&'a wgpu::Adapter> {
        adapters
            .iter()
            .filter(|adapter| self.admits(&adapter.get_info()))
            .min_by_key(|adapter| rank(&adapter.get_info()))
    }
}

pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env())
}

pub(crate) fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

pub(crate) fn device(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue), Error> {
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default())).map_err(Error::device)
}

/// Lower is better.
fn rank(info: &wgpu::AdapterInfo) -> (bool, bool, bool) {
    (info.device_type == DeviceType::Cpu, info.backend == Backend::Gl, info.device_type != DeviceType::DiscreteGpu)
}

fn advice(adapters: &[wgpu::Adapter]) -> String {
    if adapters.is_empty() {
        return "install a Vulkan driver; without a GPU, Mesa's lavapipe (mesa-vulkan-drivers) will do".into();
    }
    let infos = adapters.iter().map(wgpu::Adapter::get_info);
    let names: Vec<_> = infos.map(|info| format!("{} on {}", info.name, info.backend)).collect();
    format!("none has that name and backend; choose among {}", names.join(", "))
}
