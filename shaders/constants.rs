//! The constants that every module is given.

/// Items of a workgroup, which most kernels give a thread each, and vertices in an aggregate.
pub const GROUP_SIZE: u32 = 64;
/// Workgroups in one row of a dispatch. Larger dispatches take more rows.
pub const GROUPS_PER_ROW: u32 = 32_768;
/// Worlds that one dispatch can run. Their gusts fill a uniform binding.
pub const MOST_WORLDS: usize = 256;

macro_rules! planned_launches {
    ($($variant:ident = $constant:literal,)+) => {
        /// A dispatch whose size an earlier kernel works out.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Planned {
            $(#[doc = concat!("`", $constant, "` in WGSL.")] $variant,)+
        }

        impl Planned {
            /// The WGSL constants that number them, in order.
            pub const NAMES: &[&str] = &[$($constant),+];
        }
    };
}

planned_launches! {
    SweptBounds = "OVER_SWEPT_BOUNDS",
    Patches = "OVER_PATCHES",
    Faces = "OVER_FACES",
    BucketTiles = "OVER_BUCKET_TILES",
    BatchFaces = "OVER_BATCH_FACES",
    FacePairs = "OVER_FACE_PAIRS",
    Pairs = "OVER_PAIRS",
    NearPairs = "OVER_NEAR_PAIRS",
    Springs = "OVER_SPRINGS",
    Contacts = "OVER_CONTACTS",
    NewContacts = "OVER_NEW_CONTACTS",
    Incidences = "OVER_INCIDENCES",
    ClothVertices = "OVER_CLOTH_VERTICES",
    Aggregates = "OVER_AGGREGATES",
    Components = "OVER_COMPONENTS",
    Hinges = "OVER_HINGES",
    Triangles = "OVER_TRIANGLES",
    Edges = "OVER_EDGES",
    Nodes = "OVER_NODES",
    CgVertices = "OVER_CG_VERTICES",
    CgContacts = "OVER_CG_CONTACTS",
    CgNodes = "OVER_CG_NODES",
}
