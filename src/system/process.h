/* The operations on a process that neither C nor libuv offers in the same way on every system. */
#pragma once

#include <stdbool.h>

/* Makes the standard streams carry UTF-8, byte for byte, and has the process end with a message if
 * memory runs out. Comes first in main(). */
void process_init(void);

/*
 * Whether a thread other than the caller is running or waiting to run. Always false outside Linux.
 */
bool process_wants_a_core(void);

/* Ends with success, and runs no handler of the program's or of a library's. */
_Noreturn void process_exit_at_once(void);

/* Returns once the parent has died. `lifeline` is a pipe that it holds open and never writes to. */
void process_await_parent(int lifeline);
