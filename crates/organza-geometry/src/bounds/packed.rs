//! A tree of boxes for things that never move, laid out so that a search reads little memory.
//!
//! A node is one cache line, and holds the boxes of up to eight children as bytes on a grid over its own box. The
//! items lie in the order of their leaves.

use glam::DVec3;

use super::grouping::{Entry, bounds_of, groups};
use super::{Aabb, Ray};

const WIDTH: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct PackedTree<T> {
    root: Node,
    grid: Grid,
    branches: Vec<Node>,
    items: Vec<T>,
}

/// Its first children are branches and the rest are items. Those of each kind are stored side by side.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Node {
    /// The grid lines of the children's low and high sides, along each axis.
    sides: [[[u8; WIDTH]; 2]; 3],
    first_branch: u32,
    first_item: u32,
    branches: u8,
    children: u8,
}

/// 256 lines along each axis, which span a box. Building and searching compute the very same lines.
#[derive(Clone, Copy, Debug)]
struct Grid {
    origin: DVec3,
    step: DVec3,
}

impl Grid {
    /// One step is spare, so that rounding never leaves the last line short of `high`.
    #[inline]
    fn over([low, high]: [DVec3; 2]) -> Self {
        Self { origin: low, step: (high - low) * (1.0 / 254.0) + f64::MIN_POSITIVE }
    }

    #[inline]
    fn line(&self, axis: usize, number: u8) -> f64 {
        self.origin[axis] + self.step[axis] * f64::from(number)
    }

    /// The nearest lines that have `low` and `high` between them.
    fn lines_around(&self, axis: usize, low: f64, high: f64) -> [u8; 2] {
        let guess = |place: f64| ((place - self.origin[axis]) / self.step[axis]) as u8;
        let below = (0..=guess(low)).rfind(|&number| self.line(axis, number) <= low);
        let above = (guess(high)..=u8::MAX).find(|&number| self.line(axis, number) >= high);
        [below.unwrap_or(0), above.unwrap_or(u8::MAX)]
    }

    #[inline]
    fn of_child(&self, node: &Node, child: usize) -> Self {
        let corner = |side: usize| std::array::from_fn(|axis| self.line(axis, node.sides[axis][side][child]));
        Self::over([corner(0).into(), corner(1).into()])
    }
}

impl Node {
    /// When `ray` enters each child's box, and a bit for each that it enters by the time `until`.
    #[inline]
    fn entered(&self, grid: &Grid, ray: &Ray, until: f64) -> ([f64; WIDTH], u32) {
        let (mut entries, mut exits) = ([0.0; WIDTH], [until; WIDTH]);
        for axis in 0..3 {
            let [near, far] = ray.near_and_far(axis, self.sides[axis].each_ref());
            for child in 0..WIDTH {
                let [entry, exit] = ray.span(axis, [grid.line(axis, near[child]), grid.line(axis, far[child])]);
                // Unlike `max` and `min`, which mind NaN, these are single vector instructions.
                entries[child] = if entry > entries[child] { entry } else { entries[child] };
                exits[child] = if exit < exits[child] { exit } else { exits[child] };
            }
        }
        let bits = (0..WIDTH).fold(0, |bits, child| bits | u32::from(entries[child] <= exits[child]) << child);
        (entries, bits & ((1 << self.children) - 1))
    }
}

impl<T: Copy> PackedTree<T> {
    /// Builds the tree of fewer than 2³² items, each with its box.
    pub fn new(items: &[(Aabb, T)]) -> Self {
        let mut entries: Vec<_> = items.iter().enumerate().map(|(item, &(bounds, _))| Entry { bounds, item }).collect();
        let grid = Grid::over(bounds_of(&entries).corners().map(DVec3::from));
        let mut tree =
            Self { root: Node::default(), grid, branches: Vec::new(), items: Vec::with_capacity(items.len()) };
        if !items.is_empty() {
            tree.root = tree.grow(&grid, &mut entries, items);
        }
        tree.branches.shrink_to_fit();
        tree
    }

