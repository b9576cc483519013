/* All that the device back end asks of a driver. Each driver is a folder that fills in one table.
 *
 * A function that fails sets the message, and makes nothing that would have to be released.
 * CLHIST_ERROR_MEMORY means that a smaller request might succeed. Any thread may call. Releasing
 * cannot fail, and work that is already in a queue keeps what it uses. */
#ifndef CLHIST_DEVICE_DRIVER_H
#define CLHIST_DEVICE_DRIVER_H

#include "core/rows.h"
#include "plan/tuning.h"

enum {
    MAX_DEVICES = 32,
    MAX_ARGUMENTS = 3 * MAX_COLUMNS + 24
};

/* Only the driver knows what these point to. Memory is what a kernel takes for a pointer, and what
 * a column on the device has for its base. */
typedef struct driver_memory driver_memory;
typedef struct driver_event driver_event;
typedef struct driver_program driver_program;
typedef struct driver_kernel driver_kernel;

typedef struct device_driver device_driver;

/* One device, as its driver holds it. */
typedef struct connection {
    const device_driver *driver;
    device_traits traits;
    void *native;
} connection;

/* Work runs in the order in which it was put here. */
typedef struct work_queue {
    const connection *link;
    void *native;
} work_queue;

typedef struct device_list {
    uint32_t count;
    clhist_device_info infos[MAX_DEVICES];
} device_list;

/* Host memory that the device can fetch on its own. */
typedef struct pinned_memory {
    char *host;
    void *native;
} pinned_memory;

typedef struct kernel_arguments {
    uint32_t count;
    void *values[MAX_ARGUMENTS];
    uint16_t sizes[MAX_ARGUMENTS];
} kernel_arguments;

struct device_driver {
    const char *name;
    memory_kind memory; /* of the columns that its kernels read */
    /* Another driver compiles for it. So its programs are always saved, and launching is tested. */
    bool borrows_compiler;

    /* The devices that can run the kernels, each card once. With no driver installed, none. A
     * driver whose callers bring its numbers has no `list`, `advise` or `adopt`. */
    clhist_status (*list)(device_list *found);
    /* Sets the message to why there is no such device and what to do. Kind 0 means any. */
    void (*advise)(clhist_device_kind kind);
    /* Both set the link's `native`, and its traits but for `tuned`. The first takes a number in the
     * list. The second takes the device of the caller's queue, which it keeps until released. */
    clhist_status (*connect)(connection *link, uint32_t number);
    clhist_status (*adopt)(connection *link, void *native_queue);
    void (*disconnect)(connection *link);

    clhist_status (*create_queue)(const connection *link, void **native);
    void (*release_queue)(const work_queue *queue);
    clhist_status (*finish)(const work_queue *queue);

    /* Submits the work so far, and gives an event for its end. */
    clhist_status (*mark)(const work_queue *queue, driver_event **done);
    /* The first holds back the queue's later work, and the second the calling thread. */
    clhist_status (*await)(const work_queue *queue, uint32_t count, driver_event *const *events);
    clhist_status (*wait)(const connection *link, driver_event *event);
    void (*release_event)(const connection *link, driver_event *event);

    /* With `contents`, kernels may only read the memory. It does not wait for the queue. */
    clhist_status (*allocate)(const work_queue *queue, uint64_t bytes, const void *contents,
                              driver_memory **memory);
    /* Lets kernels read host memory where it is. It is called only if the tuning has `zero_copy`,
     * and may refuse. */
    clhist_status (*wrap)(const connection *link, const void *host, uint64_t bytes,
                          driver_memory **memory);
    void (*release_memory)(const connection *link, driver_memory *memory);
    /* Checks that the caller's memory is this device's and holds these bytes. The message goes on
     * from a subject, as in "is not in an OpenCL buffer". */
    clhist_status (*check_extent)(const connection *link, const driver_memory *memory,
                                  extent bytes);
    /* Both may wait for the queue. */
    clhist_status (*pin)(const work_queue *queue, uint64_t bytes, pinned_memory *pinned);
    void (*unpin)(const work_queue *queue, pinned_memory *pinned);

    /* These three only enqueue. Clearing takes a multiple of 64 bytes. */
    clhist_status (*clear)(const work_queue *queue, driver_memory *memory, uint64_t bytes);
    clhist_status (*copy)(const work_queue *queue, driver_memory *from, uint64_t from_offset,
                          driver_memory *to, uint64_t to_offset, uint64_t bytes);
    clhist_status (*upload)(const work_queue *queue, const pinned_memory *from, driver_memory *to,
                            uint64_t bytes);
    /* These two wait. */
    clhist_status (*read)(const work_queue *queue, driver_memory *from, uint64_t offset,
                          uint64_t bytes, void *to);
    clhist_status (*write)(const work_queue *queue, driver_memory *to, uint64_t offset,
                           uint64_t bytes, const void *from);

    /* The source is OpenCL C 1.2, and the options are those of clBuildProgram(). */
    clhist_status (*build)(const connection *link, const char *source, const char *options,
                           driver_program **program);
    /* A built program as bytes, for the caller to free; and a program from such bytes. */
    clhist_status (*save)(const connection *link, driver_program *program, void **binary,
                          size_t *size);
    clhist_status (*load)(const connection *link, const void *binary, size_t size,
                          const char *options, driver_program **program);
    void (*release_program)(const connection *link, driver_program *program);

    /* Also gives the most work-items in a group that this kernel can have. One thread at a time
     * launches a kernel. */
    clhist_status (*create_kernel)(const connection *link, driver_program *program,
                                   const char *name, driver_kernel **kernel, uint64_t *most_group);
    void (*release_kernel)(const connection *link, driver_kernel *kernel);
    clhist_status (*launch)(const work_queue *queue, driver_kernel *kernel,
                            kernel_arguments *arguments, uint64_t groups, uint64_t group);
};

extern const device_driver opencl_driver, cuda_driver;

/* ON_QUEUE(finish, queue) and ON_LINK(wait, link, event) call the table of their first argument. */
#define FIRST_OF(first, ...) (first)
#define ON_LINK(function, ...) FIRST_OF(__VA_ARGS__, 0)->driver->function(__VA_ARGS__)
#define ON_QUEUE(function, ...) FIRST_OF(__VA_ARGS__, 0)->link->driver->function(__VA_ARGS__)

#endif
