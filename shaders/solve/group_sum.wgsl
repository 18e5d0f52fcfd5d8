// Sums several values over a workgroup in a fixed order, with one barrier: thread k adds up everyone's k-th value.

// One more than the threads, so that the summing threads read different banks.
const TERM_STRIDE = GROUP_SIZE + 1u;

var<workgroup> terms: array<f32, 12u * TERM_STRIDE>;

fn offer(lane: u32, slot: u32, value: f32) {
    terms[slot * TERM_STRIDE + lane] = value;
}

fn offer_vector(lane: u32, slot: u32, value: vec3f) {
    offer(lane, slot, value.x);
    offer(lane, slot + 1u, value.y);
    offer(lane, slot + 2u, value.z);
}

fn total_of(slot: u32) -> f32 {
    var total = 0.0;
    for (var lane = 0u; lane < GROUP_SIZE; lane++) {
        total += terms[slot * TERM_STRIDE + lane];
    }
    return total;
}

fn largest_of(slot: u32) -> f32 {
    var found = 0.0;
    for (var lane = 0u; lane < GROUP_SIZE; lane++) {
        found = max(found, terms[slot * TERM_STRIDE + lane]);
    }
    return found;
}
