//! Rewrites a module that is written for one world to run a batch of them.
//!
//! Each buffer becomes equal sections, one a world, and each uniform an array. A kernel's layer chooses its world, so
//! `vertices[i]` becomes `vertices[world * size + i]`. A world alone runs the same code with the same indices as in any
//! batch, and so gets the same bits. `world` is passed as an argument, because WGSL takes a private variable as
//! non-uniform and would refuse every barrier that depends on it.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Expression, Function, GlobalVariable, TypeInner};

use crate::edits::{self, Edit, after, index_length, name_of};

/// The bindings that all worlds share.
const SHARED: [&str; 7] = ["launch", "selection", "sections", "planned", "level", "sort_pass", "detect"];

pub(crate) fn rewrite(source: &str, module: &naga::Module, info: &ModuleInfo) -> Result<String, String> {
    let depends_on_world = |uses: &FunctionInfo| {
        let mut used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
        used.any(|(_, variable)| is_per_world(variable) || name_of(&variable.name) == "world")
    };
    let mut edits = Vec::new();
    for (_, variable) in module.global_variables.iter().filter(|(_, variable)| is_per_world(variable)) {
        edits.extend(declare_for_each_world(source, module, variable)?);
    }
    for (handle, function) in module.functions.iter() {
        if depends_on_world(&info[handle]) {
            edits.extend(pass_world(source, name_of(&function.name)));
            edits.extend(index_by_world(source, module, function)?);
        }
    }
    for (index, kernel) in module.entry_points.iter().enumerate() {
        if depends_on_world(info.get_entry_point(index)) {
            edits.extend(choose_world(source, &kernel.name, &kernel.function)?);
            edits.extend(index_by_world(source, module, &kernel.function)?);
        }
    }
    edits.sort();
    edits.dedup();
    Ok(edits::apply(source, edits))
}

fn is_per_world(variable: &GlobalVariable) -> bool {
    variable.binding.is_some() && !SHARED.contains(&name_of(&variable.name))
}

fn is_array(module: &naga::Module, variable: &GlobalVariable) -> bool {
    matches!(module.types[variable.ty].inner, TypeInner::Array { .. })
}

/// Turns a single value into an array of them.
fn declare_for_each_world(source: &str, module: &naga::Module, variable: &GlobalVariable) -> Result<Vec<Edit>, String> {
    if is_array(module, variable) {
        return Ok(Vec::new());
    }
    let start = after(source, 0, &format!("> {}: ", name_of(&variable.name)))?;
    let close = if variable.space == AddressSpace::Uniform { ", MOST_WORLDS>" } else { ">" };
    Ok(vec![(start, 0, "array<".into()), (after(source, start, ";")? - 1, 0, close.into())])
}

/// Adds `world` to a function's parameters and to its calls.
fn pass_world(source: &str, function: &str) -> Vec<Edit> {
    let call = format!("{function}(");
    let starts_word = |offset: &usize| !source[..*offset].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let edit = |offset: usize| {
        let text = if source[..offset].ends_with("fn ") { "world: u32, " } else { "world, " };
        (offset + call.len(), 0, text.to_owned())
    };
    source.match_indices(&call).map(|(offset, _)| offset).filter(starts_word).map(edit).collect()
}

/// Opens a kernel with the world of its layer.
fn choose_world(source: &str, name: &str, kernel: &Function) -> Result<Vec<Edit>, String> {
    let parameters = after(source, 0, &format!("fn {name}("))?;
    let mut edits = vec![(after(source, parameters, "{")?, 0, " var world = selected_world(group.z);".into())];
    if !kernel.arguments.iter().any(|argument| name_of(&argument.name) == "group") {
        edits.push((parameters, 0, "@builtin(workgroup_id) group: vec3u, ".into()));
    }
    Ok(edits)
}

/// Leads each of a function's accesses to its world's section.
fn index_by_world(source: &str, module: &naga::Module, function: &Function) -> Result<Vec<Edit>, String> {
    const LENGTH: &str = "arrayLength(&";
    let mut edits = Vec::new();
    for (handle, expression) in function.expressions.iter() {
        let &Expression::GlobalVariable(global) = expression else { continue };
        let (variable, span) = (&module.global_variables[global], function.expressions.get_span(handle));
        let (true, Some(binding), Some(span)) = (is_per_world(variable), &variable.binding, span.to_range()) else {
            continue;
        };
        let size = format!("sections.sizes[{}][{}]", binding.binding / 4, binding.binding % 4);
        if !is_array(module, variable) {
            edits.push((span.end, 0, "[world]".into()));
        } else if source[..span.start].ends_with(LENGTH) {
            edits.push((span.start - LENGTH.len(), LENGTH.len() + span.len() + 1, size));
        } else if let Some(length) = index_length(&source[span.end..]) {
            edits.push((span.end + 1, 0, format!("world * {size} + (")));
            edits.push((span.end + length, 0, ")".into()));
        } else {
            return Err(format!("`{}` may only be indexed or measured", &source[span]));
        }
    }
    Ok(edits)
}
