// Reads the meshes, their materials and the occlusion pass's light. Writes linear colour.

struct Material {
    color: vec3f,
    pattern: u32,
    repeat: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var occlusion: texture_2d<u32>;
@group(2) @binding(0) var<uniform> material: Material;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // On cloth, metres along warp and weft. On a plane, from -1 to 1 across what is drawn of it.
    @location(2) place: vec2f,
    @location(3) tint: vec3f,
}

@vertex
fn vertex(@location(0) world: vec3f, @location(1) normal: vec3f, @location(2) place: vec2f) -> Varyings {
    let position = view_position(frame, world);
    return Varyings(clip_position(frame, position), position, view_normal(frame, normal), place, vec3f(0.0));
}

@vertex
fn tinted_vertex(@location(0) world: vec3f, @location(1) normal: vec3f, @location(3) tint: vec3f) -> Varyings {
    let position = view_position(frame, world);
    return Varyings(clip_position(frame, position), position, view_normal(frame, normal), vec2f(0.0), tint);
}

// The mean light of those of the 3x3 pixels around that lie on this surface.
fn arriving_light(pixel: vec2f, depth: f32) -> vec2f {
    let pixel_size = 2.0 * depth * frame.lens.y / frame.pixels.y;
    let tolerance = 4.0 * pixel_size + 2.0 * min(fwidth(depth), 8.0 * pixel_size);
    var sum = vec3f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let other = clamp(vec2i(pixel) + vec2i(x, y), vec2i(0), vec2i(frame.pixels) - 1);
            let texel = textureLoad(occlusion, other, 0).xy;
            let apart = abs(bitcast<f32>(texel.x) - depth) / tolerance;
            sum += vec3f(unpack2x16unorm(texel.y), 1.0) * clamp(2.0 - apart, 1e-3, 1.0);
        }
    }
    return sum.xy / sum.z;
}

fn lit_at(in: Varyings, front: bool) -> Lit {
    let light = arriving_light(in.clip.xy, -in.position.z);
    return Lit(seen_normal(in.normal, front), normalize(-in.position), frame.to_light, frame.up, light.x, light.y);
}

@fragment
fn cloth(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var color = fabric_color(material.color, material.pattern, material.repeat, in.place, fwidth(in.place));
    // Less dye reaches the wrong side.
    color = mix(color, UNDYED * 0.8, select(0.1, 0.0, front));
    return vec4f(exposed(cloth_radiance(lit_at(in, front), color)), 1.0);
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4f(exposed(solid_radiance(lit_at(in, front), material.color)), 1.0);
}

// Half of the colour is unlit, so that it can be read against a legend.
@fragment
fn tinted(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4f(mix(in.tint, exposed(diffuse(lit_at(in, front), in.tint)), 0.55), 1.0);
}

// A wall that would hide the action. The occlusion pass has not seen it, so it takes no shadows.
@fragment
fn glass(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let lit = Lit(seen_normal(in.normal, front), normalize(-in.position), frame.to_light, frame.up, 1.0, 1.0);
    return vec4f(exposed(diffuse(lit, material.color)), 0.1);
}

@fragment
fn plane(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let opacity = 1.0 - smoothstep(0.25, 1.0, length(in.place));
    return vec4f(exposed(diffuse(lit_at(in, front), material.color)), opacity);
}
