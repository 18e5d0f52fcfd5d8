// Decides for each island whether to take a Newton step, and controls the conjugate gradients that solve for it. One
// workgroup a component.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read_write> status: Status;
@group(0) @binding(5) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(6) var<storage, read_write> components: array<Component>;
@group(0) @binding(7) var<storage, read_write> iterations: array<Iteration>;
@group(0) @binding(8) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(9) var<storage, read> children: array<u32>;
@group(0) @binding(10) var<storage, read> products: array<vec3f>;

fn is_out_of_range(component: u32) -> bool {
    return component * GROUP_SIZE >= item_count();
}

fn start_iterations() {
    start_launch(OVER_CG_VERTICES, step.cloth_vertices);
    start_launch(OVER_CG_CONTACTS, planned_length(OVER_CONTACTS));
    start_launch(OVER_CG_NODES, step.coarse_nodes);
}

fn end_iterations() {
    end_launch(OVER_CG_VERTICES);
    end_launch(OVER_CG_CONTACTS);
    end_launch(OVER_CG_NODES);
}

// For a world that has run out of queued iterations. One thread a world.
@compute @workgroup_size(1)
fn resume_iterations() {
    if atomicLoad(&status.iterating) != 0u {
        start_iterations();
    }
}

// The slots of the sums in `test_convergence`.
const ENERGY = 0u;
const INERTIA = 1u;
const CHANGE = 2u;
const HITS = 3u;
const FIRST_ENERGY = 4u;
const VERTICES = 5u;
const OVERSTRETCHED = 6u;
const HELD = 7u;

// Estimates the error of the present displacements, from the residual forces and from what the last linear solve left,
// and applies the stop rule.
@compute @workgroup_size(GROUP_SIZE)
fn test_convergence(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let component = group_index(group);
    if is_out_of_range(component) {
        return;
    }
    // It plans launches, and so cannot be a planned launch itself.
    let runs = u32(planned_length(OVER_COMPONENTS) != 0u);
    let island = island_of(component);
    let steps = status.searches - 1u;
    var sums = vec4f(0.0);
    var first_energy = 0.0;
    var size = 0.0;
    var overstretched = 0.0;
    var held = 0.0;
    for (var i = island.first + lane; i < island.end * runs; i += GROUP_SIZE) {
        if aggregates[i].island == island.root {
            let energy = aggregates[i].dot_products[RESIDUAL_ENERGY] + select(aggregates[i].unsolved, 0.0, steps == 0u);
            sums += vec4f(energy, aggregates[i].inertia, aggregates[i].change, aggregates[i].hits);
            first_energy += aggregates[i].first_energy;
            held += aggregates[i].held;
            size += f32(GROUP_SIZE);
            overstretched += f32(bitcast<f32>(atomicLoad(&aggregates[i].overstretch)) > ACCEPTED_OVERSTRETCH);
        }
    }
    set_terms(lane, ENERGY, sums);
    set_term(lane, FIRST_ENERGY, first_energy);
    set_term(lane, VERTICES, size);
    set_term(lane, OVERSTRETCHED, overstretched);
    set_term(lane, HELD, held);
    reduce_terms(lane, HELD + 1u, GROUP_SIZE);
    if runs == 0u {
        return;
    }

    let error = rms_velocity(totals[ENERGY], totals[INERTIA]);
    let tolerance = island_tolerance(totals[VERTICES]);
    let first_error = rms_velocity(totals[FIRST_ENERGY], totals[INERTIA]);
    let goal = tolerance * newton_goal(first_error, rms_velocity(totals[CHANGE], totals[INERTIA]));
    let finite = is_within(vec3f(totals[ENERGY], error, goal), 1e30);
    let hits = totals[HITS] > 0.0 && steps < NEWTON_STEPS_FOR_HITS;
    // The first step is always taken, so that small errors do not add up from substep to substep.
    let unsolved = error > goal || steps == 0u || hits || totals[OVERSTRETCHED] > 0.0;
    let stepping = unsolved && finite && !has_diverged(error, first_error) && steps < most_newton_steps();
    let end_aggregate = components[component].end_aggregate;
    for (var i = components[component].first_aggregate + lane; i < end_aggregate; i += GROUP_SIZE) {
        aggregates[i].phase = select(SOLVED, ITERATING, stepping);
        aggregates[i].failed = u32(error > FAR_FROM_GOAL * goal);
    }
    if lane == 0u {
        iterations[component] = Iteration(vec3f(0.0), 0.0, totals[INERTIA], tolerance, goal, 0u, u32(stepping));
        atomicAdd(&status.free_components, u32(totals[HELD] == 0.0));
        atomicMax(&status.error, bitcast<u32>(error));
        atomicMax(&status.error_over_goal, bitcast<u32>(error / goal));
        atomicOr(&status.faults, select(FAULT_NOT_FINITE, 0u, finite));
        if stepping && atomicAdd(&status.iterating, 1u) == 0u {
            start_iterations();
            status.stepping = 1u;
        }
    }
}

