#include "host/thread.h"

#include "base/alloc.h"
#include "base/macros.h"

#include <stdbool.h>
#include <stdlib.h>
#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#include <sys/resource.h>
#endif

/* A driver's compiler recurses deeply, and macOS and musl give a thread little by default. */
enum { STACK_BYTES = 8 << 20 };

struct thread {
    void (*run)(void *argument);
    void *argument;
#ifdef _WIN32
    HANDLE handle;
#else
    pthread_t handle;
#endif
};

#ifdef _WIN32

static unsigned __stdcall enter(void *argument)
{
    const struct thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

static bool launch(struct thread *thread)
{
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    alloc_free(thread);
}

long atomic_number_add(struct atomic_number *number, long amount)
{
    return InterlockedExchangeAdd(&number->value, amount);
}

struct semaphore {
    SRWLOCK lock;
    CONDITION_VARIABLE released;
    unsigned count;
};

struct semaphore *semaphore_create(unsigned count)
{
    struct semaphore *semaphore = alloc_zeroed(1, sizeof *semaphore);
    InitializeSRWLock(&semaphore->lock);
    InitializeConditionVariable(&semaphore->released);
    semaphore->count = count;
    return semaphore;
}

void semaphore_destroy(struct semaphore *semaphore)
{
    alloc_free(semaphore);
}

void semaphore_acquire(struct semaphore *semaphore)
{
    AcquireSRWLockExclusive(&semaphore->lock);
    while (semaphore->count == 0)
        SleepConditionVariableSRW(&semaphore->released, &semaphore->lock, INFINITE, 0);
    semaphore->count--;
    ReleaseSRWLockExclusive(&semaphore->lock);
}

void semaphore_release(struct semaphore *semaphore)
{
    AcquireSRWLockExclusive(&semaphore->lock);
    semaphore->count++;
    WakeConditionVariable(&semaphore->released);
    ReleaseSRWLockExclusive(&semaphore->lock);
}

#else

static void *enter(void *argument)
{
    const struct thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

/* A user who raises the limit on the stack means it for these threads too. */
static size_t stack_bytes(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return STACK_BYTES;
    return (size_t)MAXIMUM(limit.rlim_cur, STACK_BYTES);
}

static bool launch(struct thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool launched = pthread_attr_setstacksize(&attributes, stack_bytes()) == 0 &&
                          pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return launched;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->handle, NULL);
    alloc_free(thread);
}

long atomic_number_add(struct atomic_number *number, long amount)
{
    return __atomic_fetch_add(&number->value, amount, __ATOMIC_SEQ_CST);
}

/* macOS lacks POSIX's unnamed semaphores. */
struct semaphore {
    pthread_mutex_t lock;
    pthread_cond_t released;
    unsigned count;
};

struct semaphore *semaphore_create(unsigned count)
{
    struct semaphore *semaphore = alloc_zeroed(1, sizeof *semaphore);
    pthread_mutex_init(&semaphore->lock, NULL);
    pthread_cond_init(&semaphore->released, NULL);
    semaphore->count = count;
    return semaphore;
}

void semaphore_destroy(struct semaphore *semaphore)
{
    if (!semaphore)
        return;
    pthread_cond_destroy(&semaphore->released);
    pthread_mutex_destroy(&semaphore->lock);
    alloc_free(semaphore);
}

void semaphore_acquire(struct semaphore *semaphore)
{
    pthread_mutex_lock(&semaphore->lock);
    while (semaphore->count == 0)
        pthread_cond_wait(&semaphore->released, &semaphore->lock);
    semaphore->count--;
    pthread_mutex_unlock(&semaphore->lock);
}

void semaphore_release(struct semaphore *semaphore)
{
    pthread_mutex_lock(&semaphore->lock);
    semaphore->count++;
    pthread_cond_signal(&semaphore->released);
    pthread_mutex_unlock(&semaphore->lock);
}

#endif

long atomic_number_read(struct atomic_number *number)
{
    return atomic_number_add(number, 0);
}

struct thread *thread_start(void (*run)(void *argument), void *argument)
{
    struct thread *thread = alloc_zeroed(1, sizeof *thread);
    thread->run = run;
    thread->argument = argument;
    if (launch(thread))
        return thread;
    alloc_free(thread);
    return NULL;
}
