/* Group commit: changes that arrive during one commit share the next, and its wait for the disk. */
#pragma once

#include "server/store/change.h"

struct intake;

/* Takes over the ledger. */
struct intake *intake_create(struct ledger *ledger);
void intake_destroy(struct intake *intake);

/* For any number of threads. Returns once the change is durable. */
MUST_CHECK bool intake_apply(struct intake *intake, struct change *change, struct error *error);

uint64_t intake_commit_count(const struct intake *intake);
