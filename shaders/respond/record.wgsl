// Appends to the binding `contacts`, and counts in `status` and `tallies`.

fn arrive(vertex: u32, mass: f32) -> u32 {
    if mass == 0.0 {
        return NONE;
    }
    return atomicAdd(&tallies[vertex], 1u);
}

fn record(found: Contact, masses: vec4f) {
    if (found.flags & CONTACT_HIT) != 0u {
        atomicAdd(&status.hits, 1u);
    }
    if (found.flags & CONTACT_TOUCHING) != 0u {
        atomicAdd(&status.touching, 1u);
    }
    let slot = atomicAdd(&status.contacts, 1u);
    if slot < arrayLength(&contacts) {
        let v = pair_vertices(found.pair);
        var contact = found;
        contact.arrivals = vec4u(
            arrive(v.x, masses.x),
            arrive(v.y, masses.y),
            arrive(v.z, masses.z),
            arrive(v.w, masses.w),
        );
        contacts[slot] = contact;
    }
}
