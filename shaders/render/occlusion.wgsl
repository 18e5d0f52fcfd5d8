// Reads each pixel's depth and normal, and the shadow and sky maps. Writes its depth again, with the
// share of the key light and of the ambient light that reaches it.
//
// Each pixel of a 3x3 tile takes a different ninth of one spiral of samples. The surface pass averages
// 3x3 pixels, so it sees the whole spiral everywhere and no noise is left.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var seen: texture_2d<u32>;
@group(1) @binding(1) var shadow_map: texture_2d<f32>;
@group(1) @binding(2) var sky_map: texture_2d<f32>;

const TILE = 3u;
const GOLDEN_ANGLE = 2.3999632;
// The tangent of the key light's angular radius: a softbox.
const LIGHT_SPREAD = 0.2;
// In light space. Wider penumbras would need more samples.
const WIDEST_PENUMBRA = 0.12;
const BLOCKER_SAMPLES = 4;
const SHADOW_SAMPLES = 8;
const SKY_SAMPLES = 6;
const SKY_RADIUS = 0.3;
const AMBIENT_SAMPLES = 6;
const AMBIENT_RADIUS = 0.3;

// A pixel's share of the spiral.
struct Spiral {
    direction: vec2f,
    // In (0, 1): where its samples lie between those of the other pixels.
    phase: f32,
}

fn spiral_at(pixel: vec2u) -> Spiral {
    let slot = f32(pixel.x % TILE + TILE * (pixel.y % TILE));
    let angle = slot * radians(360.0) * 4.0 / 9.0;
    return Spiral(vec2f(cos(angle), sin(angle)), (slot + 0.5) / 9.0);
}

fn turned(v: vec2f) -> vec2f {
    return v * cos(GOLDEN_ANGLE) + vec2f(-v.y, v.x) * sin(GOLDEN_ANGLE);
}

fn position_at(pixel: vec2f, depth: f32) -> vec3f {
    return vec3f((pixel / frame.pixels * 2.0 - 1.0) * vec2f(1.0, -1.0) * frame.lens, -1.0) * depth;
}

// A lit point and its tangent plane, in light space.
struct Receiver {
    point: vec3f,
    slope: vec2f,
}

// How far the map's surface stands above `point`.
fn height_above(map: texture_2d<f32>, point: vec3f) -> f32 {
    let size = vec2f(textureDimensions(map));
    let texel = clamp((point.xy * vec2f(0.5, -0.5) + 0.5) * size, vec2f(0.0), size - 1.0);
    let depth = textureLoad(map, vec2i(texel), 0).x;
    return select(-1.0, (depth * 2.0 - 1.0) * LIGHT_REACH - point.z, depth > 0.0);
}

// Shadows fade out toward the edge of their map.
fn within_map(point: vec3f) -> f32 {
    return 1.0 - smoothstep(0.85, 1.0, max(abs(point.x), abs(point.y)));
}

// How far the nearest surface to the light stands above the receiver's plane, `offset` to the side.
fn blocker_height(receiver: Receiver, offset: vec2f, radius: f32) -> f32 {
    // The plane may only rise: following it down would shade a convex fold with its own far side.
    let rise = max(dot(receiver.slope, offset), 0.0) + 0.3 * radius;
    return height_above(shadow_map, receiver.point + vec3f(offset, rise));
}

// Percentage-closer soft shadows (Fernando 2005): sharp at a contact, wider with distance.
fn key_light(position: vec3f, normal: vec3f, spiral: Spiral) -> f32 {
    let texel = 2.0 / f32(textureDimensions(shadow_map).x);
    // Test the side that faces the light, which also gives what shines through the cloth.
    var facing = normalize((frame.light_from_view * vec4f(normal, 0.0)).xyz);
    facing *= select(-1.0, 1.0, facing.z > 0.0);
    let point = (frame.light_from_view * vec4f(position, 1.0)).xyz + facing * 2.5 * texel;
    let receiver = Receiver(point, -facing.xy / max(facing.z, 0.2));

    var direction = spiral.direction;
    var heights = 0.0;
    var blockers = 0.0;
    for (var i = 0; i < BLOCKER_SAMPLES; i++) {
        let radius = (f32(i) + spiral.phase) / f32(BLOCKER_SAMPLES) * WIDEST_PENUMBRA * f32(i > 0);
        let height = blocker_height(receiver, direction * radius, radius);
        // What lies straight toward the light counts most, which keeps contacts sharp.
        let weight = f32(height * LIGHT_SPREAD > 0.5 * radius) * select(1.0, 4.0, i == 0);
        heights += weight * height;
        blockers += weight;
        direction = turned(direction);
    }
    // A pixel that found no blocker may still lie at the rim of a wide penumbra.
    let distance = select(heights / max(blockers, 1.0), 0.5, blockers == 0.0);
    let penumbra = clamp(distance * LIGHT_SPREAD, 2.0 * texel, WIDEST_PENUMBRA);
    var hidden = 0.0;
    for (var i = 0; i < SHADOW_SAMPLES; i++) {
        let share = (f32(i) + spiral.phase) / f32(SHADOW_SAMPLES);
        let radius = sqrt(share) * penumbra;
        let height = blocker_height(receiver, direction * radius, radius);
        // The softbox dims toward its rim, and only what stands inside its cone hides it.
        hidden += 2.0 * (1.0 - share) * saturate(height / max(0.7 * radius / LIGHT_SPREAD, 2.0 * texel) * 2.0 - 0.5);
        direction = turned(direction);
    }
    return saturate(1.0 - within_map(point) * hidden / f32(SHADOW_SAMPLES));
}

