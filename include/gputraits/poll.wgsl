// Occupancy discovery, for one invocation of each workgroup. It needs wait.wgsl. Most kernels want
// grid.wgsl too.
//
// Workgroups join a poll, and the first to join closes it once nobody new has come for gt_linger()
// spins. All that joined wait for that, so they are resident together; the rest are turned away.
// The idea is from Sorensen et al., "Portable Inter-Workgroup Barrier Synchronisation for GPUs",
// OOPSLA 2016.

struct GtPlace {
    id: u32,    // This workgroup's place among the participants. Use it, never workgroup_id.
    count: u32, // How many they are. Zero if this one was turned away or a wait gave up.
}

// False if the wait for newcomers gave up.
fn gt_close_poll(most: u32) -> bool {
    var wait = gt_wait();
    var joined = 0u;
    var quiet_spins = 0u;
    var met = false;
    loop {
        let now = atomicLoad(&gt_state[GT_POLL]);
        quiet_spins = select(0u, quiet_spins + 1u, now == joined);
        joined = now;
        if quiet_spins % (GT_CHECKPOINT / 2u) == 0u {
            gt_progress();
        }
        met = joined >= most || quiet_spins >= gt_linger();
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
    atomicStore(&gt_state[GT_PARTICIPANTS], min(atomicOr(&gt_state[GT_POLL], GT_TOP_BIT), most));
    return met;
}

// Admits at most `most` workgroups. Give it the number dispatched if you want all that fit: the
// poll then closes as soon as every one has joined.
fn gt_poll(most: u32) -> GtPlace {
    let id = atomicAdd(&gt_state[GT_POLL], 1u);
    if id >= min(most, GT_TOP_BIT) {
        return GtPlace(id, 0u);
    }
    var met = false;
    if id == 0u {
        met = gt_close_poll(most);
    }
    // Not an `else`: where small workgroups share a SIMD group, the closer must get to run first.
    if id != 0u {
        met = gt_wait_for_count(GT_PARTICIPANTS, 1u);
    }
    return GtPlace(id, select(0u, atomicLoad(&gt_state[GT_PARTICIPANTS]), met));
}
