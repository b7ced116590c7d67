#include "report/driver.h"
#include "text/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool driver_is(const struct identity *identity, enum driver driver)
{
    static const char *const names[DRIVER_GFXSTREAM + 1] = {
        [DRIVER_AMD_PROPRIETARY] = "AMD proprietary driver",
        [DRIVER_AMD_OPEN_SOURCE] = "AMD open-source driver",
        [DRIVER_MOLTENVK] = "MoltenVK",
        [DRIVER_VENUS] = "venus",
        [DRIVER_DOZEN] = "Dozen",
        [DRIVER_GFXSTREAM] = "gfxstream",
    };
    if (identity->driver_id.known)
        return identity->driver_id.value == driver;
    return names[driver] && identity->driver_name &&
           strlen(identity->driver_name) == strlen(names[driver]) &&
           text_after_any_case(identity->driver_name, names[driver]);
}

struct dotted dotted_read(const char *text)
{
    enum { FULL_YEAR = 1000 };
    static const char *const previews[] = {"-devel", "-rc", "~"};
    struct dotted dotted = {0};
    if (!text)
        return dotted;
    if (text_after_any_case(text, "mesa "))
        text += 5;
    bool more = true, after_q = false;
    while (more && isdigit((unsigned char)*text) && dotted.count < DOTTED_MAX_PARTS) {
        if (after_q && dotted.parts[dotted.count - 1] < FULL_YEAR)
            dotted.quarter = dotted.count;
        char *end;
        dotted.parts[dotted.count++] = strtoull(text, &end, 10);
        more = *end == '.';
        after_q = more && end[1] == 'Q';
        text = end + more + after_q;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(previews); i++)
        if (strncmp(text, previews[i], strlen(previews[i])) == 0)
            dotted.preview = text + strlen(previews[i]);
    return dotted;
}
