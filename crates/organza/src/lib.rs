//! A GPU cloth simulator in which nothing ever crosses.

mod error;
pub mod results;
mod scene;

pub use error::{Error, Result};
pub use organza_geometry::Mesh;
pub use scene::{
    Air, Camera, Cloth, ClothId, ClothInfo, Collider, ColliderId, ColliderInfo, Detection, Fabric, Form, Keyframe,
    Pattern, Pin, Scene, Solver,
};
