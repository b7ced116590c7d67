// Each lane copies its own narrow scalars and vectors to other lanes' places, so that the parts of
// one word are written by different invocations. A violation is a number that arrives changed, or
// a neighbour that is overwritten. It has no loop.
//
// The includer defines SCALAR, VECTOR2 to VECTOR4, and THROUGH_SHARED if they go that way.
#include "kernel.glsl"
#include "layout.h"

struct record {
    SCALAR first;
    SCALAR kept; // never written
    VECTOR2 pair;
    VECTOR3 triple;
    SCALAR last; // in the triple's padding
};

struct block {
    record records[NUMERIC_LANES];
    VECTOR4 quads[NUMERIC_LANES];
    SCALAR scalars[NUMERIC_LANES];
};

layout(binding = 0) readonly buffer Sources { block sources[]; };
layout(binding = 1) buffer Copies { block copies[]; };

#define LANE gl_LocalInvocationIndex
#define MOVED(field) moved_to(LANE, field)
#define UNMOVED(field) LANE

#define COPY(to, PLACE, from)                                                                      \
    to.records[PLACE(0)].first = from.records[LANE].first;                                         \
    to.records[PLACE(1)].pair = from.records[LANE].pair;                                           \
    to.records[PLACE(2)].triple = from.records[LANE].triple;                                       \
    to.records[PLACE(3)].last = from.records[LANE].last;                                           \
    to.quads[PLACE(4)] = from.quads[LANE];                                                         \
    to.scalars[PLACE(5)] = from.scalars[LANE];

#ifdef THROUGH_SHARED
shared block staged;
#endif

void main()
{
    const uint group = gl_WorkGroupID.x;
#ifdef THROUGH_SHARED
    staged.records[LANE].kept = copies[group].records[LANE].kept;
    barrier();
    COPY(staged, MOVED, sources[group])
    barrier();
    COPY(copies[group], UNMOVED, staged)
    copies[group].records[LANE].kept = staged.records[LANE].kept;
#else
    COPY(copies[group], MOVED, sources[group])
#endif
}
