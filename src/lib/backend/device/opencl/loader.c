#include "backend/device/opencl/loader.h"

#include <dlfcn.h>
#include <pthread.h>

#include "backend/device/process.h"
#include "core/error.h"

opencl_calls cl;

static enum {
    UNTRIED,
    NO_LOADER,
    OLD_LOADER,
    LOADED
} state;

static bool find_calls(void *library) {
    bool is_whole = true;
#define FIND_CALL(name) is_whole &= (*(void **)&cl.name = dlsym(library, "cl" #name)) != NULL;
    FOR_OPENCL_CALLS(FIND_CALL)
#undef FIND_CALL
    return is_whole;
}

static void load_once(void) {
    /* An OpenCL that the program links or preloads comes first: its queues belong to that one. */
    bool is_whole = find_calls(RTLD_DEFAULT);
    if (!is_whole) {
        void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
        if (!loader)
            loader = dlopen("libOpenCL.so", RTLD_NOW);
        if (!loader) {
            state = NO_LOADER;
            return;
        }
        is_whole = find_calls(loader);
    }
    drivers_note_start();
    state = is_whole ? LOADED : OLD_LOADER;
}

clhist_status opencl_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(drivers_check_fork());
    TRY(drivers_check_room_to_start());
    pthread_once(&once, load_once);
    if (state == LOADED)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_NO_DEVICE,
                "the OpenCL loader libOpenCL.so.1 is %s; install ocl-icd-libopencl1, and "
                "pocl-opencl-icd or your GPU's driver",
                state == NO_LOADER ? "not installed" : "older than OpenCL 1.2");
}

static const char *code_name(cl_int code) {
#define NAME_CODE(name)                                                                            \
    case name:                                                                                     \
        return #name;
    switch (code) {
        NAME_CODE(CL_DEVICE_NOT_AVAILABLE)
        NAME_CODE(CL_COMPILER_NOT_AVAILABLE)
        NAME_CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        NAME_CODE(CL_OUT_OF_RESOURCES)
        NAME_CODE(CL_OUT_OF_HOST_MEMORY)
        NAME_CODE(CL_BUILD_PROGRAM_FAILURE)
        NAME_CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        NAME_CODE(CL_INVALID_VALUE)
        NAME_CODE(CL_INVALID_CONTEXT)
        NAME_CODE(CL_INVALID_COMMAND_QUEUE)
        NAME_CODE(CL_INVALID_MEM_OBJECT)
        NAME_CODE(CL_INVALID_WORK_GROUP_SIZE)
        NAME_CODE(CL_INVALID_EVENT_WAIT_LIST)
        NAME_CODE(CL_INVALID_BUFFER_SIZE)
    default:
        return "an OpenCL error";
    }
#undef NAME_CODE
}

void opencl_explain(cl_int code, const char *call) {
    set_message("%s failed with %s (%d)", call, code_name(code), code);
}
