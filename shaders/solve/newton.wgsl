// Starts the conjugate gradient iteration of a Newton step, and applies its solution.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read_write> status: Status;
@group(0) @binding(3) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(4) var<storage, read> unknowns: array<Unknown>;
@group(0) @binding(5) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> preconditioned: array<vec3f>;
@group(0) @binding(8) var<storage, read> nodes: array<Node>;
@group(0) @binding(9) var<storage, read> vertex_parents: array<vec4u>;
@group(0) @binding(10) var<uniform> search: Search;
@group(0) @binding(11) var<storage, read> swept_bounds: array<SweptBound>;
@group(0) @binding(12) var<storage, read_write> refit_flags: array<u32>;

// Writes the preconditioned residual, and sums what the stop rule needs.
@compute @workgroup_size(GROUP_SIZE)
fn cg_start(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let vertex = aggregate * GROUP_SIZE + lane;
    if aggregate * GROUP_SIZE >= item_count() {
        return;
    }
    if vertex == 0u {
        status.stepping = 0u;
        atomicStore(&status.iterating, 0u);
        atomicStore(&status.free_components, 0u);
        atomicStore(&status.error, 0u);
        atomicStore(&status.error_over_goal, 0u);
    }
    vertices[vertex].stepped = 0u;
    let residual = unknowns[vertex].residual;
    let inertia = unknowns[vertex].inertia;
    var z = symmetric_times(unknowns[vertex].inverse, residual) + interpolated_correction(vertex_parents[vertex]);
    z = select(vec3f(0.0), z, inertia != 0.0);
    preconditioned[vertex] = z;
    let forced = vertices[vertex].displacement - inertial_displacement(motions[vertex]);
    let flags = unknowns[vertex].flags;
    set_terms(lane, 0u, vec4f(dot(z, residual), inertia, inertia * dot(forced, forced), one_if(flags, UNKNOWN_HIT)));
    set_term(lane, 4u, one_if(flags, UNKNOWN_HELD));
    reduce_terms(lane, 5u, GROUP_SIZE);
    if lane == 0u {
        aggregates[aggregate].dot_products[RESIDUAL_ENERGY] = totals[0];
        aggregates[aggregate].inertia = totals[1];
        aggregates[aggregate].change = totals[2];
        aggregates[aggregate].hits = totals[3];
        aggregates[aggregate].held = totals[4];
        if status.searches == 1u {
            aggregates[aggregate].first_energy = totals[0];
        }
    }
}

// Does nothing unless the iterations that were queued before it have found the step.
@compute @workgroup_size(GROUP_SIZE)
fn take_newton_step(@builtin(global_invocation_id) thread: vec3u) {
    let vertex = item_index(thread);
    let is_due = status.stepping != 0u && atomicLoad(&status.iterating) == 0u && status.searches == search.number;
    if vertex >= item_count() || !is_due {
        return;
    }
    let aggregate = vertex / GROUP_SIZE;
    var displacement = vertices[vertex].displacement;
    if vertex < step.cloth_vertices && aggregates[aggregate].phase != SOLVED {
        vertices[vertex].stepped = 1u;
        if vertices[vertex].mass != 0.0 {
            // `cg_update` leaves the last iteration to this kernel.
            let last = preconditioned[vertex] + aggregates[aggregate].beta * unknowns[vertex].search;
            displacement = displacement + unknowns[vertex].solution + aggregates[aggregate].alpha * last;
            vertices[vertex].displacement = displacement;
            motions[vertex].solved_displacement = displacement;
        }
    }
    update_end(vertex, displacement, LATER_REFIT_SHARE);
}
