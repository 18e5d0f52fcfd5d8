// The law of contact. Force grows exponentially with the overlap of two skins, from a stiffness set by the mass.
// Each contact carries its force from one linearisation and substep to the next, and the law is linearised at that
// force and not at the overlap: a force read from a stiff spring's overlap is mostly noise, and friction needs it.

// Stiffness at first touch is the lightest vertex's mass over the substep squared. Any stiffer, and the overlap that
// carries a sheet's weight would be lost in the solve's error. Longer substeps than this do not soften it, s.
const LONGEST_DURATION = 1.0f / 240.0f;
// A plane holds each vertex by one contact, where a mesh has about this many.
const CONTACTS_A_VERTEX = 4.0f;
// Stiffer contacts would only slow the solve: the carried force closes what gap is left. As multiples of the
// stiffness at first touch, and of the cloth's stretch stiffness.
const STIFFEST_IMPACT = 64.0f;
const STIFFEST_SQUEEZE = 4.0f;
// The overlap over which the force grows by a factor of e, and the deepest overlap, as shares of the thickness.
const SOFTNESS = 0.125f;
const DEEPEST_OVERLAP = 0.5f;
// Skins that overlap more than their load explains part no faster than this, m/s.
const RELEASE_SPEED = 0.05f;
// The slip in one substep that brings friction to its limit, m/s. Friction's force is carried too, so nothing creeps.
const SLIP_SPEED = 0.005f;
// CCD keeps this share of the thickness clear, or this share of a smaller gap.
const LEAST_GAP = 0.05f;
const KEPT_GAP = 0.8f;

struct Skin {
    // m.
    thickness: f32,
    softness: f32,
    // N/m.
    touch_stiffness: f32,
}

// Where two edges are nearest at an end of one, that vertex is repelled by the other's triangles already. Leaving
// these out halves the contacts of a heap. A capsule has no triangles.
fn repels_at(at: vec2f, edges: bool, core: f32) -> bool {
    return !edges || core > 0.0 || all(abs(at - 0.5) < vec2f(0.5));
}

fn skin_of(thickness: f32, mass: f32, duration: f32) -> Skin {
    let h = min(duration, LONGEST_DURATION);
    return Skin(thickness, SOFTNESS * thickness, mass / (h * h));
}

fn force_at_gap(skin: Skin, gap: f32) -> f32 {
    let overlap = clamp(skin.thickness - gap, 0.0, DEEPEST_OVERLAP * skin.thickness);
    return skin.touch_stiffness * skin.softness * (exp(overlap / skin.softness) - 1.0);
}

// The gap at which the skins carry a force, unless reaching it from `start_gap` would throw them apart.
fn gap_under_force(skin: Skin, force: f32, start_gap: f32, duration: f32) -> f32 {
    let overlap = skin.softness * log(1.0 + force / (skin.touch_stiffness * skin.softness));
    let safe = 0.5 * DEEPEST_OVERLAP * skin.thickness;
    let reachable = max(start_gap, safe + 0.9 * min(start_gap, 0.0)) + RELEASE_SPEED * duration;
    return min(skin.thickness - min(overlap, DEEPEST_OVERLAP * skin.thickness), reachable);
}

fn stiffness_under_force(skin: Skin, force: f32, stretch_stiffness: f32) -> f32 {
    let most = STIFFEST_IMPACT * skin.touch_stiffness + STIFFEST_SQUEEZE * stretch_stiffness;
    return min(skin.touch_stiffness + force / skin.softness, most);
}

// The most that a pair pushes with once it has been forced into touch, N. It may well have nowhere to go, and its
// carried force would then grow for ever.
fn yielding_force(thickness: f32, mass: f32) -> f32 {
    return force_at_gap(skin_of(thickness, mass, LONGEST_DURATION), 0.0);
}

// Coulomb friction. Returns the force, then a stiffness that is never below the true one.
fn friction_force(limit: f32, carried: vec3f, slip: vec3f, duration: f32, normal_stiffness: f32) -> vec4f {
    let stiffness = min(limit / (SLIP_SPEED * duration), STIFFEST_IMPACT * normal_stiffness);
    let stuck = carried - stiffness * slip;
    return vec4f(stuck, stiffness) * min(1.0, limit / max(length(stuck), TINY));
}
