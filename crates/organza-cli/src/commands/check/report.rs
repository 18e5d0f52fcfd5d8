//! What `organza check` prints.

use std::fmt;
use std::path::{Path, PathBuf};

use organza::Scene;
use serde::Serialize;

use super::balls::Ball;
use super::objects::{Object, Survey};
use super::tangles::{Place, Tangles, Untangling};
use crate::console::count;

/// The text lists this many places, and JSON all.
const LISTED_PLACES: usize = 20;

#[derive(Serialize)]
pub struct Report {
    status: &'static str,
    input: String,
    pub faults: Vec<String>,
    warnings: Vec<String>,
    objects: Vec<Object>,
    balls: Vec<Ball>,
    #[serde(flatten)]
    tangles: Tangles,
    outputs: Vec<String>,
}

impl Report {
    pub fn new(input: &Path, scene: &Scene, survey: Survey, tangles: Tangles, outputs: &[PathBuf]) -> Self {
        let mut faults: Vec<_> = survey.objects.iter().filter_map(damage).collect();
        let sunk = survey.balls.iter().filter(|ball| ball.moved_out.is_some());
        faults.extend(sunk.map(|Ball { kind, name, .. }| format!("{kind} `{name}` starts inside a collider")));
        if !tangles.crossings.is_empty() {
            let (crossings, places) = (tangles.crossings.len() as u64, tangles.places.len() as u64);
            faults.push(format!("{} in {}", count(crossings, "crossing"), count(places, "place")));
        }
        Self {
            status: if faults.is_empty() { "clean" } else { "faults" },
            input: input.display().to_string(),
            faults,
            warnings: scene.warnings().to_vec(),
            objects: survey.objects,
            balls: survey.balls,
            tangles,
            outputs: outputs.iter().map(|path| path.display().to_string()).collect(),
        }
    }
}

/// Doubled and unused vertices are how formats store seams and groups, and a collider's faces need not be sound.
fn damage(Object { kind, name, mended, edges, thickness, .. }: &Object) -> Option<String> {
    if edges.is_none() {
        return Some(format!("{kind} `{name}` has no face with an area"));
    }
    let damaged = mended.zero_area + mended.doubled + mended.flipped + mended.non_manifold_edges;
    (thickness.is_some() && damaged > 0).then(|| format!("{kind} `{name}` has damaged faces"))
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.objects.iter().try_for_each(|object| writeln!(out, "{object}"))?;
        self.balls.iter().try_for_each(|ball| writeln!(out, "{ball}"))?;
        let Tangles { places, untangling, .. } = &self.tangles;
        if let Some(untangling) = untangling {
            writeln!(out, "Crossings at the start")?;
            places.iter().take(LISTED_PLACES).try_for_each(|place| writeln!(out, "  {place}"))?;
            if places.len() > LISTED_PLACES {
                writeln!(
                    out,
                    "  and {}, which --json lists",
                    count((places.len() - LISTED_PLACES) as u64, "more place")
                )?;
            }
            writeln!(out, "  {untangling}\n")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "Warning: {warning}"))?;
        self.outputs.iter().try_for_each(|path| writeln!(out, "Wrote {path}"))?;
        match &self.faults[..] {
            [] => writeln!(out, "No faults: nothing crosses, and no cloth has damaged faces."),
            faults => writeln!(out, "Faults: {}.", faults.join("; ")),
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, name, vertices, triangles, size: [x, y, z], mended, .. } = self;
        writeln!(out, "{kind} `{name}`: {vertices} vertices, {}", count(*triangles as u64, "triangle"))?;
        writeln!(out, "  size       {x:.3} x {y:.3} x {z:.3} m")?;
        writeln!(out, "  mended     {mended}")?;
        if let Some(edges) = self.edges {
            let [shortest, median, longest] = [edges.shortest, edges.median, edges.longest].map(length);
            writeln!(out, "  edges      {shortest} to {longest}, median {median}")?;
            if let Some(thickness) = self.thickness {
                let (thickness, shorter) = (length(thickness), edges.shorter_than_thickness);
                writeln!(out, "  thickness  {thickness}; {shorter} of the {} edges are shorter", edges.count)?;
            }
        }
        self.hints.iter().try_for_each(|hint| writeln!(out, "  hint       {hint}"))
    }
}

impl fmt::Display for Ball {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, name, radius, center: [x, y, z], moved_out } = self;
        writeln!(out, "{kind} `{name}`: radius {}, at ({x:.3}, {y:.3}, {z:.3})", length(*radius))?;
        moved_out.iter().try_for_each(|&far| writeln!(out, "  moved      {} out of a collider", length(far)))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { objects: [cloth, other], crossings, point: [x, y, z], vertex, freed } = self;
        let other = if cloth == other { "itself".into() } else { format!("`{other}`") };
        let fate = if *freed { "" } else { "; not freed" };
        write!(out, "{crossings:5}  `{cloth}` with {other} at ({x:.3}, {y:.3}, {z:.3}), by its vertex {vertex}{fate}")
    }
}

impl fmt::Display for Untangling {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.crossings_left {
            0 => write!(out, "Untangling frees them all")?,
            left => write!(out, "Untangling leaves {}", count(left as u64, "crossing"))?,
        }
        match self.moved_vertices {
            0 => write!(out, "."),
            moved => write!(out, ", and moves {moved} of the vertices by up to {}.", length(self.farthest_move)),
        }
    }
}

fn length(metres: f64) -> String {
    match metres {
        ..1e-3 => format!("{:.3} mm", metres * 1e3),
        ..1.0 => format!("{:.1} mm", metres * 1e3),
        _ => format!("{metres:.2} m"),
    }
}
