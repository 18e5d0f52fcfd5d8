// Adds the contacts to each vertex's load, and inverts its block of the matrix.

@group(0) @binding(1) var<storage, read_write> status: Status;
@group(0) @binding(2) var<storage, read_write> loads: array<Load>;
@group(0) @binding(3) var<storage, read> ranges: array<IncidenceRange>;
@group(0) @binding(4) var<storage, read> incidences: array<Incidence>;
@group(0) @binding(5) var<storage, read> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read_write> unknowns: array<Unknown>;
@group(0) @binding(7) var<storage, read_write> aggregates: array<Aggregate>;
// What the preconditioner is applied to: the residual now, and A z in each iteration.
@group(0) @binding(8) var<storage, read_write> products: array<vec3f>;

// The coarse levels move one layer of cloth at a time, so for them the other side of every contact counts as fixed.
@compute @workgroup_size(GROUP_SIZE)
fn gather_contacts(@builtin(global_invocation_id) thread: vec3u) {
    let vertex = item_index(thread);
    if vertex >= item_count() {
        return;
    }
    let range = ranges[vertex];
    var load = loads[vertex];
    let elastic_force = load.force;
    var flags = 0u;
    let rigid_stiffness = dot(load.translation_stiffness.diagonal, vec3f(1.0 / 3.0));
    var held = false;
    for (var i = range.first; i < range.first + range.count; i++) {
        let incidence = incidences[i];
        let contact = contacts[incidence.corner / 4u];
        let n = contact.normal;
        let excess = contact.stiffness - contact.tangential_stiffness;
        let block = Symmetric(contact.tangential_stiffness + excess * n * n, excess * n.yzx * n.zxy);
        let tilt_stiffness = 0.5 * max(contact.tilt_stiffness.x, contact.tilt_stiffness.y);
        load.force += incidence.weight * contact.force;
        load.stiffness = plus_scaled(load.stiffness, Symmetric(n * n, n.yzx * n.zxy), tilt_stiffness);
        load.stiffness = plus_scaled(load.stiffness, block, incidence.weight * incidence.weight);
        load.translation_stiffness = plus_scaled(load.translation_stiffness, block, abs(incidence.weight));
        held |= any((contact.list_slots == vec4u(NONE)) & (contact.weights != vec4f(0.0)));
        flags |= contact.flags;
    }
    if range.count != 0u {
        loads[vertex] = Load(elastic_force, load.inertia, load.stiffness, load.translation_stiffness);
    }
    if vertex % GROUP_SIZE == 0u {
        atomicStore(&aggregates[vertex / GROUP_SIZE].overstretch, 0u);
    }
    if loops_were_cut(range.count >> 31u) {
        atomicOr(&status.faults, FAULT_LOOP_CUT_SHORT);
    }
    let zero = vec3f(0.0);
    let inverse = symmetric_inverse(load.stiffness);
    let residual = select(zero, load.force, load.inertia != 0.0);
    let own_flags = select(0u, UNKNOWN_HIT, (flags & CONTACT_HIT) != 0u) | select(0u, UNKNOWN_HELD, held);
    unknowns[vertex] = Unknown(
        residual, load.inertia, zero, range.first, zero, range.count, zero, rigid_stiffness, zero, own_flags, inverse,
    );
    products[vertex] = residual;
}
