//! What the detector finds.

/// Two elements of a mesh, by their vertices' numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Pair {
    /// A vertex, and a triangle's corners.
    VertexFace(u32, [u32; 3]),
    /// The ends of two edges.
    EdgeEdge([u32; 2], [u32; 2]),
    /// An edge's ends, and the corners of a triangle that it passes through. Only the discrete test gives these.
    EdgeFace([u32; 2], [u32; 3]),
}

/// A pair that collides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Which.
    pub pair: Pair,
    /// From 0 at the start to 1 at the end. The conservative test's is never later than the first contact.
    pub time: f32,
}

/// The outcome of one search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// Each colliding pair once, ordered by pair.
    pub hits: Vec<Hit>,
    /// The pairs that share no vertex and whose swept boxes overlap: vertex-triangle, then edge-edge. For the
    /// discrete test, the edge-triangle pairs whose boxes overlap at the end, then 0.
    pub candidates: [u64; 2],
}

impl Findings {
    /// The earliest hit. Its time is how far the whole mesh may move.
    pub fn first(&self) -> Option<Hit> {
        self.hits.iter().copied().min_by(|a, b| a.time.total_cmp(&b.time))
    }
}
