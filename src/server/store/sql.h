/* One connection to SQLite or PostgreSQL, with statements by name. It is for one thread at a time.
 *
 * Statements run in order, but perhaps not until sql_wait(), so that PostgreSQL gets many in one
 * round trip. Errors are sticky: after the first, statements do nothing. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "sql/statement.h"

enum { SQL_MAX_VALUES = 12 };

/* The row lasts only for the call, which must not use the same connection. */
typedef void sql_visitor(void *context, const struct sql_value *row);

struct sql_request {
    int slot; /* under which the driver keeps it prepared; -1 for a statement that runs once */
    const char *text;
    const struct sql_value *parameters;
    sql_visitor *visit; /* may be null */
    void *context;
};

struct sql {
    const struct sql_driver *driver;
    const char *address; /* borrowed */
    bool may_create;
    int patience_ms;     /* with a database that is silent or locked */
    void *connection;    /* the driver's; null while there is none */
    uint64_t generation; /* how many connections there have been */
    uint64_t resting_until_ns;
    struct error failure;
    struct arena arena;
    struct sql_statements statements;
};

struct sql_driver {
    const char *dialect; /* the named statements that are its own */
    void (*connect)(struct sql *sql);
    void (*send)(struct sql *sql, const struct sql_request *request);
    void (*wait)(struct sql *sql);
    void (*disconnect)(struct sql *sql); /* rolls back */
};

extern const struct sql_driver sqlite_driver, postgres_driver;

bool sql_is_url(const char *address);

/* `address` is a path or a postgresql:// URL. Nothing connects until sql_attempt(). */
void sql_init(struct sql *sql, const char *address, bool may_create);
void sql_finish(struct sql *sql);

bool sql_ok(const struct sql *sql);

/* Records a failure, unless one is already recorded. */
void sql_fail(struct sql *sql, const char *cause);

/* Like sql_fail(), but also puts off the next connection. Use it after a slow failure. */
void sql_give_up(struct sql *sql, const char *cause);

/* `parameters` may be null, and need only last for the call. `context` lasts until sql_wait(). */
void sql_query(struct sql *sql, const char *name, const struct sql_value *parameters,
               sql_visitor *visit, void *context);
void sql_run(struct sql *sql, const char *name, const struct sql_value *parameters);
void sql_run_script(struct sql *sql, const char *script);

/* Returns sql_ok(). */
bool sql_wait(struct sql *sql);

/* A visitor that puts the first column in an int64_t. */
void sql_take_integer(void *integer, const struct sql_value *row);

/* Waits for the first column of a statement's row. */
int64_t sql_find_integer(struct sql *sql, const char *name);

/*
 * Connects if need be, calls `work`, and waits. A failure closes the connection, which rolls back.
 * If the connection was already open, it may have died while idle, so everything is tried once
 * more. `work` must therefore be safe to repeat.
 */
MUST_CHECK bool sql_attempt(struct sql *sql, void (*work)(struct sql *, void *), void *context,
                            struct error *error);
