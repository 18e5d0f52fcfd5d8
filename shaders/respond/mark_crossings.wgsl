// Discrete detection: marks the vertices of each edge and triangle that cross at the end of the substep.

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<storage, read> pairs: array<vec4u>;
@group(0) @binding(2) var<storage, read> faces: array<Face>;
@group(0) @binding(3) var<storage, read_write> vertices: array<Vertex>;

@compute @workgroup_size(GROUP_SIZE)
fn mark_crossings(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length || pair_kind(pairs[index]) != EDGE_FACE {
        return;
    }
    let edge = pair_vertices(pairs[index]).xy;
    let corners = faces[pairs[index].z].corners;
    let triangle = mat3x3f(vertices[corners.x].end, vertices[corners.y].end, vertices[corners.z].end);
    if edge_crosses_triangle(vertices[edge.x].end, vertices[edge.y].end, triangle) {
        vertices[edge.x].crossed = 1u;
        vertices[edge.y].crossed = 1u;
        vertices[corners.x].crossed = 1u;
        vertices[corners.y].crossed = 1u;
        vertices[corners.z].crossed = 1u;
    }
}
