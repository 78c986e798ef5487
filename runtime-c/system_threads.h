// POSIX threads. On Windows, the few calls that the runtime makes go to windows.c, so that a program needs no library
// beside it.
#ifndef MLIRC_SYSTEM_THREADS_H
#define MLIRC_SYSTEM_THREADS_H

#include <stddef.h>

#ifndef _WIN32

#include <pthread.h>
#include <sched.h>

#define MLIRC_JOINS_AT_EXIT 1

#else

// Windows ends the threads before it runs a DLL's exit handlers, perhaps while one holds a lock.
#define MLIRC_JOINS_AT_EXIT 0

typedef void *pthread_t;
typedef unsigned long pthread_key_t;
// As large as Windows' own objects, which are ready for use when they are zero.
typedef struct { void *state; } pthread_mutex_t, pthread_cond_t, pthread_once_t;

#define PTHREAD_MUTEX_INITIALIZER {0}
#define PTHREAD_COND_INITIALIZER {0}
#define PTHREAD_ONCE_INIT {0}

#define pthread_mutex_lock __mlirc_lock
#define pthread_mutex_unlock __mlirc_unlock
#define pthread_cond_wait __mlirc_wait
#define pthread_cond_broadcast __mlirc_broadcast
#define pthread_once __mlirc_once
#define pthread_join __mlirc_join
#define pthread_detach __mlirc_detach
#define pthread_key_create __mlirc_create_key
#define pthread_key_delete __mlirc_delete_key
#define pthread_setspecific __mlirc_set_key
#define sched_yield __mlirc_yield
// There is no `fork`.
#define pthread_atfork(before, in_parent, in_child) ((void)(before), (void)(in_parent), (void)(in_child))

void pthread_mutex_lock(pthread_mutex_t *lock);
void pthread_mutex_unlock(pthread_mutex_t *lock);
void pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock);
void pthread_cond_broadcast(pthread_cond_t *condition);
void pthread_once(pthread_once_t *once, void (*body)(void));
void pthread_join(pthread_t thread, void **unused);
void pthread_detach(pthread_t thread);
// There can be only one key.
int pthread_key_create(pthread_key_t *key, void (*at_end)(void *));
void pthread_key_delete(pthread_key_t key);
int pthread_setspecific(pthread_key_t key, void *value);
void sched_yield(void);

long __mlirc_usable_cpus(void);

#endif

// 8 MiB, or more if OMP_STACKSIZE says so.
size_t __mlirc_stack_bytes(void);

// As `pthread_create`, with the stack and the signal mask that compiled code needs.
int __mlirc_start_thread(pthread_t *thread, void *(*body)(void *), void *argument);

#endif
