//! One object on the device.

use glam::{Affine3A, Vec3};
use wgpu::{BufferUsages, Device, Queue};

use super::pipelines::{Pipelines, bind};
use super::{buffer, uniforms};
use crate::error::check_finite;
use crate::mesh::{Mesh, Vertex, shapes};
use crate::object::Kind;
use crate::{Camera, Error, Object};

pub(crate) struct Model {
    pub(super) kind: Kind,
    pub(super) material: wgpu::BindGroup,
    mesh: Mesh,
    positions: Vec<Vec3>,
    transform: Affine3A,
    moved: bool,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Model {
    pub(super) fn new(device: &Device, queue: &Queue, pipelines: &Pipelines, object: &Object) -> Result<Self, Error> {
        object.check()?;
        let mesh = Mesh::new(object);
        let positions: Vec<Vec3> = bytemuck::cast_slice(&object.positions).to_vec();
        let (vertex_count, triangles) = match object.kind {
            Kind::Plane { .. } => (shapes::PLANE_VERTICES, &shapes::plane_triangles()),
            _ => (mesh.vertices(&positions).len(), &mesh.triangles),
        };
        let material = buffer(device, queue, BufferUsages::UNIFORM, &uniforms::bytes(&uniforms::Material::new(object)));
        Ok(Self {
            kind: object.kind,
            material: bind(device, &pipelines.uniform_layout, [material.as_entire_binding()]),
            vertices: buffer(device, queue, BufferUsages::VERTEX, &vec![0; vertex_count * size_of::<Vertex>()]),
            indices: buffer(device, queue, BufferUsages::INDEX, bytemuck::cast_slice(triangles)),
            index_count: 3 * triangles.len() as u32,
            mesh,
            positions,
            transform: Affine3A::IDENTITY,
            moved: true,
        })
    }

    pub fn set_positions(&mut self, positions: &[[f32; 3]]) -> Result<(), Error> {
        check_finite("vertex", positions)?;
        let (given, needed) = (positions.len(), self.positions.len());
        if given != needed {
            return Err(Error::Input(format!("{given} positions were given for an object with {needed} vertices")));
        }
        self.positions.copy_from_slice(bytemuck::cast_slice(positions));
        self.moved = true;
        Ok(())
    }

    pub fn set_transform(&mut self, transform: Affine3A) {
        self.moved |= transform != self.transform;
        self.transform = transform;
    }

    /// Brings the vertices on the device up to date, and says whether there is anything to see.
    pub(super) fn prepare(&mut self, queue: &Queue, camera: &Camera) -> bool {
        let placed = self.positions.iter().map(|&point| self.transform.transform_point3(point));
        if let Kind::Plane { normal } = self.kind {
            let (point, normal) = (placed.sum(), self.transform.transform_vector3(normal));
            queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(&shapes::plane_vertices(point, normal, camera)));
            return (camera.eye - point).dot(normal) > 0.0;
        }
        if std::mem::take(&mut self.moved) {
            let vertices = self.mesh.vertices(&placed.collect::<Vec<_>>());
            queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(&vertices));
        }
        self.index_count > 0
    }

    /// Opaque objects go first, then floors, then the walls that stand on them.
    pub(super) fn drawing_order(&self) -> f32 {
        match self.kind {
            Kind::Plane { normal } => -self.transform.transform_vector3(normal).y,
            _ => f32::MIN,
        }
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, 0..1);
    }
}
