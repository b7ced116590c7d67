// A barrier across workgroups, among those that are found to be resident together. It needs
// poll.wgsl.
//
//     let place = gt_discover(lane, workgroups.x);
//     if place.count == 0u {
//         return;
//     }
//     for (each step) {
//         work on share place.id of place.count;
//         if !gt_grid_barrier(lane) {
//             return;
//         }
//     }
//
// `lane` is local_invocation_index. Call both in uniform control flow. It uses 12 bytes of
// workgroup memory.

var<workgroup> gt_shared_place: GtPlace;
var<workgroup> gt_shared_met: u32;

var<private> gt_participants: u32;
var<private> gt_arrivals: u32; // The counter's value once all have reached the latest barrier.

// gt_poll() for a whole workgroup. If the count is zero, the workgroup must return.
fn gt_discover(lane: u32, most: u32) -> GtPlace {
    if lane == 0u {
        gt_shared_place = gt_poll(most);
    }
    let place = workgroupUniformLoad(&gt_shared_place);
    gt_participants = place.count;
    return place;
}

// Waits for every participant. Gives false, in the whole workgroup alike, if the wait gave up.
//
// WGSL does not promise that what the others wrote is then visible, so rely on that only where the
// advice storage_barrier_publishes is yes. Elsewhere, put the step's number in each atomic word
// beside its data, and have the reader wait until it sees that number.
fn gt_grid_barrier(lane: u32) -> bool {
    gt_arrivals += gt_participants;
    storageBarrier();
    if lane == 0u {
        atomicAdd(&gt_state[GT_COUNTERS], 1u);
        gt_shared_met = u32(gt_wait_for_count(GT_COUNTERS, gt_arrivals));
    }
    storageBarrier();
    return workgroupUniformLoad(&gt_shared_met) != 0u;
}
