/* Unpacks data that the build has compressed with DEFLATE (RFC 1951). The library may not depend on
 * zlib. This is never for input: a damaged stream is a fault in the build, and fails an assertion.
 */
#pragma once

#include <stddef.h>

/* `bytes` is exactly the size of what the stream holds. It allocates nothing. */
void inflate_embedded(const void *stream, void *output, size_t bytes);
