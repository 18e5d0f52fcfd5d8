// What every pass knows of the camera and the key light. Drawing happens in view space: the camera
// is at the origin and looks down -Z, and the unit of length is the radius of the framed action.

struct Frame {
    view_from_world: mat4x4f,
    // X and Y span the shadow map from -1 to 1. Z points at the light, in the same unit.
    light_from_view: mat4x4f,
    // The same for the map that looks straight down.
    sky_from_view: mat4x4f,
    eye: vec3f,
    near: f32,
    to_light: vec3f,
    up: vec3f,
    // Tangents of half the field of view.
    lens: vec2f,
    pixels: vec2f,
}

// The shadow map's depth spans this much of light space's Z on each side of the action.
const LIGHT_REACH = 6.0;

fn view_position(frame: Frame, world: vec3f) -> vec3f {
    return (frame.view_from_world * vec4f(world - frame.eye, 0.0)).xyz;
}

fn view_normal(frame: Frame, world: vec3f) -> vec3f {
    return (frame.view_from_world * vec4f(world, 0.0)).xyz;
}

// Reversed depth with no far plane, which keeps layers a fraction of a millimetre apart distinct.
fn clip_position(frame: Frame, position: vec3f) -> vec4f {
    return vec4f(position.xy / frame.lens, frame.near, -position.z);
}

// Nearer to the camera on the same pixel, so that what is drawn on a surface shows in front of it.
fn lifted(position: vec3f, distance: f32) -> vec3f {
    return position * max(1.0 - distance / length(position), 0.5);
}

// The unit normal of the side that the camera sees.
fn seen_normal(normal: vec3f, front: bool) -> vec3f {
    return normal * select(-1.0, 1.0, front) * inverseSqrt(max(dot(normal, normal), 1e-12));
}
