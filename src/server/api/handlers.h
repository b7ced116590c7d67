/* The API, as schema/openapi.json describes it. */
#pragma once

#include "server/api/service.h"

/* What a request counts for against --read-rate. */
enum { COST_LIGHT = 1, COST_PAGE = 10, COST_WHOLE = 100 };

/* Every route of the server: those of the API, and those of the pages. */
extern const struct route service_routes[];

void handle_submission(struct exchange *exchange);
void handle_retraction(struct exchange *exchange);
void handle_report(struct exchange *exchange);

/* Reads the identity and the question from a request's parameters. Fails with ERROR_INPUT. */
MUST_CHECK bool read_petition(struct exchange *exchange, struct petition *petition,
                              struct error *error);

void handle_advice(struct exchange *exchange);
unsigned advice_surcharge(struct exchange *exchange);
void handle_search(struct exchange *exchange);
void handle_device(struct exchange *exchange);

void handle_snapshot(struct exchange *exchange);
void handle_table(struct exchange *exchange);
