#include "backend/device/cache/costs.h"

#include <math.h>
#include <stdlib.h>

#include "backend/device/process.h"
#include "backend/device/program/sources.h"
#include "core/util.h"

typedef struct cost_note {
    cache_key device;
    double start_seconds, open_seconds;
    double fresh_build_seconds, cached_build_seconds;
} cost_note;

/* The slow end of what NVIDIA's driver and PoCL were seen to take. */
static const cost_note GPU_DEFAULTS = {{{0}}, 0.2, 0.5, 1.8, 0.1};
static const cost_note CPU_DEFAULTS = {{{0}}, 0.05, 0.05, 8, 0.1};

/* That the first listing of devices took in this process. */
static _Atomic double start_seconds;

/* ---- Jobs ---- */

/* Other kernels or settings make other programs. */
static cache_key begin_key(const char *subject) {
    cache_key key = {{0}};
    key_add_text(&key, subject);
    key_add_text(&key, getenv("CLHIST_TUNE"));
    return key;
}

static cache_key begin_job(const char *subject, const rows *batch) {
    cache_key job = begin_key(subject);
    key_add_number(&job, embedded_kernels_checksum);
    for (int c = 0; batch && c < MAX_COLUMNS; c++)
        key_add_number(&job, 2 * batch->columns[c].type + column_is_counter(&batch->columns[c]));
    return job;
}

cache_key job_of_fill(const schema *shape, const rows *batch) {
    cache_key job = begin_job("fill", batch);
    const uint64_t facts[] = {shape->statistic, shape->variance,
                              shape->exact,     shape->flow,
                              shape->sparse,    shape->sparse ? 0 : bit_length(shape->cells)};
    key_add_bytes(&job, facts, sizeof facts);
    for (uint32_t a = 0; a < shape->rank; a++)
        key_add_number(&job, axis_is_even(&shape->axes[a]));
    return job;
}

cache_key job_of_range(const rows *batch) {
    return begin_job("range", batch);
}

cache_key job_of_reduction(clhist_type type) {
    cache_key job = begin_job("reduction", NULL);
    key_add_number(&job, type);
    return job;
}

/* The entry whose presence says that the device has built the job's program. */
static cache_key key_of_built_job(cache_key device, cache_key job) {
    key_add_bytes(&job, &device, sizeof device);
    return job;
}

/* ---- Notes ---- */

cache_key key_of_device(const connection *link) {
    const clhist_device_info *info = &link->traits.info;
    const char *const words[] = {link->driver->name, info->platform, info->name, info->driver};
    cache_key key = {{0}};
    for (size_t w = 0; w < COUNT_OF(words); w++)
        key_add_text(&key, words[w]);
    return key;
}

static cache_key key_of_note(const device_driver *driver, clhist_device_kind kind) {
    cache_key key = begin_key("costs");
    key_add_text(&key, driver->name);
    key_add_number(&key, kind);
    return key;
}

/* A time that is 0 has not been measured. */
static cost_note read_note(cache_key key) {
    cost_note note = {0};
    size_t size;
    void *bytes = cache_read(key, &size);
    if (bytes && size == sizeof note)
        memcpy(&note, bytes, size);
    free(bytes);
    return note;
}

device_costs foresee_costs(clhist_device_kind kind, cache_key job) {
    const cost_note *usual = kind == CLHIST_DEVICE_GPU ? &GPU_DEFAULTS : &CPU_DEFAULTS;
    cost_note note = read_note(key_of_note(&opencl_driver, kind));
#define NOTED(time) (note.time > 0 ? note.time : usual->time)
    return (device_costs){NOTED(open_seconds) + (drivers_have_started() ? 0 : NOTED(start_seconds)),
                          cache_has(key_of_built_job(note.device, job))
                              ? NOTED(cached_build_seconds)
                              : NOTED(fresh_build_seconds)};
#undef NOTED
}

/* Moves half way, so that one odd run does not decide. False if it is near enough already. */
static bool blend(double *noted, double seconds) {
    if (fabs(seconds - *noted) <= MAX(*noted / 4, *noted > 0 ? 0.005 : 0))
        return false;
    *noted = *noted > 0 ? (*noted + seconds) / 2 : seconds;
    return true;
}

/* Another device, or a new driver, starts afresh. */
static cost_note note_for(const connection *link, cache_key *key) {
    cache_key device = key_of_device(link);
    *key = key_of_note(link->driver, link->traits.info.kind);
    cost_note note = read_note(*key);
    return memcmp(&note.device, &device, sizeof device) == 0 ? note : (cost_note){device};
}

void note_start(double seconds) {
    start_seconds = seconds;
}

void note_opening(const connection *link, double seconds) {
    cache_key key;
    cost_note note = note_for(link, &key);
    bool is_news = blend(&note.open_seconds, seconds);
    is_news |= start_seconds > 0 && blend(&note.start_seconds, start_seconds);
    if (is_news)
        cache_write(key, &note, sizeof note);
}

void note_build(const connection *link, cache_key job, bool was_cached, double seconds) {
    cache_key key;
    cost_note note = note_for(link, &key);
    if (blend(was_cached ? &note.cached_build_seconds : &note.fresh_build_seconds, seconds))
        cache_write(key, &note, sizeof note);
    cache_key built = key_of_built_job(note.device, job);
    if (!cache_has(built))
        cache_write(built, "", 0);
}
