// Stands in for poll.glsl, and calls poll.wgsl. See wait.glsl.
#ifndef GPUTRAITS_POLL_GLSL
#define GPUTRAITS_POLL_GLSL
#include "wait.glsl"

struct wgsl_GtPlace {
    uint id, count;
};
wgsl_GtPlace wgsl_gt_poll(uint most) { return wgsl_GtPlace(0u, 0u); }

#define gt_poll poll
uint poll(uint most, out uint id)
{
    NAME_WORKGROUP;
    wgsl_GtPlace place = wgsl_gt_poll(min(most, gl_NumWorkGroups.x));
    id = place.id;
    return place.count;
}

#endif
