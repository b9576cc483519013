/* The one pool of threads. They start when they are first wanted, and end when they have been idle
 * for a while. Any thread may use the pool, a task too, and so may the child of a fork(). */
#ifndef CLHIST_SYSTEM_THREADS_H
#define CLHIST_SYSTEM_THREADS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct task task;

/* Runs a function on a thread of its own, so it may block. The thread takes no signal that is sent
 * to the process. NULL if no thread can be had, and the function is then not run. */
task *task_start(void (*run)(void *argument), void *argument);

/* Every task is ended by one of these, which take NULL too. Both wait for the function to return,
 * but withdrawing drops one that has not begun. */
void task_wait(task *started);
void task_withdraw(task *started);

/* The threads that are there to be woken, which costs a fraction of starting one. */
uint32_t idle_threads(void);

/* Calls `step` with each index below `count`, on the caller's thread and up to `threads` - 1 more.
 * A thread takes the next index when it is free, so steps must not wait for each other. */
void run_in_parallel(uint32_t threads, void (*step)(void *state, uint64_t index), void *state,
                     uint64_t count);

#endif
