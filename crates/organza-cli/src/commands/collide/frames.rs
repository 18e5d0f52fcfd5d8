//! The hits between two frames of one mesh.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use clap::ValueEnum;
use organza::results::Destination;
use organza::{Hit, Mesh, Pair};
use organza_geometry::bounds::{self, VolumeKind};
use serde::Serialize;

use super::{Collide, Method, TestName, save, together};
use crate::console;
use crate::failure::{Failure, Result};

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BroadPhase {
    Cells,
    Sphere,
    Aabb,
    Obb,
}

impl BroadPhase {
    pub fn tree(self) -> Option<VolumeKind> {
        match self {
            Self::Cells => None,
            Self::Sphere => Some(VolumeKind::Sphere),
            Self::Aabb => Some(VolumeKind::Aabb),
            Self::Obb => Some(VolumeKind::Obb),
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    method: Method,
    broad_phase: BroadPhase,
    vertices: usize,
    triangles: usize,
    candidates: ByKind,
    hits: ByKind,
    first: Option<Row>,
    /// Both phases, without reading and writing.
    seconds: f64,
    out: Option<String>,
}

#[derive(Default, Serialize)]
struct ByKind {
    vertex_face: u64,
    edge_edge: u64,
    edge_face: u64,
}

#[derive(Serialize)]
struct Row {
    kind: &'static str,
    vertices: Vec<u32>,
    /// A double, because the shortest decimal of a single can be later than it.
    time: f64,
}

pub fn collide(options: &Collide, paths: [&Path; 2], out: Option<&Destination>) -> Result<Report> {
    let ([start, end], mut detector, method) = options.open_beside(|| load(paths))?;
    start.warnings().iter().chain(end.warnings()).for_each(console::warn);
    let (triangles, start, end) = (start.triangles(), start.points(), end.points());
    let started = Instant::now();
    let findings = match options.broad_phase.tree() {
        None => detector.detect(triangles, start, end)?,
        Some(kind) => {
            detector.detect_among(&bounds::candidates(start, end, triangles, options.gap, kind), start, end)?
        }
    };
    let seconds = started.elapsed().as_secs_f64();

    let (discrete, first) = (options.test == TestName::Dcd, findings.first());
    let listed = if options.first { first.as_slice() } else { &findings.hits };
    let out = save(out, |file| write_hits(file, listed, discrete))?;
    let candidates = match findings.candidates {
        [edge_face, _] if discrete => ByKind { edge_face, ..ByKind::default() },
        [vertex_face, edge_edge] => ByKind { vertex_face, edge_edge, edge_face: 0 },
    };
    Ok(Report {
        method,
        broad_phase: options.broad_phase,
        vertices: start.len(),
        triangles: triangles.len(),
        candidates,
        hits: ByKind::count(&findings.hits),
        first: first.as_ref().map(Row::of),
        seconds,
        out,
    })
}

fn load(paths: [&Path; 2]) -> Result<[Mesh; 2]> {
    let (start, end) = together(|| Mesh::load(paths[0]), || Mesh::load(paths[1]));
    let meshes = [start?, end?];
    let [here, there] = paths.map(Path::display);
    let [vertices, end_vertices] = meshes.each_ref().map(|mesh| mesh.points().len());
    let [faces, end_faces] = meshes.each_ref().map(Mesh::triangles);
    let is_same = |[a, b, c]: [u32; 3], other| [[a, b, c], [b, c, a], [c, a, b]].contains(other);
    let difference = if vertices != end_vertices {
        format!("{here} has {vertices} vertices and {there} has {end_vertices}")
    } else if faces.len() != end_faces.len() {
        format!("{here} has {} triangles and {there} has {}", faces.len(), end_faces.len())
    } else if let Some(face) = faces.iter().zip(end_faces).position(|(&ours, theirs)| !is_same(ours, theirs)) {
        let (ours, theirs) = (faces[face], end_faces[face]);
        format!("triangle {face} has the vertices {ours:?} in {here} and {theirs:?} in {there}, counted from 0")
    } else {
        return Ok(meshes);
    };
    Err(Failure::Input(format!("{difference}; the two frames must be one mesh, triangulated alike")))
}

fn write_hits(file: &mut impl Write, hits: &[Hit], discrete: bool) -> io::Result<()> {
    writeln!(file, "kind,a,b,c,d,{}time", if discrete { "e," } else { "" })?;
    hits.iter().map(Row::of).try_for_each(|row| {
        file.write_all(row.kind.as_bytes())?;
        row.vertices.iter().try_for_each(|vertex| write!(file, ",{vertex}"))?;
        writeln!(file, ",{}", row.time)
    })
}

impl Row {
    fn of(hit: &Hit) -> Self {
        let (kind, vertices) = match hit.pair {
            Pair::VertexFace(vertex, [a, b, c]) => ("vf", vec![vertex, a, b, c]),
            Pair::EdgeEdge([a, b], [c, d]) => ("ee", vec![a, b, c, d]),
            Pair::EdgeFace([a, b], [c, d, e]) => ("ef", vec![a.min(b), a.max(b), c, d, e]),
            _ => unreachable!("the three tests give no other kind of pair"),
        };
        Self { kind, vertices, time: hit.time.into() }
    }
}

impl ByKind {
    fn count(hits: &[Hit]) -> Self {
        let count = |is_of_kind: fn(&Pair) -> bool| hits.iter().filter(|hit| is_of_kind(&hit.pair)).count() as u64;
        Self {
            vertex_face: count(|pair| matches!(pair, Pair::VertexFace(..))),
            edge_edge: count(|pair| matches!(pair, Pair::EdgeEdge(..))),
            edge_face: count(|pair| matches!(pair, Pair::EdgeFace(..))),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "mesh        {} vertices, {} triangles", self.vertices, self.triangles)?;
        for (label, ByKind { vertex_face, edge_edge, edge_face }) in
            [("candidates", &self.candidates), ("hits", &self.hits)]
        {
            match self.method.test {
                TestName::Dcd => writeln!(formatter, "{label:12}{edge_face} edge-face")?,
                _ => writeln!(formatter, "{label:12}{vertex_face} vertex-face + {edge_edge} edge-edge")?,
            }
        }
        if let Some(Row { kind, vertices, time }) = &self.first {
            writeln!(formatter, "first time  {time} ({kind} {vertices:?})")?;
        }
        writeln!(formatter, "took        {:.3} s on {}", self.seconds, self.method.adapter)?;
        self.out.iter().try_for_each(|path| writeln!(formatter, "wrote       {path}"))
    }
}
