// How ordering.glsl passes a message with fences or the memory model.

#ifdef GT_MEMORY_MODEL
#define OBSERVE_BY_WRITING(word) \
    atomicOr(word, 0u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)
#else
#define OBSERVE_BY_WRITING(word) gt_then_fence(atomicOr(word, 0u))
#endif

void send(uint instance)
{
    PAYLOAD(instance) = payload_of(instance);
    if (READ_MODIFY_WRITE)
        GT_PUBLISH_ADD(FLAG(instance), 1u);
    else
        GT_PUBLISH(FLAG(instance), 1u);
}

uint observe_flag(uint instance)
{
    return READ_MODIFY_WRITE ? OBSERVE_BY_WRITING(FLAG(instance)) : GT_OBSERVE(FLAG(instance));
}

#define received(instance, flag) PAYLOAD(instance)
