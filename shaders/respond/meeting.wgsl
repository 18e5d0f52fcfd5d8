// Where a suspect pair meets: at its time of impact if CCD finds one, or else at the end of the substep.

struct Meeting {
    found: bool,
    flags: u32,
    at: vec2f,
    normal: vec3f,
    // Between the cores when the substep began, m.
    start_gap: f32,
}

// A pair closer than this many error bounds cannot be told from one that touches.
const TOUCH_ERRORS = 1.5f;
// A root this far outside the polygon, or this long after the substep, is still taken as a hit.
const ROOT_EPSILON = 1e-6f;
// Where the normal has turned less than this cosine since the impact, the end describes the contact better.
const SAME_SIDE = 0.7f;

fn least_gap(thickness: f32, start_gap: f32) -> f32 {
    return min(LEAST_GAP * thickness, KEPT_GAP * start_gap);
}

// A half-space cannot be tunnelled through, so its ends say all.
fn meet_plane(start: Polygon, end: Polygon, core: f32, thickness: f32) -> Meeting {
    let start_gap = closest_in_plane(start).distance - core;
    let foot = closest_in_plane(end);
    let gap = foot.distance - core;
    let hit = start_gap > 0.0 && gap < least_gap(thickness, start_gap);
    let flags = select(0u, CONTACT_HIT, hit) | select(0u, CONTACT_TOUCHING, start_gap <= 0.0);
    return Meeting(gap < CONTACT_RANGE * thickness, flags, foot.at, foot.normal, start_gap);
}

// Most hits are settled by a root of the cubic. What is left, every miss included, is settled by `advance`.
fn find_impact(sweep: Sweep, has_core: bool) -> Impact {
    if safe_share_by_normal(sweep, sweep.start) > 1.0 {
        return Impact();
    }
    if !has_core {
        let crossing = first_crossing(sweep.start, sweep.end, sweep.edges, ROOT_EPSILON);
        if crossing.hit {
            return crossing;
        }
    }
    return advance(sweep);
}

fn meet_elements(start: Polygon, end: Polygon, edges: bool, core: f32, thickness: f32, swept: bool) -> Meeting {
    let before = closest_on(start, edges);
    let after = closest_on(end, edges);
    let start_gap = before.distance - core;
    let error = ERROR_ROUNDINGS * ROUNDING * dot(abs(before.normal), magnitudes(start));
    let touching = start_gap <= TOUCH_ERRORS * error + 16.0 * ROUNDING * core;
    let near = after.distance - core < CONTACT_RANGE * thickness;
    let came_from = dot(after.normal, point_at(start, after.at));
    // A pair that has changed sides without a hit has passed by, and must not be pushed on.
    var meeting = Meeting(
        near && came_from > 0.0 && repels_at(after.at, edges, core),
        0u,
        after.at,
        after.normal,
        start_gap,
    );
    if touching {
        meeting.found = near && repels_at(after.at, edges, core);
        meeting.flags = CONTACT_TOUCHING;
    } else if !swept {
        // Discrete detection knows only the side on which the pair began.
        let passed = came_from < 0.0 && dot(before.normal, after.normal) < -SAME_SIDE;
        meeting.found = meeting.found || (near && passed);
        meeting.normal *= select(1.0, -1.0, passed);
    } else if any(magnitudes(end - start) != vec3f(0.0)) {
        let sweep = sweep_of(start, end, edges, core + least_gap(thickness, start_gap), vec3f(0.0));
        let impact = find_impact(sweep, core > 0.0);
        if impact.hit {
            meeting.flags = CONTACT_HIT;
            if !meeting.found || dot(impact.normal, after.normal) < SAME_SIDE {
                meeting = Meeting(true, CONTACT_HIT | CONTACT_SWEPT, impact.at, impact.normal, start_gap);
            }
        }
    }
    return meeting;
}
