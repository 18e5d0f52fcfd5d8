//! Runs kernels over named buffers. A kernel's bindings are found by their names in WGSL.

use std::collections::HashMap;
use std::sync::Arc;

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

pub(super) struct Dispatch {
    kernel: Arc<Kernel>,
    bind_group: wgpu::BindGroup,
    over: Over,
    stage: Stage,
}

/// Work is queued by [`Workspace::run`] and submitted by the next read or write, which also reports its errors.
pub(crate) struct Workspace {
    pub(super) gpu: Gpu,
    pub(super) buffers: HashMap<&'static str, wgpu::Buffer>,
    /// Set while buffers are only being added up, not made.
    pub(super) estimate: Option<HashMap<&'static str, usize>>,
    pub(super) aliases: HashMap<&'static str, &'static str>,
    uniforms: HashMap<&'static str, (Vec<UniformSlot>, usize)>,
    launches: HashMap<u32, wgpu::Buffer>,
    kernels: HashMap<&'static str, Arc<Kernel>>,
    pub(super) bind_groups: HashMap<(&'static str, Over, Vec<wgpu::Buffer>), wgpu::BindGroup>,
    pub(super) queued: Vec<Dispatch>,
    submission: u64,
    error: Option<Error>,
    pub(super) staging: Option<wgpu::Buffer>,
    pub(super) stopwatch: Option<Stopwatch>,
    /// What dispatches are timed as from now on.
    pub stage: Stage,
    pub dispatches: u64,
    pub readbacks: u64,
}

impl Workspace {
    pub fn new(gpu: &Gpu) -> Self {
        let mut workspace = Self {
            gpu: gpu.clone(),
            buffers: HashMap::new(),
            estimate: None,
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
        };
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let planned = workspace.create("planned", Planned::NAMES.len() * size_of::<PlannedLaunch>(), usage);
        workspace.buffers.insert("planned", planned);
        workspace
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Goes on with the counts and the timing of the workspace that this one replaces.
    pub fn succeed(&mut self, earlier: Self) {
        (self.dispatches, self.readbacks, self.stopwatch) = (earlier.dispatches, earlier.readbacks, earlier.stopwatch);
    }

    pub fn tile_size(&self) -> usize {
        self.gpu.0.shape.tile_size() as usize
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
        for run in queued.chunk_by(|a, b| !timed || a.stage == b.stage) {
            let timestamp_writes = self.stopwatch.as_mut().and_then(|stopwatch| stopwatch.lap(&self.gpu, run[0].stage));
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
