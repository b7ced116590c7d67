/* The throughput of arithmetic over the whole adapter, with every workgroup's result checked. */
#pragma once

#include "probes/common/measure.h"

/* A kernel that includes rate.glsl. */
struct rate {
    struct gpu_kernel_params kernel;
    struct gpu_buffer *operands; /* binding 2; optional */
    const void *push;
    size_t push_bytes;
    double operations;      /* in one round of one workgroup; a multiply and an add are two */
    uint32_t iterations;    /* of loops in a round, where none is unrolled */
    uint32_t fewest_rounds; /* enough that starting a workgroup is a small part of its time */
    bool brief;             /* as for a workload */
    /* What a workgroup adds to its checksum in so many rounds. */
    uint32_t (*checksum)(void *context, uint32_t rounds);
    void *context;
};

/* In billions of operations a second. */
struct trait rate_measure(struct probe *probe, const struct rate *rate);

/* A kernel that includes chains.glsl, and its arithmetic on the words that as_word() gives. */
struct chain {
    const struct gpu_code *code;
    uint32_t operations; /* in one multiply_add() */
    uint32_t forward, backward;
    uint32_t (*first_value)(uint32_t word);
    uint32_t (*multiply_add)(uint32_t value, uint32_t by, uint32_t onto);
};

/* The chain of a kernel on floats, of one component or two. */
struct chain chain_of_floats(const struct gpu_code *code, uint32_t components);

/* Starts compiling the chain's kernels, if the level will time them and the adapter has what they
 * need, of enum gpu_numeric. */
void chain_prepare(struct probe *probe, const struct chain *chain, uint32_t needs);
struct trait chain_measure(struct probe *probe, const struct chain *chain);

/* Emits a throughput, and its ratio to float32.gflops. */
void rate_emit(struct probe *probe, const char *name, const char *speedup_name, struct trait rate);

/* Whether to time a feature, given whether its results were `right`. If not, this gives the reason
 * as the result of the family's remaining traits. */
bool rates_are_due(struct probe *probe, enum gpu_numeric feature, bool right);
