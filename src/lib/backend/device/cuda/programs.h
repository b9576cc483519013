/* The part of CUDA's table that deals with programs and kernels. A program's binary is its PTX. */
#ifndef CLHIST_CUDA_PROGRAMS_H
#define CLHIST_CUDA_PROGRAMS_H

#include "backend/device/cuda/gpu.h"

clhist_status cuda_build(const connection *link, const char *source, const char *options,
                         driver_program **program);
clhist_status cuda_save(const connection *link, driver_program *program, void **binary,
                        size_t *size);
clhist_status cuda_load_binary(const connection *link, const void *binary, size_t size,
                               const char *options, driver_program **program);
void cuda_release_program(const connection *link, driver_program *program);

clhist_status cuda_create_kernel(const connection *link, driver_program *program, const char *name,
                                 driver_kernel **kernel, uint64_t *most_group);
void cuda_release_kernel(const connection *link, driver_kernel *kernel);
clhist_status cuda_launch(const work_queue *queue, driver_kernel *kernel,
                          kernel_arguments *arguments, uint64_t groups, uint64_t group);

#endif
