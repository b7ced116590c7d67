/* The cache, in the browser's storage. */
#pragma once

#include "ask/asker.h"

extern const struct storage browser_storage;
