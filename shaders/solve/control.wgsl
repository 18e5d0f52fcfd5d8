// Decides how far conjugate gradients go, and applies their solution.

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read_write> status: Status;
@group(0) @binding(3) var<storage, read_write> iteration: Iteration;
@group(0) @binding(4) var<storage, read_write> planned: array<PlannedLaunch>;
@group(0) @binding(5) var<storage, read> aggregates: array<Aggregate>;
@group(0) @binding(6) var<storage, read_write> pieces: array<Piece>;
@group(0) @binding(7) var<storage, read> unknowns: array<Unknown>;
@group(0) @binding(8) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(9) var<storage, read_write> guesses: array<vec3f>;
@group(0) @binding(10) var<storage, read> aggregate_pieces: array<u32>;

// Two errors are watched, both as velocities over the tolerance. The vertices' and aggregates' blocks see local errors
// well, but underrate smooth ones in stiff cloth, which would then move as if in honey. Coarse levels see those too.
// Without any, the smooth error is the force left over on whole aggregates over their inertia alone, which overrates it.

// The worst aggregate may be this much further off than the cloth as a whole.
const LOCAL_ALLOWANCE = 6.0f;
// A Newton step cuts both to these shares, even below the tolerance, so that small errors do not add up.
const LEAST_PROGRESS = vec2f(0.15, 0.25);
// Below this there is little but rounding left.
const NEGLIGIBLE = vec2f(0.01, 0.3);
// The smooth error that may be left: this, and a share of the error that Newton's method has yet to remove.
const SMOOTH_ALLOWED = 3.0f;
const SMOOTH_PER_ERROR = 0.5f;
// Those bounds suit the measure that overrates, so the coarse levels' counts this many times, and must fall further.
const LEVELS_CAUTION = 10.0f;
const LEVELS_PROGRESS = 0.1f;
// The first few iterations only mend what is local, and cost less than another linearisation would.
const LEAST_ITERATIONS = 8u;

struct Totals {
    // The preconditioned residual, times the residual, its own image, and the last search direction's image.
    energy: f32,
    curvature: f32,
    overlap: f32,
    // Local, then smooth.
    errors: vec2f,
}

// Valid in the first thread only.
fn add_up_aggregates(lane: u32) -> Totals {
    var products = vec3f(0.0);
    var measures = vec3f(0.0);
    var worst = 0.0;
    for (var i = lane; i < arrayLength(&aggregates); i += GROUP_SIZE) {
        let inertia = max(aggregates[i].inertia, TINY);
        let residual = aggregates[i].residual;
        products += vec3f(aggregates[i].error, aggregates[i].curvature, aggregates[i].overlap);
        measures += vec3f(aggregates[i].local_error, dot(residual, residual) / inertia, inertia);
        worst = max(worst, aggregates[i].local_error / inertia);
    }
    offer_vector(lane, 0u, products);
    offer_vector(lane, 3u, measures);
    offer(lane, 6u, worst);
    share_totals(lane, 6u);
    if lane != 0u {
        return Totals();
    }
    products = total_vector(0u);
    measures = total_vector(3u);
    let smooth_error = select(measures.y, LEVELS_CAUTION * LEVELS_CAUTION * products.x, step.coarse_levels != 0u);
    let local = largest_of(6u) / (LOCAL_ALLOWANCE * LOCAL_ALLOWANCE);
    let squared_shifts = max(vec2f(measures.x, smooth_error) / measures.z, vec2f(local, 0.0));
    return Totals(products.x, products.y, products.z, sqrt(squared_shifts) / (step.tolerance * step.duration));
}

// What a Newton step must bring its errors down to.
fn goals_from(errors: vec2f) -> vec2f {
    let progress = vec2f(LEAST_PROGRESS.x, select(LEAST_PROGRESS.y, LEVELS_PROGRESS, step.coarse_levels != 0u));
    let allowed = vec2f(status.error, SMOOTH_ALLOWED + SMOOTH_PER_ERROR * status.error);
    return max(min(progress * errors, allowed), NEGLIGIBLE);
}

fn plan_iteration(running: bool) {
    iteration.running = u32(running);
    planned[OVER_CG_VERTICES].launch = launch_over(select(0u, step.cloth_vertices, running), GROUP_SIZE);
    let contacts = planned[OVER_CONTACTS].launch.length;
    planned[OVER_CG_CONTACTS].launch = launch_over(select(0u, contacts, running), GROUP_SIZE);
}

// Reports the error of the present shifts, and opens the iteration.
@compute @workgroup_size(GROUP_SIZE)
fn measure_error(@builtin(local_invocation_index) lane: u32) {
    let now = add_up_aggregates(lane);
    if lane == 0u {
        let finite = is_within(vec3f(now.energy, now.errors), 1e30);
        if !finite {
            atomicOr(&status.faults, FAULT_NOT_FINITE);
        }
        status.error = now.errors.x;
        atomicStore(&status.overstretch, 0u);
        iteration = Iteration();
        plan_iteration(finite);
    }
}

