/* Links into the manual, from the pages at the site's root. */
#pragma once

#include "html/html.h"
#include "probes/catalogue.h"

enum manual_topic {
    MANUAL_INSTALLING,
    MANUAL_ADVICE,
    MANUAL_QUERYING,
    MANUAL_DESCRIPTIONS,
    MANUAL_TABLES,
    MANUAL_REPOSITORIES,
    MANUAL_SAFETY,
    MANUAL_BROWSER,
};

void manual_link(struct html *html, enum manual_topic topic, const char *text);
void manual_link_family(struct html *html, const struct family *family, const char *text);
