// The coarse levels of the preconditioner, for fine meshes (Bramble, Pasciak and Xu 1990). Each node of a lattice in
// the rest shape moves the cloth round it as a tent. The residual is summed up the levels, each node answers its own
// share, and the answers are spread down again and added to the guesses.

struct Node {
    // N.
    residual: vec3f,
    first_child: u32,
    // m.
    correction: vec3f,
    end_child: u32,
    // Weighted, in the level above.
    parents: vec4u,
    inverse: Symmetric,
    // What resists any motion of the cloth that the node stands for: inertia, pins and contacts.
    anchorage: Symmetric,
    // What resists the tent's slopes.
    straining: Symmetric,
    // The bending stiffness of the tent, less what `straining` makes of it, N/m.
    bending: f32,
    // s.
    damping: f32,
}

struct Level {
    // The children of the level that begins at 0 are vertices.
    first_node: u32,
}

// The top two or three levels, where they are small enough for one workgroup.
struct Crown {
    // Where each begins, and where the last ends. The third may be empty.
    bounds: vec4u,
}

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<uniform> level: Level;
@group(0) @binding(3) var<storage, read> iteration: Iteration;
@group(0) @binding(4) var<storage, read_write> nodes: array<Node>;
// Weighted.
@group(0) @binding(5) var<storage, read> children: array<u32>;
// Beside `children`: the share of each one's `straining` that its parent has.
@group(0) @binding(6) var<storage, read> strain_shares: array<f32>;
@group(0) @binding(7) var<storage, read> vertex_parents: array<vec4u>;
@group(0) @binding(8) var<storage, read> loads: array<Load>;
@group(0) @binding(9) var<storage, read> unknowns: array<Unknown>;
@group(0) @binding(10) var<storage, read_write> guesses: array<vec3f>;
@group(0) @binding(11) var<uniform> crown: Crown;

// A weighted word is a number in its low bits, and above them a weight in this many steps.
const WEIGHT_SHIFT = 22u;
const WEIGHT_STEPS = 512u;
// The levels overlap, so at full weight they would overshoot together.
const LEVEL_WEIGHT = 0.7f;

fn number_in(word: u32) -> u32 {
    return word & ((1u << WEIGHT_SHIFT) - 1u);
}

fn weight_in(word: u32) -> f32 {
    return f32(word >> WEIGHT_SHIFT) / f32(WEIGHT_STEPS);
}

// Estimates each node's 3 x 3 block from its children's, and inverts it.
@compute @workgroup_size(GROUP_SIZE)
fn weigh_nodes(@builtin(global_invocation_id) thread: vec3u) {
    if item_index(thread) >= launch.length {
        return;
    }
    let node = level.first_node + item_index(thread);
    var anchorage = Symmetric();
    var straining = Symmetric();
    var block = Symmetric(vec3f(nodes[node].bending * (1.0 + nodes[node].damping / step.duration)), vec3f(0.0));
    for (var i = nodes[node].first_child; i < nodes[node].end_child; i++) {
        let child = number_in(children[i]);
        let weight = weight_in(children[i]);
        var held: Symmetric;
        if level.first_node == 0u {
            held = loads[child].anchorage;
            straining = plus_scaled(straining, loads[child].stiffness, strain_shares[i]);
        } else {
            held = nodes[child].anchorage;
            straining = plus_scaled(straining, nodes[child].straining, strain_shares[i]);
        }
        anchorage = plus_scaled(anchorage, held, weight);
        block = plus_scaled(block, held, weight * weight);
    }
    nodes[node].anchorage = anchorage;
    nodes[node].straining = straining;
    block = plus_scaled(block, straining, 1.0);
    // Taking the bending out again must not leave less than its rounding.
    block.diagonal = max(block.diagonal, 1e-4 * straining.diagonal);
    nodes[node].inverse = symmetric_inverse(plus_scaled(Symmetric(), block, 1.0 / LEVEL_WEIGHT));
}

fn residual_of_vertices(node: u32) -> vec3f {
    let end_child = nodes[node].end_child;
    var residual = vec3f(0.0);
    for (var i = nodes[node].first_child; i < end_child; i++) {
        residual += weight_in(children[i]) * unknowns[number_in(children[i])].residual;
    }
    return residual;
}

fn residual_of_nodes(node: u32) -> vec3f {
    let end_child = nodes[node].end_child;
    var residual = vec3f(0.0);
    for (var i = nodes[node].first_child; i < end_child; i++) {
        residual += weight_in(children[i]) * nodes[number_in(children[i])].residual;
    }
    return residual;
}

fn answer(node: u32, residual: vec3f) {
    nodes[node].residual = residual;
    nodes[node].correction = symmetric_times(nodes[node].inverse, residual);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_residuals(@builtin(global_invocation_id) thread: vec3u) {
    if item_index(thread) >= launch.length || iteration.running == 0u {
        return;
    }
    let node = level.first_node + item_index(thread);
    if level.first_node == 0u {
        answer(node, residual_of_vertices(node));
    } else {
        answer(node, residual_of_nodes(node));
    }
}

fn correction_from(parent: u32) -> vec3f {
    // A point on a face of the lattice has fewer than four parents.
    if parent == 0u {
        return vec3f(0.0);
    }
    return weight_in(parent) * nodes[number_in(parent)].correction;
}

fn correction_among(parents: vec4u) -> vec3f {
    return correction_from(parents.x) + correction_from(parents.y) + correction_from(parents.z)
        + correction_from(parents.w);
}

@compute @workgroup_size(GROUP_SIZE)
fn spread_to_nodes(@builtin(global_invocation_id) thread: vec3u) {
    if item_index(thread) < launch.length && iteration.running != 0u {
        let node = level.first_node + item_index(thread);
        nodes[node].correction += correction_among(nodes[node].parents);
    }
}

// Sums the residual up from the crown's lowest level, and spreads the answers down to it, in one dispatch.
@compute @workgroup_size(GROUP_SIZE)
fn cross_crown(@builtin(local_invocation_index) lane: u32) {
    let bounds = crown.bounds * iteration.running;
    for (var tier = 1u; tier < 3u; tier++) {
        for (var node = bounds[tier] + lane; node < bounds[tier + 1u]; node += GROUP_SIZE) {
            answer(node, residual_of_nodes(node));
        }
        storageBarrier();
    }
    for (var tier = 2u; tier > 0u; tier--) {
        for (var node = bounds[tier - 1u] + lane; node < bounds[tier]; node += GROUP_SIZE) {
            nodes[node].correction += correction_among(nodes[node].parents);
        }
        storageBarrier();
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn spread_to_vertices(@builtin(global_invocation_id) thread: vec3u) {
    let vertex = item_index(thread);
    if vertex < launch.length {
        guesses[vertex] += correction_among(vertex_parents[vertex]);
    }
}
