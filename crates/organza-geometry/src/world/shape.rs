//! The convex pieces of a world: how far each is from a point, and when a point on a line comes within a radius of it.

use glam::DVec3;

use crate::bounds::Aabb;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Triangle(Triangle),
    /// Also a sphere, if the ends are one point, and a triangle without area, if the radius is 0.
    Capsule {
        ends: [DVec3; 2],
        radius: f64,
    },
    HalfSpace {
        point: DVec3,
        normal: DVec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    corners: [DVec3; 3],
    pub normal: DVec3,
}

/// How a point lies to a shape.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Negative inside a solid.
    pub distance: f64,
    /// The unit direction in which the distance grows. All of the shape is at least `distance` behind, along it.
    pub normal: DVec3,
}

impl Shape {
    /// A triangle, or its longest side if it is no wider than `negligible`.
    pub fn triangle(corners: [DVec3; 3], negligible: f64) -> Self {
        let length = |first: usize| corners[first].distance_squared(corners[(first + 1) % 3]);
        let longest = (1..3).fold(0, |best, first| if length(first) > length(best) { first } else { best });
        let [a, b, c] = [0, 1, 2].map(|step| corners[(longest + step) % 3]);
        let along = (b - a).normalize_or_zero();
        let across = along.cross(c - a).cross(along);
        if across.length() <= negligible {
            return Self::Capsule { ends: [a, b], radius: 0.0 };
        }
        // This product of perpendicular vectors stays square to the long side even for a sliver.
        Self::Triangle(Triangle { corners, normal: along.cross(across).normalize() })
    }

    /// `None` if it has no end.
    pub fn bounds(&self) -> Option<Aabb> {
        match *self {
            Self::Triangle(triangle) => Some(Aabb::around(triangle.corners)),
            Self::Capsule { ends, radius } => Some(Aabb::around(ends).padded(radius)),
            Self::HalfSpace { .. } => None,
        }
    }

    pub fn separation(&self, from: DVec3) -> Separation {
        match self {
            Self::Triangle(triangle) => triangle.separation(from),
            &Self::Capsule { ends, radius } => {
                let offset = offset_from_segment(ends, from);
                let sideways = || (ends[1] - ends[0]).try_normalize().map_or(DVec3::Y, |x| x.any_orthonormal_vector());
                Separation {
                    distance: offset.length() - radius,
                    normal: offset.try_normalize().unwrap_or_else(sideways),
                }
            }
            &Self::HalfSpace { point, normal } => Separation { distance: normal.dot(from - point), normal },
        }
    }

    /// When a sphere first touches, if by the time `until`. That is 0 if it starts in touch.
    pub fn first_touch(&self, center: DVec3, radius: f64, velocity: DVec3, until: f64) -> Option<f64> {
        let time = match self {
            Self::Triangle(triangle) => triangle.first_touch(center, radius, velocity, until),
            &Self::Capsule { ends, radius: own } => {
                let [a, b] = ends.map(|end| time_within(center - end, velocity, radius + own));
                a.min(b).min(time_at_side(ends, center, velocity, radius + own))
            }
            &Self::HalfSpace { point, normal } => {
                time_at_plane(normal.dot(center - point) - radius, normal.dot(velocity))
            }
        };
        (time <= until).then_some(time)
    }
}

impl Triangle {
    fn sides(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// Whether `point` is straight above or below the face.
    pub fn covers(&self, point: DVec3) -> bool {
        self.sides().iter().all(|&[from, to]| self.normal.cross(to - from).dot(point - from) >= 0.0)
    }

    fn separation(&self, from: DVec3) -> Separation {
        if self.covers(from) {
            let height = self.normal.dot(from - self.corners[0]);
            // A point in the face itself leaves upward, however the face is wound.
            let side = if height == 0.0 { self.normal.y } else { height };
            return Separation { distance: height.abs(), normal: if side < 0.0 { -self.normal } else { self.normal } };
        }
        let nearer = |a: DVec3, b: DVec3| if a.length_squared() <= b.length_squared() { a } else { b };
        let [a, b, c] = self.sides().map(|side| offset_from_segment(side, from));
        let offset = nearer(a, nearer(b, c));
        Separation { distance: offset.length(), normal: offset.normalize_or(self.normal) }
    }

    fn first_touch(&self, center: DVec3, radius: f64, velocity: DVec3, until: f64) -> f64 {
        let height = self.normal.dot(center - self.corners[0]);
        let at_plane = time_at_plane(height.abs() - radius, self.normal.dot(velocity) * height.signum());
        if at_plane > until || self.covers(center + velocity * at_plane) {
            return at_plane;
        }
        let at_rim = |side: [DVec3; 2]| {
            time_at_side(side, center, velocity, radius).min(time_within(center - side[0], velocity, radius))
        };
        // Rounding must not put it before the plane, or the first hit would depend on the order of the search.
        self.sides().into_iter().map(at_rim).fold(f64::INFINITY, f64::min).max(at_plane)
    }
}

fn offset_from_segment([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let (along, offset) = (to - from, point - from);
    let share = offset.dot(along) / along.length_squared();
    if share > 0.0 { offset - along * share.min(1.0) } else { offset }
}

/// Like the times below, this is infinite for never.
fn time_at_plane(gap: f64, rate: f64) -> f64 {
    match (gap > 0.0, rate < 0.0) {
        (false, _) => 0.0,
        (true, true) => gap / -rate,
        (true, false) => f64::INFINITY,
    }
}

/// When a point that starts at `offset` comes within `radius` of the origin.
fn time_within(offset: DVec3, velocity: DVec3, radius: f64) -> f64 {
    let (excess, approach) = (offset.length_squared() - radius * radius, -offset.dot(velocity));
    if excess <= 0.0 {
        return 0.0;
    }
    // Lagrange's identity gives the discriminant without the cancellation that a distant start would cause.
    let discriminant = radius * radius * velocity.length_squared() - offset.cross(velocity).length_squared();
    if approach > 0.0 && discriminant >= 0.0 { excess / (approach + discriminant.sqrt()) } else { f64::INFINITY }
}

/// When a point comes within `radius` of a segment's line, if that is between the segment's ends.
fn time_at_side([from, to]: [DVec3; 2], point: DVec3, velocity: DVec3, radius: f64) -> f64 {
    let (along, offset) = (to - from, point - from);
    if along == DVec3::ZERO {
        return f64::INFINITY;
    }
    let per_length = along / along.length_squared();
    let (share, rate) = (offset.dot(per_length), velocity.dot(per_length));
    let time = time_within(offset - along * share, velocity - along * rate, radius);
    if (0.0..=1.0).contains(&(share + rate * time)) { time } else { f64::INFINITY }
}
