//! Named buffers, and kernels run over them. A kernel's bindings are found by their names in WGSL.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use encase::{ShaderType, UniformBuffer, internal::WriteInto};
use organza_shaders::{GROUPS_PER_ROW, Planned};
use wgpu::BufferUsages;

use super::Gpu;
use super::kernel::Kernel;
use super::layout::{Launch, PlannedLaunch};
use super::timing::{Stage, Stopwatch};
use crate::{Error, Result};

/// The size of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Over {
    /// One workgroup.
    Once,
    /// One thread an item.
    Items(u32),
    /// What an earlier kernel has planned.
    Planned(Planned),
}

impl From<Planned> for Over {
    fn from(planned: Planned) -> Self {
        Self::Planned(planned)
    }
}

/// One value of a uniform. Writes land before a whole submission, so each value in it needs a buffer of its own.
struct UniformSlot {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
    last_submission: u64,
}

struct Dispatch {
    kernel: Arc<Kernel>,
    bind_group: wgpu::BindGroup,
    over: Over,
    stage: Stage,
}

/// Work is queued by [`Workspace::run`] and submitted by the next read or write, which also reports its errors.
pub(crate) struct Workspace {
    pub(super) gpu: Gpu,
    buffers: HashMap<&'static str, wgpu::Buffer>,
    aliases: HashMap<&'static str, &'static str>,
    uniforms: HashMap<&'static str, (Vec<UniformSlot>, usize)>,
    launches: HashMap<u32, wgpu::Buffer>,
    kernels: HashMap<&'static str, Arc<Kernel>>,
    bind_groups: HashMap<(&'static str, Over, Vec<wgpu::Buffer>), wgpu::BindGroup>,
    queued: Vec<Dispatch>,
    submission: u64,
    error: Option<Error>,
    pub(super) staging: Option<wgpu::Buffer>,
    pub(super) stopwatch: Option<Stopwatch>,
    /// What dispatches are timed as from now on.
    pub stage: Stage,
    pub dispatches: u64,
    pub readbacks: u64,
    /// The most bytes that the buffers may take together.
    pub memory_limit: u64,
}

impl Workspace {
    /// The most bytes that one binding holds on any WebGPU device.
    pub const BINDING_LIMIT: usize = 128 << 20;

    pub fn new(gpu: &Gpu) -> Self {
        let mut workspace = Self {
            gpu: gpu.clone(),
            buffers: HashMap::new(),
            aliases: HashMap::new(),
            uniforms: HashMap::new(),
            launches: HashMap::new(),
            kernels: HashMap::new(),
            bind_groups: HashMap::new(),
            queued: Vec::new(),
            submission: 1,
            error: None,
            staging: None,
            stopwatch: None,
            stage: Stage::Solve,
            dispatches: 0,
            readbacks: 0,
            memory_limit: u64::MAX,
        };
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let planned = workspace.create("planned", Planned::NAMES.len() * size_of::<PlannedLaunch>(), usage);
        workspace.buffers.insert("planned", planned);
        workspace
    }

    pub fn tile_size(&self) -> usize {
        self.gpu.0.shape.tile_size() as usize
    }

    pub(super) fn create(&self, name: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(name), size: bytes as u64, usage, mapped_at_creation: false };
        self.gpu.0.device.create_buffer(&descriptor)
    }

