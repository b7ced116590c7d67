#include "litmus/mapping.h"

#include "litmus/model.h"

const char *const litmus_mapping_names[MAPPING_COUNT] = {
    [MAPPING_PLAIN] = "plain",     [MAPPING_ROUND_ROBIN] = "round_robin",
    [MAPPING_CHUNKED] = "chunked", [MAPPING_RANDOM] = "random",
    [MAPPING_LANES] = "lanes",
};

unsigned litmus_models_at_stake(unsigned verdicts, unsigned mapping)
{
    const unsigned weak = LITMUS_BIT(LITMUS_WEAK_FAIR + 1) - LITMUS_BIT(LITMUS_WEAK_HSA);
    return verdicts & weak & (mapping == MAPPING_RANDOM ? LITMUS_IGNORE_IDS : weak);
}
