// Reads the meshes. Writes the shadow map, and for each pixel the depth and normal that the camera sees.

@group(0) @binding(0) var<uniform> frame: Frame;

@vertex
fn shadow_vertex(@location(0) world: vec3f) -> @builtin(position) vec4f {
    let light = frame.light_from_view * vec4f(view_position(frame, world), 1.0);
    return vec4f(light.xy, 0.5 + 0.5 * light.z / LIGHT_REACH, 1.0);
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) depth: f32,
}

@vertex
fn vertex(@location(0) world: vec3f, @location(1) normal: vec3f) -> Varyings {
    let position = view_position(frame, world);
    return Varyings(clip_position(frame, position), view_normal(frame, normal), -position.z);
}

// Integer targets are the only 32-bit ones that every backend can draw to.
@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec2u {
    return vec2u(bitcast<u32>(in.depth), pack4x8snorm(vec4f(seen_normal(in.normal, front), 0.0)));
}
