#version 450
// The ordering tests that WGSL can express, with relaxed atomics and storageBarrier() alone.
#extension GL_GOOGLE_include_directive : require
#define WITHOUT_FENCES
#include "ordering.glsl"
