// The matrix product of conjugate gradients, with all the sums of an iteration (Chronopoulos and Gear 1989).

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read> rows: array<Row>;
@group(0) @binding(3) var<storage, read> bending_entries: array<BendingEntry>;
@group(0) @binding(4) var<storage, read> blocks: array<Block>;
@group(0) @binding(5) var<storage, read> incidence_slots: array<vec4u>;
@group(0) @binding(6) var<storage, read> contacts: array<Contact>;
// Parallel to the incidences.
@group(0) @binding(7) var<storage, read_write> responses: array<vec3f>;
// The preconditioned residual, z. Zero for every vertex that is not free.
@group(0) @binding(8) var<storage, read> preconditioned: array<vec3f>;
@group(0) @binding(9) var<storage, read> unknowns: array<Unknown>;
@group(0) @binding(10) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(11) var<storage, read_write> products: array<vec3f>;

fn respond(incidence: u32, force: vec3f) {
    if incidence != NONE {
        responses[incidence] = force;
    }
}

// Writes each contact's term of A z, for each of its free vertices.
@compute @workgroup_size(GROUP_SIZE)
fn contact_matvec(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= item_count() {
        return;
    }
    let contact = contacts[index];
    let v = pair_vertices(contact.pair);
    let edges = pair_kind(contact.pair) == EDGE_EDGE;
    let motions = mat4x3f(preconditioned[v.x], preconditioned[v.y], preconditioned[v.z], preconditioned[v.w]);
    let force =
        contact_response(contact.normal, contact.stiffness, contact.tangential_stiffness, motions * contact.weights);
    let normal_motions = contact.normal * motions;
    let mean_motions = select(
        vec4f(normal_motions.x, vec3f((normal_motions.y + normal_motions.z + normal_motions.w) / 3.0)),
        0.5 * (normal_motions + normal_motions.yxwz),
        edges,
    );
    let tilt_forces = tilt_stiffness_of(contact.tilt_stiffness, edges) * (normal_motions - mean_motions);
    let slots = incidence_slots[index];
    respond(slots.x, contact.weights.x * force + tilt_forces.x * contact.normal);
    respond(slots.y, contact.weights.y * force + tilt_forces.y * contact.normal);
    respond(slots.z, contact.weights.z * force + tilt_forces.z * contact.normal);
    respond(slots.w, contact.weights.w * force + tilt_forces.w * contact.normal);
}

fn row_product(vertex: u32, own: vec3f, inertia: f32) -> vec3f {
    let row = rows[vertex];
    let viscous = 1.0 + row.damping * step.rate_gain;
    var product = inertia * own;
    for (var i = row.first; i < row.first + row.count * SLICE; i += SLICE) {
        let block = blocks[i];
        let entry = bending_entries[i];
        product += matrix_of(block) * (own - preconditioned[block.neighbor & NEIGHBOR_INDEX])
            + viscous * entry.stiffness * (own - preconditioned[entry.neighbor]);
    }
    return product;
}

// The sum of every `stride`-th of a vertex's responses, from `offset` on.
fn sum_responses(vertex: u32, offset: u32, stride: u32) -> vec3f {
    let first_incidence = unknowns[vertex].first_incidence;
    let end_incidence = first_incidence + unknowns[vertex].incidence_count;
    var total = vec3f(0.0);
    for (var i = first_incidence + offset; i < end_incidence; i += stride) {
        total += responses[i];
    }
    return total;
}

var<workgroup> ball_responses: array<vec3f, GROUP_SIZE>;

// A ball in fine cloth has hundreds of contacts, so the whole workgroup sums those of each of its balls in turn.
fn sum_ball_responses(first: u32, lane: u32) {
    for (var ball = 0u; ball < min(step.first_ball + step.balls - first, GROUP_SIZE); ball++) {
        set_terms(lane, 0u, vec4f(sum_responses(first + ball, lane, SUMMING_THREADS), 0.0));
        reduce_terms(lane, 3u, SUMMING_THREADS);
        if lane == ball % SUMMING_THREADS {
            ball_responses[ball] = vec3f(totals[0], totals[1], totals[2]);
        }
    }
}

// Returns the vertex's terms of `dot_products`. The product of one that is not free stays zero.
fn multiply_row(vertex: u32, is_ball: bool) -> vec4f {
    let inertia = unknowns[vertex].inertia;
    if inertia == 0.0 {
        return vec4f(0.0);
    }
    var contact_term: vec3f;
    if is_ball {
        contact_term = ball_responses[vertex % GROUP_SIZE];
    } else {
        contact_term = sum_responses(vertex, 0u, 1u);
    }
    let own = preconditioned[vertex];
    let product = row_product(vertex, own, inertia) + contact_term;
    let solution = unknowns[vertex].solution;
    products[vertex] = product;
    var dot_products: vec4f;
    dot_products[RESIDUAL_ENERGY] = dot(own, unknowns[vertex].residual);
    dot_products[CURVATURE] = dot(own, product);
    dot_products[CROSS_TERM] = dot(own, unknowns[vertex].search_product);
    dot_products[STEP_SIZE] = inertia * dot(solution, solution);
    return dot_products;
}

// Writes A z, the matrix times the preconditioned residual, and each aggregate's dot products.
@compute @workgroup_size(SUMMING_THREADS)
fn matvec(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let first = aggregate * GROUP_SIZE;
    if first >= item_count() {
        return;
    }
    let iterating = aggregates[aggregate].phase == ITERATING;
    let has_balls = first >= step.first_ball;
    if has_balls {
        sum_ball_responses(first, lane);
    }
    var sums = vec4f(0.0);
    for (var vertex = first + lane; vertex < first + GROUP_SIZE && iterating; vertex += SUMMING_THREADS) {
        sums += multiply_row(vertex, has_balls);
    }
    set_terms(lane, 0u, sums);
    workgroupBarrier();
    if iterating && lane <= STEP_SIZE {
        aggregates[aggregate].dot_products[lane] = total_of(lane, SUMMING_THREADS);
    }
}
