//! The trade-off between bounding volumes: what each costs, and how many pairs it leaves to the narrow phase.

use criterion::{Criterion, criterion_group, criterion_main};
use organza_geometry::bounds::{Aabb, Fit, Obb, Sphere, Tree, VolumeKind, candidates};
use organza_geometry::{Mesh, first_contact};

const GAP: f64 = 0.002;

/// A sheet of 4,418 triangles, rolled up in layers 1 cm apart around a slanting axis.
fn roll(twist: f64) -> Mesh {
    Mesh::grid([1.0; 2], [48, 48]).unwrap().map_points(|[u, _, v]| {
        let angle = 18.0 * (u + 0.5);
        let radius = 0.04 + 0.01 * angle / std::f64::consts::TAU;
        let (y, x) = (angle + twist).sin_cos();
        let [x, y, z] = [radius * x, radius * y, v];
        [(2.0 * x - y + 2.0 * z) / 3.0, (2.0 * x + 2.0 * y - z) / 3.0, (2.0 * y + 2.0 * z - x) / 3.0]
    })
}

fn trees<V: Fit>(criterion: &mut Criterion, name: &str) {
    let fit = |mesh: &Mesh| -> Vec<V> {
        let corners = mesh.triangles().iter().map(|corners| corners.map(|vertex| mesh.points()[vertex as usize]));
        corners.map(|corners| V::fit(&corners, GAP / 2.0)).collect()
    };
    let (mut tree, turned) = (Tree::new(&fit(&roll(0.0))), roll(0.05));
    criterion.bench_function(&format!("refit/{name}"), |bencher| bencher.iter(|| tree.refit(&fit(&turned))));
    criterion.bench_function(&format!("search/{name}"), |bencher| {
        bencher.iter(|| {
            let mut pairs = 0;
            tree.pairs_within(|_, _| pairs += 1);
            pairs
        });
    });
}

fn stages(criterion: &mut Criterion) {
    trees::<Sphere>(criterion, "Sphere");
    trees::<Aabb>(criterion, "Aabb");
    trees::<Obb>(criterion, "Obb");
}

fn detection(criterion: &mut Criterion) {
    for (motion, shift) in [("slow", 0.0), ("fast", 0.05)] {
        let (start, end) = (roll(0.0), roll(0.05).map_points(|[x, y, z]| [x, y + shift, z]));
        for kind in [VolumeKind::Sphere, VolumeKind::Aabb, VolumeKind::Obb, VolumeKind::SlicedAabb] {
            let cull = || candidates(start.points(), end.points(), start.triangles(), GAP, kind);
            let touches = |&(kind, vertices): &(_, [u32; 4])| {
                let [from, to] = [&start, &end].map(|mesh| vertices.map(|vertex| mesh.points()[vertex as usize]));
                first_contact(kind, from, to).is_some()
            };
            println!("{kind:?} leaves {} candidates in {motion} motion", cull().len());
            criterion.bench_function(&format!("build, cull and test/{motion}/{kind:?}"), |bencher| {
                bencher.iter(|| cull().into_iter().filter(touches).count());
            });
        }
    }
}

criterion_group! { name = benches; config = Criterion::default().sample_size(10); targets = stages, detection }
criterion_main!(benches);
