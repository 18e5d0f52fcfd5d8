// Conserves linear and angular momentum. An error far within the stop rule would still add up over many substeps, if it
// is a rigid motion. So the last residual is solved exactly in each island's six rigid motions, and the correction is
// added to the velocities. The positions stay as CCD has cleared them. An island that lies on a collider is left alone:
// its residual there would be spread over cloth far from the contact.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(5) var<storage, read> unknowns: array<Unknown>;
@group(0) @binding(6) var<storage, read_write> aggregates: array<Aggregate>;
@group(0) @binding(7) var<storage, read_write> components: array<Component>;
@group(0) @binding(8) var<storage, read_write> rigid_sums: array<RigidSums>;
// For each component.
@group(0) @binding(9) var<storage, read_write> rigid_motions: array<RigidMotion>;

// Sums over vertices, about their island's first. Each is weighted by its `rigid_stiffness`.
struct RigidSums {
    // Of weight × (place, 1).
    first_moments: vec4f,
    // Of weight × the products of the place's coordinates: xx, yy, zz, and yz, zx, xy.
    squares: vec4f,
    products: vec4f,
    // The residual, then a count of the vertices that are held, or that an impulse has moved beside a pin.
    force: vec4f,
    torque: vec4f,
}

// A small displacement and rotation about the island's first vertex, m and rad.
struct RigidMotion {
    displacement: vec3f,
    rotation: vec3f,
}

// The share of the moment of inertia about the first vertex that rounding may have lost in that about the centre.
const CANCELLATION = 1e-5f;

// All balls are one component, but one that touches nothing moves by itself.
fn moves_with_island(vertex: u32) -> bool {
    return vertices[vertex].mass != 0.0 && (vertex < step.first_ball || unknowns[vertex].incidence_count != 0u);
}

// The residual without the part that an impulse caused, which must not be corrected.
fn residual_of(vertex: u32) -> vec3f {
    return unknowns[vertex].residual
        + unknowns[vertex].inertia * (vertices[vertex].displacement - motions[vertex].solved_displacement);
}

fn place_in_island(vertex: u32) -> vec3f {
    let root = aggregates[vertex / GROUP_SIZE].island;
    return vertices[vertex].end - vertices[components[root].first_aggregate * GROUP_SIZE].end;
}

fn group_total(lane: u32, value: vec4f) -> vec4f {
    set_terms(lane, 0u, value);
    reduce_terms(lane, 4u, GROUP_SIZE);
    return vec4f(totals[0], totals[1], totals[2], totals[3]);
}

fn group_totals(lane: u32, own: RigidSums) -> RigidSums {
    return RigidSums(
        group_total(lane, own.first_moments),
        group_total(lane, own.squares),
        group_total(lane, own.products),
        group_total(lane, own.force),
        group_total(lane, own.torque),
    );
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_rigid_residuals(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let aggregate = group_index(group);
    let vertex = aggregate * GROUP_SIZE + lane;
    if aggregate * GROUP_SIZE >= item_count() {
        return;
    }
    var own = RigidSums();
    if moves_with_island(vertex) {
        let place = place_in_island(vertex);
        let weight = unknowns[vertex].rigid_stiffness;
        let held = one_if(unknowns[vertex].flags, UNKNOWN_HELD);
        let residual = residual_of(vertex);
        let struck = any(vertices[vertex].displacement != motions[vertex].solved_displacement);
        own = RigidSums(
            weight * vec4f(place, 1.0),
            weight * vec4f(place * place, 0.0),
            weight * vec4f(place.yzx * place.zxy, 0.0),
            vec4f(residual, held + f32(struck && weight > 1.01 * unknowns[vertex].inertia)),
            vec4f(cross(place, residual), 0.0),
        );
    }
    let total = group_totals(lane, own);
    if lane == 0u {
        rigid_sums[aggregate] = total;
    }
}

fn rigid_motion_of(sums: RigidSums) -> RigidMotion {
    let weight = sums.first_moments.w;
    if weight <= 0.0 || sums.force.w > 0.0 {
        return RigidMotion();
    }
    let centre = sums.first_moments.xyz / weight;
    let squares = sums.squares.xyz - weight * centre * centre;
    let products = sums.products.xyz - weight * centre.yzx * centre.zxy;
    let inertia = Symmetric(squares.yzx + squares.zxy + CANCELLATION * sum(sums.squares), -products);
    let rotation = symmetric_times(symmetric_inverse(inertia), sums.torque.xyz - cross(centre, sums.force.xyz));
    return RigidMotion(sums.force.xyz / weight - cross(rotation, centre), rotation);
}

// One workgroup a component.
@compute @workgroup_size(GROUP_SIZE)
fn solve_rigid_motions(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let component = group_index(group);
    if component * GROUP_SIZE >= item_count() {
        return;
    }
    var own = RigidSums();
    let island = island_of(component);
    for (var i = island.first + lane; i < island.end; i += GROUP_SIZE) {
        if aggregates[i].island != island.root {
            continue;
        }
        own.first_moments += rigid_sums[i].first_moments;
        own.squares += rigid_sums[i].squares;
        own.products += rigid_sums[i].products;
        own.force += rigid_sums[i].force;
        own.torque += rigid_sums[i].torque;
    }
    let total = group_totals(lane, own);
    if lane == 0u {
        rigid_motions[component] = rigid_motion_of(total);
    }
}

// After a commit: makes the history what it would be had the solve found this motion.
@compute @workgroup_size(GROUP_SIZE)
fn add_rigid_motions(@builtin(global_invocation_id) thread: vec3u) {
    let vertex = item_index(thread);
    if vertex >= item_count() || vertices[vertex].mass == 0.0 || aggregates[vertex / GROUP_SIZE].failed != 0u {
        return;
    }
    let component = aggregates[vertex / GROUP_SIZE].component;
    var displacement =
        rigid_motions[component].displacement + cross(rigid_motions[component].rotation, place_in_island(vertex));
    if !moves_with_island(vertex) {
        displacement = residual_of(vertex) / unknowns[vertex].inertia;
    }
    // Adding zero would change the sign of a zero, and the host skips this kernel where it has nothing else to add.
    if all(displacement == vec3f(0.0)) {
        return;
    }
    let mean = displacement / step.duration;
    let velocity_offset = extrapolation() * mean;
    motions[vertex].velocity += mean + velocity_offset;
    motions[vertex].velocity_offset += velocity_offset;
    motions[vertex].acceleration += (mean + velocity_offset) / step.duration;
}
