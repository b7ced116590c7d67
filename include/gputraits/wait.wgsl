// Bounded waits between workgroups. It needs your copy of settings.wgsl.
//
//     var wait = gt_wait();
//     var word = 0u;
//     loop {
//         word = atomicLoad(&slots[slot]);
//         if word != 0u {
//             break;
//         }
//         if !gt_spin_again(&wait) {
//             break;
//         }
//     }
//     if word == 0u {
//         gt_give_up(wait.reason);
//     }
//
// WGSL has no fence between workgroups. Keep each flag and its data in the same atomic word.

// The words of the state buffer, and the bits of GT_STATUS. state.h describes them.
const GT_STATUS = 0u;
const GT_FIRST_TO_STOP = 1u;
const GT_SPENT = 32u;
const GT_PROGRESS = 64u;
const GT_POLL = 96u;
const GT_PARTICIPANTS = 128u;
const GT_SPARE = 160u;
const GT_COUNTERS = 1056u;

const GT_STALLED = 1u;
const GT_EXHAUSTED = 2u;
const GT_CUT = 4u;
const GT_FOLLOWED = 8u;

const GT_CHECKPOINT = 64u;
const GT_TOP_BIT = 0x80000000u;

var<private> gt_workgroup: u32;

// Optional. Gives the ID that GT_FIRST_TO_STOP will hold if this invocation is the first to give up.
fn gt_name_workgroup(id: u32) {
    gt_workgroup = id;
}

// Renews the patience of every wait.
fn gt_progress() {
    atomicAdd(&gt_state[GT_PROGRESS], 1u);
}

// Whether any wait has given up. A workgroup that starts after that should return at once.
fn gt_given_up() -> bool {
    return atomicLoad(&gt_state[GT_SPENT]) >= GT_TOP_BIT;
}

// Records one of the reasons above, and ends every wait at its next checkpoint.
fn gt_give_up(reason: u32) {
    atomicOr(&gt_state[GT_STATUS], reason);
    if reason != GT_FOLLOWED {
        if atomicOr(&gt_state[GT_SPENT], GT_TOP_BIT) < GT_TOP_BIT {
            atomicStore(&gt_state[GT_FIRST_TO_STOP], gt_workgroup);
        }
    }
}

struct GtWait {
    spins: u32,
    progress: u32,
    spins_at_progress: u32,
    reason: u32, // Stays GT_CUT unless the wait itself decides to end.
}

fn gt_wait() -> GtWait {
    return GtWait(0u, 0u, 0u, GT_CUT);
}

// Counts a spin in vain. False once the wait has reached a limit.
fn gt_spin_again(wait: ptr<function, GtWait>) -> bool {
    gt_on_spin((*wait).spins);
    let spins = (*wait).spins + 1u;
    (*wait).spins = spins;
    if spins % GT_CHECKPOINT != 0u {
        return true;
    }
    // The flag is read by a read-modify-write, which works even where loads go stale.
    let spent = atomicAdd(&gt_state[GT_SPENT], 1u);
    let progress = atomicLoad(&gt_state[GT_PROGRESS]);
    if progress != (*wait).progress {
        (*wait).progress = progress;
        (*wait).spins_at_progress = spins;
    }
    if spent >= GT_TOP_BIT {
        (*wait).reason = GT_FOLLOWED;
    } else if spins - (*wait).spins_at_progress >= gt_patience() {
        (*wait).reason = GT_STALLED;
    } else if spins >= gt_spin_cap() || spent >= gt_total_cap() {
        (*wait).reason = GT_EXHAUSTED;
    }
    return (*wait).reason == GT_CUT;
}

// Waits until a counter in the state buffer, which only grows and may wrap, reaches `least`.
// False if the wait gave up.
fn gt_wait_for_count(word: u32, least: u32) -> bool {
    var wait = gt_wait();
    var met = false;
    loop {
        met = atomicLoad(&gt_state[word]) - least < GT_TOP_BIT;
        if met {
            break;
        }
        if !gt_spin_again(&wait) {
            break;
        }
    }
    if !met {
        gt_give_up(wait.reason);
    }
    return met;
}
