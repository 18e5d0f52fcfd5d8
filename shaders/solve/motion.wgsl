// The start and end of a substep, and the tubes that tell when the pair list must be rebuilt.

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read_write> status: Status;
@group(0) @binding(3) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(4) var<storage, read_write> motions: array<Motion>;
// Where each pin, collider and ball is to be at the end of the substep.
@group(0) @binding(5) var<storage, read> drivers: array<mat4x4f>;
@group(0) @binding(6) var<storage, read_write> tubes: array<Tube>;
@group(0) @binding(7) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(8) var<storage, read> aggregates: array<Aggregate>;

// No shift is larger, m. It keeps every later product finite.
const LARGEST_SHIFT = 1e5f;
// Tubes reach ahead about this many margins, and at most this many substeps.
const HORIZON_MARGINS = 8.0f;
const HORIZON_SUBSTEPS = 8.0f;
// While Newton steps move vertices by more margins than this, no list lasts, and the tightest is the cheapest.
const RESTLESS = 2.0f;
// The cloth's mean motion is estimated from this many vertices.
const DRIFT_SAMPLES = 64u;

// Gravity is in the first guess only where cloth is in free fall. With it everywhere a loose solve leaves cloth limp,
// and with it nowhere, slow to fall. Repeating any other acceleration would feed the solve's errors back as energy.
// It takes a close match to count as falling, and a clear one to stop, since a disturbance nearby blurs the match.
// That lag would let supported cloth slip, so it has none, and drive a stiff sheet, so that stops at once and for good.
fn falling_share(acceleration: vec3f, motion: Motion, supported: bool) -> f32 {
    let mismatch = distance(acceleration, step.gravity) / max(length(step.gravity), 1e-6);
    let band = mix(vec2f(0.1, 0.4), vec2f(0.7, 1.0), select(motion.falling, 0.0, supported || motion.stiff != 0u));
    return min(1.0 - smoothstep(band.x, band.y, mismatch), select(1.0, motion.falling, motion.stiff != 0u));
}

// Writes the first guess of each shift, and moves pins and colliders.
@compute @workgroup_size(GROUP_SIZE)
fn predict(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    if index == 0u {
        status.searches = 0u;
        status.solved = 0u;
        status.cg_iterations = 0u;
        status.rebuilds = 0u;
        status.face_pair_demand = 0u;
        atomicStore(&status.zones, 0u);
    }
    vertices[index].crossed = 0u;
    let motion = motions[index];
    let h = step.duration;
    if motion.driver != NONE {
        let end = (drivers[motion.driver] * vec4f(vertices[index].rest, 1.0)).xyz;
        let shift = end - vertices[index].start;
        vertices[index].end = end;
        vertices[index].shift = shift;
        // A ball gets the velocity that takes it there unless something is in its way.
        motions[index].velocity = shift * (1.0 / h + step.linear_damping) - h * step.gravity;
    } else if vertices[index].mass != 0.0 {
        vertices[index].shift = h * (motion.velocity + h * motion.falling * step.gravity);
    }
}

// Writes `end` from the shift, and marks the pair list stale if the vertex has left its tube.
@compute @workgroup_size(GROUP_SIZE)
fn place_ends(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    var shift = vertices[index].shift;
    if !is_within(shift, LARGEST_SHIFT) {
        atomicOr(&status.faults, FAULT_NOT_FINITE);
        shift = vec3f(0.0);
        vertices[index].shift = shift;
    }
    let start = vertices[index].start;
    let last_end = vertices[index].end;
    var end = start + shift;
    if vertices[index].mass != 0.0 {
        vertices[index].end = end;
    } else {
        end = vertices[index].end;
    }
    let margin = vertices[index].margin;
    if margin == 0.0 {
        return;
    }
    let tail = tubes[index].tail;
    let course = tubes[index].head - tail;
    let along = min((status.tube_age + vec2f(0.0, step.duration)) / max(status.tube_span, TINY), vec2f(1.0));
    let strayed = max(distance(start - tail, along.x * course), distance(end - tail, along.y * course));
    if strayed >= margin * status.tube_width && atomicLoad(&status.stale) == 0u {
        atomicStore(&status.stale, 1u);
    }
    let pace = bitcast<u32>(length(shift) / margin);
    if pace > atomicLoad(&status.fastest) {
        atomicMax(&status.fastest, pace);
    }
    let unrest = bitcast<u32>(distance(end, last_end) / margin);
    if status.searches == 1u && unrest > atomicLoad(&status.unrest) {
        atomicMax(&status.unrest, unrest);
    }
}

// Colliders do not count: long boxes cost little where they cannot pair with each other.
fn mean_shift() -> vec3f {
    var total = vec4f(0.0);
    for (var sample = 0u; sample < DRIFT_SAMPLES; sample++) {
        let vertex = (2u * sample + 1u) * step.cloth_vertices / (2u * DRIFT_SAMPLES);
        total += vec4f(vertices[vertex].shift, 1.0) * sign(vertices[vertex].mass);
    }
    return total.xyz / max(total.w, 1.0);
}

// Lays each tube along the present motion, continued for as many substeps as keeps the boxes small.
@compute @workgroup_size(GROUP_SIZE)
fn lay_tubes(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    let substeps = HORIZON_MARGINS / max(bitcast<f32>(atomicLoad(&status.fastest)), 1e-3);
    // Covering the next substep's first guess saves a rebuild, unless the boxes are already very long.
    let ahead = clamp(substeps, select(1.0, 2.0, substeps > 0.4), HORIZON_SUBSTEPS);
    let width = select(1.0, 0.0, bitcast<f32>(atomicLoad(&status.unrest)) > RESTLESS);
    let horizon = mix(1.0, ahead, width);
    if index == 0u {
        status.tube_width = width;
        status.tube_age = 0.0;
        status.tube_span = horizon * step.duration;
        let drift = horizon * mean_shift();
        status.drift = array(drift.x, drift.y, drift.z);
    }
    let vertex = vertices[index];
    let head = vertex.start + horizon * (vertex.end - vertex.start);
    let rounding = select(0.0, 32.0 * ROUNDING * largest(max(abs(vertex.start), abs(head))), vertex.margin > 0.0);
    tubes[index] = Tube(vertex.start, vertex.core + width * vertex.margin * 1.0001 + rounding, head, vertex.skin);
}

// Accepts the substep.
@compute @workgroup_size(GROUP_SIZE)
fn commit(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index >= launch.length {
        return;
    }
    if index == 0u {
        status.tube_age += step.duration;
    }
    let velocity = vertices[index].shift / step.duration;
    let acceleration = (velocity - motions[index].velocity) / step.duration;
    let supported = aggregates[min(index, step.cloth_vertices - 1u) / GROUP_SIZE].supports > 0.0;
    motions[index].falling = falling_share(acceleration, motions[index], supported);
    motions[index].velocity = velocity;
    vertices[index].start = vertices[index].end;
}

// Packs the positions for the host.
@compute @workgroup_size(GROUP_SIZE)
fn pack_positions(@builtin(global_invocation_id) thread: vec3u) {
    let index = item_index(thread);
    if index < launch.length {
        positions[index] = vec4f(vertices[index].start, 1.0);
    }
}
