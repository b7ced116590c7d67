#version 450
// The grid barrier with `coherent` and fences. Its WGSL form runs grid.wgsl.
#extension GL_GOOGLE_include_directive : require
#include "rounds.glsl"
