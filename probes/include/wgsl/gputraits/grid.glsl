// Stands in for grid.glsl, and calls grid.wgsl. See wait.glsl.
#ifndef GPUTRAITS_GRID_GLSL
#define GPUTRAITS_GRID_GLSL
#include "poll.glsl"

wgsl_GtPlace wgsl_gt_discover(uint lane, uint most) { return wgsl_GtPlace(0u, 0u); }
bool wgsl_gt_grid_barrier(uint lane) { return false; }

uint gt_id, gt_count;

#define gt_discover discover
bool discover(uint most)
{
    NAME_WORKGROUP;
    wgsl_GtPlace place = wgsl_gt_discover(gl_LocalInvocationIndex, min(most, gl_NumWorkGroups.x));
    gt_id = place.id;
    gt_count = place.count;
    return place.count != 0u;
}

#define gt_grid_barrier() wgsl_gt_grid_barrier(gl_LocalInvocationIndex)

#endif
