//! Reads the tables of cloths and colliders.

use std::path::Path;

use organza_geometry::Mesh;

use super::super::check::{self, LENGTH, Span};
use super::super::motion::{Pose, Track};
use super::super::{Cloth, Collider, Fabric, Keyframe, Pattern, Pin};
use super::field::Field;
use super::keys;
use crate::Result;

const METRES_PER_UNIT: [(&str, f64); 5] = [("m", 1.0), ("dm", 0.1), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254)];
const PATTERNS: [(&str, Pattern); 4] = [
    ("plain", Pattern::Plain),
    ("woven", Pattern::Woven),
    ("checked", Pattern::Checked),
    ("striped", Pattern::Striped),
];

pub fn cloth(table: &Field, folder: &Path) -> Result<Cloth> {
    table.table(keys::CLOTH)?;
    refuse_lone_triangles(table)?;
    let mut cloth = Cloth::new(match table.one_of(&["grid", "disc", "mesh", "points"])? {
        ("disc", field) => refuse_mesh_keys(table).and_then(|()| disc(&field))?,
        ("grid", field) => refuse_mesh_keys(table).and_then(|()| grid(&field))?,
        ("points", field) => inline_mesh(table, &field)?,
        _ => mesh(table, folder)?,
    });
    cloth.pose = pose(table)?;
    table.update("velocity", &mut cloth.velocity, Field::vector)?;
    table.update("fabric", &mut cloth.fabric, fabric)?;
    table.update("thickness", &mut cloth.thickness, Field::number)?;
    table.update("friction", &mut cloth.friction, Field::number)?;
    table.update("grain", &mut cloth.grain, |field| field.number().map(f64::to_radians))?;
    cloth.color = table.optional("color", color)?;
    cloth.pattern = table.optional("pattern", |field| field.choice("pattern", &PATTERNS))?;
    cloth.pins = table.tables("pin")?.iter().map(pin).collect::<Result<_>>()?;
    Ok(cloth)
}

pub fn collider(table: &Field, folder: &Path) -> Result<Collider> {
    table.table(keys::COLLIDER)?;
    refuse_lone_triangles(table)?;
    let mut collider = match table.one_of(&["plane", "sphere", "capsule", "box", "mesh", "points"])? {
        ("mesh", _) => Collider::mesh(mesh(table, folder)?),
        ("points", field) => Collider::mesh(inline_mesh(table, &field)?),
        (kind, field) => refuse_mesh_keys(table).and_then(|()| primitive(kind, &field))?,
    };
    collider.pose = pose(table)?;
    collider.track = track(table)?;
    table.update("friction", &mut collider.friction, Field::number)?;
    collider.color = table.optional("color", color)?;
    Ok(collider)
}

fn primitive(kind: &str, table: &Field) -> Result<Collider> {
    let number = |key| table.require(key)?.number();
    match kind {
        "plane" => {
            table.table(keys::PLANE)?;
            Ok(Collider::plane(table.optional("normal", Field::vector)?.unwrap_or([0.0, 1.0, 0.0])))
        }
        "sphere" => table.table(keys::SPHERE).and_then(|()| Ok(Collider::sphere(number("radius")?))),
        "capsule" => {
            table.table(keys::CAPSULE).and_then(|()| Ok(Collider::capsule(number("radius")?, number("length")?)))
        }
        _ => table.table(keys::BOX).and_then(|()| Ok(Collider::cuboid(table.require("size")?.vector()?))),
    }
}

fn grid(table: &Field) -> Result<Mesh> {
    table.table(keys::GRID)?;
    let size = table.require("size")?.pair(Field::number)?;
    table.locate(LENGTH.check_each("size", size))?;
    let field = table.require("vertices")?;
    let [columns, rows] = field.pair(Field::whole)?;
    if columns.min(rows) < 2 || u64::from(columns) * u64::from(rows) > check::MAX_VERTICES as u64 {
        let limit = check::MAX_VERTICES;
        return Err(
            field.error(format!("needs at least 2 each way and at most {limit} in all, but is {columns} by {rows}"))
        );
    }
    Mesh::grid(size, [columns, rows]).map_err(|error| table.error(error))
}

fn disc(table: &Field) -> Result<Mesh> {
    table.table(keys::DISC)?;
    let length = |key| {
        let length = table.require(key)?.number()?;
        table.locate(LENGTH.check(key, length).map(|()| length))
    };
    let hub = table.optional("hub", Field::number)?;
    Mesh::disc(length("radius")?, length("spacing")?, hub).map_err(|error| table.error(error))
}

