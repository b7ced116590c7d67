/* The functions that queries.sql and the migrations have beyond SQLite's own. */
#pragma once

#include "store/database.h"

void functions_register(struct store *store);
