/* Each worker in turn reads a chunk, and then parses it while it is still in that core's cache. Of
 * a plain file it reads only the tail in its turn, which shows where the next chunk starts, since
 * one core cannot copy text as fast as many parse it.
 *
 * A worker cannot know whether its chunk starts inside quotes, so it assumes not. That is checked
 * when the chunks are taken in order: if one ends within a row, the start of that row and the text
 * of the next are parsed together. So the result is always that of one parser reading from the top.
 */
#include "io/read/formats/text/pipeline.h"

#include "io/read/formats/text/totals.h"
#include "system/resources.h"
#include "system/threads.h"

#include <malloc.h>
#include <pthread.h>
#include <string.h>

enum {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    CHUNK_SIZE = 64, /* so that small inputs have many seams */
#else
    CHUNK_SIZE = 256 << 10,
#endif
    BODY_SIZE = CHUNK_SIZE - CHUNK_SIZE / 32, /* all but the tail */
    MAX_THREADS = 32,                         /* more only wait for their turn to read */
    SLOTS_PER_THREAD = 4,                     /* so that workers go on while a batch is binned */
    WIDE_TABLE = 4096, /* columns, from which each slot's working space is megabytes */
    WIDE_THREADS = 4,
    LONG_CHUNK = 4 * CHUNK_SIZE, /* only very long lines make one so large */
    LONG_CHUNKS_SIZE = 64 << 20, /* of those that are read ahead */
    BLANK_TAIL = 1024
};

typedef struct slot {
    chunk part;
    bool lacks_body; /* which is still to be fetched from this offset, to this place in the text */
    uint64_t body_offset;
    size_t body_start;
    bool is_ready;
    bool too_long; /* its first line is */
    bool failed;
    failure error;
} slot;

struct pipeline {
    const chunk_plan *plan;
    slot *slots;
    size_t slot_count;
    task *workers[MAX_THREADS];
    uint32_t threads_wanted, thread_count;

    pthread_mutex_t reading; /* guards the stream and these */
    buffer carry;            /* read, but after the last chunk's end */
    size_t carry_size;
    bool ended;

    pthread_mutex_t lock; /* guards `is_ready` and these */
    pthread_cond_t has_room, has_chunk;
    uint64_t claimed, released;
    size_t long_size; /* of the long chunks that are not released */
    bool stopping;

    /* The consumer's own. */
    uint64_t taken, next_line;
    chunk joined;      /* what is past its parsed part starts with a row that goes on */
    size_t tried_size; /* of that row, when it was last parsed */
};

static bool copy_into(buffer *memory, const char *text, size_t size, failure *error) {
    if (!buffer_reserve(memory, size, 1, error))
        return false;
    if (size > 0)
        memcpy(memory->data, text, size);
    return true;
}

static size_t without_blank_tail(const char *text, size_t size) {
    size_t filled = size;
    while (filled > 0 && size - filled < BLANK_TAIL && strchr(" \t\r\n,;|", text[filled - 1]))
        filled--;
    return filled;
}

/* Holds back the last lines that hold anything, so that any total is in the file's last chunk. */
static size_t find_safe_cut(const char *text, size_t size) {
    size_t filled = without_blank_tail(text, size);
    return rows_whole_lines(text, filled > TOTALS_REACH ? filled - TOTALS_REACH : 0);
}

static size_t find_cut(const char *text, size_t size) {
    size_t cut = find_safe_cut(text, size);
    cut = cut ? cut : rows_whole_lines(text, without_blank_tail(text, size));
    return cut ? cut : rows_whole_lines(text, size - CHUNK_SIZE / 2);
}

static bool fetch_body(const pipeline *self, slot *into) {
    if (!into->lacks_body)
        return true;
    into->lacks_body = false;
    return stream_fetch(self->plan->text->stream, into->body_offset,
                        (char *)into->part.text.data + into->body_start, BODY_SIZE, &into->error);
}

