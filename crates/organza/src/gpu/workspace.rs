//! Runs kernels for some worlds of a batch. A kernel's bindings are found by their names in WGSL.

use std::sync::Arc;

use encase::{ShaderType, UniformBuffer, internal::WriteInto};
use organza_shaders::{GROUP_SIZE, GROUPS_PER_ROW, MOST_WORLDS, Planned};
use wgpu::BufferUsages;

use super::buffer::Buffer;
use super::device::Gpu;
use super::kernel::{Binding, Kernel};
use super::layout::{Launch, PlannedLaunch, Sections, Selection};
use super::submission::{Dispatch, Grid, Place, Submission};
use super::timing::Stage;
use super::uniforms::{HashMap, Uniforms};
use crate::error::Result;

/// Each change of a world's size adds a launch to the cache, so the caches are emptied at this many.
const MOST_CACHED_LAUNCHES: usize = 256;

/// The size of a dispatch.
#[derive(Clone, Debug)]
pub(crate) enum Over {
    /// One workgroup for all worlds.
    Once,
    /// One workgroup a world.
    Worlds,
    /// One thread an item, with each world's number of items.
    Items(Vec<u32>),
    /// What an earlier kernel has planned.
    Planned(Planned),
}

impl From<Planned> for Over {
    fn from(planned: Planned) -> Self {
        Self::Planned(planned)
    }
}

#[derive(Clone)]
pub(super) struct Allocation {
    pub buffer: wgpu::Buffer,
    pub item_size: usize,
    /// Items in each world's section.
    pub capacity: usize,
}

impl Allocation {
    pub fn bytes(&self, items: usize) -> u64 {
        (items * self.item_size) as u64
    }

    pub fn place(&self, world: usize, item: usize) -> Place {
        (self.buffer.clone(), self.bytes(world * self.capacity + item))
    }
}

