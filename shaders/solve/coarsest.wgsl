// A component's coarsest levels, from `step.coarsest_level` up, which are small enough for one workgroup. It also does
// the restriction from the level below them and that level's corrections, which saves two dispatches. It uses the
// bindings `components`, `nodes` and `children`.

const COARSEST_NODES = 768u;
const COARSEST_THREADS = SUMMING_THREADS * COARSEST_ROWS;

// A node's force on the way up, and its correction on the way down.
var<workgroup> node_values: array<vec3f, COARSEST_NODES>;

fn value_of(word: u32, first: u32) -> vec3f {
    return weight_in(word) * node_values[max(number_in(word), first) - first];
}

fn nodes_of(component: u32, number: u32, wanted: bool) -> vec2u {
    return vec2u(components[component].level_starts[number], components[component].level_starts[number + 1u])
        * u32(wanted);
}

fn correction_for(node: u32, force: vec3f, first: u32) -> vec3f {
    let parents = nodes[node].parents;
    var correction = symmetric_times(nodes[node].inverse, force);
    if parents.x != 0u {
        correction += value_of(parents.x, first) + value_of(parents.y, first) + value_of(parents.z, first)
            + value_of(parents.w, first);
    }
    return correction;
}

fn solve_coarsest_levels(component: u32, lane: u32, wanted: bool) {
    let first = components[component].level_starts[step.coarsest_level];
    for (var number = step.coarsest_level; number < step.coarse_levels; number++) {
        let range = nodes_of(component, number, wanted);
        for (var node = range.x + lane; node < range.y; node += COARSEST_THREADS) {
            var force = vec3f(0.0);
            if number == step.coarsest_level {
                force = restricted_force(node, number);
            } else {
                let end_child = nodes[node].end_child;
                for (var i = nodes[node].first_child; i < end_child; i++) {
                    force += value_of(children[i], first);
                }
            }
            node_values[node - first] = force;
        }
        workgroupBarrier();
    }
    for (var above = step.coarse_levels; above > step.coarsest_level; above--) {
        let range = nodes_of(component, above - 1u, wanted);
        for (var node = range.x + lane; node < range.y; node += COARSEST_THREADS) {
            let correction = correction_for(node, node_values[node - first], first);
            node_values[node - first] = correction;
            nodes[node].correction = correction;
        }
        workgroupBarrier();
    }
    if step.coarsest_level != 0u {
        let range = nodes_of(component, step.coarsest_level - 1u, wanted);
        for (var node = range.x + lane; node < range.y; node += COARSEST_THREADS) {
            nodes[node].correction = correction_for(node, nodes[node].force, first);
        }
    }
}
