#ifndef CLHIST_CONTEXT_H
#define CLHIST_CONTEXT_H
#include "status.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef enum clhist_device_kind {
    CLHIST_DEVICE_CPU = 1,
    CLHIST_DEVICE_GPU,
    CLHIST_DEVICE_OTHER
} clhist_device_kind;
typedef struct clhist_device_info {
    size_t size;
    clhist_device_kind kind;
    char name[128];
    char platform[128];
    char driver[128];
    uint32_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_bytes;
    bool has_fp64;
    bool has_atomics64;
    bool has_subnormals;
    bool shares_host_memory;
} clhist_device_info;
CLHIST_API clhist_status clhist_device_count(uint32_t *count);
CLHIST_API clhist_status clhist_device_describe(uint32_t index, clhist_device_info *info);
CLHIST_API const char *clhist_device_advice(clhist_device_kind kind);
CLHIST_API const char *clhist_method_name(uint32_t index);
CLHIST_API const char *clhist_method_summary(uint32_t index);
typedef struct clhist_context clhist_context;
typedef struct clhist_context_options {
    size_t size;
    const char *device;
    bool require_opencl;
    bool profile;
    uint32_t threads;
    uint64_t expected_rows;
    void (*on_build)(void *state, const char *device_name, bool is_done);
    void *on_build_state;
} clhist_context_options;
CLHIST_API clhist_status clhist_context_create(const clhist_context_options *options,
                                               clhist_context **context);
CLHIST_API void clhist_context_destroy(clhist_context *context);
CLHIST_API uint32_t clhist_context_device_count(clhist_context *context);
CLHIST_API clhist_status clhist_context_describe_device(clhist_context *context, uint32_t index,
                                                        clhist_device_info *info);
CLHIST_API const char *clhist_context_notice(clhist_context *context);
#ifdef __cplusplus
}
#endif
#endif
