// What the dynamics kernels pass to one another.

struct Motion {
    // m/s.
    velocity: vec3f,
    // The keyframed transform that moves the vertex, or NONE.
    driver: u32,
    // Over the last substep, m/s².
    acceleration: vec3f,
}

// A triangle's second derivatives, already times its area.
struct Tangent {
    // The rest warp and weft directions as deformed.
    warp: vec3f,
    warp_stiffness: f32,
    weft: vec3f,
    weft_stiffness: f32,
    // Warp, weft and mixed, with any compression taken out.
    tension: vec3f,
    shear_stiffness: f32,
}

struct CornerForce {
    // N.
    force: vec3f,
    // How the air's force falls with the corner's shift, N/m.
    air_stiffness: f32,
}

// A vertex's part of the matrix, as three consecutive runs in `neighbors`. A row's product is formed from
// differences between neighbours, so that a translation costs exactly nothing.
struct Row {
    // Joined by an edge: (vertex, edge and flags).
    first: u32,
    // Across a hinge: (vertex and flags, bits of the bending stiffness).
    first_wing: u32,
    // Its triangles: (corner, unused).
    first_corner: u32,
    end: u32,
    // The fabric's relaxation time, s.
    damping: f32,
}

// The row is the edge's second vertex, so the block is transposed.
const NEIGHBOR_FLIPPED = 0x80000000u;
// The neighbour does not move with the row's aggregate.
const NEIGHBOR_OUTSIDE = 0x40000000u;
const NEIGHBOR_PINNED = 0x20000000u;
const NEIGHBOR_INDEX = 0x1fffffffu;

// What the cloth's own elements do to a vertex.
struct Load {
    force: vec3f,
    // Inertia and damping, N/m. Zero for a vertex that is not free.
    inertia: f32,
    stiffness: Symmetric,
    // The part of it that resists a translation of the whole aggregate.
    aggregate_stiffness: Symmetric,
    // A bound on the part that resists a translation of the whole piece.
    anchorage: f32,
}

// A vertex's state in the conjugate gradient iteration.
struct Unknown {
    residual: vec3f,
    inertia: f32,
    search: vec3f,
    first_link: u32,
    // The matrix times `search`.
    search_image: vec3f,
    link_count: u32,
    // The matrix times the preconditioned residual.
    image: vec3f,
    solution: vec3f,
    inverse: Symmetric,
}

// A workgroup's vertices, which lie close together. They also move as one in the preconditioner's coarse level.
struct Aggregate {
    residual: vec3f,
    // Residual · preconditioned residual: twice the estimated energy of the error, J.
    error: f32,
    search_image: vec3f,
    // Preconditioned residual · its image.
    curvature: f32,
    image: vec3f,
    inertia: f32,
    // Written while the rest of the workgroup still reads the present values.
    next_residual: vec3f,
    anchorage: f32,
    next_search_image: vec3f,
    inverse: Symmetric,
}

// A connected piece of cloth.
struct Piece {
    // The translation that balances the forces left over, m.
    correction: vec3f,
    first_aggregate: u32,
    end_aggregate: u32,
}

struct Iteration {
    // Step length and the share of the last direction.
    alpha: f32,
    beta: f32,
    error: f32,
    // The error, over the tolerance, at which to stop.
    goal: f32,
    running: u32,
}
