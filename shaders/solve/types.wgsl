// What the dynamics kernels pass to one another.

struct Motion {
    // m/s.
    velocity: vec3f,
    // The transform that moves the vertex, or NONE. A ball is only aimed by it.
    driver: u32,
    // 1 if it fell freely in the last substep, down to 0 if it did nothing like it.
    falling: f32,
    // Nonzero if its cloth has seams.
    sewn: u32,
    // Nonzero if its cloth is so stiff in bending for its mesh that a solve leaves much of its smooth motion.
    stiff: u32,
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

// A vertex's part of the matrix. Its entries lie SLICE apart, between those of the vertices beside it.
// A row's product is formed from differences between neighbours, so that a translation costs exactly nothing.
struct Row {
    // In `blocks`.
    first_block: u32,
    // In `neighbors`: a word for each edge (the far vertex and flags), then two for each vertex across a hinge
    // (the same, and the bits of the bending stiffness).
    first_neighbor: u32,
    // Edges in the low half, vertices across hinges in the high half.
    counts: u32,
    // The fabric's relaxation time, s.
    damping: f32,
}

// The force on a vertex when a neighbour moves away from it, by columns. A mat3x3f would be a third larger.
alias Block = array<f32, 9>;

fn matrix_of(b: Block) -> mat3x3f {
    return mat3x3f(b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8]);
}

fn block_of(m: mat3x3f) -> Block {
    return Block(m[0].x, m[0].y, m[0].z, m[1].x, m[1].y, m[1].z, m[2].x, m[2].y, m[2].z);
}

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
    // The part that resists a translation of all that is free, or for contacts a bound on it.
    anchorage: Symmetric,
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

// A workgroup's vertices, which lie close together. They also move as one in the preconditioner.
struct Aggregate {
    residual: vec3f,
    // Residual · preconditioned residual: twice the estimated energy of the error, J.
    error: f32,
    search_image: vec3f,
    // Preconditioned residual · its image.
    curvature: f32,
    // Three threads write it at once, and writing one component of a vector may write them all.
    image: array<f32, 3>,
    inertia: f32,
    // Written while the rest of the workgroup still reads the present values.
    next_residual: vec3f,
    // A bound on the stiffness of its contacts with other pieces, N/m.
    coupling: f32,
    next_search_image: vec3f,
    // The number of its links to colliders and pins.
    supports: f32,
    // The error as the preconditioner sees it without its coarse levels.
    local_error: f32,
    // Preconditioned residual · the image of the last search direction.
    overlap: f32,
    inverse: Symmetric,
    anchorage: Symmetric,
}

// A connected piece of cloth.
struct Piece {
    // The translation that balances the forces left over, m.
    correction: vec3f,
    first_aggregate: u32,
    end_aggregate: u32,
    // The sums of its aggregates'.
    coupling: f32,
    anchorage: Symmetric,
}

struct Iteration {
    // The local and the smooth error at which to stop, over the tolerance.
    goals: vec2f,
    // Step length and the share of the last direction.
    alpha: f32,
    beta: f32,
    // The last search direction · its image.
    curvature: f32,
    running: u32,
    count: u32,
}
