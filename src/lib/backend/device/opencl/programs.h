/* The part of OpenCL's table that deals with programs and kernels. */
#ifndef CLHIST_OPENCL_PROGRAMS_H
#define CLHIST_OPENCL_PROGRAMS_H

#include "backend/device/driver.h"
#include "backend/device/opencl/loader.h"

/* The `native` of a connection. */
typedef struct opencl_device {
    cl_device_id id;
    cl_context context;
} opencl_device;

static inline const opencl_device *opencl_device_of(const connection *link) {
    return link->native;
}

clhist_status opencl_build(const connection *link, const char *source, const char *options,
                           driver_program **program);
clhist_status opencl_save(const connection *link, driver_program *program, void **binary,
                          size_t *size);
clhist_status opencl_load_binary(const connection *link, const void *binary, size_t size,
                                 const char *options, driver_program **program);
void opencl_release_program(const connection *link, driver_program *program);

clhist_status opencl_create_kernel(const connection *link, driver_program *program,
                                   const char *name, driver_kernel **kernel, uint64_t *most_group);
void opencl_release_kernel(const connection *link, driver_kernel *kernel);
clhist_status opencl_launch(const work_queue *queue, driver_kernel *kernel,
                            kernel_arguments *arguments, uint64_t groups, uint64_t group);

#endif
