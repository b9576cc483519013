/* Memory on a device, which grows as needed. */
#ifndef CLHIST_DEVICE_BUFFER_H
#define CLHIST_DEVICE_BUFFER_H

#include "backend/device/driver.h"

/* Zeroed, it is empty. */
typedef struct device_buffer {
    driver_memory *memory;
    uint64_t bytes;
} device_buffer;

/* The contents are lost if it has to grow. CLHIST_ERROR_MEMORY if the device has no room. */
clhist_status buffer_reserve(const work_queue *queue, device_buffer *buffer, uint64_t bytes);

/* A buffer for kernels to read. Making it does not wait for the queue. */
clhist_status buffer_copy_of(const work_queue *queue, device_buffer *buffer, const void *from,
                             uint64_t bytes);
void buffer_free(const work_queue *queue, device_buffer *buffer);

/* Only enqueues. `bytes` is rounded up to 64, as reserved buffers are. */
clhist_status buffer_clear(const work_queue *queue, const device_buffer *buffer, uint64_t bytes);

/* Waits for the queue. */
clhist_status buffer_read(const work_queue *queue, const device_buffer *buffer, uint64_t offset,
                          uint64_t bytes, void *to);

#endif
