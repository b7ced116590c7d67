/* What the harnesses share. A broken invariant prints what broke and aborts. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

/* Each harness defines this. `text` has no terminator, so that a read past it is caught. */
void fuzz_one(const char *text, size_t length);

/* libFuzzer's interface. Without it, replay.c stands in. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* `evidence` is printed on failure, and may be null. */
#define EXPECT(condition, evidence)                                                                \
    ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition, evidence))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition, const char *evidence);

/* Gives `ok`. If that is false, the error, which started zeroed, must blame the input in words. */
bool accepted(bool ok, const struct error *error);

void expect_same(const char *one, const char *other);

struct piece {
    const char *text;
    size_t length;
};

/* Takes from `rest` up to the next `separator`, or all of it. */
struct piece piece_take(struct piece *rest, char separator);
char *piece_string(struct piece piece, struct arena *arena);

/* What an output must be. Each is UTF-8 with no control character but line ends. */
enum form {
    FORM_TEXT,
    FORM_JSON,   /* and it parses */
    FORM_MARKUP, /* and no tag of the input's is a tag in it */
};

void expect_form(const char *text, size_t length, enum form form);

/* A stream for output, which capture_check() judges and empties. */
FILE *capture(void);
void capture_check(enum form form);

/* A path in a temporary folder, which is removed at exit. It lasts until the next call. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, struct piece content);
void scratch_clear(void);

/* For a choice that the input makes without a format of its own for it. */
uint32_t piece_hash(struct piece piece);
