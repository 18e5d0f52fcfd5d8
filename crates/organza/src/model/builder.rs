//! Collects the vertices and faces of a scene's cloths and colliders.

use bytemuck::Zeroable;
use glam::{DAffine3, DVec3};
use organza_geometry::{Mended, Mesh};
use organza_shaders::GROUP_SIZE;

use super::elements::{Elements, HalfEdge, Patch};
use super::matrix::Matrix;
use super::rest::RestShape;
use super::{Model, Outline, Source, bounds, order};
use crate::collide::Faces;
use crate::gpu::layout::{self, NONE, Piece, Vertex};
use crate::scene::{Motion, Shape};
use crate::{Cloth, Collider, Error, Result, Scene};

/// The hinges of this many fill one binding. Larger scenes are refused before any work is spent on them.
const MOST_TRIANGLES: usize = 1_110_000;
const BYTES_PER_TRIANGLE: usize = 1500;
/// The origin moves in steps of this many metres, so that it stays put for a scene near the world's.
const ORIGIN_STEP: f64 = 4.0;
/// A flat grid's nearest elements are 0.71 edges apart. Two margins and a thickness stay below this, so that flat
/// cloth has no candidates. Wider margins would save a few rebuilds, and cost a heap more than that in pairs.
const CLEAR_SHARE: f64 = 0.52;
/// `REST_DISTANCE_SHARE` in WGSL. Here it bears only on speed.
const THICK_SHARE: f64 = 0.3;

#[derive(Default)]
struct Builder<'a> {
    vertices: Vec<Vertex>,
    motions: Vec<layout::Motion>,
    pieces: Vec<Piece>,
    patches: Vec<Patch<'a>>,
    triangles: Vec<[u32; 3]>,
    segments: Vec<[u32; 2]>,
    thick: bool,
    /// The smallest of the cloths' margins, which moving colliders get too.
    margin: Option<f32>,
    outline: Outline,
}

impl Model {
    /// `slice` is the number of matrix rows to interleave.
    pub fn new(scene: &Scene, slice: usize) -> Result<Self> {
        if scene.cloths.is_empty() {
            return Err(Error::Invalid("the scene has no cloth; add a [[cloth]] table".into()));
        }
        let triangles: usize = scene.cloths.iter().map(|cloth| cloth.mesh.triangles().len()).sum();
        if triangles > MOST_TRIANGLES {
            return Err(Error::TooLarge(format!(
                "the scene's {triangles} cloth triangles would need about {} MiB of GPU memory, and the buffers of a WebGPU \
                 device hold at most {MOST_TRIANGLES} triangles; use coarser meshes",
                (triangles * BYTES_PER_TRIANGLE) >> 20
            )));
        }
        let (low, high) = bounds(scene.cloths.iter().flat_map(Cloth::placed_points));
        let centre = (low + high) / 2.0;
        let mut builder = Builder::default();
        builder.outline.origin = (centre / ORIGIN_STEP).trunc() * ORIGIN_STEP;
        builder.outline.names = scene.cloths.iter().map(|cloth| cloth.name.clone()).collect();
        builder.outline.names.extend(scene.colliders.iter().map(|collider| collider.name.clone()));
        for (cloth, object) in scene.cloths.iter().zip(0..) {
            builder.add_cloth(cloth, object)?;
        }
        let cloth_vertices = builder.vertices.len();
        let (planes, others): (Vec<_>, Vec<_>) = (scene.colliders.iter().zip(scene.cloths.len() as u32..))
            .partition(|(collider, _)| matches!(collider.shape, Shape::Plane { .. }));
        for &(collider, object) in planes.iter().chain(&others) {
            builder.add_collider(collider, object, centre);
        }

        let Builder { vertices, motions, pieces, mut patches, triangles, segments, thick, outline, .. } = builder;
        patches.sort_by_key(|patch| patch.corners.into_iter().min());
        let half_edges = HalfEdge::all(&patches);
        let elements = Elements::new(&patches, &half_edges, |vertex| vertices[vertex as usize].rest.as_dvec3());
        let matrix = Matrix::new(&vertices[..cloth_vertices], &patches, &half_edges, &elements.bounds, slice)?;
        let triangles: Vec<_> = patches.iter().map(|patch| patch.corners).chain(triangles).collect();
        let faces = Faces::new(vertices.len(), &triangles, &segments, |vertex| vertices[vertex as usize].mass > 0.0);
        let (first_plane_vertex, planes) = (cloth_vertices as u32, planes.len() as u32);
        Ok(Self {
            vertices,
            motions,
            cloth_vertices,
            pieces,
            elements,
            matrix,
            faces,
            first_plane_vertex,
            planes,
            thick,
            outline,
        })
    }
}

impl<'a> Builder<'a> {
    /// Mends a mesh as the kernels will see it: placed, and rounded to single precision.
    fn mend(&self, mesh: &Mesh, placement: DAffine3) -> Mended {
        let local = |point: [f64; 3]| placement.transform_point3(point.into()) - self.outline.origin;
        mesh.clone().map_points(|point| local(point).as_vec3().as_dvec3().to_array()).mend()
    }

    fn push(&mut self, point: DVec3, template: Vertex, velocity: DVec3, driver: u32) -> u32 {
        let point = point.as_vec3();
        self.vertices.push(Vertex { start: point, end: point, rest: point, ..template });
        self.motions.push(layout::Motion { velocity: velocity.as_vec3(), driver, falling: 1.0, padding: [0; 3] });
        self.vertices.len() as u32 - 1
    }

    fn add_driver(&mut self, motion: Motion) -> u32 {
        if motion.is_still() {
            return NONE;
        }
        self.outline.drivers.push(motion);
        self.outline.drivers.len() as u32 - 1
    }

