// The opening of every kernel. Specialization constants 0 to 2 are the local size.
#extension GL_KHR_memory_scope_semantics : require
#include "common.h"

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

// A barrier that orders one workgroup's accesses to buffers. In WGSL it is storageBarrier().
#define STORAGE_BARRIER()                                                           \
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, \
                   gl_SemanticsAcquireRelease)

// Passes a barrier() and reads a shared word. WGSL allows a later barrier to depend on the word
// only if it was read in this way.
#ifdef WGSL
uint wgsl_workgroupUniformLoad(const uint word) { return word; }
#define READ_AFTER_BARRIER(word) wgsl_workgroupUniformLoad(word)
#else
#define READ_AFTER_BARRIER(word) (barrier(), word)
#endif
