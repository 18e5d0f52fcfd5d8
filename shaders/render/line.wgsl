// Reads the meshes' edges, or boxes. Writes thin lines, which surfaces hide.

@group(0) @binding(0) var<uniform> frame: Frame;

const WIRE = vec4f(0.005, 0.005, 0.01, 0.7);
const CELL = vec4f(0.01, 0.12, 0.75, 0.55);
// In pixels: enough for a line to clear the faces beside it, and too little to show a layer beneath.
const LIFT = 1.5;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

fn line_end(world: vec3f, color: vec4f) -> Varyings {
    let position = view_position(frame, world);
    let pixel_size = 2.0 * abs(position.z) * frame.lens.y / frame.pixels.y;
    return Varyings(clip_position(frame, lifted(position, LIFT * pixel_size)), color);
}

@vertex
fn wire_vertex(@location(0) world: vec3f) -> Varyings {
    return line_end(world, WIRE);
}

// A box has 24 ends: for each axis, the two ends of the four edges along it.
@vertex
fn cell_vertex(@builtin(vertex_index) end: u32, @location(0) low: vec3f, @location(1) high: vec3f) -> Varyings {
    let bits = (vec3u(0u, 1u, 2u) + end / 8u) % 3u;
    return line_end(select(low, high, ((vec3u(end) >> bits) & vec3u(1u)) == vec3u(1u)), CELL);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color;
}
