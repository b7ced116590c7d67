/* What a user's words choose: adapters, and families of probes. */
#pragma once

#include "base/error.h"
#include "report/report.h"

/* `selector` is an index (of one or two digits), part of a name, VENDOR:DEVICE in hexadecimal, a
 * PCI address or a UUID, in any letter case. Null chooses every adapter. */
bool adapter_selected(const struct adapter *adapter, const char *selector);

/* Leaves the report with the adapters that `selector` chooses. If there is none, it fails with
 * ERROR_NO_ADAPTER and changes nothing. */
MUST_CHECK bool select_adapters(struct report *report, const char *selector, struct error *error);

/* Fails with ERROR_NO_ADAPTER unless `selector` is null or chooses one of the report's adapters. */
MUST_CHECK bool expect_adapter(const struct report *report, const char *selector,
                               struct error *error);

/* The families that are needed by the advice, traits and families in `text`, which commas or spaces
 * divide, in the order that they run. Fails with ERROR_INPUT. */
MUST_CHECK bool select_families(const char *text, struct name_list *families, struct arena *arena,
                                struct error *error);