// Works out the next step length and direction, and whether that step is the last. The direction is made conjugate by
// its measured A-product with the last one (flexible CG, Notay 2000): the usual recurrence lets rounding build up until
// it diverges. The error is estimated by the energy that the last three steps gained (Hestenes and Stiefel 1952).
@compute @workgroup_size(SUMMING_THREADS, COARSEST_ROWS)
fn cg_scalars(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let component = group_index(group);
    if is_out_of_range(component) {
        return;
    }
    var last = iterations[component];
    last.running *= u32(planned_length(OVER_CG_VERTICES) != 0u);
    let island = island_of(component);
    if lane < SUMMING_THREADS {
        var sums = vec4f(0.0);
        for (var i = island.first + lane; i < island.end * last.running; i += SUMMING_THREADS) {
            if aggregates[i].island == island.root {
                let dot_products = aggregates[i].dot_products;
                sums += vec4f(dot_products[0], dot_products[1], dot_products[2], dot_products[3]);
            }
        }
        set_terms(lane, 0u, sums);
    }
    storageBarrier();
    reduce_terms(lane, 4u, SUMMING_THREADS);

    let beta = select(-totals[CROSS_TERM] / max(last.curvature, TINY), 0.0, last.count == 0u);
    let curvature = totals[CURVATURE] + beta * totals[CROSS_TERM];
    let descends = curvature > 1e-7 * totals[CURVATURE] && curvature > TINY;
    let alpha = select(0.0, totals[RESIDUAL_ENERGY] / max(curvature, TINY), descends);
    let gains = vec3f(alpha * totals[RESIDUAL_ENERGY], last.gains.xy);
    let gained = gains.x + gains.y + gains.z;
    let goal = linear_goal(rms_velocity(totals[STEP_SIZE], last.inertia), last.goal, last.tolerance);
    let unsolved = rms_velocity(gained, last.inertia) > goal || last.count < 2u;
    let running = last.running != 0u && descends && unsolved && last.count + 1u < MOST_CG_ITERATIONS;
    let end_aggregate = components[component].end_aggregate * last.running;
    for (var i = components[component].first_aggregate + lane; i < end_aggregate; i += COARSEST_THREADS) {
        aggregates[i].alpha = alpha;
        aggregates[i].beta = select(0.0, beta, descends);
        aggregates[i].phase = select(STEP_FOUND, ITERATING, running);
        aggregates[i].unsolved = gained * aggregates[i].inertia / max(last.inertia, TINY);
    }
    if lane == 0u && last.running != 0u {
        iterations[component] =
            Iteration(gains, curvature, last.inertia, last.tolerance, last.goal, last.count + 1u, u32(running));
        atomicMax(&status.cg_iterations, last.count + 1u);
        if !running && atomicSub(&status.iterating, 1u) == 1u {
            end_iterations();
        }
    }
    solve_coarsest_levels(component, lane, running);
}
