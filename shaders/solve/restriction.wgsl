// A node's force from its children's. It uses the bindings `nodes`, `children` and `products`.

// A node's children are read four at a time, which is faster than a longer loop. Those past its last have no weight.
fn four_children(first: u32, end: u32) -> vec4u {
    let words = vec4u(children[first], children[first + 1u], children[first + 2u], children[first + 3u]);
    return select(words.xxxx & vec4u(NUMBER_MASK), words, first + vec4u(0u, 1u, 2u, 3u) < vec4u(end));
}

fn share_of_vertex(word: u32) -> vec3f {
    return weight_in(word) * products[number_in(word)];
}

fn restricted_force(node: u32, level_number: u32) -> vec3f {
    let end_child = nodes[node].end_child;
    var force = vec3f(0.0);
    if level_number == 0u {
        for (var i = nodes[node].first_child; i < end_child; i += 4u) {
            let words = four_children(i, end_child);
            force += share_of_vertex(words.x) + share_of_vertex(words.y) + share_of_vertex(words.z)
                + share_of_vertex(words.w);
        }
    } else {
        for (var i = nodes[node].first_child; i < end_child; i++) {
            force += weight_in(children[i]) * nodes[number_in(children[i])].force;
        }
    }
    return force;
}
