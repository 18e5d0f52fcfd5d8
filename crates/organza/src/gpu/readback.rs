//! Blocking reads of GPU buffers.

use std::sync::mpsc;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::Workspace;
use crate::Result;

impl Workspace {
    /// Finishes all queued work and returns the first `length` items of a buffer.
    pub fn read<T: Pod>(&mut self, name: &str, length: usize) -> Result<Vec<T>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        self.readbacks += 1;
        let items = self.download(&self.buffer(name)?.clone(), length)?;
        self.collect_laps()?;
        Ok(items)
    }

    pub fn read_one<T: Pod>(&mut self, name: &str) -> Result<T> {
        Ok(self.read(name, 1)?[0])
    }

    pub(super) fn download<T: Pod>(&mut self, source: &wgpu::Buffer, length: usize) -> Result<Vec<T>> {
        let bytes = length * size_of::<T>();
        let staging = match self.staging.take() {
            Some(staging) if staging.size() >= bytes as u64 => staging,
            _ => self.create("staging", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        };
        self.submit(|encoder| encoder.copy_buffer_to_buffer(source, 0, &staging, 0, bytes as u64))?;
        let (sender, receiver) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes as u64, move |outcome| drop(sender.send(outcome)));
        let waited = self.gpu.0.device.poll(wgpu::PollType::wait_indefinitely());
        self.gpu.check()?;
        waited.map_err(|error| self.gpu.failed(error))?;
        receiver.recv().map_err(|error| self.gpu.failed(error))?.map_err(|error| self.gpu.failed(error))?;
        let mut items = vec![T::zeroed(); length];
        let view = staging.get_mapped_range(..bytes as u64).map_err(|error| self.gpu.failed(error))?;
        bytemuck::cast_slice_mut(&mut items).copy_from_slice(&view);
        drop(view);
        staging.unmap();
        self.staging = Some(staging);
        Ok(items)
    }
}
