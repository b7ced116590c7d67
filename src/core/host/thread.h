/* Threads, on POSIX and Windows. WebAssembly builds leave them out. */
#pragma once

struct thread;

/* Null where the system allows no more threads. */
struct thread *thread_start(void (*run)(void *argument), void *argument);

/* Waits for the thread to end, and frees it. */
void thread_join(struct thread *thread);

/* Lets at most `count` threads hold it at once. */
struct semaphore *semaphore_create(unsigned count);
void semaphore_destroy(struct semaphore *semaphore);
void semaphore_acquire(struct semaphore *semaphore);
void semaphore_release(struct semaphore *semaphore);
