//! Makes, grows and fills a workspace's buffers, within the limits on memory.

use std::collections::HashMap;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{Gpu, Workspace};
use crate::{Error, Result};

impl Workspace {
    /// The most bytes that one binding holds on any WebGPU device.
    pub const BINDING_LIMIT: usize = 128 << 20;

    /// A workspace that `fill` has made its buffers in, as [`Workspace::all_or_none`] calls it.
    pub fn filled<T>(gpu: &Gpu, fill: impl Fn(&mut Self) -> Result<T>) -> Result<(Self, T)> {
        let mut workspace = Self::new(gpu);
        let filled = workspace.all_or_none(fill)?;
        Ok((workspace, filled))
    }

    /// Calls `fill` twice, first only to add up the sizes of its buffers, so that what does not fit is refused before
    /// any is made. Kernels take the room in a group of buffers from one of them, so a group must not grow by halves.
    pub fn all_or_none<T>(&mut self, fill: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.estimate.is_none() {
            self.estimate = Some(HashMap::new());
            let (tried, sizes) = (fill(self), self.estimate.take().unwrap_or_default());
            tried?;
            let kept = self.buffers.iter().filter(|(name, _)| !sizes.contains_key(*name));
            let total = kept.map(|(_, buffer)| buffer.size()).sum::<u64>() + sizes.values().sum::<usize>() as u64;
            let (name, largest) = sizes.iter().max_by_key(|&(name, size)| (size, name)).unwrap_or((&"", &0));
            self.check_fit(total, name, *largest)?;
        }
        fill(self)
    }

    fn check_fit(&self, total: u64, name: &str, bytes: usize) -> Result<()> {
        let mebibytes = |bytes: u64| bytes.div_ceil(1 << 20);
        let fault = if bytes > Self::BINDING_LIMIT {
            let (name, limit) =
                (name.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit()), Self::BINDING_LIMIT >> 20);
            format!("{} MiB of it for its {name}, and one buffer holds {limit} MiB", mebibytes(bytes as u64))
        } else if total > self.gpu.1 {
            format!("and the limit is {} MiB", self.gpu.1 >> 20)
        } else {
            return Ok(());
        };
        Err(Error::TooLarge(format!(
            "the scene needs {} MiB of GPU memory, {fault}; use coarser meshes",
            mebibytes(total)
        )))
    }

    pub(super) fn create(&self, name: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(name), size: bytes as u64, usage, mapped_at_creation: false };
        self.gpu.0.device.create_buffer(&descriptor)
    }

    /// Makes a buffer of at least one zeroed item. One that exists is replaced, and its items are kept.
    pub fn allocate<T: Pod>(&mut self, name: &'static str, length: usize) -> Result<()> {
        let bytes = length.max(1).saturating_mul(size_of::<T>());
        if let Some(sizes) = &mut self.estimate {
            sizes.insert(name, bytes);
            return Ok(());
        }
        let total = self.memory() + bytes as u64 - self.buffers.get(name).map_or(0, wgpu::Buffer::size);
        self.check_fit(total, name, bytes)?;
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
        if self.estimate.is_some() { Ok(()) } else { self.write(name, 0, items) }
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
}
