// How a kernel learns which item is its own. Every dispatch binds its `Launch` at binding 0.

// The first three fields are the arguments of an indirect dispatch.
struct Launch {
    columns: u32,
    rows: u32,
    layers: u32,
    // Items to work on.
    length: u32,
}

const NONE = 0xffffffffu;

fn group_index(group: vec3u) -> u32 {
    return group.y * GROUPS_PER_ROW + group.x;
}

fn item_index(thread: vec3u) -> u32 {
    return thread.y * (GROUPS_PER_ROW * GROUP_SIZE) + thread.x;
}

fn groups_for(length: u32, items_per_group: u32) -> u32 {
    return (length + items_per_group - 1u) / items_per_group;
}

fn launch_over(length: u32, items_per_group: u32) -> Launch {
    let groups = groups_for(length, items_per_group);
    return Launch(min(groups, GROUPS_PER_ROW), groups_for(groups, GROUPS_PER_ROW), 1u, length);
}

// One entry of the table of launches that kernels plan for later kernels, spaced as uniform offsets must be.
struct PlannedLaunch {
    launch: Launch,
    // Spelt out, because the translation to GLSL ignores a size attribute.
    padding: array<vec4u, 15>,
}
