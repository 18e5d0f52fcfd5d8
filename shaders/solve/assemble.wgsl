// Builds the matrix of a Newton step, one 3 x 3 block an edge, and gathers each vertex's forces.

struct Edge {
    first_side: u32,
    end_side: u32,
    // Bending's coupling of the two ends, the same in every direction, N/m.
    bending: f32,
    // s.
    damping: f32,
}

// A triangle at an edge, with the (warp, weft) gradients of the two ends' shape functions, 1/m.
struct Side {
    first: vec2f,
    second: vec2f,
    triangle: u32,
}

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read> edges: array<Edge>;
@group(0) @binding(3) var<storage, read> sides: array<Side>;
@group(0) @binding(4) var<storage, read> tangents: array<Tangent>;
// The force on an edge's first end when the second moves away from it.
@group(0) @binding(5) var<storage, read_write> blocks: array<mat3x3f>;
@group(0) @binding(6) var<storage, read> rows: array<Row>;
@group(0) @binding(7) var<storage, read> neighbors: array<vec2u>;
@group(0) @binding(8) var<storage, read> corner_forces: array<CornerForce>;
@group(0) @binding(9) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(10) var<storage, read> motions: array<Motion>;
@group(0) @binding(11) var<storage, read_write> loads: array<Load>;

fn coupling(t: Tangent, a: vec2f, b: vec2f) -> mat3x3f {
    let tension = dot(t.tension, vec3f(a * b, a.x * b.y + a.y * b.x));
    return outer(t.warp, t.warp * (t.warp_stiffness * a.x * b.x))
        + outer(t.weft, t.weft * (t.weft_stiffness * a.y * b.y))
        + outer(a.x * t.weft + a.y * t.warp, (b.x * t.weft + b.y * t.warp) * t.shear_stiffness)
        + IDENTITY * tension;
}

@compute @workgroup_size(GROUP_SIZE)
fn assemble_edges(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    let edge = edges[index];
    var block = IDENTITY * (edge.bending * (1.0 + edge.damping / step.duration));
    for (var i = edge.first_side; i < edge.end_side; i++) {
        let side = sides[i];
        block -= coupling(tangents[side.triangle], side.first, side.second);
    }
    blocks[index] = block;
}

fn trace(m: mat3x3f) -> f32 {
    return m[0].x + m[1].y + m[2].z;
}

@compute @workgroup_size(GROUP_SIZE)
fn gather_elements(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    let mass = vertices[index].mass;
    if mass == 0.0 {
        loads[index] = Load();
        return;
    }
    let row = rows[index];
    let shift = vertices[index].shift;
    let h = step.duration;
    let drag = mass * step.linear_damping / h;
    var force = mass * (step.gravity + (motions[index].velocity - shift / h) / h) - drag * shift;
    var inertia = mass / (h * h) + drag;
    for (var i = row.first_corner; i < row.end; i++) {
        let corner = corner_forces[neighbors[i].x];
        force += corner.force;
        inertia += corner.air_stiffness;
    }

    // All neighbours, those outside the aggregate, and the pinned ones.
    var wings = vec3f(0.0);
    for (var i = row.first_wing; i < row.first_corner; i++) {
        let wing = neighbors[i];
        let counts = (vec3u(wing.x) | vec3u(NONE, 0u, 0u)) & vec3u(NONE, NEIGHBOR_OUTSIDE, NEIGHBOR_PINNED);
        wings += select(vec3f(0.0), vec3f(bitcast<f32>(wing.y)), counts != vec3u(0u));
    }
    let isotropic = inertia + wings * (1.0 + row.damping / h);
    var own = IDENTITY * isotropic.x;
    var outside = IDENTITY * isotropic.y;
    var pinned = IDENTITY * (isotropic.z - inertia);
    for (var i = row.first; i < row.first_wing; i++) {
        let edge = neighbors[i].y;
        let block = blocks[edge & NEIGHBOR_INDEX];
        own += block;
        outside += block * select(0.0, 1.0, (edge & NEIGHBOR_OUTSIDE) != 0u);
        pinned += block * select(0.0, 1.0, (edge & NEIGHBOR_PINNED) != 0u);
    }
    loads[index] = Load(force, inertia, symmetric_part(own), symmetric_part(outside), inertia + abs(trace(pinned)));
}
