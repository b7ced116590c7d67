/* The progress models of Sorensen et al., "Specifying and Testing GPU Workgroup Progress Models",
 * OOPSLA 2021. A program's verdicts are a mask, with the bit of each model under which it must
 * end. */
#pragma once

/* The strong models are in the same order as the weak ones. */
enum litmus_model {
    LITMUS_UNFAIR,
    LITMUS_WEAK_HSA,
    LITMUS_WEAK_OBE,
    LITMUS_WEAK_HSA_OBE,
    LITMUS_WEAK_LOBE,
    LITMUS_WEAK_FAIR,
    LITMUS_STRONG_HSA,
    LITMUS_STRONG_OBE,
    LITMUS_STRONG_HSA_OBE,
    LITMUS_STRONG_LOBE,
    LITMUS_STRONG_FAIR,
    LITMUS_MODEL_COUNT,
};

#define LITMUS_BIT(model) (1U << (model))

#define FOR_EACH_WEAK_MODEL(model)                                                                 \
    for (enum litmus_model model = LITMUS_WEAK_HSA; (model) <= LITMUS_WEAK_FAIR; (model)++)

/* The models whose verdicts stay the same when a program's threads are reordered. */
#define LITMUS_IGNORE_IDS                                                                          \
    (LITMUS_BIT(LITMUS_UNFAIR) | LITMUS_BIT(LITMUS_WEAK_OBE) | LITMUS_BIT(LITMUS_WEAK_FAIR) |      \
     LITMUS_BIT(LITMUS_STRONG_OBE) | LITMUS_BIT(LITMUS_STRONG_FAIR))

/* The model's key in a suite file, such as "weak_hsa_obe". */
const char *litmus_model_name(enum litmus_model model);

/* Programs grouped by the least that they need of a weakly fair scheduler. */
enum litmus_class {
    LITMUS_CLASS_EITHER,  /* HSA is enough, and so is OBE */
    LITMUS_CLASS_HSA,     /* HSA is enough, and OBE is not */
    LITMUS_CLASS_OBE,     /* OBE is enough, and HSA is not */
    LITMUS_CLASS_HSA_OBE, /* both are needed */
    LITMUS_CLASS_LOBE,
    LITMUS_CLASS_FAIR,
    LITMUS_CLASS_STRONG, /* no weak model is enough */
    LITMUS_CLASS_COUNT,
};

enum litmus_class litmus_class_of(unsigned verdicts);
