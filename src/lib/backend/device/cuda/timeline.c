#include "backend/device/cuda/timeline.h"

#include "core/error.h"

static _Thread_local struct {
    const timeline *line;
    cuda_stream stream;
    bool was_pushed;
} current_call;

clhist_status timeline_enter(const timeline *self, bool *was_pushed) {
    cuda_context current;
    *was_pushed = false;
    TRY(CUDA_CALL(CtxGetCurrent, &current));
    if (current == self->context)
        return CLHIST_OK;
    TRY(CUDA_CALL(CtxPushCurrent, self->context));
    *was_pushed = true;
    return CLHIST_OK;
}

void timeline_leave(bool was_pushed) {
    if (was_pushed)
        cu.CtxPopCurrent(&(cuda_context){NULL});
}

clhist_status timeline_open(timeline *self, cuda_context context) {
    bool was_pushed;
    *self = (timeline){.context = context};
    pthread_mutex_init(&self->lock, NULL);
    TRY(timeline_enter(self, &was_pushed));
    clhist_status status = CUDA_CALL(StreamCreate, &self->own, CUDA_STREAM_NON_BLOCKING);
    if (status == CLHIST_OK)
        status = CUDA_CALL(EventCreate, &self->end, CUDA_EVENT_UNTIMED);
    self->latest = self->own;
    timeline_leave(was_pushed);
    return status;
}

void timeline_close(timeline *self) {
    if (self->end)
        cu.EventDestroy(self->end);
    if (self->own)
        cu.StreamDestroy(self->own);
    pthread_mutex_destroy(&self->lock);
}

/* ---- Steps ---- */

static bool outlives_calls(const timeline *self, cuda_stream stream) {
    return stream == self->own || stream == CUDA_LEGACY_STREAM;
}

/* For the last moment at which the latest stream is sure to be within reach. */
static void set_end(timeline *self) {
    self->is_end_set = cu.EventRecord(self->end, self->latest) == 0;
    if (self->is_end_set)
        return;
    cu.StreamSynchronize(self->latest);
    self->latest = self->own;
}

/* A stream that is equal to the latest may still be another, unless a call is using both. */
static clhist_status follow_earlier_work(timeline *self, cuda_stream stream) {
    if (stream != self->latest && !self->is_end_set)
        set_end(self);
    if (self->is_end_set)
        TRY(CUDA_CALL(StreamWaitEvent, stream, self->end, 0));
    self->latest = stream;
    self->is_end_set = false;
    return CLHIST_OK;
}

clhist_status step_begin(timeline *line, step *self) {
    bool is_in_call = current_call.line == line;
    *self = (step){line, is_in_call ? current_call.stream : line->own, .is_locked = true};
    if (!is_in_call)
        TRY(timeline_enter(line, &self->was_pushed));
    pthread_mutex_lock(&line->lock);
    clhist_status status = follow_earlier_work(line, self->stream);
    return status == CLHIST_OK ? status : step_end(self, status);
}

void step_unlock(step *self) {
    timeline *line = self->line;
    if (line->latest == CUDA_PER_THREAD_STREAM && !line->is_end_set)
        set_end(line);
    self->is_locked = false;
    pthread_mutex_unlock(&line->lock);
}

clhist_status step_end(step *self, clhist_status status) {
    if (self->is_locked)
        step_unlock(self);
    timeline_leave(self->was_pushed);
    return status;
}

clhist_status timeline_finish(timeline *self) {
    step last;
    TRY(step_begin(self, &last));
    step_unlock(&last);
    /* Otherwise waiting would spoil a graph that another thread is capturing. */
    int mode = CUDA_CAPTURE_RELAXED;
    cu.ThreadExchangeStreamCaptureMode(&mode);
    clhist_status status = CUDA_CALL(StreamSynchronize, last.stream);
    cu.ThreadExchangeStreamCaptureMode(&mode);
    return step_end(&last, status);
}

/* ---- Public calls ---- */

static clhist_status check_stream(const timeline *self, cuda_stream stream) {
    if (stream == CUDA_LEGACY_STREAM)
        return CLHIST_OK;
    int is_capturing;
    TRY(CUDA_CALL(StreamIsCapturing, stream, &is_capturing));
    if (is_capturing)
        return FAIL(CLHIST_ERROR_UNSUPPORTED,
                    "the stream is being captured into a graph, whose replays clhist could not "
                    "account for");
    cuda_context owner;
    TRY(CUDA_CALL(StreamGetCtx, stream, &owner));
    REQUIRE(owner == self->context, "the stream is not of this GPU's primary context");
    return CLHIST_OK;
}

clhist_status timeline_begin_call(timeline *self, cuda_stream stream) {
    stream = stream ? stream : CUDA_LEGACY_STREAM;
    TRY(timeline_enter(self, &current_call.was_pushed));
    clhist_status status = check_stream(self, stream);
    if (status != CLHIST_OK) {
        timeline_leave(current_call.was_pushed);
        return status;
    }
    current_call.line = self;
    current_call.stream = stream;
    return CLHIST_OK;
}

void timeline_end_call(timeline *self) {
    if (!outlives_calls(self, current_call.stream)) {
        pthread_mutex_lock(&self->lock);
        if (self->latest == current_call.stream && !self->is_end_set)
            set_end(self);
        pthread_mutex_unlock(&self->lock);
    }
    current_call.line = NULL;
    timeline_leave(current_call.was_pushed);
}
