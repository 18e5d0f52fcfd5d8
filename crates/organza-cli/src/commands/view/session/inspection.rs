//! The overlays that follow from positions alone, so that any frame can have them.

use std::sync::Arc;

use organza::Scene;
use organza_geometry::principal_strains;

use crate::commands::compare::Judge;
use crate::pictures::cast::{Moment, single};

/// At each vertex of each cloth, the mean over its triangles of their greatest stretch.
pub fn strains(scene: &Scene, moment: &Moment) -> Vec<Vec<f32>> {
    let strains = scene.cloths().zip(&moment.cloths).map(|(cloth, now)| {
        let rest = single(&cloth.start_positions());
        let mut sums = vec![(0.0, 0.0f32); rest.len()];
        for triangle in cloth.mesh.triangles().iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
            let [stretch, _] =
                principal_strains(triangle.map(|vertex| rest[vertex]), triangle.map(|vertex| now[vertex]));
            triangle.iter().for_each(|&vertex| sums[vertex] = (sums[vertex].0 + stretch, sums[vertex].1 + 1.0));
        }
        sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
    });
    strains.collect()
}

pub fn crossings(judge: &Judge<Arc<Scene>>, moment: &Moment) -> Vec<[f32; 3]> {
    let centers = moment.centers.iter().map(|&center| vec![center]);
    let tracks: Vec<_> = moment.cloths.iter().cloned().chain(centers).collect();
    judge.crossings(&judge.pose(&tracks, moment.time)).into_iter().map(|place| place.as_vec3().into()).collect()
}

#[cfg(test)]
mod tests {
    use organza::{Cloth, Collider, Mesh};

    use super::*;

    fn sheet() -> (Scene, Vec<[f32; 3]>) {
        let (mut scene, mesh) = (Scene::new(), Mesh::grid([1.0, 1.0], [3, 3]).unwrap());
        let points = single(mesh.points());
        scene.add_cloth(Cloth::new(mesh)).unwrap();
        (scene, points)
    }

    fn moment(cloths: Vec<Vec<[f32; 3]>>) -> Moment {
        Moment { time: 0.0, cloths, centers: Vec::new() }
    }

    #[test]
    fn strain_is_the_stretch_along_the_most_stretched_direction_however_the_cloth_is_turned() {
        let (scene, points) = sheet();
        let stretched = points.iter().map(|&[x, _, z]| [3.0, 1.05 * x, 0.8 * z]).collect();
        let strains = strains(&scene, &moment(vec![stretched]));
        assert!(strains[0].len() == 9 && strains[0].iter().all(|strain| (strain - 0.05).abs() < 1e-5), "{strains:?}");
    }

    #[test]
    fn crossings_are_found_with_meshes_and_solids_and_only_when_there_are_any() {
        let (mut scene, points) = sheet();
        let upright = Mesh::new(vec![[0.3, 0.9, 0.1], [0.4, 1.1, 0.1], [0.3, 1.1, 0.15]], vec![[0, 1, 2]]).unwrap();
        scene.add_collider(Collider::mesh(upright)).unwrap();
        scene.add_collider(Collider::sphere(0.1).position([0.0, 2.0, 0.0])).unwrap();
        let at = |height| moment(vec![points.iter().map(|&[x, _, z]| [x, height, z]).collect()]);
        let judge = Judge::new(Arc::new(scene));
        let [clear, cut, sunk] = [0.0, 1.0, 2.0].map(|height| crossings(&judge, &at(height)));
        assert_eq!([clear.len(), cut.len()], [0, 2]);
        assert!(!sunk.is_empty() && sunk.iter().all(|&[x, y, z]| x.hypot(y - 2.0).hypot(z) < 0.1), "{sunk:?}");
    }
}
