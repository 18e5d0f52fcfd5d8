//! Rewrites a module to access its buffers 64 bits at a time.
//!
//! A software driver gathers or scatters each scalar apart, thread by thread, and that is most of a kernel's time. A
//! `u64` costs it no more than an `f32`. So `vertices[i]` becomes `unpack_vertices(vertices[i])`, which puts the item
//! together from such words, and the driver drops the loads of fields that are not used. A buffer stays as it is if the
//! module writes a part of an item, since that may be half a word.

use std::collections::HashSet;

use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{ArraySize, Expression, Function, GlobalVariable, Handle, Scalar, Type, TypeInner};

use crate::edits::{self, Edit, after, index_length, name_of};

const WORD_BYTES: u32 = 8;

pub(crate) fn rewrite(source: &str, module: &naga::Module, info: &ModuleInfo) -> String {
    let kernels = module.entry_points.iter().enumerate();
    let kernels = kernels.map(|(index, kernel)| (&kernel.function, info.get_entry_point(index)));
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle])).chain(kernels);
    let accesses = Vec::from_iter(functions.flat_map(|(function, uses)| accesses_of(function, uses)));
    let widen = |(global, variable): (Handle<GlobalVariable>, &GlobalVariable)| {
        let mut edits = vec![declare_as_words(source, module, variable)?];
        for access in accesses.iter().filter(|access| access.global == global) {
            edits.extend(convert(source, name_of(&variable.name), access)?);
        }
        Some(edits)
    };
    edits::apply(source, module.global_variables.iter().filter_map(widen).flatten().collect())
}

struct Access {
    global: Handle<GlobalVariable>,
    /// Where its name stands.
    span: std::ops::Range<usize>,
    only_reads: bool,
}

fn accesses_of(function: &Function, uses: &FunctionInfo) -> Vec<Access> {
    let root_of = |mut pointer: Handle<Expression>| {
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer]
        {
            pointer = base;
        }
        pointer
    };
    // The pointer of a `+=` is used twice.
    let loads = function.expressions.iter().filter_map(|(_, expression)| match *expression {
        Expression::Load { pointer } if uses[pointer].ref_count == 1 => Some(root_of(pointer)),
        _ => None,
    });
    let loads: HashSet<_> = loads.collect();
    let access = |(handle, expression): (Handle<Expression>, &Expression)| {
        let &Expression::GlobalVariable(global) = expression else { return None };
        let span = function.expressions.get_span(handle).to_range()?;
        Some(Access { global, span, only_reads: loads.contains(&handle) })
    };
    function.expressions.iter().filter_map(access).collect()
}

/// Unpacks what is read, or packs a whole item that is assigned.
fn convert(source: &str, name: &str, access: &Access) -> Option<[Edit; 2]> {
    let end = access.span.end + index_length(&source[access.span.end..])? + 1;
    if access.only_reads {
        return Some([(access.span.start, 0, format!("unpack_{name}(")), (end, 0, ")".into())]);
    }
    let value = source[end..].strip_prefix(" =")?;
    let start = source.len() - value.len();
    Some([(start, 0, format!(" pack_{name}(")), (start + value.find(';')?, 0, ")".into())])
}

/// Changes a buffer's type and adds its two conversions, if its items are whole words of plain values.
fn declare_as_words(source: &str, module: &naga::Module, variable: &GlobalVariable) -> Option<Edit> {
    let TypeInner::Array { base, size: ArraySize::Dynamic, stride } = module.types[variable.ty].inner else {
        return None;
    };
    if !stride.is_multiple_of(WORD_BYTES) {
        return None;
    }
    let mut halves = vec!["0u".to_owned(); stride as usize / 4];
    let unpacked = lay_out(module, base, "item", 0, &mut halves)?;
    let packed = Vec::from_iter(halves.chunks(2).map(|half| format!("u64({}) | (u64({}) << 32u)", half[0], half[1])));
    let (name, item) = (name_of(&variable.name), module.to_ctx().type_to_string(base));
    let (words, packed) = (format!("array<u64, {}>", packed.len()), packed.join(", "));
    let declaration = format!(
        "array<{words}>; fn unpack_{name}(words: {words}) -> {item} {{ return {unpacked}; }} \
         fn pack_{name}(item: {item}) -> {words} {{ return {words}({packed}); }}"
    );
    let start = after(source, 0, &format!("> {name}: ")).ok()?;
    Some((start, source[start..].find(';')? + 1, declaration))
}

/// For the part of an item that `path` names, `offset` bytes into it: puts its bits among `halves`, and returns the
/// expression that makes it from `words`.
fn lay_out(module: &naga::Module, ty: Handle<Type>, path: &str, offset: u32, halves: &mut [String]) -> Option<String> {
    let parts: Option<Vec<String>> = match module.types[ty].inner {
        TypeInner::Scalar(scalar) => return lay_out_scalar(scalar, path, offset, halves),
        TypeInner::Vector { size, scalar } => {
            (0..size as u32).map(|i| lay_out_scalar(scalar, &format!("{path}[{i}]"), offset + 4 * i, halves)).collect()
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), stride } => (0..count.get())
            .map(|i| lay_out(module, base, &format!("{path}[{i}]"), offset + stride * i, halves))
            .collect(),
        TypeInner::Struct { ref members, .. } => (members.iter())
            .map(|part| {
                lay_out(module, part.ty, &format!("{path}.{}", name_of(&part.name)), offset + part.offset, halves)
            })
            .collect(),
        _ => None,
    };
    Some(format!("{}({})", module.to_ctx().type_to_string(ty), parts?.join(", ")))
}

fn lay_out_scalar(scalar: Scalar, path: &str, offset: u32, halves: &mut [String]) -> Option<String> {
    halves[offset as usize / 4] = format!("bitcast<u32>({path})");
    let bits = format!("u32(words[{}] >> {}u)", offset / WORD_BYTES, 8 * (offset % WORD_BYTES));
    Some(format!("bitcast<{}>({bits})", scalar.try_to_wgsl()?))
}

#[cfg(test)]
mod tests {
    use crate::{File, Module, Shape};

    #[test]
    fn only_buffers_whose_items_are_read_or_written_whole_become_words() {
        let files = &[
            File { name: "launch.wgsl", text: include_str!("common/launch.wgsl") },
            File {
                name: "own.wgsl",
                text: "struct Item { place: vec3f, count: u32 }
                    @group(0) @binding(1) var<storage, read_write> whole: array<Item>;
                    @group(0) @binding(2) var<storage, read_write> part: array<Item>;
                    @group(0) @binding(3) var<storage, read_write> added: array<Item>;
                    @group(0) @binding(4) var<storage, read> odd: array<u32>;
                    @compute @workgroup_size(1) fn kernel() {
                        whole[odd[0]] = whole[whole[1].count];
                        part[0].count = 1u;
                        added[0].count += 1u;
                    }",
            },
        ];
        let source = Module { files }.compose(Shape::SOFTWARE).unwrap().source;
        for due in [
            "whole: array<array<u64, 2>>;",
            "bitcast<u32>(u32(words[1] >> 32u))",
            "u64(bitcast<u32>(item.place[2])) | (u64(bitcast<u32>(item.count)) << 32u)",
            "= pack_whole( unpack_whole(whole[",
            "part: array<Item>;",
            "added: array<Item>;",
            "odd: array<u32>;",
        ] {
            assert!(source.contains(due), "`{due}` is not in {source}");
        }
    }
}