/// Loads the file that `table` names, in metres with Y up.
fn mesh(table: &Field, folder: &Path) -> Result<Mesh> {
    let unit = table.optional("units", |field| field.choice("unit", &METRES_PER_UNIT))?.unwrap_or(1.0);
    let z_is_up = table.optional("up", |field| field.choice("axis", &[("y", false), ("z", true)]))?.unwrap_or(false);
    let scale = table.optional("scale", Field::number)?.unwrap_or(1.0);
    table.locate(Span(1e-9, 1e9, "").check("scale", scale))?;

    let field = table.require("mesh")?;
    let mut path = folder.join(field.text()?);
    if !path.exists() {
        // The scene may have been written on Windows.
        path = folder.join(field.text()?.replace('\\', "/"));
    }
    let mut mesh = Mesh::load(&path).map_err(|error| field.error(error))?;
    if let Some(group) = table.get("group") {
        mesh = mesh.only_group(group.text()?).map_err(|error| group.error(error))?;
    }
    Ok(mesh.map_points(|[x, y, z]| if z_is_up { [x, z, -y] } else { [x, y, z] }.map(|length| length * unit * scale)))
}

fn inline_mesh(table: &Field, points: &Field) -> Result<Mesh> {
    refuse_mesh_keys(table)?;
    let triangles = table.require("triangles")?.list(|corners| corners.array(Field::whole))?;
    Mesh::new(points.list(Field::vector)?, triangles).map_err(|error| points.error(error))
}

fn refuse_lone_triangles(table: &Field) -> Result<()> {
    let lone = table.get("triangles").filter(|_| table.get("points").is_none());
    lone.map_or(Ok(()), |field| Err(field.error("goes only with `points`")))
}

/// These keys would be ignored without a mesh file, which would hide a mistake.
fn refuse_mesh_keys(table: &Field) -> Result<()> {
    match ["units", "up", "scale", "group"].iter().find_map(|key| table.get(key)) {
        Some(field) => Err(field.error("goes only with `mesh`; other shapes are given in metres with Y up")),
        None => Ok(()),
    }
}

fn fabric(field: &Field) -> Result<Fabric> {
    let preset = |field: &Field| Fabric::preset(field.text()?).map_err(|error| field.error(error));
    if field.is_text() {
        return preset(field);
    }
    field.table(keys::FABRIC)?;
    let mut fabric = field.optional("preset", preset)?.unwrap_or_default();
    field.update("density", &mut fabric.density, Field::number)?;
    field.update("stretch", &mut fabric.stretch, |field| field.pair(Field::number))?;
    field.update("shear", &mut fabric.shear, Field::number)?;
    field.update("bend", &mut fabric.bend, |field| field.pair(Field::number))?;
    field.update("damping", &mut fabric.damping, Field::number)?;
    field.update("strain_limit", &mut fabric.strain_limit, Field::number)?;
    Ok(fabric)
}

fn pin(table: &Field) -> Result<Pin> {
    table.table(keys::PIN)?;
    let mut pin = match table.one_of(&["vertices", "box", "group"])? {
        ("vertices", field) => Pin::vertices(field.list(Field::whole)?),
        ("box", field) => {
            field.table(keys::PIN_BOX)?;
            Pin::within(field.require("min")?.vector()?, field.require("max")?.vector()?)
        }
        (_, field) => Pin::group(field.text()?),
    };
    pin.track = track(table)?;
    Ok(pin)
}

fn track(table: &Field) -> Result<Track> {
    let keyframe = |key: &Field| {
        key.table(keys::KEYFRAME)?;
        let Pose { position, rotation } = pose(key)?;
        Ok(Keyframe::at(key.require("time")?.number()?).position(position.into()).rotation(rotation.into()))
    };
    let keys = table.tables("keys")?.iter().map(keyframe).collect::<Result<_>>()?;
    Ok(Track { keys, pivot: table.optional("pivot", Field::vector)?.map(Into::into) })
}

fn pose(table: &Field) -> Result<Pose> {
    let mut pose = Pose::default();
    table.update("position", &mut pose.position, Field::vector)?;
    table.update("rotation", &mut pose.rotation, Field::vector)?;
    Ok(pose)
}

fn color(field: &Field) -> Result<[f32; 3]> {
    if !field.is_text() {
        return Ok(field.vector()?.map(|channel| channel as f32));
    }
    let digits = field.text()?.strip_prefix('#').filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()));
    let packed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, rgb @ ..] =
        packed.ok_or_else(|| field.error("expected \"#rrggbb\", or three numbers from 0 to 1"))?.to_be_bytes();
    Ok(rgb.map(|channel| f32::from(channel) / 255.0))
}