/// Work runs in the order in which it is queued. The next read waits for it, and reports its errors.
pub(crate) struct Workspace {
    gpu: Gpu,
    worlds: usize,
    selection: Vec<usize>,
    pub(super) buffers: HashMap<&'static str, Allocation>,
    aliases: HashMap<&'static str, &'static str>,
    uniforms: Uniforms,
    planned: wgpu::Buffer,
    launches: HashMap<Vec<u32>, wgpu::Buffer>,
    kernels: HashMap<&'static str, Arc<Kernel>>,
    bind_groups: HashMap<(&'static str, Option<Planned>, Vec<wgpu::Buffer>), wgpu::BindGroup>,
    pub(super) submission: Submission,
    pub(super) staging: Option<wgpu::Buffer>,
    /// What dispatches are timed as from now on.
    pub stage: Stage,
    /// The receipt that ends each submission is one of them.
    pub dispatches: u64,
    pub readbacks: u64,
}

impl Workspace {
    /// For up to `MOST_WORLDS`, all of which are selected.
    pub fn new(gpu: &Gpu, worlds: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let mut workspace = Self {
            gpu: gpu.clone(),
            worlds,
            selection: Vec::from_iter(0..worlds),
            buffers: HashMap::default(),
            aliases: HashMap::default(),
            uniforms: Uniforms::default(),
            planned: gpu.create_buffer("planned", Planned::NAMES.len() * size_of::<PlannedLaunch>(), usage),
            launches: HashMap::default(),
            kernels: HashMap::default(),
            bind_groups: HashMap::default(),
            submission: Submission::new(gpu),
            staging: None,
            stage: Stage::Solve,
            dispatches: 0,
            readbacks: 0,
        };
        workspace.submission.zero(&workspace.planned);
        workspace.upload_selection();
        workspace
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn worlds(&self) -> usize {
        self.worlds
    }

    pub fn selection(&self) -> &[usize] {
        &self.selection
    }

    /// Runs later kernels for these worlds alone.
    pub fn select(&mut self, worlds: &[usize]) {
        if self.selection != worlds {
            self.selection = worlds.to_vec();
            self.upload_selection();
            self.run("resize_launches", Over::Once);
        }
    }

    fn upload_selection(&mut self) {
        let header = [self.selection.len() as u32, 0, 0, 0];
        let words: Vec<u32> = header.into_iter().chain(self.selection.iter().map(|&world| world as u32)).collect();
        self.uniforms.set(
            &mut self.submission,
            "selection",
            bytemuck::cast_slice(&words).to_vec(),
            size_of::<Selection>(),
        );
    }

    pub fn tile_size(&self) -> usize {
        self.gpu.shape().tile_size() as usize
    }

    /// Makes `name` an alias of `source` from now on.
    pub fn bind<T>(&mut self, name: Buffer<T>, source: Buffer<T>) {
        self.aliases.insert(name.name, self.resolve_alias(source.name));
    }

    pub(super) fn resolve_alias(&self, name: &'static str) -> &'static str {
        self.aliases.get(name).copied().unwrap_or(name)
    }

    pub(super) fn allocation(&self, name: &str) -> Result<&Allocation> {
        let name = self.aliases.get(name).copied().unwrap_or(name);
        self.buffers.get(name).ok_or_else(|| self.gpu.failed(format!("there is no buffer `{name}`")))
    }

    pub(super) fn forget_bindings(&mut self) {
        self.bind_groups.clear();
    }

    /// Sets a uniform that all worlds share, for the kernels run from now on.
    pub fn set<T: ShaderType + WriteInto>(&mut self, name: &'static str, value: &T) {
        let bytes = self.encode(value);
        let size = bytes.len();
        self.uniforms.set(&mut self.submission, name, bytes, size);
    }

    /// Sets a uniform that has a value for each world.
    pub fn set_each<T: ShaderType + WriteInto>(&mut self, name: &'static str, values: impl IntoIterator<Item = T>) {
        let bytes: Vec<u8> = values.into_iter().flat_map(|value| self.encode(&value)).collect();
        let size = bytes.len() / self.worlds * MOST_WORLDS;
        self.uniforms.set(&mut self.submission, name, bytes, size);
    }

    fn encode<T: ShaderType + WriteInto>(&mut self, value: &T) -> Vec<u8> {
        let mut bytes = UniformBuffer::new(Vec::new());
        if let Err(error) = bytes.write(value) {
            self.submission.fail(self.gpu.failed(error));
        }
        let mut bytes = bytes.into_inner();
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        bytes
    }

    /// Queues a kernel, unless no selected world has an item for it.
    pub fn run(&mut self, kernel: &'static str, over: impl Into<Over>) {
        if let Err(error) = self.queue(kernel, &over.into()) {
            self.submission.fail(error);
        }
    }

    fn queue(&mut self, name: &'static str, over: &Over) -> Result<()> {
        let longest = match over {
            Over::Items(lengths) => self.selection.iter().map(|&world| lengths[world]).max().unwrap_or(0),
            _ => 1,
        };
        if longest == 0 {
            return Ok(());
        }
        if !self.kernels.contains_key(name) {
            self.kernels.insert(name, self.gpu.kernel(name)?);
        }
        let kernel = Arc::clone(&self.kernels[name]);
        let [columns, rows] = arrange(longest.div_ceil(GROUP_SIZE));
        let (grid, planned) = match *over {
            Over::Once => (Grid::Direct([1; 3]), None),
            Over::Worlds | Over::Items(_) => (Grid::Direct([columns, rows, self.selection.len() as u32]), None),
            Over::Planned(planned) => (Grid::Indirect((self.planned.clone(), offset_of(planned))), Some(planned)),
        };
        let named = kernel.bindings.iter().filter(|binding| binding.name != "sections");
        let key = (name, planned, named.map(|binding| self.resolve(binding, over)).collect::<Result<Vec<_>>>()?);
        let bytes = key.2.iter().map(wgpu::Buffer::size).sum();
        let bind_group = match self.bind_groups.get(&key) {
            Some(bind_group) => bind_group.clone(),
            None => {
                let bind_group = self.bind_group(name, &kernel, planned, &key.2)?;
                self.bind_groups.entry(key).or_insert(bind_group).clone()
            }
        };
        self.dispatches += 1 + u64::from(self.submission.has_no_dispatch());
        self.submission.dispatch(Dispatch { kernel, bind_group, grid, stage: self.stage }, bytes);
        Ok(())
    }

    fn resolve(&mut self, binding: &Binding, over: &Over) -> Result<wgpu::Buffer> {
        match (binding.name.as_str(), over) {
            ("planned", _) | ("launch", Over::Planned(_)) => Ok(self.planned.clone()),
            ("launch", Over::Items(lengths)) => Ok(self.launch(lengths)),
            (name, _) => {
                self.uniforms.bind(&self.submission, name).map_or_else(|| Ok(self.allocation(name)?.buffer.clone()), Ok)
            }
        }
    }

    fn launch(&mut self, lengths: &[u32]) -> wgpu::Buffer {
        if let Some(buffer) = self.launches.get(lengths) {
            return buffer.clone();
        }
        if self.launches.len() >= MOST_CACHED_LAUNCHES {
            self.launches.clear();
            self.forget_bindings();
        }
        let buffer = self.constant("launch", bytemuck::bytes_of(&launch_of([0; 3], lengths)));
        self.launches.entry(lengths.to_vec()).or_insert(buffer).clone()
    }

    fn constant(&mut self, name: &str, contents: &[u8]) -> wgpu::Buffer {
        self.submission.uniform(name, contents, contents.len())
    }

    /// `buffers` are for all the kernel's bindings but `sections`, which follows from them.
    fn bind_group(
        &mut self,
        name: &str,
        kernel: &Kernel,
        planned: Option<Planned>,
        buffers: &[wgpu::Buffer],
    ) -> Result<wgpu::BindGroup> {
        let mut sections = Sections { sizes: [0; _] };
        for binding in &kernel.declared {
            let (Some(item_size), Ok(allocation)) = (binding.item_size, self.allocation(&binding.name)) else {
                continue;
            };
            if allocation.item_size != item_size {
                return Err(self
                    .gpu
                    .failed(format!("`{name}` takes the items of `{}` for another type", binding.name)));
            }
            sections.sizes[binding.number as usize] = allocation.capacity as u32;
        }
        let (sections, mut buffers) = (self.constant("sections", bytemuck::bytes_of(&sections)), buffers.iter());
        let entry = |binding: &Binding| {
            let buffer = if binding.name == "sections" { &sections } else { buffers.next()? };
            let (offset, size) = match planned.filter(|_| binding.name == "launch") {
                Some(planned) => (offset_of(planned), wgpu::BufferSize::new(size_of::<Launch>() as u64)),
                None => (0, None),
            };
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size });
            Some(wgpu::BindGroupEntry { binding: binding.number, resource })
        };
        let entries: Vec<_> = kernel.bindings.iter().filter_map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: Some(name), layout: &kernel.layout, entries: &entries };
        Ok(self.gpu.device().create_bind_group(&descriptor))
    }

    /// Plans a launch from the host, where it knows the length and there is one world.
    pub fn plan(&mut self, planned: Planned, length: usize, items_per_group: usize) -> Result<()> {
        let [columns, rows] = arrange(length.div_ceil(items_per_group) as u32);
        let launch = launch_of([columns, rows, 1], &[length as u32]);
        let upload = self.submission.upload((self.planned.clone(), offset_of(planned)), bytemuck::bytes_of(&launch));
        self.submission.transfer(upload);
        self.submission.check()
    }
}

fn launch_of([columns, rows, layers]: [u32; 3], lengths: &[u32]) -> Launch {
    let mut launch = Launch { columns, rows, layers, padding: 0, lengths: [0; _] };
    launch.lengths[..lengths.len()].copy_from_slice(lengths);
    launch
}

fn offset_of(planned: Planned) -> u64 {
    planned as u64 * size_of::<PlannedLaunch>() as u64
}

/// Columns and rows of workgroups, as `grid_for` in WGSL arranges them.
fn arrange(groups: u32) -> [u32; 2] {
    [groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW)]
}
