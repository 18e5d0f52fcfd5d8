// The vector updates of pipelined conjugate gradients (Ghysels and Vanroose 2014). With A the matrix and z the
// preconditioned residual, the preconditioner has been applied to A z and not to the new residual, so that it did not
// have to wait for the step length.

@group(0) @binding(1) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(2) var<storage, read_write> unknowns: array<Unknown>;
@group(0) @binding(3) var<storage, read_write> preconditioned: array<vec3f>;
@group(0) @binding(4) var<storage, read> nodes: array<Node>;
@group(0) @binding(5) var<storage, read> vertex_parents: array<vec4u>;
@group(0) @binding(6) var<storage, read> products: array<vec3f>;

@compute @workgroup_size(GROUP_SIZE)
fn cg_update(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
    let vertex = item_index(thread);
    let aggregate = group_index(group);
    if vertex >= item_count() || aggregates[aggregate].phase != ITERATING || unknowns[vertex].inertia == 0.0 {
        return;
    }
    let alpha = aggregates[aggregate].alpha;
    let beta = aggregates[aggregate].beta;
    let z = preconditioned[vertex];
    let product = products[vertex];
    var own = unknowns[vertex];
    let preconditioned_product =
        symmetric_times(own.inverse, product) + interpolated_correction(vertex_parents[vertex]);
    own.search = z + beta * own.search;
    own.search_product = product + beta * own.search_product;
    own.preconditioned_change = preconditioned_product + beta * own.preconditioned_change;
    own.residual -= alpha * own.search_product;
    own.solution += alpha * own.search;
    // Stored whole, for `wide_access.rs`.
    unknowns[vertex] = own;
    preconditioned[vertex] = z - alpha * own.preconditioned_change;
}
