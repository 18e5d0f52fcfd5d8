//! Joins WGSL files into a checked module, and maps naga's errors back to file and line.

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::constants::{GROUP_SIZE, GROUPS_PER_ROW, MOST_WORLDS, Planned};
use crate::{loops, wide_access, worlds};

/// One WGSL source file.
#[derive(Debug)]
pub struct File {
    /// Its path within this package.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

/// Files that compile together.
#[derive(Debug)]
pub struct Module {
    /// In order.
    pub files: &'static [File],
}

/// What differs between adapters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Consecutive items that one thread scans.
    pub items_per_thread: u32,
    /// Threads that run in step. Their rows of the matrix are interleaved, so that it is read in order.
    pub slice: u32,
    /// Threads in a workgroup that sums over its items. Each takes several if there are fewer than `GROUP_SIZE`.
    pub summing_threads: u32,
    /// Rows of those threads in the workgroup that solves a component's coarsest levels.
    pub coarsest_rows: u32,
    /// Whether `for` loops are tested at their end.
    pub inverts_loops: bool,
    /// Whether buffers are accessed as `u64`, which the device must then have.
    pub widens_access: bool,
}

impl Shape {
    /// Barriers are dear on a CPU, so each thread does much between them.
    pub const SOFTWARE: Self = Self {
        items_per_thread: 64,
        slice: 8,
        summing_threads: 8,
        coarsest_rows: 1,
        inverts_loops: true,
        widens_access: true,
    };
    /// A GPU wants more threads, and reads that lie closer together.
    pub const HARDWARE: Self = Self {
        items_per_thread: 16,
        slice: 16,
        summing_threads: GROUP_SIZE,
        coarsest_rows: 4,
        inverts_loops: false,
        widens_access: false,
    };

    /// Items that one workgroup scans.
    pub fn tile_size(self) -> u32 {
        GROUP_SIZE * self.items_per_thread
    }

    fn constants(self) -> String {
        let sizes = [
            ("GROUP_SIZE", GROUP_SIZE),
            ("GROUPS_PER_ROW", GROUPS_PER_ROW),
            ("MOST_WORLDS", MOST_WORLDS as u32),
            ("PLANNED_LAUNCHES", Planned::NAMES.len() as u32),
            ("ITEMS_PER_THREAD", self.items_per_thread),
            ("SLICE", self.slice),
            ("SUMMING_THREADS", self.summing_threads),
            ("COARSEST_ROWS", self.coarsest_rows),
            ("TILE_SIZE", self.tile_size()),
        ];
        let launches = Planned::NAMES.iter().copied().zip(0..);
        sizes.into_iter().chain(launches).map(|(name, value)| format!("const {name} = {value}u; ")).collect()
    }
}

/// A module's text, with what naga makes of it.
#[derive(Debug)]
pub struct Composed {
    /// The joined WGSL.
    pub source: String,
    /// Its types, bindings and kernels.
    pub module: naga::Module,
    /// Which bindings each kernel uses.
    pub info: ModuleInfo,
}

impl Composed {
    /// An error is the offset of what naga complains of, and its causes.
    fn parse(source: String, capabilities: Capabilities) -> Result<Self, (usize, String)> {
        let complain = |location: Option<naga::SourceLocation>, error: &dyn Error| {
            let causes = std::iter::successors(Some(error), |&error| error.source());
            (
                location.map_or(0, |location| location.offset as usize),
                causes.map(|cause| format!(": {cause}")).collect(),
            )
        };
        let module =
            naga::front::wgsl::parse_str(&source).map_err(|error| complain(error.location(&source), &error))?;
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(|error| {
            complain(error.spans().last().map(|(span, _)| span.location(&source)), error.as_inner())
        })?;
        Ok(Self { source, module, info })
    }
}

