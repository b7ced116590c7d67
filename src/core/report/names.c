#include "report/names.h"

const char *const level_names[] = {
    [LEVEL_QUICK] = "quick",
    [LEVEL_STANDARD] = "standard",
    [LEVEL_THOROUGH] = "thorough",
};

const char *const trait_status_names[] = {
    [TRAIT_INCONCLUSIVE] = "inconclusive",
    [TRAIT_HOLDS] = "holds",
    [TRAIT_VIOLATED] = "violated",
    [TRAIT_MEASURED] = "measured",
    [TRAIT_UNSUPPORTED] = "unsupported",
    [TRAIT_SKIPPED] = "skipped",
    [TRAIT_ERROR] = "error",
};

const char *const failure_names[] = {
    [FAILURE_CRASH] = "crash",
    [FAILURE_HANG] = "hang",
    [FAILURE_DEVICE_LOST] = "device_lost",
    [FAILURE_NO_TRACE] = "no_trace",
    [FAILURE_WRONG_OUTPUT] = "wrong_output",
    [FAILURE_DRIVER] = "driver",
};

const char *const adapter_type_names[] = {
    [ADAPTER_OTHER] = "other",       [ADAPTER_INTEGRATED] = "integrated",
    [ADAPTER_DISCRETE] = "discrete", [ADAPTER_VIRTUAL] = "virtual",
    [ADAPTER_CPU] = "cpu",
};
