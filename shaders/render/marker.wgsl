// Reads points. Writes a dot with a dark rim for each.

@group(0) @binding(0) var<uniform> frame: Frame;

const RED = vec3f(0.9, 0.005, 0.005);
const GREEN = vec3f(0.05, 0.9, 0.35);
// A contact lies under the cloth that makes it.
const CONTACT_LIFT = 0.03;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From the dot's centre, in radii.
    @location(0) offset: vec2f,
    @location(1) color: vec3f,
}

// `radius` is in pixels.
fn dot_corner(corner: u32, position: vec3f, radius: f32, color: vec3f) -> Varyings {
    let offset = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    let clip = clip_position(frame, position);
    return Varyings(clip + vec4f(offset * 2.0 * radius / frame.pixels * clip.w, 0.0, 0.0), offset, color);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) world: vec3f) -> Varyings {
    return dot_corner(corner, view_position(frame, world), max(frame.pixels.y / 110.0, 3.5), RED);
}

@vertex
fn contact_vertex(@builtin(vertex_index) corner: u32, @location(0) world: vec3f) -> Varyings {
    let position = lifted(view_position(frame, world), CONTACT_LIFT);
    return dot_corner(corner, position, max(frame.pixels.y / 220.0, 2.0), GREEN);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = length(in.offset);
    return vec4f(in.color * mix(1.0, 0.15, smoothstep(0.62, 0.85, distance)), 1.0 - smoothstep(0.75, 1.0, distance));
}
