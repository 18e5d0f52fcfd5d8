use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::*;
use crate::{Cloth, Collider, Keyframe, Mesh, Scene};

/// Three frames in which two cloths rise, one box stays and another slides.
fn recording(folder: &Path) -> Recording {
    let mut scene = Scene::new();
    for (name, vertices) in [("a", [2, 2]), ("tela ñ", [3, 2])] {
        scene.add_cloth(Cloth::new(Mesh::grid([1.0; 2], vertices).unwrap()).name(name)).unwrap();
    }
    scene.add_collider(Collider::sphere(1.0)).unwrap();
    scene.add_collider(Collider::cuboid([1.0; 3]).name("still")).unwrap();
    let slide = Keyframe::at(1.0).position([4.0, 0.0, 0.0]);
    scene.add_collider(Collider::cuboid([1.0; 3]).name("sliding").keys([slide])).unwrap();
    let mut recording = Recording::new(&scene, folder).unwrap();
    for frame in 0..3 {
        let risen = |&[x, _, z]: &[f64; 3]| [x as f32, frame as f32 + 0.1, z as f32];
        let cloths: Vec<Vec<_>> = scene.cloths().map(|cloth| cloth.mesh.points().iter().map(risen).collect()).collect();
        recording.push(f64::from(frame) / 2.0, &cloths).unwrap();
    }
    recording
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn npz_holds_each_array_with_its_shape_and_values() {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join("new/folder/out.npz")).unwrap();
    let path = Format::Npz.write(&recording(folder.path()), &destination, Ending::Whole).unwrap();
    let mut archive = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    assert_eq!(archive.len(), 9);
    let mut array = |key: &str, shape: &str| {
        let mut bytes = Vec::new();
        archive.by_name(&format!("{key}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        assert!(String::from_utf8_lossy(header).contains(shape) && header.len() % 64 == 0, "{key}");
        data.to_vec()
    };
    let floats = |bytes: Vec<u8>| bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect::<Vec<_>>();
    assert_eq!(array("time", "(3, )"), [0.0, 0.5, 1.0].map(f64::to_le_bytes).as_flattened());
    assert_eq!(floats(array("tela ñ/positions", "(3, 6, 3, )"))[36..42], [-0.5, 2.1, -0.5, 0.0, 2.1, -0.5]);
    assert_eq!(array("a/triangles", "(2, 3, )").len(), 24);
    assert_eq!(floats(array("still/positions", "(1, 8, 3, )"))[..3], [-0.5; 3]);
    assert_eq!(floats(array("sliding/positions", "(3, 8, 3, )"))[24..27], [1.5, -0.5, -0.5]);
}

#[test]
fn obj_frames_read_back_with_objects_uvs_and_exact_positions() {
    let folder = tempfile::tempdir().unwrap();
    let recording = recording(folder.path());
    Format::Obj.write(&recording, &Destination::new(folder.path().join("f_###.obj")).unwrap(), Ending::Whole).unwrap();
    assert_eq!(listing(folder.path()), ["f_000.obj", "f_001.obj", "f_002.obj"]);

    let read = Mesh::load(folder.path().join("f_002.obj")).unwrap();
    assert_eq!(read.group_names(), ["a", "tela ñ", "still", "sliding"]);
    let cloth = recording.scene().cloths().last().unwrap();
    let points: Vec<_> = read.points()[4..10].iter().map(|point| point.map(|x| x as f32)).collect();
    assert_eq!(points, recording.positions(2, cloth.id).unwrap());
    assert_eq!(read.triangles()[2], cloth.mesh.triangles()[0].map(|corner| corner + 4));
    assert_eq!(&read.uvs().unwrap()[2..6], cloth.mesh.uvs().unwrap());
}

#[test]
fn an_earlier_result_outlives_a_partial_or_failed_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.npz");
    fs::write(&path, "earlier").unwrap();
    let destination = Destination::new(&path).unwrap();
    destination.prepare().unwrap();
    let failed = destination.draft().unwrap().write(0, |_| Err::<(), _>(std::io::ErrorKind::StorageFull.into()));
    assert!(!failed.unwrap_err().is_bad_input());
    Format::Npz.write(&recording(folder.path()), &destination, Ending::Partial).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(listing(folder.path()), ["out.npz", "out.partial.npz"]);
}

#[test]
fn a_place_that_cannot_be_written_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    fs::create_dir(folder.path().join("folder.npz")).unwrap();
    for name in ["file/out.npz", "file/deeper/out.npz", "folder.npz", "bare", "new.npz/", &("x".repeat(300) + ".npz")] {
        let error = Destination::new(folder.path().join(name)).and_then(|place| place.prepare()).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_frame_that_is_not_finite_or_not_whole_is_not_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let mut recording = recording(folder.path());
    assert!(recording.push(2.0, &[vec![[0.0; 3]; 4], vec![[f32::NAN; 3]; 6]]).is_err());
    assert!(recording.push(2.0, &[vec![[0.0; 3]; 4]]).is_err());
    assert_eq!(recording.len(), 3);
    assert!(recording.time(3).is_err());
}
