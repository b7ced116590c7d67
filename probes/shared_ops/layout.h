#ifndef SHARED_OPS_LAYOUT_H
#define SHARED_OPS_LAYOUT_H

/* Vulkan counts shared memory by the standard layout of storage buffers, as WGSL does. A vec3 in an
 * array then takes 16 bytes, and a struct of two takes 32. */
#define PADDED_POINT_BYTES 16
#define PADDED_VERTEX_BYTES 32
#define PADDED_VERTICES 32

#endif