    fn add_cloth(&mut self, cloth: &'a Cloth, object: u32) -> Result<()> {
        let placement = cloth.placement();
        let Mended { mesh, vertex_map, repairs, .. } = self.mend(&cloth.mesh, placement);
        if mesh.triangles().is_empty() {
            return Err(Error::Invalid(format!("cloth `{}` has no face with an area; check its units", cloth.name)));
        }
        if !repairs.is_clean() {
            self.outline.warnings.push(format!("cloth `{}` was mended: {repairs}", cloth.name));
        }
        let points: Vec<DVec3> = mesh.points().iter().map(|&point| point.into()).collect();
        let template = Vertex {
            skin: (cloth.thickness / 2.0) as f32,
            friction_root: cloth.friction.sqrt() as f32,
            object,
            margin: self.measure_edges(cloth, &points, mesh.triangles()),
            ..Vertex::zeroed()
        };
        let first_vertex = self.vertices.len();
        let mut numbers = vec![NONE; points.len()];
        for piece in order::pieces(&points, mesh.triangles()) {
            let first_aggregate = self.vertices.len() as u32 / GROUP_SIZE;
            for vertex in piece {
                numbers[vertex as usize] = self.push(points[vertex as usize], template, cloth.velocity, NONE);
            }
            while !self.vertices.len().is_multiple_of(GROUP_SIZE as usize) {
                self.push(DVec3::ZERO, Vertex::zeroed(), DVec3::ZERO, NONE);
            }
            let end_aggregate = self.vertices.len() as u32 / GROUP_SIZE;
            self.pieces.push(Piece { first_aggregate, end_aggregate, ..Piece::zeroed() });
        }
        for (index, triangle) in mesh.triangles().iter().enumerate() {
            let uvs = mesh.uvs().map(|uvs| uvs[index]);
            let rest =
                RestShape::new(triangle.map(|corner| points[corner as usize]), uvs, placement.matrix3, cloth.grain);
            let corners = triangle.map(|corner| numbers[corner as usize]);
            for corner in corners {
                self.vertices[corner as usize].mass += (cloth.fabric.density * rest.area / 3.0) as f32;
            }
            self.patches.push(Patch { corners, rest, fabric: &cloth.fabric });
        }
        for (pinned, motion) in cloth.pinned() {
            self.motions[first_vertex..].iter_mut().for_each(|motion| motion.falling = 0.0);
            let driver = self.add_driver(motion);
            for vertex in pinned.iter().filter_map(|&vertex| vertex_map[vertex as usize]) {
                let number = numbers[vertex as usize] as usize;
                self.vertices[number].mass = 0.0;
                self.motions[number].driver = driver;
            }
        }
        let sources = vertex_map.iter().zip(cloth.placed_points()).map(|(mended, placed)| match mended {
            Some(vertex) => Source::Vertex(numbers[*vertex as usize]),
            None => Source::Unused(placed.as_vec3().to_array()),
        });
        self.outline.sources.push(sources.collect());
        Ok(())
    }

    /// Notes whether the cloth is thick for its edges, and returns its margin.
    fn measure_edges(&mut self, cloth: &Cloth, points: &[DVec3], triangles: &[[u32; 3]]) -> f32 {
        let length = |a: u32, b: u32| points[a as usize].distance(points[b as usize]);
        let mut lengths: Vec<f64> =
            triangles.iter().map(|&[a, b, c]| length(a, b).min(length(b, c)).min(length(c, a))).collect();
        lengths.sort_unstable_by(f64::total_cmp);
        self.thick |= cloth.thickness > THICK_SHARE * lengths[lengths.len() / 10];
        let usual = lengths[lengths.len() / 2];
        let margin = ((CLEAR_SHARE * usual - cloth.thickness.min(THICK_SHARE * usual)) / 2.0) as f32;
        self.margin = Some(self.margin.map_or(margin, |least| least.min(margin)));
        margin
    }

    /// `centre` is the middle of the cloth, near which a plane's three points are put.
    fn add_collider(&mut self, collider: &Collider, object: u32, centre: DVec3) {
        let driver = self.add_driver(collider.motion());
        let margin = if driver == NONE { 0.0 } else { self.margin.unwrap_or_default() };
        let template = Vertex { friction_root: collider.friction.sqrt() as f32, object, margin, ..Vertex::zeroed() };
        let placement = DAffine3::from_translation(-self.outline.origin) * collider.placement();
        let mut push =
            |point: DVec3, core: f64| self.push(point, Vertex { core: core as f32, ..template }, DVec3::ZERO, driver);
        match &collider.shape {
            Shape::Plane { normal } => {
                let normal = placement.transform_vector3(*normal).normalize();
                let towards_cloth = (centre - collider.placement().translation).reject_from_normalized(normal);
                let along = normal.any_orthonormal_vector();
                for offset in [DVec3::ZERO, along, normal.cross(along)] {
                    push(placement.translation + towards_cloth + offset, 0.0);
                }
            }
            Shape::Sphere { radius } => {
                let centre = push(placement.translation, *radius);
                self.segments.push([centre, centre]);
            }
            Shape::Capsule { radius, length } => {
                let ends = [-0.5, 0.5].map(|side| push(placement.transform_point3(DVec3::Y * side * length), *radius));
                self.segments.push(ends);
            }
            Shape::Mesh(mesh) => {
                let mesh = self.mend(mesh, collider.placement()).mesh;
                let first = self.vertices.len() as u32;
                for &point in mesh.points() {
                    self.push(point.into(), template, DVec3::ZERO, driver);
                }
                self.triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| first + corner)));
            }
        }
    }
}
