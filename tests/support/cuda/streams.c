/* The stand-in's streams and events. */
#include "support/cuda/parts.h"

typedef struct task {
    struct task *next;
    void (*run)(void *state);
    uint64_t state[];
} task;

/* A destroyed one is kept, since its work is still to run. */
struct CUstream_st {
    cuda_stream older;
    cuda_context context;
    task *first, *last;
    uint64_t enqueued, done;
    bool is_destroyed;
};

struct CUevent_st {
    cuda_stream stream;
    uint64_t position;
};

static cuda_stream newest;

static cuda_stream add_stream(void) {
    cuda_stream made = calloc(1, sizeof *made);
    made->older = newest;
    return newest = made;
}

static cuda_stream resolve(cuda_stream stream) {
    static cuda_stream legacy;
    static _Thread_local cuda_stream per_thread;
    if (!stream || stream == CUDA_LEGACY_STREAM)
        return legacy = legacy ? legacy : add_stream();
    if (stream == CUDA_PER_THREAD_STREAM)
        return per_thread = per_thread ? per_thread : add_stream();
    if (stream->is_destroyed)
        abort();
    return stream;
}

void enqueue(cuda_stream stream, void (*run)(void *state), const void *state, size_t size) {
    task *added = calloc(1, sizeof *added + size);
    added->run = run;
    memcpy(added->state, state, size);
    stream = resolve(stream);
    *(stream->first ? &stream->last->next : &stream->first) = added;
    stream->last = added;
    stream->enqueued++;
}

static void run_to_event(void *state) {
    cuda_event event = state;
    for (cuda_stream stream = event->stream; stream && stream->done < event->position;) {
        task *next = stream->first;
        stream->first = next->next;
        next->run(next->state);
        stream->done++;
        free(next);
    }
}

void run_all_streams(void) {
    cuda_stand_in.waits++;
    for (cuda_stream each = newest; each; each = each->older)
        run_to_event(&(struct CUevent_st){each, each->enqueued});
}

int cuStreamCreate(cuda_stream *stream, unsigned flags) {
    BEGIN;
    cuda_stand_in.live_objects++;
    *stream = add_stream();
    cuCtxGetCurrent(&(*stream)->context);
    return 0;
}

int cuStreamDestroy_v2(cuda_stream stream) {
    LOCKED;
    cuda_stand_in.live_objects--;
    resolve(stream)->is_destroyed = true;
    return 0;
}

int cuStreamGetCtx(cuda_stream stream, cuda_context *context) {
    BEGIN;
    *context = resolve(stream)->context;
    return *context ? 0 : cuCtxGetCurrent(context);
}

int cuStreamIsCapturing(cuda_stream stream, int *is_capturing) {
    BEGIN;
    *is_capturing = cuda_stand_in.flaw == CUDA_IS_CAPTURING;
    return 0;
}

int cuThreadExchangeStreamCaptureMode(int *mode) {
    return 0;
}

int cuStreamSynchronize(cuda_stream stream) {
    BEGIN;
    cuda_stand_in.waits++;
    stream = resolve(stream);
    run_to_event(&(struct CUevent_st){stream, stream->enqueued});
    return 0;
}

int cuStreamWaitEvent(cuda_stream stream, cuda_event event, unsigned flags) {
    BEGIN;
    enqueue(stream, run_to_event, event, sizeof *event);
    return 0;
}

int cuEventCreate(cuda_event *event, unsigned flags) {
    BEGIN;
    *event = new_object(sizeof **event);
    return 0;
}

int cuEventDestroy_v2(cuda_event event) {
    LOCKED;
    delete_object(event);
    return 0;
}

int cuEventRecord(cuda_event event, cuda_stream stream) {
    BEGIN;
    *event = (struct CUevent_st){resolve(stream), resolve(stream)->enqueued};
    return 0;
}

int cuEventSynchronize(cuda_event event) {
    BEGIN_IF(false);
    cuda_stand_in.waits++;
    run_to_event(event);
    return 0;
}