    /// Makes a buffer of at least one zeroed item. One that exists is replaced, and its items are kept.
    pub fn allocate<T: Pod>(&mut self, name: &'static str, length: usize) -> Result<()> {
        let bytes = length.max(1).saturating_mul(size_of::<T>());
        if bytes > Self::BINDING_LIMIT {
            let (needed, limit) = (bytes >> 20, Self::BINDING_LIMIT >> 20);
            return Err(Error::TooLarge(format!(
                "the scene needs {needed} MiB for its {name}, and one GPU buffer holds {limit} MiB; use coarser meshes"
            )));
        }
        let total = self.memory() + bytes as u64 - self.buffers.get(name).map_or(0, wgpu::Buffer::size);
        if total > self.memory_limit {
            return Err(Error::TooLarge(format!(
                "the scene has grown to need {} MiB of GPU memory, and may take {} MiB",
                total.div_ceil(1 << 20),
                self.memory_limit >> 20
            )));
        }
        let buffer = self.create(name, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        if let Some(old) = self.buffers.get(name).cloned() {
            self.submit(|encoder| encoder.copy_buffer_to_buffer(&old, 0, &buffer, 0, old.size().min(buffer.size())))?;
            self.bind_groups.clear();
        }
        self.buffers.insert(name, buffer);
        Ok(())
    }

    pub fn upload<T: Pod>(&mut self, name: &'static str, items: &[T]) -> Result<()> {
        if self.buffers.get(name).is_none_or(|buffer| buffer.size() != size_of_val(items) as u64) {
            self.buffers.remove(name);
            self.bind_groups.clear();
            self.allocate::<T>(name, items.len())?;
        }
        self.write(name, 0, items)
    }

    /// Zeroes a buffer, after all the work queued so far.
    pub fn clear(&mut self, name: &'static str) -> Result<()> {
        let buffer = self.buffer(name)?.clone();
        self.submit(|encoder| encoder.clear_buffer(&buffer, 0, None))
    }

    /// Overwrites part of a buffer, after all the work queued so far.
    pub fn write<T: Pod>(&mut self, name: &'static str, byte_offset: usize, items: &[T]) -> Result<()> {
        if !self.queued.is_empty() {
            self.submit(|_| ())?;
        }
        self.gpu.0.queue.write_buffer(self.buffer(name)?, byte_offset as u64, bytemuck::cast_slice(items));
        Ok(())
    }

    pub(super) fn buffer(&self, name: &str) -> Result<&wgpu::Buffer> {
        let name = self.aliases.get(name).copied().unwrap_or(name);
        self.buffers.get(name).ok_or_else(|| self.gpu.failed(format!("there is no buffer `{name}`")))
    }

    /// The items that a buffer holds, or 0 if there is none.
    pub fn capacity<T>(&self, name: &str) -> usize {
        self.buffer(name).map_or(0, |buffer| buffer.size() as usize / size_of::<T>())
    }

    /// The bytes of all buffers.
    pub fn memory(&self) -> u64 {
        self.buffers.values().map(wgpu::Buffer::size).sum()
    }

    /// Lets the binding `name` stand for the buffer `source` from now on.
    pub fn bind(&mut self, name: &'static str, source: &'static str) {
        self.aliases.insert(name, source);
    }

    /// Sets a uniform for the kernels run from now on.
    pub fn set<T: ShaderType + WriteInto>(&mut self, name: &'static str, value: &T) {
        let mut bytes = UniformBuffer::new(Vec::new());
        if let Err(error) = bytes.write(value) {
            self.error.get_or_insert(self.gpu.failed(error));
        }
        let mut bytes = bytes.into_inner();
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        let (mut slots, _) = self.uniforms.remove(name).unwrap_or_default();
        let current = slots.iter().position(|slot| slot.bytes == bytes).unwrap_or_else(|| {
            let index = slots.iter().position(|slot| slot.last_submission < self.submission).unwrap_or_else(|| {
                let buffer = self.create(name, bytes.len(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
                slots.push(UniformSlot { buffer, bytes: Vec::new(), last_submission: 0 });
                slots.len() - 1
            });
            self.gpu.0.queue.write_buffer(&slots[index].buffer, 0, &bytes);
            slots[index].bytes = bytes;
            index
        });
        self.uniforms.insert(name, (slots, current));
    }

    /// Queues a kernel.
    pub fn run(&mut self, kernel: &'static str, over: impl Into<Over>) {
        if let Err(error) = self.queue(kernel, over.into()) {
            self.error.get_or_insert(error);
        }
    }

    fn queue(&mut self, name: &'static str, over: Over) -> Result<()> {
        if !self.kernels.contains_key(name) {
            self.kernels.insert(name, self.gpu.kernel(name)?);
        }
        let kernel = Arc::clone(&self.kernels[name]);
        let buffers = kernel.bindings.iter().map(|(_, name)| self.resolve(name, over)).collect::<Result<Vec<_>>>()?;
        let device = &self.gpu.0.device;
        let bind_group = self.bind_groups.entry((name, over, buffers)).or_insert_with_key(|(_, _, buffers)| {
            let entries: Vec<_> = (kernel.bindings.iter().zip(buffers))
                .map(|((binding, name), buffer)| {
                    let (offset, size) = match over {
                        Over::Planned(planned) if name == "launch" => {
                            (offset_of(planned), wgpu::BufferSize::new(size_of::<Launch>() as u64))
                        }
                        _ => (0, None),
                    };
                    let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size });
                    wgpu::BindGroupEntry { binding: *binding, resource }
                })
                .collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(name),
                layout: &kernel.layout,
                entries: &entries,
            })
        });
        self.queued.push(Dispatch { bind_group: bind_group.clone(), kernel, over, stage: self.stage });
        self.dispatches += 1;
        Ok(())
    }

    fn resolve(&mut self, name: &str, over: Over) -> Result<wgpu::Buffer> {
        match (name, over) {
            ("launch", Over::Planned(_)) => self.buffer("planned").cloned(),
            ("launch", Over::Items(length)) => {
                if !self.launches.contains_key(&length) {
                    let buffer = self.create(name, size_of::<Launch>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
                    let launch = Launch { columns: 0, rows: 0, layers: 0, length };
                    self.gpu.0.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&launch));
                    self.launches.insert(length, buffer);
                }
                Ok(self.launches[&length].clone())
            }
            _ => match self.uniforms.get_mut(name) {
                Some((slots, current)) => {
                    slots[*current].last_submission = self.submission;
                    Ok(slots[*current].buffer.clone())
                }
                None => self.buffer(name).cloned(),
            },
        }
    }

    /// Plans a launch from the host, where it knows the length.
    pub fn plan(&mut self, planned: Planned, length: usize, items_per_group: usize) -> Result<()> {
        let [columns, rows] = arrange(length.div_ceil(items_per_group) as u32);
        self.write(
            "planned",
            offset_of(planned) as usize,
            &[Launch { columns, rows, layers: 1, length: length as u32 }],
        )
    }

    /// Submits the queued kernels, then whatever `finish` records.
    pub(super) fn submit(&mut self, finish: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let queued = std::mem::take(&mut self.queued);
        self.error.take().map_or(Ok(()), Err)?;
        let planned = self.buffer("planned")?.clone();
        let mut encoder = self.gpu.0.device.create_command_encoder(&Default::default());
        let timed = self.stopwatch.is_some();
        let fine = timed && std::env::var_os("FINE").is_some();
        for run in queued.chunk_by(|a, b| !fine && (!timed || a.stage == b.stage)) {
            let timestamp_writes = self
                .stopwatch
                .as_mut()
                .and_then(|stopwatch| stopwatch.lap(&self.gpu, run[0].stage, run[0].kernel.name));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            for Dispatch { kernel, bind_group, over, .. } in run {
                pass.set_pipeline(&kernel.pipeline);
                pass.set_bind_group(0, bind_group, &[]);
                match *over {
                    Over::Once => pass.dispatch_workgroups(1, 1, 1),
                    Over::Items(length) => {
                        let [columns, rows] = arrange(length.div_ceil(kernel.group_size));
                        pass.dispatch_workgroups(columns, rows, 1);
                    }
                    Over::Planned(slot) => pass.dispatch_workgroups_indirect(&planned, offset_of(slot)),
                }
            }
        }
        finish(&mut encoder);
        self.gpu.0.queue.submit([encoder.finish()]);
        self.submission += 1;
        self.gpu.check()
    }
}

fn offset_of(planned: Planned) -> u64 {
    planned as u64 * size_of::<PlannedLaunch>() as u64
}

/// Columns and rows of workgroups, as `launch_over` in WGSL arranges them.
fn arrange(groups: u32) -> [u32; 2] {
    [groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW)]
}