// The share of the ceiling's light that is not kept off by what hangs overhead, seen by the camera or not.
fn overhead_light(position: vec3f, normal: vec3f, spiral: Spiral) -> f32 {
    let facing = normalize((frame.sky_from_view * vec4f(normal, 0.0)).xyz);
    let point = (frame.sky_from_view * vec4f(position, 1.0)).xyz + facing * 0.02;
    var direction = spiral.direction;
    var hidden = 0.0;
    for (var i = 0; i < SKY_SAMPLES; i++) {
        let radius = (f32(i) + spiral.phase) / f32(SKY_SAMPLES) * SKY_RADIUS;
        // Only the half of the sky in front of the surface counts.
        let offset = (direction + facing.xy) * radius;
        let to_blocker = vec3f(offset, height_above(sky_map, point + vec3f(offset, 0.0)));
        let elevation = to_blocker.z * inverseSqrt(dot(to_blocker, to_blocker) + 1e-3);
        hidden += smoothstep(0.2, 1.0, elevation) / (1.0 + 1.5 * to_blocker.z * to_blocker.z);
        direction = turned(direction);
    }
    return 1.0 - 0.8 * within_map(point) * saturate(0.6 + 0.4 * facing.z) * hidden / f32(SKY_SAMPLES);
}

// The share of the sky that nearby surfaces leave open. Samples crowd the centre, to darken contacts.
fn ambient_light(pixel: vec2f, position: vec3f, normal: vec3f, spiral: Spiral) -> f32 {
    let widest = min(AMBIENT_RADIUS / (-position.z * frame.lens.y), 1.0) * 0.5 * frame.pixels.y;
    var direction = spiral.direction;
    var hidden = 0.0;
    for (var i = 0; i < AMBIENT_SAMPLES; i++) {
        let reach = (f32(i) + spiral.phase) / f32(AMBIENT_SAMPLES);
        let other = floor(clamp(pixel + direction * (1.5 + reach * reach * widest), vec2f(0.0), frame.pixels - 1.0));
        let depth = bitcast<f32>(textureLoad(seen, vec2i(other), 0).x);
        let to_other = position_at(other + 0.5, depth) - position;
        let distance = length(to_other) + 1e-3;
        // The margin keeps a smooth surface's own facets from showing.
        let rise = saturate(dot(to_other, normal) / distance - 0.08);
        hidden += rise * (1.0 - smoothstep(0.3 * AMBIENT_RADIUS, 1.5 * AMBIENT_RADIUS, distance));
        direction = turned(direction);
    }
    return saturate(1.0 - 1.8 * hidden / f32(AMBIENT_SAMPLES));
}

// One triangle that covers the picture.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec2u {
    let surface = textureLoad(seen, vec2i(pixel.xy), 0).xy;
    let depth = bitcast<f32>(surface.x);
    var light = vec2f(1.0);
    if depth > 0.0 {
        let position = position_at(pixel.xy, depth);
        let normal = normalize(unpack4x8snorm(surface.y).xyz + 1e-6);
        let spiral = spiral_at(vec2u(pixel.xy));
        let ambient = ambient_light(pixel.xy, position, normal, spiral) * overhead_light(position, normal, spiral);
        light = vec2f(key_light(position, normal, spiral), ambient);
    }
    return vec2u(surface.x, pack2x16unorm(light));
}
