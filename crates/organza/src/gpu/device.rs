//! Opens a device, and keeps what all its users share.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use organza_device::Failure;
use organza_shaders::Shape;

use super::adapter::{self, Adapter};
use super::affinity::Workers;
use super::kernel::{Kernel, Library};
use crate::error::{Error, Result};

/// An open device. Clones share it, and with it every kernel that has been compiled.
#[derive(Clone)]
pub struct Gpu(Arc<Device>, MemoryLimit);

/// Bytes.
type MemoryLimit = u64;

struct Device {
    adapter: Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    shape: Shape,
    kernels: Mutex<Library>,
    receipt_kernel: wgpu::ComputePipeline,
    /// The most bytes in one buffer.
    binding_limit: usize,
    failure: Failure,
    workers: Workers,
}

impl Gpu {
    /// Opens the first of [`Gpu::adapters`].
    ///
    /// # Errors
    /// If there is no adapter; the message says what to install.
    pub fn new() -> Result<Self> {
        Self::open(adapter::best, shape_for)
    }

    /// Opens an adapter by its index in [`Gpu::adapters`], or by part of its name, backend or driver.
    ///
    /// # Errors
    /// If none matches; the message lists those that there are.
    pub fn with_adapter(choice: &str) -> Result<Self> {
        Self::open(|| adapter::chosen(choice), shape_for)
    }

    /// The adapters that can run the kernels, best first.
    pub fn adapters() -> Vec<Adapter> {
        adapter::all().iter().map(Adapter::describe).collect()
    }

    /// The same device, on which no simulation, batch or detector may take more than this many bytes.
    #[must_use]
    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        Self(Arc::clone(&self.0), bytes)
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &Adapter {
        &self.0.adapter
    }

    /// Gives each of a software driver's threads a core of its own, which in a virtual machine makes it much faster.
    /// It does nothing on a GPU, or outside Linux. Any other thread that began while the device was opened is pinned
    /// too.
    pub fn pin_threads(&self) {
        if self.adapter().software {
            self.0.workers.pin();
        }
    }

    fn open(choose: impl FnOnce() -> Result<wgpu::Adapter>, shape_for: fn(&Adapter) -> Shape) -> Result<Self> {
        let (opened, workers) = Workers::started_by(|| request(&choose()?));
        let (adapter, device, queue) = opened?;
        let failure = Failure::watch(&device);
        let source = wgpu::ShaderSource::Wgsl(organza_shaders::RECEIPT.into());
        let receipt_kernel = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("receipt"),
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let (mut shape, kernels) = (shape_for(&adapter), Mutex::default());
        shape.widens_access &= device.features().contains(wgpu::Features::SHADER_INT64);
        let binding_limit = device.limits().max_storage_buffer_binding_size as usize;
        let device = Device { adapter, device, queue, shape, kernels, receipt_kernel, binding_limit, failure, workers };
        Ok(Self(Arc::new(device), u64::MAX))
    }

    /// The number of threads that run in step.
    pub(crate) fn slice(&self) -> usize {
        self.0.shape.slice as usize
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.1
    }

    /// The most bytes in one buffer.
    pub(crate) fn binding_limit(&self) -> usize {
        self.0.binding_limit
    }

    pub(super) fn receipt_kernel(&self) -> &wgpu::ComputePipeline {
        &self.0.receipt_kernel
    }

    pub(super) fn shape(&self) -> Shape {
        self.0.shape
    }

    pub(super) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    pub(super) fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    pub(super) fn kernel(&self, name: &'static str) -> Result<Arc<Kernel>> {
        let mut library = self.0.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let kernel = library.kernel(&self.0.device, self.0.shape, name).map_err(|complaint| self.failed(complaint))?;
        self.check().map(|()| kernel)
    }

    pub(super) fn create_buffer(&self, name: &str, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes as u64;
        self.0.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(name),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Waits for all that has been submitted.
    pub(super) fn wait(&self) -> Result<()> {
        self.0.failure.wait(&self.0.device);
        self.check()
    }

    pub(super) fn failed(&self, cause: impl fmt::Display) -> Error {
        Error::Device(format!("{} failed: {cause}", self.0.adapter.name))
    }

    pub(super) fn check(&self) -> Result<()> {
        self.0.failure.cause().map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    /// One device for all of a test binary, so that each kernel compiles once.
    #[cfg(test)]
    pub(crate) fn shared() -> Self {
        static GPU: std::sync::LazyLock<Gpu> = std::sync::LazyLock::new(|| Gpu::new().expect("tests need an adapter"));
        GPU.clone()
    }

    /// A device with the kernels as they are shaped for a GPU, whatever the adapter.
    #[cfg(test)]
    pub(crate) fn shaped_for_hardware() -> Self {
        static GPU: std::sync::LazyLock<Gpu> =
            std::sync::LazyLock::new(|| Gpu::open(adapter::best, |_| Shape::HARDWARE).expect("tests need an adapter"));
        GPU.clone()
    }

    /// A device with the adapter's own shape, but with buffers as the kernels declare them.
    #[cfg(test)]
    pub(crate) fn without_wide_access() -> Self {
        Self::open(adapter::best, |adapter| Shape { widens_access: false, ..shape_for(adapter) }).unwrap()
    }
}

fn request(native: &wgpu::Adapter) -> Result<(Adapter, wgpu::Device, wgpu::Queue)> {
    let adapter = Adapter::describe(native);
    let mut wanted = wgpu::Features::TIMESTAMP_QUERY;
    wanted.set(wgpu::Features::SHADER_INT64, adapter.software && native.get_info().backend == wgpu::Backend::Vulkan);
    let descriptor = wgpu::DeviceDescriptor {
        required_features: native.features() & wanted,
        required_limits: adapter::limits(native),
        ..Default::default()
    };
    match pollster::block_on(native.request_device(&descriptor)) {
        Ok((device, queue)) => Ok((adapter, device, queue)),
        Err(error) => Err(Error::Device(format!("cannot open {adapter}: {error}"))),
    }
}

fn shape_for(adapter: &Adapter) -> Shape {
    if adapter.software { Shape::SOFTWARE } else { Shape::HARDWARE }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Gpu").field(self.adapter()).finish()
    }
}
