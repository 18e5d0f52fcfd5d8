// Discrete detection: whether an edge passes through a triangle at one instant.

fn volume(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    return dot(a, cross(b, c));
}

fn edge_crosses_triangle(p: vec3f, q: vec3f, triangle: mat3x3f) -> bool {
    let a = triangle[0] - p;
    let b = triangle[1] - p;
    let c = triangle[2] - p;
    let along = q - p;
    let normal = cross(b - a, c - a);
    let sides = vec2f(dot(normal, a), dot(normal, a - along));
    let turns = vec3f(volume(along, a, b), volume(along, b, c), volume(along, c, a));
    let straddles = min(sides.x, sides.y) <= 0.0 && max(sides.x, sides.y) >= 0.0 && sides.x != sides.y;
    return straddles && (all(turns >= vec3f(0.0)) || all(turns <= vec3f(0.0)));
}
