/* An identity as a person types it, in options, a URL or a rule. */
#pragma once

#include "base/error.h"
#include "report/identity.h"

/* Without leading blanks, and with plain spaces for no-break ones; null for null. */
const char *typed_text(const char *text, struct arena *arena);

/* Our name for an API or an OS. Null for an unknown one, which would quietly match nothing. */
const char *typed_api(const char *text, struct arena *arena);
const char *typed_os(const char *text, struct arena *arena);

/* For the message then. */
extern const char typed_api_choices[], typed_os_choices[];

struct typed_identity {
    const char *prefix; /* what a message puts before a field's name */
    const char *api, *vendor, *device, *name, *driver, *driver_info, *os, *os_version;
    const char *runtime;
};

/* Each field that is not null replaces the identity's. Fails with ERROR_INPUT. */
MUST_CHECK bool typed_identity_apply(const struct typed_identity *typed, struct identity *identity,
                                     struct arena *arena, struct error *error);
