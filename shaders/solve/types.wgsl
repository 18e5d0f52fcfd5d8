// What the dynamics kernels pass to one another.

// A triangle's tangent stiffness: the second derivatives of its energy, already times its area.
struct Tangent {
    // The rest warp and weft directions as deformed, for the rest shape that has shrunk in full.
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
    // How the air's force falls with the corner's displacement, N/m.
    air_stiffness: f32,
}

// A vertex's row of the matrix, in sliced ELLPACK form: its entries lie SLICE apart, between those of the rows beside
// it. A row's product is formed from differences between neighbours, so that a translation costs exactly nothing.
struct Row {
    // In `blocks`, which has an entry for each edge, and in `bending_entries`, which has one for each vertex across a
    // hinge.
    first: u32,
    // The length of the longer list. The other is padded with zeros, because one loop reads both faster than two.
    count: u32,
    // The fabric's relaxation time, s.
    damping: f32,
}

// A matrix entry for bending between the opposite vertices of a hinge, the same in every direction.
struct BendingEntry {
    neighbor: u32,
    // N/m.
    stiffness: f32,
}

// The bits of `Block.neighbor` that hold the vertex number. The exponent is above them.
const NEIGHBOR_INDEX = 0xffffffu;

// The force on a vertex when a neighbour moves away from it, N/m. Reading blocks is most of a solve, so they are stored
// in block floating point. Each entry has 21 bits, nearly all that would survive a sum with the largest.
struct Block {
    // The exponent in the top 8 bits.
    neighbor: u32,
    // Of each column, x over the high half of z, and y over the low half.
    columns: array<u32, 6>,
    padding: u32,
}

fn packed_column(column: vec3f) -> vec2u {
    let whole = bitcast<vec3u>(vec3i(round(column)));
    return (whole.xy << vec2u(11u)) | ((whole.zz >> vec2u(10u, 0u)) & vec2u(0x7ffu, 0x3ffu));
}

fn unpacked_column(high: u32, low: u32) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(high, low, (high << 21u) | ((low & 0x3ffu) << 11u))) >> vec3u(11u));
}

fn block_of(m: mat3x3f, neighbor: u32) -> Block {
    let size = 1.00001 * largest(max(abs(m[0]), max(abs(m[1]), abs(m[2]))));
    let exponent = clamp(bitcast<u32>(size) >> 23u, 32u, 254u) - 19u;
    let scaled = m * bitcast<f32>((254u - exponent) << 23u);
    let a = packed_column(scaled[0]);
    let b = packed_column(scaled[1]);
    let c = packed_column(scaled[2]);
    return Block(neighbor | (exponent << 24u), array(a.x, a.y, b.x, b.y, c.x, c.y), 0u);
}

fn matrix_of(block: Block) -> mat3x3f {
    let c = block.columns;
    let scale = bitcast<f32>((block.neighbor >> 24u) << 23u);
    return mat3x3f(unpacked_column(c[0], c[1]), unpacked_column(c[2], c[3]), unpacked_column(c[4], c[5])) * scale;
}

// What the cloth's own elements do to a vertex.
struct Load {
    // The residual force, N. On a held vertex it is the load on its support.
    force: vec3f,
    // Inertia and damping, N/m. Zero for a vertex that is not free.
    inertia: f32,
    stiffness: Symmetric,
    // The part of `stiffness` that resists a translation of all free vertices. `gather_contacts` adds the contacts.
    translation_stiffness: Symmetric,
}

// A vertex's state in the conjugate gradient iteration. A is the matrix, and z the preconditioned residual.
struct Unknown {
    residual: vec3f,
    inertia: f32,
    search: vec3f,
    first_incidence: u32,
    // A times `search`.
    search_product: vec3f,
    incidence_count: u32,
    // The preconditioned `search_product`.
    preconditioned_change: vec3f,
    // What resists a motion of its whole island: inertia and pins, N/m.
    rigid_stiffness: f32,
    solution: vec3f,
    flags: u32,
    inverse: Symmetric,
}

// CCD finds a hit at it.
const UNKNOWN_HIT = 1u;
// It has a contact with something that is not free.
const UNKNOWN_HELD = 2u;

fn one_if(flags: u32, flag: u32) -> f32 {
    return f32((flags & flag) != 0u);
}

// Indices in `dot_products`. The first is residual · z: twice the energy of the error, as the preconditioner estimates
// it.
const RESIDUAL_ENERGY = 0u;
// z · A z.
const CURVATURE = 1u;
// z · A times the last search direction.
const CROSS_TERM = 2u;
// Inertia × solution².
const STEP_SIZE = 3u;

// What an island is doing with the latest linearisation.
const SOLVED = 0u;
const ITERATING = 1u;
const STEP_FOUND = 2u;

// An aggregate is one workgroup's vertices, which lie close together in one component.
struct Aggregate {
    // Sums over its vertices. Several threads write it at once, and writing a part of a vector may write it all.
    dot_products: array<f32, 4>,
    inertia: f32,
    // The sum of inertia × (the displacement that forces cause)².
    change: f32,
    // The first guess's `dot_products[RESIDUAL_ENERGY]`.
    first_energy: f32,
    // Its share of twice the energy of the error that the last linear solve left, J.
    unsolved: f32,
    // Its vertices at which CCD finds a hit.
    hits: f32,
    // Its vertices that have a contact with something that is not free.
    held: f32,
    // The bits of its yarns' largest stretch over their limit.
    overstretch: atomic<u32>,
    component: u32,
    // The lowest component of its island.
    island: u32,
    phase: u32,
    // Nonzero if its island is far from converged.
    failed: u32,
    // The step length, and the share of the last search direction in the next.
    alpha: f32,
    beta: f32,
}

const MOST_LEVELS = 11u;

// A connected component of cloth, or all the balls.
struct Component {
    first_aggregate: u32,
    end_aggregate: u32,
    // A lower component of its island, or itself.
    parent: atomic<u32>,
    // For an island's lowest component, where the island's last aggregate ends.
    island_end: atomic<u32>,
    // Where its nodes of each coarse level begin, and where the last end.
    level_starts: array<u32, MOST_LEVELS + 1u>,
}

// A component's copy of the state of its island's conjugate gradients.
struct Iteration {
    // Twice the energy that each of the last three steps gained, J.
    gains: vec3f,
    // p · A p, for the last search direction p.
    curvature: f32,
    inertia: f32,
    // Its factor on the stop rule, and the error that Newton's method may leave, m/s.
    tolerance: f32,
    goal: f32,
    count: u32,
    running: u32,
}
