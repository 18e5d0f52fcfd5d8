//! The structs that Rust and WGSL share. Their fields are described in WGSL, and a test holds both layouts equal.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{Vec3, Vec4};
use organza_shaders::MOST_WORLDS;

/// `NONE` in WGSL.
pub const NONE: u32 = u32::MAX;
pub const GUST_WAVES: usize = 8;
pub const MOST_LEVELS: usize = 11;
pub const COUNTED_STEPS: usize = 6;
pub const REST_DISTANCE_SHARE: f32 = 0.3;
pub const BALL_SURFACE: f32 = 1.0625;
pub const CONTACT_RANGE: f32 = 1.125;
pub const FAR_FROM_GOAL: f32 = 4.0;
pub const LARGEST_RELATIVE_PART: f32 = 0.6;

/// Bulk structs go through bytemuck, and spell out their padding. Opaque ones need only their size on the host.
macro_rules! shared {
    (
        bulk { $($bulk:ident { $($field:ident: $type:ty),+ $(,)? })+ }
        opaque { $($opaque:ident: $words:literal,)+ }
        uniform { $($uniform:ident { $($member:ident: $member_type:ty),+ $(,)? })+ }
    ) => {
        $(#[repr(C)] #[derive(Clone, Copy, Debug, Pod, Zeroable)] pub struct $bulk { $(pub $field: $type),+ })+
        $(#[repr(C)] #[derive(Clone, Copy, Debug, Pod, Zeroable)] pub struct $opaque([u32; $words]);)+
        $(#[derive(Clone, Copy, Debug, Default, ShaderType)] pub struct $uniform { $(pub $member: $member_type),+ })+

        #[cfg(test)]
        fn host_layouts() -> Vec<tests::Layout> {
            vec![
                $(tests::Layout {
                    name: stringify!($bulk),
                    size: size_of::<$bulk>(),
                    fields: vec![$((stringify!($field), std::mem::offset_of!($bulk, $field))),+],
                },)+
                $(tests::Layout { name: stringify!($opaque), size: size_of::<$opaque>(), fields: vec![] },)+
                $(tests::Layout {
                    name: stringify!($uniform),
                    size: $uniform::min_size().get() as usize,
                    fields: [$(stringify!($member)),+].into_iter().enumerate()
                        .map(|(index, name)| (name, $uniform::METADATA.offset(index) as usize))
                        .collect(),
                },)+
            ]
        }
    };
}

shared! {
    bulk {
        Launch { columns: u32, rows: u32, layers: u32, padding: u32, lengths: [u32; MOST_WORLDS] }
        Sections { sizes: [u32; 16] }
        Vertex {
            start: Vec3, half_thickness: f32, end: Vec3, radius: f32, displacement: Vec3, mass: f32, rest: Vec3,
            friction_root: f32, object: u32, margin: f32, crossed: u32, stepped: u32, rotation: Vec3, touch_force: f32,
        }
        SweptBound { path_start: Vec3, radius: f32, path_end: Vec3, half_thickness: f32 }
        Face { corners: [u32; 3], flags: u32 }
        Motion {
            velocity: Vec3, driver: u32, velocity_offset: Vec3, sewn: u32, acceleration: Vec3, mass: f32,
            solved_displacement: Vec3, support: u32,
        }
        Skinned {
            joints: [u32; 4], weights: [f32; 4], bind: Vec3, vertex: u32, first_morph: u32, end_morph: u32,
            padding: [u32; 2],
        }
        Target { end: Vec3, vertex: u32 }
        Reaction { words: [[u32; 2]; 6] }
        Morph { displacement: Vec3, slot: u32 }
        Follower { corners: [u32; 3], vertex: u32, weights: Vec3, padding: u32, offset: Vec3, padding_2: u32 }
        Spring {
            corners: [u32; 4], weights: [f32; 4], normal: Vec3, kind: u32, stiffness: f32, strength: f32, reach: f32,
            length: f32, opening: f32, angle: f32, opposite: [u32; 2], release: f32, padding: [u32; 3],
        }
        BallOutcome {
            end: Vec3, contacts: u32, normal: Vec3, other: u32, other_speed: f32, padding: [u32; 3],
            velocity_offset: Vec3, padding_2: u32,
        }
        Box { low: Vec3, level: u32, high: Vec3, wanted: u32 }
        Yarn { stiffness: f32, buckling_strain: f32, buckled_stiffness: f32 }
        Triangle {
            corners: [u32; 3], area: f32, hinges: [u32; 3], damping: f32, warp_weights: [f32; 2],
            weft_weights: [f32; 2], warp: Yarn, weft: Yarn, shear: f32, strain_limit: f32, shrink: [f32; 2],
            pressure: f32, padding: u32,
        }
        Hinge {
            corners: [u32; 4], others: [u32; 4], coupling: [f32; 4], stiffness: [f32; 2], rest_angle: f32, share: f32,
            relaxation: f32, damping: f32, padding: [u32; 2],
        }
        HingeState { edge_rotation: f32, rate: f32, trial_edge_rotation: f32, trial_rate: f32, edge_rotation_step: f32 }
        Edge { first_side: u32, end_side: u32, blocks: [u32; 2], ends: [u32; 2], bending: f32, damping: f32 }
        Side { first: [f32; 2], second: [f32; 2], triangle: u32, padding: u32 }
        Row { first: u32, count: u32, damping: f32 }
        BendingEntry { neighbor: u32, stiffness: f32 }
        Component {
            first_aggregate: u32, end_aggregate: u32, parent: u32, island_end: u32,
            level_starts: [u32; MOST_LEVELS + 1],
        }
        Aggregate {
            dot_products: [f32; 4], inertia: f32, change: f32, first_energy: f32, unsolved: f32, hits: f32,
            held: f32,
            overstretch: f32, component: u32, island: u32, phase: u32, failed: u32, alpha: f32, beta: f32,
        }
        Node {
            force: Vec3, first_child: u32, correction: Vec3, end_child: u32, parents: [u32; 4], inverse: [f32; 8],
            translation_stiffness: [f32; 8], elastic_stiffness: [f32; 8], bending: f32, damping: f32, level: u32,
            padding: u32,
        }
        Incidence { corner: u32, key: u32, weight: f32 }
        IncidenceRange { first: u32, count: u32 }
        Contact {
            pair: [u32; 4], list_slots: [u32; 4], weights: [f32; 4], normal: Vec3, stiffness: f32, force: Vec3,
            tangential_stiffness: f32, relative_motion: Vec3, flags: u32, gap_deficit: f32, padding: u32,
            tilt_stiffness: [f32; 2], multiplier: [f32; 4],
        }
        Hit { pair: [u32; 4], time: f32, padding: [u32; 3] }
        Patch { first_vertex: u32, end_vertex: u32, faces: u32, clearance: f32, thickness: f32, is_clear: u32 }
        Status {
            faults: u32, entry_demand: u32, face_pair_demand: u32, pair_demand: u32, contact_demand: u32,
            is_listed: u32, rebuild: u32, rebuilds: u32, wanted_rebuilds: u32, bound_age: f32, bound_duration: f32,
            deviation: u32, fastest: u32, drift: Vec3, smallest_free_box: u32, largest_box: u32, log_box_sum: i32,
            log_box_count: u32, cell_scale: f32, lowest_free_level: u32, levels: u32, culled_faces: u32,
            face_pairs: u32, box_overlaps: [[u32; 2]; 2], pairs: u32, dropped_pairs: u32, earlier_pairs: u32,
            near_pairs: u32, contacts: u32, earlier_contacts: u32, incidences: u32, hits: u32, touching: u32,
            zones: u32, zone_changes: u32, searches: u32, awaits_search: u32, stepping: u32, iterating: u32,
            cg_iterations: u32, step_iterations: [u32; COUNTED_STEPS], earlier_iterations: u32, earlier_hits: u32,
            free_components: u32, error: f32, error_over_goal: f32, overstretch: u32,
        }
    }
    opaque {
        PlannedLaunch: 320, Selection: 260, LimitMultiplier: 4, Tangent: 12, CornerForce: 4, Load: 20, Unknown: 28,
        Iteration: 12, Zone: 15, Rebound: 4, Block: 8, RigidSums: 20, RigidMotion: 8, Entry: 3,
    }
    uniform {
        Step {
            gravity: Vec3, duration: f32, wind: Vec3, air_density: f32,
            last_duration: f32, rate_gain: f32, rate_lag: f32, linear_damping: f32,
            tolerance: f32, continuous: u32, first_ball: u32, cloth_vertices: u32, stiffest: f32, sewing: u32,
            sewn_length: f32, holds: u32, is_rigged: u32, balls: u32, components: u32, triangles: u32, hinges: u32, edges: u32,
            coarse_levels: u32, coarse_nodes: u32, coarsest_level: u32, shrink_pending: f32,
        }
        Search { number: u32, may_rebuild: u32, springs: u32, padding: u32 }
        Level { number: u32 }
        Gusts { waves: [Vec4; GUST_WAVES], velocities: [Vec4; GUST_WAVES] }
        Broad {
            vertices: u32, free_faces: u32, faces: u32, patches: u32, buckets: u32, batch: u32, batches: u32,
            thick: u32, overlaps: u32, wanted: u32, first_plane_vertex: u32, planes: u32,
        }
        Detect { input_rounding: f32, epsilon: f32 }
    }
}

/// Constants that Rust and WGSL share.
macro_rules! constants {
    ($($name:ident = $value:expr,)+) => {
        $(pub const $name: u32 = $value;)+

        #[cfg(test)]
        const HOST_CONSTANTS: &[(&str, u32)] = &[
            ("NONE", NONE), ("GUST_WAVES", GUST_WAVES as u32), ("MOST_LEVELS", MOST_LEVELS as u32),
            ("COUNTED_STEPS", COUNTED_STEPS as u32),
            $((stringify!($name), $name)),+
        ];
    };
}

constants! {
    VERTEX_FACE = 0,
    EDGE_EDGE = 1,
    VERTEX_PLANE = 2,
    SPRING = 3,
    SPRING_TIE = 0,
    SPRING_HINGE = 1,
    SPRING_GUIDE = 2,
    KIND_SHIFT = 30,
    USUAL_LEVEL = 12,
    FAULT_LOOP_CUT_SHORT = 1,
    SWEPT_PAIRS = (1 << 15) - 1,
    COUNT_OVERLAPS = 1,
    KEEP_OVERLAPS = 2,
    CONTACT_HIT = 2,
    CONTACT_TOUCHING = 4,
    OWNED_EDGES_SHIFT = 3,
    FREE_CORNERS_SHIFT = 6,
    FACE_IS_TRIANGLE = 512,
    FACE_IS_SPHERE = 1024,
    OVERSTRETCH_SHIFT = 22,
    COARSEST_NODES = 768,
    VALUES_A_NODE = 4,
    REACTION_STEPS = 256,
    WEIGHT_SHIFT = 22,
    WEIGHT_STEPS = 512,
}

/// A pair's kind and its four numbers.
pub fn unpack_pair([first, b, c, d]: [u32; 4]) -> (u32, [u32; 4]) {
    (first >> KIND_SHIFT, [first & ((1 << KIND_SHIFT) - 1), b, c, d])
}

#[cfg(test)]
mod tests {
    use organza_shaders::{MODULES, Shape};

    pub struct Layout {
        pub name: &'static str,
        pub size: usize,
        pub fields: Vec<(&'static str, usize)>,
    }

    fn modules() -> Vec<naga::Module> {
        MODULES.iter().map(|module| module.compose(Shape::SOFTWARE).unwrap().module).collect()
    }

    #[test]
    fn structs_have_the_layout_that_naga_gives_them() {
        let modules = modules();
        for mut host in super::host_layouts() {
            let mut types = modules.iter().flat_map(|module| module.types.iter());
            let (_, found) = types.find(|(_, ty)| ty.name.as_deref() == Some(host.name)).expect(host.name);
            let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", host.name) };
            assert_eq!(host.size, *span as usize, "size of {}", host.name);
            host.fields.retain(|(name, _)| !name.starts_with("padding"));
            if !host.fields.is_empty() {
                let fields: Vec<_> = members
                    .iter()
                    .map(|m| (m.name.as_deref().unwrap(), m.offset as usize))
                    .filter(|(name, _)| *name != "padding")
                    .collect();
                assert_eq!(host.fields, fields, "fields of {}", host.name);
            }
        }
    }

    #[test]
    fn constants_have_the_same_values() {
        let modules = modules();
        let whole = super::HOST_CONSTANTS.iter().map(|&(name, value)| (name, naga::Literal::U32(value)));
        let real = [
            ("BALL_SURFACE", super::BALL_SURFACE),
            ("CONTACT_RANGE", super::CONTACT_RANGE),
            ("REST_DISTANCE_SHARE", super::REST_DISTANCE_SHARE),
            ("FAR_FROM_GOAL", super::FAR_FROM_GOAL),
            ("LARGEST_RELATIVE_PART", super::LARGEST_RELATIVE_PART),
        ];
        for (name, value) in whole.chain(real.map(|(name, value)| (name, naga::Literal::F32(value)))) {
            let found = modules.iter().find_map(|module| {
                let (_, constant) =
                    module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some(name))?;
                Some(&module.global_expressions[constant.init])
            });
            assert_eq!(found, Some(&naga::Expression::Literal(value)), "{name}");
        }
    }
}
