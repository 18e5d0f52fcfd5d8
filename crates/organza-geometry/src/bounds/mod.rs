//! Bounding volumes, and trees of them.
//!
//! Every overlap test is one-sided: it may report a pair that does not touch, but rounding never hides one that does.
//!
//! ```
//! use organza_geometry::bounds::{Aabb, Budget, Fit, Tree};
//!
//! let boxes = [0.0, 0.9, 5.0].map(|x| Aabb::fit(&[[x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]], 0.0));
//! let tree = Tree::new(&boxes);
//! assert_eq!(tree.search_within(Budget::UNLIMITED).pairs().collect::<Vec<_>>(), [[0, 1]]);
//!
//! // With no time to think, every pair remains possible.
//! assert_eq!(tree.search_within(Budget::tests(0)).pairs().count(), 3);
//! ```

mod aabb;
mod budget;
mod candidates;
mod grouping;
mod obb;
mod packed;
mod ray;
mod sliced;
mod sphere;
mod tree;

pub use aabb::Aabb;
pub(crate) use aabb::MovingAabb;
pub use budget::{Budget, Overlaps};
pub use candidates::{VolumeKind, candidates};
pub use obb::Obb;
pub(crate) use packed::PackedTree;
pub(crate) use ray::Ray;
pub use sliced::Sliced;
pub use sphere::Sphere;
pub use tree::Tree;

/// What a computed volume grows by, relative to its size and its distance from the origin, to outweigh its rounding.
const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// A shape that bounds others, and that a [`Tree`] can be made of.
pub trait Volume: Copy {
    /// A volume that holds both.
    fn union(&self, other: &Self) -> Self;

    /// False only if nothing in one can touch anything in the other.
    fn overlaps(&self, other: &Self) -> bool;

    /// The middle, by which a tree sorts its items.
    fn center(&self) -> [f64; 3];

    /// A sphere that holds this volume.
    fn sphere(&self) -> Sphere;

    /// The volume of a tree's branch. Kinds that grow looser with each union fit the branch's `leaves` instead.
    fn of_branch(children: [&Self; 2], leaves: impl Iterator<Item = Self> + Clone) -> Self {
        let _ = leaves;
        children[0].union(children[1])
    }
}

/// A convex volume that can be fitted to points.
pub trait Fit: Volume {
    /// A volume that holds all within `margin` of the convex hull of `points`, which must be finite and at least one.
    ///
    /// Given the corners of a shape before and after a straight motion, it bounds that motion.
    fn fit(points: &[[f64; 3]], margin: f64) -> Self;

    /// Whether `point` is inside or on the surface.
    fn contains(&self, point: [f64; 3]) -> bool;

    /// The volume after a rigid motion, without fitting anew: `axes` are what X, Y and Z turn into, then comes `shift`.
    fn moved(&self, axes: [[f64; 3]; 3], shift: [f64; 3]) -> Self;
}
