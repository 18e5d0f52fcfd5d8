// A studio: a warm softbox, a cool fill from the other side, and light from the ceiling and the floor.

const KEY = vec3f(1.12, 1.05, 0.96);
const FILL = vec3f(0.15, 0.16, 0.18);
const TO_FILL = vec3f(0.78, 0.08, 0.62);
const CEILING = vec3f(0.36, 0.37, 0.39);
const FLOOR = vec3f(0.20, 0.19, 0.18);
// The share of the key light that passes through cloth.
const TRANSLUCENCY = 0.16;

struct Lit {
    normal: vec3f,
    to_eye: vec3f,
    to_light: vec3f,
    up: vec3f,
    // The shares of the key light and of the ambient light that arrive.
    key: f32,
    ambient: f32,
}

fn diffuse(lit: Lit, color: vec3f) -> vec3f {
    let room = mix(FLOOR, CEILING, 0.5 + 0.5 * dot(lit.normal, lit.up)) + FILL * saturate(dot(lit.normal, TO_FILL));
    // Light that is kept out of a fold partly returns from its walls, in their colour.
    let open = lit.ambient / (1.0 - 0.6 * color * (1.0 - lit.ambient));
    let key = saturate(dot(lit.normal, lit.to_light)) * lit.key * mix(0.55, 1.0, lit.ambient);
    return color * (room * mix(vec3f(0.1), vec3f(1.0), open) + KEY * key);
}

// Fibres that stand out of the cloth catch light at grazing angles.
fn cloth_radiance(lit: Lit, color: vec3f) -> vec3f {
    let facing = dot(lit.normal, lit.to_light);
    let grazing = 1.0 - saturate(dot(lit.normal, lit.to_eye));
    let arriving = CEILING * lit.ambient + KEY * lit.key * smoothstep(0.0, 0.6, facing);
    let sheen = sqrt(color + 0.03) * arriving * (0.008 + 0.22 * grazing * grazing * grazing);
    let through = color * KEY * TRANSLUCENCY * saturate(-facing) * lit.key * lit.ambient;
    return diffuse(lit, color) * (1.0 - 0.15 * grazing) + sheen + through;
}

// Satin paint, to set colliders off from cloth.
fn solid_radiance(lit: Lit, color: vec3f) -> vec3f {
    let highlight = pow(max(dot(lit.normal, normalize(lit.to_light + lit.to_eye)), 1e-4), 40.0);
    return diffuse(lit, color) + KEY * 0.14 * highlight * lit.key;
}

// Leaves midtones alone and rolls highlights off, as film does.
fn exposed(radiance: vec3f) -> vec3f {
    let knee = 0.7;
    let over = max(radiance - knee, vec3f(0.0));
    return radiance - over + over / (1.0 + over / (1.0 - knee));
}