    /// Stores all that is below the node of `entries`, and returns that node.
    fn grow(&mut self, grid: &Grid, entries: &mut [Entry], items: &[(Aabb, T)]) -> Node {
        let mut groups = groups(entries, WIDTH);
        groups.sort_by_key(|group| group.len() == 1);
        let (branches, first_branch) = (groups.partition_point(|group| group.len() > 1), self.branches.len());
        let mut node = Node {
            first_branch: first_branch as u32,
            first_item: self.items.len() as u32,
            branches: branches as u8,
            children: groups.len() as u8,
            ..Node::default()
        };
        for (child, group) in groups.iter().enumerate() {
            let [low, high] = bounds_of(group).corners();
            for (axis, [lows, highs]) in node.sides.iter_mut().enumerate() {
                [lows[child], highs[child]] = grid.lines_around(axis, low[axis], high[axis]);
            }
        }
        self.items.extend(groups[branches..].iter().map(|group| items[group[0].item].1));
        self.branches.resize(first_branch + branches, Node::default());
        for (child, group) in groups[..branches].iter_mut().enumerate() {
            self.branches[first_branch + child] = self.grow(&grid.of_child(&node, child), group, items);
        }
        node
    }

    /// Visits the items that `ray` enters by the time `until`, and some that it narrowly misses, nearer branches
    /// first. A visit may lower that time.
    #[inline]
    pub fn along<'t>(&'t self, ray: &Ray, until: &mut f64, visit: &mut impl FnMut(&'t T, &mut f64)) {
        if self.root.children > 0 {
            self.along_below(&self.root, &self.grid, ray, until, visit);
        }
    }

    fn along_below<'t>(
        &'t self,
        node: &Node,
        grid: &Grid,
        ray: &Ray,
        until: &mut f64,
        visit: &mut impl FnMut(&'t T, &mut f64),
    ) {
        let (entries, mut waiting) = node.entered(grid, ray, *until);
        while let Some(child) = set_bits(waiting).reduce(|a, b| if entries[b] < entries[a] { b } else { a })
            && entries[child] <= *until
        {
            waiting ^= 1 << child;
            match child.checked_sub(node.branches.into()) {
                Some(item) => visit(&self.items[node.first_item as usize + item], until),
                None => {
                    let branch = &self.branches[node.first_branch as usize + child];
                    self.along_below(branch, &grid.of_child(node, child), ray, until, visit);
                }
            }
        }
    }
}

#[inline]
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_visits_each_box_that_it_enters_once_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut in_cube = move || DVec3::from_array([(); 3].map(|()| 2.0 * rng.f64() - 1.0));
        let (mut due, mut visited) = (0, 0);
        for count in [0, 1, 8, 9, 65, 3000] {
            // Ordinary, far away, flat, and all in one point; each with one box that dwarfs the rest.
            let scales = [DVec3::ONE, DVec3::splat(1e-7), DVec3::new(1.0, 0.0, 1.0), DVec3::ZERO];
            for (middle, scale) in [0.0, 1e6, 0.1, 3.0].into_iter().zip(scales) {
                let boxed = |item| {
                    let corner = middle + in_cube() * scale;
                    (Aabb::around([corner, corner + in_cube() * scale * if item == 7 { 1e4 } else { 0.1 }]), item)
                };
                let items: Vec<_> = (0..count).map(boxed).collect();
                let tree = PackedTree::new(&items);
                for round in 0..200 {
                    let corner = items.get(round).map(|(bounds, _)| bounds.corners()[round % 2].into());
                    let velocity = in_cube() * scale * in_cube().round();
                    let ray = Ray::new(corner.unwrap_or(middle + in_cube() * scale), DVec3::ZERO, velocity);
                    let mut visits = vec![0; count];
                    tree.along(&ray, &mut 1.0, &mut |&item, _| visits[item] += 1);
                    for (bounds, item) in &items {
                        let is_due = usize::from(ray.enters(bounds, 1.0));
                        assert!((is_due..=1).contains(&visits[*item]), "{item} of {count} at {middle}");
                        if scale == DVec3::ONE && count == 3000 {
                            (due, visited) = (due + is_due, visited + visits[*item]);
                        }
                    }
                }
            }
        }
        assert!(due > 200 && visited < 2 * due, "{visited} visits for {due}");
    }
}