static bool read_chunk(pipeline *self, slot *into) {
    chunk *part = &into->part;
    byte_stream *stream = self->plan->text->stream;
    size_t size = self->carry_size, cut = 0;
    if (!copy_into(&part->text, self->carry.data, size, &into->error))
        return false;
    for (size_t step = CHUNK_SIZE; cut == 0 && !part->is_last; step = size) {
        if (!buffer_reserve(&part->text, size + step + 1 + ROWS_PADDING, 1, &into->error))
            return false;
        char *text = part->text.data;
        into->body_start = size;
        into->lacks_body = size < CHUNK_SIZE && stream_defer(stream, BODY_SIZE, &into->body_offset);
        size_t tail = into->lacks_body ? size + BODY_SIZE : size, end = size + step, got;
        if (!stream_read(stream, text + tail, end - tail, &got, &into->error))
            return false;
        size = tail + got;
        part->is_last = size < end;
        if (into->lacks_body && !part->is_last && (cut = find_safe_cut(text + tail, got)) > 0) {
            cut += tail;
            break;
        }
        if (!fetch_body(self, into))
            return false;
        into->too_long = size > MAX_ROW_SIZE && rows_whole_lines(text, MAX_ROW_SIZE + 1) == 0;
        if (into->too_long)
            return false;
        cut = part->is_last ? size : find_cut(text, size);
    }
    char *text = part->text.data;
    self->carry_size = size - cut;
    if (!copy_into(&self->carry, text + cut, size - cut, &into->error))
        return false;
    part->lacks_line_end = cut > 0 && !is_line_end(text[cut - 1]);
    if (part->lacks_line_end)
        text[cut++] = '\n';
    memset(text + cut, 0, ROWS_PADDING);
    part->size = cut;
    return true;
}

static slot *claim(pipeline *self) {
    pthread_mutex_lock(&self->lock);
    while (!self->stopping && (self->claimed - self->released == self->slot_count ||
                               self->long_size > LONG_CHUNKS_SIZE))
        pthread_cond_wait(&self->has_room, &self->lock);
    slot *claimed = self->stopping ? NULL : &self->slots[self->claimed++ % self->slot_count];
    pthread_mutex_unlock(&self->lock);
    return claimed;
}

static bool is_long(const chunk *part) {
    return part->size > LONG_CHUNK;
}

/* Reads and parses one chunk. False if none is left. */
static bool produce(pipeline *self) {
    pthread_mutex_lock(&self->reading);
    slot *own = self->ended ? NULL : claim(self);
    if (own) {
        own->failed = !read_chunk(self, own);
        self->ended = own->failed || own->part.is_last;
        pthread_mutex_lock(&self->lock);
        self->long_size += is_long(&own->part) ? own->part.size : 0;
        pthread_mutex_unlock(&self->lock);
    }
    pthread_mutex_unlock(&self->reading);
    if (!own)
        return false;
    own->failed =
        own->failed || !fetch_body(self, own) || !chunk_parse(&own->part, self->plan, &own->error);
    pthread_mutex_lock(&self->lock);
    own->is_ready = true;
    pthread_cond_signal(&self->has_chunk);
    pthread_mutex_unlock(&self->lock);
    return true;
}

static void work(void *argument) {
    while (produce(argument))
        continue;
}

/* With fewer threads than were wanted, or none, the work still gets done. */
static void start_threads(pipeline *self) {
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 2); /* each takes 64 MiB of addresses, which `ulimit -v` may not allow */
#endif
    while (self->thread_count < self->threads_wanted &&
           (self->workers[self->thread_count] = task_start(work, self)))
        self->thread_count++;
}

static void release(pipeline *self) {
    slot *done = &self->slots[self->released++ % self->slot_count];
    done->is_ready = false;
    if (is_long(&done->part)) {
        self->long_size -= done->part.size;
        free(done->part.text.data);
        done->part.text = (buffer){0};
    }
    pthread_cond_signal(&self->has_room);
}

