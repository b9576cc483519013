/* Building programs, each once for a device, and calling their kernels. */
#ifndef CLHIST_DEVICE_PROGRAM_H
#define CLHIST_DEVICE_PROGRAM_H

#include "backend/device/device.h"
#include "plan/preamble.h"

/* The device keeps the program. Unless `may_build`, one that is not yet built is unsupported. */
clhist_status program_get(device *self, const recipe *wanted, bool may_build, cl_program *found);
void programs_release(struct program *list);

clhist_status kernel_create(cl_program built, const char *name, cl_kernel *kernel);

/* The local memory that a group may use. The first call runs a self-test if the tuning table
 * expects more than the device reports. */
uint64_t device_proven_local_bytes(device *self);

/* A kernel whose arguments are being set in order. Errors wait until it is run. */
typedef struct call {
    cl_kernel kernel;
    cl_uint next;
    cl_int code;
} call;

void pass_bytes(call *pending, const void *bytes, size_t size);
void pass_32(call *pending, uint64_t value);
void pass_64(call *pending, uint64_t value);
void pass_buffer(call *pending, cl_mem buffer);

/* BATCH_PARAMETERS in cl/columns.cl. */
void pass_rows(call *pending, const rows *batch);

clhist_status call_run(const call *pending, device *self, uint64_t groups, uint64_t group);

#endif
