/* Threads, on POSIX and Windows. WebAssembly builds leave them out. */
#pragma once

struct thread;

/* Null where the system allows no more threads. */
struct thread *thread_start(void (*run)(void *argument), void *argument);

/* Waits for the thread to end, and frees it. */
void thread_join(struct thread *thread);

/* A number that threads, and signal handlers, may share. Zeroed, it is zero. It is not C11's atomic
 * type, which MSVC has only as an experiment. */
struct atomic_number {
    long value;
};

long atomic_number_read(struct atomic_number *number);

/* Gives the number from before the addition. */
long atomic_number_add(struct atomic_number *number, long amount);

/* Lets at most `count` threads hold it at once. */
struct semaphore *semaphore_create(unsigned count);
void semaphore_destroy(struct semaphore *semaphore);
void semaphore_acquire(struct semaphore *semaphore);
void semaphore_release(struct semaphore *semaphore);
