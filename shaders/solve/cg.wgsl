// Preconditioned conjugate gradients, arranged after Chronopoulos and Gear to sum once an iteration:
// `press_contacts`, `multiply`, `choose_step` (control.wgsl), `descend`.

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read> iteration: Iteration;
@group(0) @binding(3) var<storage, read> rows: array<Row>;
@group(0) @binding(4) var<storage, read> neighbors: array<u32>;
@group(0) @binding(5) var<storage, read> blocks: array<Block>;
@group(0) @binding(6) var<storage, read> links: array<Link>;
@group(0) @binding(7) var<storage, read> contacts: array<Contact>;
@group(0) @binding(8) var<storage, read_write> responses: array<vec3f>;
// The preconditioned residual. Zero for every vertex that is not free.
@group(0) @binding(9) var<storage, read_write> guesses: array<vec3f>;
@group(0) @binding(10) var<storage, read_write> unknowns: array<Unknown>;
@group(0) @binding(11) var<storage, read_write> aggregates: array<Aggregate>;

const ERROR = 3u;
const LOCAL_ERROR = 4u;
const OVERLAP = 5u;
const CURVATURE = 6u;

// Writes each contact's resistance to the guesses, for each of its vertices.
@compute @workgroup_size(GROUP_SIZE)
fn press_contacts(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    let contact = contacts[index];
    let v = pair_vertices(contact.pair);
    let edges = pair_kind(contact.pair) == EDGE_EDGE;
    let motions = mat4x3f(guesses[v.x], guesses[v.y], guesses[v.z], guesses[v.w]);
    let force = resistance(contact.normal, contact.stiffness, contact.grip, motions * contact.weights);
    let lifts = contact.normal * motions;
    let levels = select(vec4f(lifts.x, vec3f((lifts.y + lifts.z + lifts.w) / 3.0)), 0.5 * (lifts + lifts.yxwz), edges);
    let rocks = rocking_of(contact.rocking, edges) * (lifts - levels);
    responses[4u * index] = contact.weights.x * force + rocks.x * contact.normal;
    responses[4u * index + 1u] = contact.weights.y * force + rocks.y * contact.normal;
    responses[4u * index + 2u] = contact.weights.z * force + rocks.z * contact.normal;
    responses[4u * index + 3u] = contact.weights.w * force + rocks.w * contact.normal;
}

fn row_times_guesses(vertex: u32, own: vec3f) -> vec3f {
    let inertia = unknowns[vertex].inertia;
    let row = rows[vertex];
    let edges_end = (row.counts & 0xffffu) * SLICE;
    var image = inertia * own;
    for (var i = 0u; i < edges_end; i += SLICE) {
        let other = guesses[neighbors[row.first_neighbor + i] & NEIGHBOR_INDEX];
        image += matrix_of(blocks[row.first_block + i]) * (own - other);
    }
    let wings_end = row.first_neighbor + edges_end + 2u * (row.counts >> 16u) * SLICE;
    var bending = vec3f(0.0);
    for (var i = row.first_neighbor + edges_end; i < wings_end; i += 2u * SLICE) {
        bending += bitcast<f32>(neighbors[i + SLICE]) * (own - guesses[neighbors[i] & NEIGHBOR_INDEX]);
    }
    image += bending * (1.0 + row.damping / step.duration);
    let first_link = unknowns[vertex].first_link;
    let end_link = first_link + unknowns[vertex].link_count;
    for (var i = first_link; i < end_link; i++) {
        image += responses[links[i].corner];
    }
    return image;
}

// Writes the matrix times the guesses, and each aggregate's sums.
@compute @workgroup_size(GROUP_SIZE)
fn multiply(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let vertex = aggregate * GROUP_SIZE + lane;
    if aggregate * GROUP_SIZE >= launch.length {
        return;
    }
    let own = guesses[vertex];
    let image = row_times_guesses(vertex, own);
    unknowns[vertex].image = image;
    offer_vector(lane, 0u, image);
    let residual = unknowns[vertex].residual;
    var local = own;
    if step.coarse_levels != 0u {
        local = symmetric_times(unknowns[vertex].inverse, residual);
    }
    offer(lane, ERROR, dot(own, residual));
    offer(lane, LOCAL_ERROR, dot(local, residual));
    offer(lane, OVERLAP, dot(own, unknowns[vertex].search_image));
    offer(lane, CURVATURE, dot(own, image));
    workgroupBarrier();
    if lane <= CURVATURE {
        let total = total_of(lane);
        if lane == ERROR {
            aggregates[aggregate].error = total;
            aggregates[aggregate].residual = aggregates[aggregate].next_residual;
        } else if lane == LOCAL_ERROR {
            aggregates[aggregate].local_error = total;
        } else if lane == OVERLAP {
            aggregates[aggregate].overlap = total;
        } else if lane == CURVATURE {
            aggregates[aggregate].curvature = total;
            aggregates[aggregate].search_image = aggregates[aggregate].next_search_image;
        } else {
            aggregates[aggregate].image[lane] = total;
        }
    }
}

// Takes the step, and preconditions the new residual into the guesses.
@compute @workgroup_size(GROUP_SIZE)
fn descend(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let vertex = aggregate * GROUP_SIZE + lane;
    if aggregate * GROUP_SIZE >= launch.length {
        return;
    }
    let image = aggregates[aggregate].image;
    let coarse_image = vec3f(image[0], image[1], image[2]) + iteration.beta * aggregates[aggregate].search_image;
    let coarse_residual = aggregates[aggregate].residual - iteration.alpha * coarse_image;
    if lane == 0u {
        aggregates[aggregate].next_search_image = coarse_image;
        aggregates[aggregate].next_residual = coarse_residual;
    }
    let inverse = unknowns[vertex].inverse;
    let search = guesses[vertex] + iteration.beta * unknowns[vertex].search;
    let search_image = unknowns[vertex].image + iteration.beta * unknowns[vertex].search_image;
    let residual = unknowns[vertex].residual - iteration.alpha * search_image;
    unknowns[vertex].search = search;
    unknowns[vertex].search_image = search_image;
    unknowns[vertex].residual = residual;
    unknowns[vertex].solution += iteration.alpha * search;
    let guess = symmetric_times(inverse, residual) + symmetric_times(aggregates[aggregate].inverse, coarse_residual);
    guesses[vertex] = select(vec3f(0.0), guess, inverse.diagonal.x > 0.0);
}