static slot *take(pipeline *self) {
    /* The first chunk is parsed here, so that a small file starts no threads. */
    if (self->taken == 1 && self->threads_wanted > 1)
        start_threads(self);
    pthread_mutex_lock(&self->lock);
    if (self->taken > 0)
        release(self);
    slot *next = &self->slots[self->taken++ % self->slot_count];
    while (self->thread_count > 0 && !next->is_ready)
        pthread_cond_wait(&self->has_chunk, &self->lock);
    pthread_mutex_unlock(&self->lock);
    if (self->thread_count == 0)
        produce(self);
    return next;
}

/* Drops the parsed part of `joined`, and appends this text. */
static bool join(chunk *joined, const char *text, size_t size, failure *error) {
    size_t kept = joined->size - joined->parsed_size;
    if (!buffer_reserve(&joined->text, joined->size + size + ROWS_PADDING, 1, error))
        return false;
    char *start = joined->text.data;
    if (joined->parsed_size > 0)
        memmove(start, start + joined->parsed_size, kept);
    memcpy(start + kept, text, size + ROWS_PADDING);
    joined->size = kept + size;
    joined->parsed_size = joined->rows = joined->lines = joined->bad_rows = 0;
    joined->short_rows = 0;
    return true;
}

/* A row that stays open is tried again only when it has doubled, or the time would be quadratic. */
static bool continue_row(pipeline *self, const chunk *part, failure *error) {
    chunk *joined = &self->joined;
    if (!join(joined, part->text.data, part->size, error))
        return false;
    joined->is_last = part->is_last;
    joined->lacks_line_end = part->lacks_line_end;
    if (joined->size < 2 * self->tried_size && joined->size <= MAX_ROW_SIZE && !part->is_last)
        return true;
    bool ok = chunk_parse(joined, self->plan, error);
    self->tried_size = joined->size - joined->parsed_size;
    return ok;
}

bool pipeline_next(pipeline *self, chunk **next, uint64_t *first_line, failure *error) {
    slot *own = take(self);
    chunk *part = &own->part;
    if (own->too_long || self->tried_size > MAX_ROW_SIZE)
        return fail_long_row(error, stream_name(self->plan->text->stream), self->next_line);
    if (own->failed) {
        *error = own->error;
        return false;
    }
    if (self->tried_size > 0) {
        if (!continue_row(self, part, error))
            return false;
        part = &self->joined;
    } else if (part->parsed_size < part->size) {
        self->tried_size = part->size - part->parsed_size;
        if (!join(&self->joined, (char *)part->text.data + part->parsed_size, self->tried_size,
                  error))
            return false;
    }
    *next = part;
    *first_line = self->next_line;
    self->next_line += part->lines;
    return true;
}

bool pipeline_create(const chunk_plan *plan, uint32_t threads, pipeline **created, failure *error) {
    threads = threads ? threads : usable_cores();
    uint32_t most = plan->text->column_count < WIDE_TABLE ? MAX_THREADS : WIDE_THREADS;
    threads = threads < most ? threads : most;
    size_t slot_count = threads > 1 ? threads * SLOTS_PER_THREAD : 1;
    pipeline *self = malloc(sizeof *self);
    slot *slots = calloc(slot_count, sizeof *slots);
    if (!self || !slots) {
        free(self);
        free(slots);
        return fail_memory(error);
    }
    *self = (pipeline){.plan = plan,
                       .slots = slots,
                       .slot_count = slot_count,
                       .threads_wanted = threads,
                       .reading = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .has_room = PTHREAD_COND_INITIALIZER,
                       .has_chunk = PTHREAD_COND_INITIALIZER,
                       .next_line = plan->form->lines_before + 1};
    *created = self;
    return true;
}

void pipeline_destroy(pipeline *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    stream_cancel(self->plan->text->stream);
    for (uint32_t i = 0; i < self->thread_count; i++)
        task_withdraw(self->workers[i]);
    for (size_t i = 0; i < self->slot_count; i++)
        chunk_free(&self->slots[i].part, self->plan);
    free(self->slots);
    free(self->carry.data);
    chunk_free(&self->joined, self->plan);
    free(self);
}
