// Sums several values over a workgroup in a fixed order, with one barrier: thread k adds up everyone's k-th value.

// One more than the threads, so that the summing threads read different banks.
const TERM_STRIDE = GROUP_SIZE + 1u;

const MOST_SUMS = 8u;

var<workgroup> terms: array<f32, MOST_SUMS * TERM_STRIDE>;
var<workgroup> totals: array<f32, MOST_SUMS>;

fn set_term(lane: u32, slot: u32, value: f32) {
    terms[slot * TERM_STRIDE + lane] = value;
}

fn set_terms(lane: u32, slot: u32, value: vec4f) {
    set_term(lane, slot, value.x);
    set_term(lane, slot + 1u, value.y);
    set_term(lane, slot + 2u, value.z);
    set_term(lane, slot + 3u, value.w);
}

fn terms_at(i: u32) -> vec4f {
    return vec4f(terms[i], terms[i + 1u], terms[i + 2u], terms[i + 3u]);
}

// `threads` is a multiple of 8. The order is that of eight threads that each add up every eighth item themselves.
fn total_of(slot: u32, threads: u32) -> f32 {
    var low = vec4f(0.0);
    var high = vec4f(0.0);
    for (var i = 0u; i < threads; i += 8u) {
        low += terms_at(slot * TERM_STRIDE + i);
        high += terms_at(slot * TERM_STRIDE + i + 4u);
    }
    return sum(low + high);
}

// Adds up the first `count` slots over the first `threads`, for every thread to read from `totals`.
fn reduce_terms(lane: u32, count: u32, threads: u32) {
    workgroupBarrier();
    if lane < count {
        totals[lane] = total_of(lane, threads);
    }
    workgroupBarrier();
}
