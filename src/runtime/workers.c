#include "runtime/workers.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/util.h"

/* More threads than this only compete for the memory's bandwidth. */
enum {
    MOST_THREADS = 32
};

struct workers {
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t has_tasks, is_done;
    void (*task)(void *state, uint64_t index);
    void *state;
    uint64_t next, done, count;
    bool is_closing;
    uint32_t thread_count;
    pthread_t threads[MOST_THREADS];
};

/* The lock is held, except while a task runs. */
static void take_tasks(workers *pool) {
    while (pool->next < pool->count) {
        uint64_t index = pool->next++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->state, index);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done == pool->count)
            pthread_cond_signal(&pool->is_done);
    }
}

static void *serve(void *argument) {
    workers *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (take_tasks(pool); !pool->is_closing; take_tasks(pool))
        pthread_cond_wait(&pool->has_tasks, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

workers *workers_create(uint32_t threads) {
    workers *pool = threads > 1 ? calloc(1, sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_tasks, NULL);
    pthread_cond_init(&pool->is_done, NULL);
    while (pool->thread_count < MIN(threads - 1, MOST_THREADS) &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0)
        pool->thread_count++;
    return pool;
}

void workers_destroy(workers *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_tasks);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t t = 0; t < pool->thread_count; t++)
        pthread_join(pool->threads[t], NULL);
    pthread_cond_destroy(&pool->has_tasks);
    pthread_cond_destroy(&pool->is_done);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void workers_run(workers *pool, void (*task)(void *state, uint64_t index), void *state,
                 uint64_t count) {
    if (!pool || count == 1) {
        for (uint64_t index = 0; index < count; index++)
            task(state, index);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->state = state;
    pool->next = pool->done = 0;
    pool->count = count;
    pthread_cond_broadcast(&pool->has_tasks);
    take_tasks(pool);
    while (pool->done < count)
        pthread_cond_wait(&pool->is_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
