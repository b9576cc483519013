#include "backend/device/cuda/loader.h"

#include <dlfcn.h>
#include <pthread.h>

#include "backend/device/process.h"
#include "core/error.h"

cuda_calls cu;

static const char *obstacle = "is not installed";

static void load_once(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return;
    bool is_whole = true;
#define FIND_CALL(name, ending, ...)                                                               \
    is_whole &= (*(void **)&cu.name = dlsym(library, "cu" #name #ending)) != NULL;
    FOR_CUDA_CALLS(FIND_CALL)
#undef FIND_CALL
    obstacle = is_whole ? NULL : "is older than CUDA 11";
    drivers_note_start();
}

clhist_status cuda_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(drivers_check_fork());
    pthread_once(&once, load_once);
    if (obstacle)
        return FAIL(CLHIST_ERROR_NO_DEVICE,
                    "CUDA memory needs NVIDIA's driver, and libcuda.so.1 %s; install the driver, "
                    "or copy the samples to the host",
                    obstacle);
    int code = cu.Init(0);
    if (code == CUDA_NO_DEVICE)
        return FAIL(CLHIST_ERROR_NO_DEVICE,
                    "NVIDIA's driver finds no GPU; see nvidia-smi and CUDA_VISIBLE_DEVICES");
    return cuda_status(code, "cuInit");
}

void cuda_explain(int code, const char *call) {
    const char *name = NULL;
    cu.GetErrorName(code, &name);
    set_message("%s failed with %s (%d)", call, name ? name : "a CUDA error", code);
}
