// Culls a tree in which each node has 8 children, and leaves the visible nodes in `queue`.
// The host puts NODES and SPIN_CAP, and the crate's bounded wait, before this file.

// The settings of the bounded wait.
@group(0) @binding(0) var<storage, read_write> gt_state: array<atomic<u32>>;
fn gt_spin_cap() -> u32 { return SPIN_CAP; }
fn gt_patience() -> u32 { return SPIN_CAP; }
fn gt_total_cap() -> u32 { return 1u << 30u; }
fn gt_on_spin(spins: u32) {}

struct Work {
    // The slots that are taken, and above bit 16 the nodes that are expanded. They share a word
    // because WGSL does not order two words between workgroups.
    counts: atomic<u32>,
    next_slot: atomic<u32>,
    level_begin: u32,
    level_end: u32,
    // A node plus one, so that a slot is its own flag.
    queue: array<atomic<u32>, NODES>,
}
@group(0) @binding(1) var<storage, read_write> work: Work;

var<workgroup> children: atomic<u32>;
var<workgroup> told: u32;

// Gives every lane the value of lane 0.
fn broadcast(lane: u32, value: u32) -> u32 {
    if lane == 0u {
        told = value;
    }
    return workgroupUniformLoad(&told);
}

fn is_visible(node: u32) -> bool {
    return node < NODES && (node * 2654435761u) >> 30u != 3u;
}

fn expand(lane: u32, node: u32) {
    let child = 8u * node + 1u + lane;
    let visible = lane < 8u && is_visible(child);
    var rank = 0u;
    if visible {
        rank = atomicAdd(&children, 1u);
    }
    workgroupBarrier();
    var first = 0u;
    if lane == 0u {
        first = atomicAdd(&work.counts, (1u << 16u) + atomicExchange(&children, 0u)) & 0xffffu;
    }
    first = broadcast(lane, first);
    if visible {
        atomicStore(&work.queue[first + rank], child + 1u);
    }
}

// The word of the next slot, or zero once all work is done or the wait has given up.
fn take() -> u32 {
    let slot = atomicAdd(&work.next_slot, 1u);
    var wait = gt_wait();
    var word = 0u;
    loop {
        let counts = atomicLoad(&work.counts);
        let taken = counts & 0xffffu;
        if slot < taken {
            word = atomicLoad(&work.queue[slot]);
        }
        if word != 0u || counts >> 16u == taken {
            return word;
        }
        if !gt_spin_again(&wait) {
            break;
        }
    }
    gt_give_up(wait.reason);
    return 0u;
}

// The whole tree in one dispatch. Workgroups wait for each other's nodes.
@compute @workgroup_size(64)
fn persistent(@builtin(local_invocation_index) lane: u32) {
    loop {
        var word = 0u;
        if lane == 0u {
            word = take();
        }
        let taken = broadcast(lane, word);
        if taken == 0u {
            break;
        }
        expand(lane, taken - 1u);
    }
}

// The nodes that the last level added become the next level.
@compute @workgroup_size(1)
fn begin_level() {
    work.level_begin = work.level_end;
    work.level_end = atomicLoad(&work.counts) & 0xffffu;
}

// One level. Nothing waits, so this is safe on every adapter.
@compute @workgroup_size(64)
fn level(
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let begin = broadcast(lane, work.level_begin);
    let end = broadcast(lane, work.level_end);
    for (var slot = begin + workgroup.x; slot < end; slot += workgroups.x) {
        expand(lane, atomicLoad(&work.queue[slot]) - 1u);
    }
}
