// The settings of wait.wgsl, poll.wgsl and grid.wgsl. Copy this file and change it to suit. Each
// function may also read a uniform buffer.

// The state buffer of state.h. The host fills it with zeros before each dispatch.
@group(0) @binding(0) var<storage, read_write> gt_state: array<atomic<u32>>;

// The most spins of one wait.
fn gt_spin_cap() -> u32 {
    return 1u << 16u;
}

// The most spins of one wait with no gt_progress() anywhere.
fn gt_patience() -> u32 {
    return gt_spin_cap();
}

// The most checkpoints of all waits in the dispatch together.
fn gt_total_cap() -> u32 {
    return 1u << 30u;
}

// The spins for which a poll stays open with nobody new: ample on a GPU, too few on a CPU.
fn gt_linger() -> u32 {
    return 256u;
}

// Runs after each spin in vain. A back-off goes here.
fn gt_on_spin(spins: u32) {
}
