// Adds the contacts to each vertex's load, inverts the vertices' and aggregates' blocks and starts the iteration.

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<storage, read_write> status: Status;
@group(0) @binding(2) var<storage, read_write> loads: array<Load>;
@group(0) @binding(3) var<storage, read> spans: array<Span>;
@group(0) @binding(4) var<storage, read> links: array<Link>;
@group(0) @binding(5) var<storage, read> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read_write> unknowns: array<Unknown>;
@group(0) @binding(7) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(8) var<storage, read> aggregate_pieces: array<u32>;
@group(0) @binding(9) var<uniform> step: Step;

// At full weight the steps between neighbouring aggregates cost more iterations than moving them saves.
const COARSE_WEIGHT = 0.4f;

const RESIDUAL = 0u;
const DIAGONAL = 3u;
const OFF_DIAGONAL = 6u;
const ERROR = 9u;
const INERTIA = 10u;
const ANCHORAGE = 11u;
const COUPLING = 17u;
const SUPPORTS = 18u;

// Adds to `coupling` and `supports` as `Aggregate` describes them. To the coarse levels, which move one layer at a
// time, every contact is an anchor.
fn with_contacts(vertex: u32, span: Span, coupling: ptr<function, f32>, supports: ptr<function, f32>) -> Load {
    var load = loads[vertex];
    var held = load.anchorage;
    for (var i = span.first; i < span.first + span.count; i++) {
        let link = links[i];
        let contact = contacts[link.corner / 4u];
        let n = contact.normal;
        let grip = contact.grip;
        let stiffness = contact.stiffness;
        let rocking = 0.5 * max(contact.rocking.x, contact.rocking.y);
        load.stiffness = plus_scaled(load.stiffness, Symmetric(n * n, n.yzx * n.zxy), rocking);
        let block = Symmetric(grip + (stiffness - grip) * n * n, (stiffness - grip) * n.yzx * n.zxy);
        load.force += link.weight * contact.force;
        load.stiffness = plus_scaled(load.stiffness, block, link.weight * link.weight);
        load.aggregate_stiffness = plus_scaled(load.aggregate_stiffness, block, link.weight * link.aggregate_weight);
        let both_free = contact.arrivals.x != NONE && contact.arrivals.w != NONE;
        load.anchorage = plus_scaled(load.anchorage, block, select(abs(link.weight), 0.0, both_free));
        held = plus_scaled(held, block, abs(link.weight));
        *supports += f32(!both_free);
        let ends = pair_vertices(contact.pair).xw / GROUP_SIZE;
        if both_free && aggregate_pieces[ends.x] != aggregate_pieces[ends.y] {
            // Twice over, since the other piece corrects itself at the same time.
            *coupling += 2.0 * abs(link.weight) * max(stiffness, grip);
        }
    }
    if step.coarse_levels != 0u && span.count != 0u {
        loads[vertex].anchorage = held;
        loads[vertex].stiffness = load.stiffness;
    }
    if loops_were_cut(span.count >> 31u) {
        atomicOr(&status.faults, FAULT_LOOP_CUT_SHORT);
    }
    return load;
}

@compute @workgroup_size(GROUP_SIZE)
fn gather_contacts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let vertex = aggregate * GROUP_SIZE + lane;
    if aggregate * GROUP_SIZE >= launch.length {
        return;
    }
    let span = spans[vertex];
    var coupling = 0.0;
    var supports = 0.0;
    let load = with_contacts(vertex, span, &coupling, &supports);
    let inverse = symmetric_inverse(load.stiffness);
    let none = vec3f(0.0);
    unknowns[vertex] = Unknown(load.force, load.inertia, none, span.first, none, span.count, none, none, inverse);

    offer_vector(lane, RESIDUAL, load.force);
    offer_vector(lane, DIAGONAL, load.aggregate_stiffness.diagonal);
    offer_vector(lane, OFF_DIAGONAL, load.aggregate_stiffness.off_diagonal);
    offer(lane, ERROR, dot(load.force, symmetric_times(inverse, load.force)));
    offer(lane, INERTIA, load.inertia);
    offer_vector(lane, ANCHORAGE, load.anchorage.diagonal);
    offer_vector(lane, ANCHORAGE + 3u, load.anchorage.off_diagonal);
    offer(lane, COUPLING, coupling);
    offer(lane, SUPPORTS, supports);
    share_totals(lane, MOST_SUMS);
    if lane == 0u {
        let residual = total_vector(RESIDUAL);
        // Rounding in a sum of large terms of both signs must not take the block below the inertia.
        let diagonal = max(total_vector(DIAGONAL), vec3f(totals[INERTIA]));
        let coarse = symmetric_inverse(
            plus_scaled(Symmetric(), Symmetric(diagonal, total_vector(OFF_DIAGONAL)), 1.0 / COARSE_WEIGHT),
        );
        let error = totals[ERROR] + dot(residual, symmetric_times(coarse, residual));
        aggregates[aggregate] = Aggregate(
            residual, error, none, 0.0, array<f32, 3>(), totals[INERTIA],
            residual, totals[COUPLING], none, totals[SUPPORTS], error, 0.0, coarse,
            Symmetric(total_vector(ANCHORAGE), total_vector(ANCHORAGE + 3u)),
        );
    }
}
