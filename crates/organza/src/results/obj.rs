//! Wavefront OBJ: one frame, with an object for each cloth and then each mesh collider.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::Recording;
use crate::{Form, Mesh};

pub(super) struct Writer<'a> {
    recording: &'a Recording,
    /// Each object's `vt` and `f` lines, which are the same in every frame.
    faces: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let scene = recording.scene();
        let colliders = scene.colliders().filter_map(|collider| mesh_of(collider.form));
        let mut written = Written::default();
        let faces = scene.cloths().map(|cloth| cloth.mesh).chain(colliders).map(|mesh| written.faces(mesh)).collect();
        Self { recording, faces }
    }

    pub fn write(&self, frame: usize, file: &mut impl Write) -> io::Result<()> {
        let (scene, time) = (self.recording.scene(), self.recording.time(frame)?);
        let cloths = scene.cloths().map(|cloth| (cloth.name, self.recording.positions(frame, cloth.id)));
        let colliders = scene.colliders().filter_map(|collider| {
            mesh_of(collider.form).map(|mesh| (collider.name, Ok(collider.place(mesh.points(), time))))
        });
        writeln!(file, "# Organza, frame {frame} at {time:.6} s. Metres, Y up.")?;
        for ((name, points), faces) in cloths.chain(colliders).zip(&self.faces) {
            writeln!(file, "o {name}")?;
            points?.iter().try_for_each(|[x, y, z]| writeln!(file, "v {x} {y} {z}"))?;
            file.write_all(faces.as_bytes())?;
        }
        Ok(())
    }
}

fn mesh_of(form: Form<'_>) -> Option<&Mesh> {
    if let Form::Mesh(mesh) = form { Some(mesh) } else { None }
}

/// What earlier objects hold, since OBJ numbers vertices and UVs through the whole file, from 1.
#[derive(Default)]
struct Written {
    vertices: usize,
    uvs: usize,
}

impl Written {
    fn faces(&mut self, mesh: &Mesh) -> String {
        let (mut uv_lines, mut face_lines) = (String::new(), String::new());
        let mut uv_numbers = HashMap::new();
        for (index, triangle) in mesh.triangles().iter().enumerate() {
            face_lines.push('f');
            for (corner, &vertex) in triangle.iter().enumerate() {
                _ = write!(face_lines, " {}", self.vertices + vertex as usize + 1);
                let Some([u, v]) = mesh.uvs().map(|uvs| uvs[index][corner]) else { continue };
                let number = uv_numbers.entry([u.to_bits(), v.to_bits()]).or_insert_with(|| {
                    _ = writeln!(uv_lines, "vt {u} {v}");
                    self.uvs += 1;
                    self.uvs
                });
                _ = write!(face_lines, "/{number}");
            }
            face_lines.push('\n');
        }
        self.vertices += mesh.points().len();
        uv_lines + &face_lines
    }
}
