// The coarse levels of the preconditioner (Bramble, Pasciak and Xu 1990). Each node of a lattice in the rest shape has
// a hat function. Forces are restricted up the levels, each node inverts its own block, and the corrections are
// interpolated down again. These kernels run over all nodes and pick those of one level; most are of the first.
// The smallest levels are left to coarsest.wgsl.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<uniform> level: Level;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
// Weighted words (coarse.wgsl).
@group(0) @binding(4) var<storage, read> children: array<u32>;
// Parallel to `children`: the share of each one's `elastic_stiffness` that its parent gets.
@group(0) @binding(5) var<storage, read> elastic_shares: array<f32>;
@group(0) @binding(6) var<storage, read> loads: array<Load>;
@group(0) @binding(7) var<storage, read> products: array<vec3f>;

fn is_in_level(node: u32) -> bool {
    return node < item_count() && nodes[node].level == level.number;
}

fn stiffness_of_child(child: u32, level_number: u32) -> NodeStiffness {
    if level_number == 0u {
        return NodeStiffness(loads[child].translation_stiffness, loads[child].stiffness);
    }
    return NodeStiffness(nodes[child].translation_stiffness, nodes[child].elastic_stiffness);
}

// It restricts the residual too, which saves a dispatch of `restrict_forces`.
@compute @workgroup_size(GROUP_SIZE)
fn invert_node_blocks(@builtin(global_invocation_id) thread: vec3u) {
    let node = item_index(thread);
    if level.number <= step.coarsest_level && is_in_level(node) {
        let own = invert_block(node, level.number);
        nodes[node].translation_stiffness = own.translation;
        nodes[node].elastic_stiffness = own.elastic;
        if level.number < step.coarsest_level {
            nodes[node].force = restricted_force(node, level.number);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn restrict_forces(@builtin(global_invocation_id) thread: vec3u) {
    let node = item_index(thread);
    if level.number < step.coarsest_level && is_in_level(node) {
        nodes[node].force = restricted_force(node, level.number);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn interpolate_corrections(@builtin(global_invocation_id) thread: vec3u) {
    let node = item_index(thread);
    if level.number + 1u < step.coarsest_level && is_in_level(node) {
        let own = symmetric_times(nodes[node].inverse, nodes[node].force);
        nodes[node].correction = own + interpolated_correction(nodes[node].parents);
    }
}
