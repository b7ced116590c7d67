/*
 * Reading a database as "frozen", which SQLite calls immutable. An ordinary reader of a WAL
 * database creates files beside it. That may be impossible, or may lock the database's owner out. A
 * frozen reader creates none, but it takes no lock, and gets wrong results if the file changes.
 */
#pragma once

#include "store/database.h"

/*
 * Whether the database uses WAL, since any other kind can be read under the usual locks. Call it
 * before the connection has read anything.
 */
bool frozen_is_needed(struct store *store);

/* From here on, a transaction fails if the file has changed by its end. */
void frozen_watch(struct store *store);
