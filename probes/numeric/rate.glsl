// What the throughput kernels share: each workgroup is told its rounds, and adds up a checksum.
#extension GL_EXT_control_flow_attributes : require
#include "kernel.glsl"

layout(binding = 0) readonly buffer Plan { uint rounds_of[]; };
layout(binding = 1) buffer Checksums { uint checksum_of[]; };
