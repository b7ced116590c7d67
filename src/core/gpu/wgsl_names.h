/* What the translator to WGSL and the back ends agree on. wgsl.h gives the whole contract. */
#pragma once

#define WGSL_ENTRY_POINT "main"

/* Specialization constant 3 is `const S3`. */
#define WGSL_CONSTANT_PREFIX "S"

enum { WGSL_PUSH_BINDING = 4, WGSL_PUSH_BYTES = 128 };
