// Reads points. Writes a red dot with a dark rim for each, over whatever hides it.

@group(0) @binding(0) var<uniform> frame: Frame;

const RED = vec3f(0.9, 0.005, 0.005);

struct Varyings {
    @builtin(position) clip: vec4f,
    // From the dot's centre, in radii.
    @location(0) offset: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) world: vec3f) -> Varyings {
    let offset = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    let radius = max(frame.pixels.y / 110.0, 3.5);
    let clip = clip_position(frame, view_position(frame, world));
    return Varyings(clip + vec4f(offset * 2.0 * radius / frame.pixels * clip.w, 0.0, 0.0), offset);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = length(in.offset);
    return vec4f(mix(RED, 0.15 * RED, smoothstep(0.62, 0.85, distance)), 1.0 - smoothstep(0.75, 1.0, distance));
}
