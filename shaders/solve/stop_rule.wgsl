// The stop rule, which docs/method.md explains. It reads the binding `step`.
// Errors are root-mean-square velocities over an island, weighted by mass, m/s.

const ABSOLUTE_TOLERANCE = 0.002f;
// The goal also allows this share of the first guess's error, up to LARGEST_RELATIVE_PART m/s.
const RELATIVE_TOLERANCE = 0.1f;
const LARGEST_RELATIVE_PART = 0.6f;
// An island of fewer vertices gets a tighter tolerance, since its iterations cost little more than their launches.
const FULL_SIZE = 2048.0f;
// An error this many times the goal is far from converged.
const FAR_FROM_GOAL = 4.0f;
// Newton's method goes on while a yarn's strain is over this multiple of its limit.
const ACCEPTED_OVERSTRETCH = 1.1f;
// At a tolerance of 1. As many again are allowed for each tenfold tighter tolerance.
const MOST_NEWTON_STEPS = 10.0f;
// After this many, hits are left to the impulses.
const NEWTON_STEPS_FOR_HITS = 2u;
// Newton's method is given up once its error is over this, m/s, and has grown this many times. Further steps would
// fling the cloth through itself, at the cost of the most iterations and contacts.
const DIVERGED_ERROR = 1e4f;
const DIVERGED_GROWTH = 30.0f;

// A linear solve may leave this share of Newton's goal, or the forcing term times the size of its step.
const LINEAR_SHARE = 0.5f;
// A large step is followed by another, so the forcing term rises between these sizes of step, m/s.
const FORCING_TERMS = vec2f(0.1, 0.7);
const FORCING_SIZES = vec2f(0.02, 0.14);
// A tight tolerance shrinks both by this at most: Newton's method would not converge any faster.
const TIGHTEST_FORCING = 0.2f;
const MOST_CG_ITERATIONS = 300u;

// From Σ inertia × shift², or from twice an energy, which is never less.
fn rms_velocity(weighted_squares: f32, inertia: f32) -> f32 {
    return sqrt(max(weighted_squares, 0.0) / max(inertia, TINY)) * (1.0 + extrapolation()) / step.duration;
}

fn most_newton_steps() -> u32 {
    return u32(MOST_NEWTON_STEPS * max(1.0 - log2(step.tolerance) / log2(10.0), 1.0) + 0.5);
}

fn island_tolerance(vertices: f32) -> f32 {
    return step.tolerance * sqrt(min(vertices / FULL_SIZE, 1.0));
}

// The error must also be less than the change of velocity that is being solved for.
fn newton_goal(first_error: f32, velocity_change: f32) -> f32 {
    return ABSOLUTE_TOLERANCE + min(min(RELATIVE_TOLERANCE * first_error, velocity_change), LARGEST_RELATIVE_PART);
}

fn has_diverged(error: f32, first_error: f32) -> bool {
    return error > max(DIVERGED_ERROR, DIVERGED_GROWTH * first_error);
}

fn linear_goal(step_size: f32, goal: f32, tolerance: f32) -> f32 {
    let forcing = mix(FORCING_TERMS.x, FORCING_TERMS.y, smoothstep(FORCING_SIZES.x, FORCING_SIZES.y, step_size));
    return clamp(tolerance, TIGHTEST_FORCING, 1.0) * max(LINEAR_SHARE * goal, forcing * step_size);
}
