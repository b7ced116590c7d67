/* The functions that queries.sql has beyond SQLite's own. */
#pragma once

#include "store/database.h"

void functions_register(struct store *store);
