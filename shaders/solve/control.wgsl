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

// The worst aggregate may be this much further off than the cloth as a whole.
const LOCAL_ALLOWANCE = TUNE_D;
// A Newton step cuts the error to this share, unless the tolerance comes first.
const FORCING = TUNE_E;
// It always cuts it to this share, so that small errors do not add up over many substeps.
const LEAST_PROGRESS = 0.15f;
// Below this share of the tolerance there is only rounding left.
const NEGLIGIBLE = 0.01f;

struct Totals {
    error: f32,
    curvature: f32,
    // The error as a velocity, over the tolerance.
    relative_error: f32,
}

// Valid in the first thread only.
fn add_up_aggregates(lane: u32) -> Totals {
    var sums = vec3f(0.0);
    var worst = 0.0;
    for (var i = lane; i < arrayLength(&aggregates); i += GROUP_SIZE) {
        let own = vec3f(aggregates[i].error, aggregates[i].curvature, aggregates[i].inertia);
        sums += own;
        worst = max(worst, own.x / max(own.z, TINY));
    }
    offer_vector(lane, 0u, sums);
    offer(lane, 3u, worst);
    workgroupBarrier();
    if lane != 0u {
        return Totals();
    }
    let error = total_of(0u);
    let squared_shift = max(error / max(total_of(2u), TINY), largest_of(3u) / (LOCAL_ALLOWANCE * LOCAL_ALLOWANCE));
    return Totals(error, total_of(1u), sqrt(squared_shift) / (step.tolerance * step.duration));
}

fn plan_iteration(running: bool) {
    iteration.running = u32(running);
    planned[OVER_CG_VERTICES].launch = launch_over(select(0u, step.cloth_vertices, running), GROUP_SIZE);
    let contacts = planned[OVER_CONTACTS].launch.length;
    planned[OVER_CG_CONTACTS].launch = launch_over(select(0u, contacts, running), GROUP_SIZE);
}

// Reports the error of the present shifts, and sets the goal of a Newton step from them.
@compute @workgroup_size(GROUP_SIZE)
fn measure_error(@builtin(local_invocation_index) lane: u32) {
    let totals = add_up_aggregates(lane);
    if lane == 0u {
        let finite = is_within(vec3f(totals.error), 1e30);
        if !finite {
            atomicOr(&status.faults, FAULT_NOT_FINITE);
        }
        let error = totals.relative_error;
        status.error = error;
        atomicStore(&status.overstretch, 0u);
        iteration = Iteration(0.0, 0.0, 0.0, max(min(max(FORCING * error, 1.0), LEAST_PROGRESS * error), NEGLIGIBLE), 0u);
        plan_iteration(finite);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn choose_step(@builtin(local_invocation_index) lane: u32) {
    let totals = add_up_aggregates(lane);
    if lane != 0u || iteration.running == 0u {
        return;
    }
    let first = iteration.alpha == 0.0;
    let beta = select(totals.error / max(iteration.error, TINY), 0.0, first);
    let curvature = totals.curvature - select(beta * totals.error / max(iteration.alpha, TINY), 0.0, first);
    let running = totals.relative_error > iteration.goal && curvature > 1e-7 * totals.curvature && curvature > TINY;
    plan_iteration(running);
    if running {
        iteration.alpha = totals.error / curvature;
        iteration.beta = beta;
        iteration.error = totals.error;
        status.cg_iterations += 1u;
    }
}

// One workgroup a piece. However early the iteration stopped, a free piece then gains exactly the momentum due.
@compute @workgroup_size(GROUP_SIZE)
fn balance_pieces(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let piece = group_index(group);
    if piece * GROUP_SIZE >= launch.length {
        return;
    }
    var residual = vec3f(0.0);
    var anchorage = Symmetric();
    for (var i = pieces[piece].first_aggregate + lane; i < pieces[piece].end_aggregate; i += GROUP_SIZE) {
        residual += aggregates[i].next_residual;
        anchorage = plus_scaled(anchorage, aggregates[i].anchorage, 1.0);
    }
    offer_vector(lane, 0u, residual);
    offer_vector(lane, 3u, anchorage.diagonal);
    offer_vector(lane, 6u, anchorage.off_diagonal);
    share_totals(lane, 9u);
    if lane == 0u {
        let inverse = symmetric_inverse(Symmetric(total_vector(3u), total_vector(6u)));
        pieces[piece].correction = symmetric_times(inverse, total_vector(0u));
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
