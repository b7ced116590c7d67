/* Reading a database without making a file beside it, where that is impossible or would lock its
 * owner out. SQLite then takes no lock, and gives wrong results if the file changes. */
#pragma once

#include "store/database.h"

/* Of a connection that has not read yet. Any other database can be read under the usual locks. */
bool frozen_is_needed(struct store *store);

/* From here on, a transaction fails if the file has changed by its end. */
void frozen_watch(struct store *store);
