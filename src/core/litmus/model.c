#include "litmus/model.h"

const char *litmus_model_name(enum litmus_model model)
{
    static const char *const names[LITMUS_MODEL_COUNT] = {
        "unfair",     "weak_hsa",   "weak_obe",       "weak_hsa_obe", "weak_lobe",   "weak_fair",
        "strong_hsa", "strong_obe", "strong_hsa_obe", "strong_lobe",  "strong_fair",
    };
    return names[model];
}

enum litmus_class litmus_class_of(unsigned verdicts)
{
    if (verdicts & LITMUS_BIT(LITMUS_WEAK_HSA))
        return verdicts & LITMUS_BIT(LITMUS_WEAK_OBE) ? LITMUS_CLASS_EITHER : LITMUS_CLASS_HSA;
    if (verdicts & LITMUS_BIT(LITMUS_WEAK_OBE))
        return LITMUS_CLASS_OBE;
    if (verdicts & LITMUS_BIT(LITMUS_WEAK_HSA_OBE))
        return LITMUS_CLASS_HSA_OBE;
    if (verdicts & LITMUS_BIT(LITMUS_WEAK_LOBE))
        return LITMUS_CLASS_LOBE;
    return verdicts & LITMUS_BIT(LITMUS_WEAK_FAIR) ? LITMUS_CLASS_FAIR : LITMUS_CLASS_STRONG;
}