impl Module {
    /// Joins, parses and validates the files, and makes their kernels run a batch of worlds.
    ///
    /// # Errors
    /// Naga's complaint, after the file and line that it is about.
    pub fn compose(&self, shape: Shape) -> Result<Composed, String> {
        let mut source = shape.constants();
        let first_offset = source.len();
        source.extend(self.files.iter().map(|file| file.text));
        let Composed { source, module, info } = Composed::parse(source, Capabilities::empty())
            .map_err(|(offset, causes)| self.place_of(offset.saturating_sub(first_offset)) + &causes)?;
        let batched = worlds::rewrite(&source, &module, &info)?;
        let parse = |rewritten, capabilities| {
            Composed::parse(rewritten, capabilities).map_err(|(offset, causes)| {
                format!("{}, as rewritten, byte {offset}{causes}", self.place_of(usize::MAX))
            })
        };
        let composed =
            parse(if shape.inverts_loops { loops::invert(&batched) } else { batched }, Capabilities::empty())?;
        if !shape.widens_access {
            return Ok(composed);
        }
        parse(wide_access::rewrite(&composed.source, &composed.module, &composed.info), Capabilities::SHADER_INT64)
    }

    fn place_of(&self, mut offset: usize) -> String {
        for file in self.files {
            let text = file.text;
            if offset < text.len() {
                let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
                return format!("{}:{line}", file.name);
            }
            offset -= text.len();
        }
        format!("the end of {}", self.files.last().map_or("the module", |file| file.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modules::MODULES;

    #[test]
    fn every_module_is_valid_within_default_limits() {
        let mut complaints = Vec::new();
        for (number, module) in MODULES.iter().enumerate() {
            for shape in [Shape::SOFTWARE, Shape::HARDWARE] {
                let composed = match module.compose(shape) {
                    Ok(composed) => composed,
                    Err(complaint) => {
                        complaints.push(complaint);
                        break;
                    }
                };
                for (index, kernel) in composed.module.entry_points.iter().enumerate() {
                    let uses = composed.info.get_entry_point(index);
                    let storage = composed.module.global_variables.iter().filter(|(handle, variable)| {
                        !uses[*handle].is_empty() && matches!(variable.space, naga::AddressSpace::Storage { .. })
                    });
                    assert!(storage.count() <= 8, "{} binds too many buffers", kernel.name);
                    assert_eq!(Module::defining(&kernel.name), Some(number), "{}", kernel.name);
                }
            }
        }
        assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    }

    #[test]
    fn every_access_to_a_buffer_goes_to_the_section_of_the_kernel_s_world() {
        let files = &[
            File { name: "launch.wgsl", text: include_str!("common/launch.wgsl") },
            File {
                name: "own.wgsl",
                text: "@group(0) @binding(1) var<uniform> scale: vec4u;
                    @group(0) @binding(6) var<storage, read_write> a: array<u32>;
                    fn last() -> u32 { return a[a[arrayLength(&a) - 1u]] * scale.x; }
                    fn unrelated() -> u32 { let a = vec2u(1u); return a[0]; }
                    @compute @workgroup_size(1) fn kernel() { a[0u] = last() + unrelated(); }",
            },
        ];
        let source = Module { files }.compose(Shape::SOFTWARE).unwrap().source.replace("sections.sizes[1][2]", "size");
        for due in [
            "scale: array<vec4u, MOST_WORLDS>;",
            "fn last(world: u32, ) -> u32 { return a[world * size + (a[world * size + (size - 1u)])] * scale[world].x; }",
            "fn unrelated() -> u32 { let a = vec2u(1u); return a[0]; }",
            "var world = selected_world(group.z); a[world * size + (0u)] = last(world, ) + unrelated(); }",
        ] {
            assert!(source.contains(due), "`{due}` is not in {source}");
        }
    }

    #[test]
    fn an_error_names_its_file_and_line() {
        let files = &[
            File { name: "good.wgsl", text: "const A = 1;\nconst B = 2;\n" },
            File { name: "bad.wgsl", text: "const C = 3;\nconst D = missing;\n" },
        ];
        let complaint = Module { files }.compose(Shape::SOFTWARE).unwrap_err();
        assert!(complaint.starts_with("bad.wgsl:2: ") && complaint.contains("missing"), "{complaint}");
    }
}
