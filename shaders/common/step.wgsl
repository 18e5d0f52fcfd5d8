// What is constant through a substep.

struct Step {
    // m/s².
    gravity: vec3f,
    // s.
    duration: f32,
    // 1/s.
    linear_damping: f32,
    // The error in velocity that a solve may leave, m/s.
    tolerance: f32,
    // Nonzero to sweep pairs through the substep; zero to look only at its end.
    continuous: u32,
    // Vertices from here on belong to colliders.
    cloth_vertices: u32,
    // The largest stretch stiffness of any cloth, N/m.
    stiffest: f32,
}
