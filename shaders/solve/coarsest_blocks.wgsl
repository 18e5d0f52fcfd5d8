// Inverts the blocks above the lowest of the coarsest levels, and preconditions the residual. One workgroup a
// component.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read_write> components: array<Component>;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(4) var<storage, read> children: array<u32>;
@group(0) @binding(5) var<storage, read> elastic_shares: array<f32>;
@group(0) @binding(6) var<storage, read> products: array<vec3f>;

// Until the solve, each of those nodes keeps its stiffness in this many places of `node_values`. Threads cannot pass it
// on through storage, which is not coherent.
const VALUES_A_NODE = 4u;

var<private> first_kept: u32;

fn stiffness_of_child(child: u32, level_number: u32) -> NodeStiffness {
    if level_number == step.coarsest_level + 1u {
        return NodeStiffness(nodes[child].translation_stiffness, nodes[child].elastic_stiffness);
    }
    let at = VALUES_A_NODE * (child - first_kept);
    return NodeStiffness(
        Symmetric(node_values[at], node_values[at + 1u]),
        Symmetric(node_values[at + 2u], node_values[at + 3u]),
    );
}

@compute @workgroup_size(SUMMING_THREADS, COARSEST_ROWS)
fn precondition_coarsest(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let component = group_index(group);
    if component * GROUP_SIZE >= item_count() {
        return;
    }
    first_kept = components[component].level_starts[step.coarsest_level + 1u];
    for (var number = step.coarsest_level + 1u; number < step.coarse_levels; number++) {
        let range = nodes_of(component, number, true);
        for (var node = range.x + lane; node < range.y; node += COARSEST_THREADS) {
            let own = invert_block(node, number);
            let at = VALUES_A_NODE * (node - first_kept);
            node_values[at] = own.translation.diagonal;
            node_values[at + 1u] = own.translation.off_diagonal;
            node_values[at + 2u] = own.elastic.diagonal;
            node_values[at + 3u] = own.elastic.off_diagonal;
        }
        workgroupBarrier();
    }
    solve_coarsest_levels(component, lane, true);
}
