#include "backend/device/device.h"

#include <stdlib.h>

#include "backend/device/cache/costs.h"
#include "backend/device/process.h"
#include "backend/device/program/launch_test.h"
#include "backend/device/program/local_memory.h"
#include "core/error.h"
#include "system/clock.h"
#include "system/resources.h"

/* Without the caller's queue, the device is the one with this number. */
static clhist_status connect_device(device *self, uint32_t number, void *native_queue) {
    connection *link = &self->link;
    if (native_queue) {
        TRY(ON_LINK(adopt, link, native_queue));
        self->queue.native = native_queue;
    } else {
        double start = seconds_now();
        TRY(ON_LINK(connect, link, number));
        TRY(ON_LINK(create_queue, link, &self->queue.native));
        note_opening(link, seconds_now() - start);
    }
    TRY(tune_device(&link->traits, getenv("CLHIST_TUNE")));
    if (!link->driver->borrows_compiler)
        return CLHIST_OK;
    link->traits.tuned.driver_caches = false;
    return test_launching(&self->programs, &self->queue);
}

static clhist_status open_device(const device_driver *driver, uint32_t number, void *native_queue,
                                 const clhist_context_options *options, device **opened) {
    TRY(drivers_check_fork());
    device *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY("a device");
    self->link.driver = driver;
    self->queue.link = &self->link;
    self->profile = options->profile;
    programs_init(&self->programs, &self->link);
    staging_init(&self->uploads, &self->link, options->threads ? options->threads : usable_cores(),
                 options->profile);
    pthread_mutex_init(&self->summary_lock, NULL);
    pthread_mutex_init(&self->spare_lock, NULL);
    clhist_status status = connect_device(self, number, native_queue);
    if (status == CLHIST_OK)
        *opened = self;
    else
        device_close(self);
    return status;
}

clhist_status device_open(const device_driver *driver, uint32_t number,
                          const clhist_context_options *options, device **opened) {
    return open_device(driver, number, NULL, options, opened);
}

clhist_status device_open_on_queue(const device_driver *driver, void *native_queue,
                                   const clhist_context_options *options, device **opened) {
    REQUIRE(native_queue, "`queue` is NULL");
    return open_device(driver, 0, native_queue, options, opened);
}

void device_close(device *self) {
    /* After fork() the driver's threads are gone, and releasing anything could wait for them. */
    if (drivers_were_forked())
        return;
    staging_free(&self->uploads);
    buffer_free(&self->queue, &self->summaries);
    buffer_free(&self->queue, &self->spare);
    programs_free(&self->programs);
    if (self->queue.native)
        ON_QUEUE(release_queue, &self->queue);
    if (self->link.native)
        ON_LINK(disconnect, &self->link);
    pthread_mutex_destroy(&self->summary_lock);
    pthread_mutex_destroy(&self->spare_lock);
    free(self);
}

uint64_t device_proven_local_bytes(device *self) {
    /* Threads that meet here only repeat the test. */
    if (!self->proven_local_bytes)
        self->proven_local_bytes = prove_local_bytes(&self->programs);
    return self->proven_local_bytes;
}

static clhist_status check_column(const connection *link, const column *source, uint64_t count) {
    REQUIRE(source->memory == link->driver->memory, "is not in %s memory", link->driver->name);
    return ON_LINK(check_extent, link, source->base, column_extent(source, count));
}

clhist_status device_check_rows(const device *self, const rows *batch) {
    for (int c = 0; c < MAX_COLUMNS && batch->count; c++)
        if (column_has_memory(&batch->columns[c]) &&
            check_column(&self->link, &batch->columns[c], batch->count) != CLHIST_OK)
            return blame_column(c);
    if (batch->count == 0 || batch->across.count == 0)
        return CLHIST_OK;
    column last = batch->columns[COLUMN_WEIGHT];
    last.offset += (int64_t)(batch->across.count - 1) * batch->across.stride;
    if (check_column(&self->link, &last, batch->count) != CLHIST_OK)
        return blame_column(COLUMN_WEIGHT);
    return CLHIST_OK;
}
