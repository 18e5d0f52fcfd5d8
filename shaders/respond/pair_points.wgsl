// Reads a pair's points from the binding `vertices`.

fn polygon_at_start(pair: vec4u) -> Polygon {
    let v = pair_vertices(pair);
    return polygon_of(Points(vertices[v.x].start, vertices[v.y].start, vertices[v.z].start, vertices[v.w].start), pair);
}

fn polygon_at_end(pair: vec4u) -> Polygon {
    let v = pair_vertices(pair);
    return polygon_of(Points(vertices[v.x].end, vertices[v.y].end, vertices[v.z].end, vertices[v.w].end), pair);
}

fn polygon_at_rest(pair: vec4u) -> Polygon {
    let v = pair_vertices(pair);
    return polygon_of(Points(vertices[v.x].rest, vertices[v.y].rest, vertices[v.z].rest, vertices[v.w].rest), pair);
}