// The direction is made conjugate to the last one by measuring their overlap (Notay 2000). Inferring that from the
// residuals, as is usual, lets rounding build up until a long solve diverges.
@compute @workgroup_size(GROUP_SIZE)
fn choose_step(@builtin(local_invocation_index) lane: u32) {
    let now = add_up_aggregates(lane);
    if lane != 0u || iteration.running == 0u {
        return;
    }
    var beta = 0.0;
    if iteration.count == 0u {
        iteration.goals = goals_from(now.errors);
    } else {
        beta = -now.overlap / iteration.curvature;
    }
    let curvature = now.curvature + beta * now.overlap;
    let left = now.errors / iteration.goals;
    status.unsolved = max(left.x, left.y);
    let unfinished = status.unsolved > 1.0 || (iteration.count < LEAST_ITERATIONS && now.errors.x > 1.0);
    let running = unfinished && curvature > 1e-7 * now.curvature && curvature > TINY;
    plan_iteration(running);
    if running {
        iteration.alpha = now.energy / curvature;
        iteration.beta = beta;
        iteration.curvature = curvature;
        iteration.count += 1u;
        status.cg_iterations += 1u;
    }
}

// Leaves the sums of all threads in `totals`, and returns that of `anchorage`.
fn share_balance(lane: u32, force: vec3f, coupling: f32, supported: f32, anchorage: Symmetric) -> Symmetric {
    offer_vector(lane, 0u, force);
    offer(lane, 3u, coupling);
    offer_vector(lane, 4u, anchorage.diagonal);
    offer_vector(lane, 7u, anchorage.off_diagonal);
    offer(lane, 10u, supported);
    share_totals(lane, 11u);
    return Symmetric(total_vector(4u), total_vector(7u));
}

// One workgroup a piece. However early the iteration stopped, a free piece then gains exactly the momentum due.
@compute @workgroup_size(GROUP_SIZE)
fn balance_pieces(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let piece = group_index(group);
    if piece * GROUP_SIZE >= launch.length {
        return;
    }
    var residual = vec3f(0.0);
    var coupling = 0.0;
    var supported = 0.0;
    var anchorage = Symmetric();
    for (var i = pieces[piece].first_aggregate + lane; i < pieces[piece].end_aggregate; i += GROUP_SIZE) {
        residual += aggregates[i].next_residual;
        coupling += aggregates[i].coupling;
        supported += sign(aggregates[i].supports);
        anchorage = plus_scaled(anchorage, aggregates[i].anchorage, 1.0);
    }
    anchorage = share_balance(lane, residual, coupling, supported, anchorage);
    if lane == 0u {
        // Where only a part rests on a collider, what is left unsolved is local too. Shifting the whole piece for it
        // would slow the part that is still falling.
        let all = f32(pieces[piece].end_aggregate - pieces[piece].first_aggregate);
        anchorage = plus_scaled(Symmetric(), anchorage, select(1.0, all / max(totals[10], 1.0), totals[10] > 0.0));
        let inverse = symmetric_inverse(Symmetric(anchorage.diagonal + totals[3], anchorage.off_diagonal));
        pieces[piece].correction = symmetric_times(inverse, total_vector(0u));
        pieces[piece].coupling = totals[3];
        pieces[piece].anchorage = anchorage;
    }
}

// The same for the pieces that touch others, taken together: the forces between them cancel.
@compute @workgroup_size(GROUP_SIZE)
fn balance_touching_pieces(@builtin(local_invocation_index) lane: u32) {
    var left_over = vec3f(0.0);
    var anchorage = Symmetric();
    for (var piece = lane; piece < arrayLength(&pieces); piece += GROUP_SIZE) {
        left_over += pieces[piece].coupling * pieces[piece].correction;
        anchorage = plus_scaled(anchorage, pieces[piece].anchorage, sign(pieces[piece].coupling));
    }
    let inverse = symmetric_inverse(share_balance(lane, left_over, 0.0, 0.0, anchorage));
    for (var piece = lane; piece < arrayLength(&pieces); piece += GROUP_SIZE) {
        pieces[piece].correction += sign(pieces[piece].coupling) * symmetric_times(inverse, total_vector(0u));
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn take_newton_step(@builtin(global_invocation_id) thread: vec3u) {
    let vertex = item_index(thread);
    if vertex >= launch.length {
        return;
    }
    if vertex == 0u {
        status.solved = 1u;
    }
    if vertices[vertex].mass != 0.0 {
        vertices[vertex].shift += unknowns[vertex].solution + pieces[aggregate_pieces[vertex / GROUP_SIZE]].correction;
    }
    // A value that is not finite must not outlive a replay.
    guesses[vertex] = vec3f(0.0);
}
