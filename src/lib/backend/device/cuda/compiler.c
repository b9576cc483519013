#include "backend/device/cuda/compiler.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/device/driver.h"
#include "backend/device/process.h"
#include "core/error.h"
#include "system/clock.h"
#include "system/threads.h"

static const double IDLE_SECONDS = 2;

/* OpenCL reads these from %envreg registers, which a launch by CUDA does not set. */
static const char IDS_FROM_CUDA[] =
    "#define CUDA_ID(name) ({ uint id_; __asm__(\"mov.u32 %0, %%\" name \";\" : \"=r\"(id_)); "
    "(size_t)id_; })\n"
    "#define get_group_id(d) CUDA_ID(\"ctaid.x\")\n"
    "#define get_num_groups(d) CUDA_ID(\"nctaid.x\")\n"
    "#define get_global_id(d) (get_group_id(0) * get_local_size(0) + get_local_id(0))\n"
    "#define get_global_size(d) (get_num_groups(0) * get_local_size(0))\n"
    "#line 1\n";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards all below */
static connection opencl = {&opencl_driver};
static double last_used;
static bool is_watched, is_exiting;

/* ---- Closing ---- */

static void disconnect(void) {
    if (opencl.native && !is_exiting)
        ON_LINK(disconnect, &opencl);
}

void compiler_close(void) {
    pthread_mutex_lock(&lock);
    disconnect();
    pthread_mutex_unlock(&lock);
}

static void close_when_idle(void *nothing) {
    (void)nothing;
    for (bool is_open = true; is_open;) {
        sleep(1);
        pthread_mutex_lock(&lock);
        is_open = is_watched = seconds_now() - last_used < IDLE_SECONDS;
        if (!is_open)
            disconnect();
        pthread_mutex_unlock(&lock);
    }
}

/* Keeps that thread out of a driver that is being taken down. */
static void note_exit(void) {
    if (drivers_were_forked())
        return;
    pthread_mutex_lock(&lock);
    is_exiting = true;
    pthread_mutex_unlock(&lock);
}

static void close_later(void) {
    static task *watcher;
    static bool is_exit_noted;
    last_used = seconds_now();
    is_exit_noted = is_exit_noted || atexit(note_exit) == 0;
    if (is_exit_noted && !is_watched) {
        task_wait(watcher);
        watcher = task_start(close_when_idle, NULL);
        is_watched = watcher;
    }
    if (!is_watched)
        disconnect();
}

/* ---- Compiling ---- */

static clhist_status connect_to(const char *gpu_name) {
    if (opencl.native && strcmp(opencl.traits.info.name, gpu_name) == 0)
        return CLHIST_OK;
    disconnect();
    device_list found;
    TRY(opencl_driver.list(&found));
    for (uint32_t d = 0; d < found.count; d++)
        if (strstr(found.infos[d].platform, "NVIDIA") && !strcmp(found.infos[d].name, gpu_name))
            return ON_LINK(connect, &opencl, d);
    opencl_driver.advise(CLHIST_DEVICE_GPU);
    return FAIL(CLHIST_ERROR_NO_DEVICE,
                "kernels for CUDA memory are compiled by NVIDIA's OpenCL, which does not list the "
                "%s: %s",
                gpu_name, clhist_last_error());
}

static clhist_status build_binary(const char *source, const char *options, void **binary,
                                  size_t *size) {
    size_t length = sizeof IDS_FROM_CUDA + strlen(source);
    char *whole = malloc(length);
    if (!whole)
        return OUT_OF_MEMORY("the kernels' source");
    snprintf(whole, length, "%s%s", IDS_FROM_CUDA, source);
    driver_program *program;
    clhist_status status = ON_LINK(build, &opencl, whole, options, &program);
    free(whole);
    TRY(status);
    status = ON_LINK(save, &opencl, program, binary, size);
    ON_LINK(release_program, &opencl, program);
    return status;
}

static clhist_status check_ptx(const char *gpu_name, const char *text) {
    const char *flaw = !strstr(text, ".entry") ? "something other than PTX"
                       : strstr(text, "%envreg")
                           ? "PTX that reads registers which CUDA does not set"
                           : NULL;
    if (!flaw)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "NVIDIA's OpenCL compiled the kernels for the %s to %s; copy the samples to the "
                "host, and report the driver's version",
                gpu_name, flaw);
}

clhist_status compile_to_ptx(const char *gpu_name, const char *source, const char *options,
                             char **ptx) {
    void *binary = NULL;
    size_t size = 0;
    pthread_mutex_lock(&lock);
    clhist_status status = connect_to(gpu_name);
    if (status == CLHIST_OK) {
        status = build_binary(source, options, &binary, &size);
        close_later();
    }
    pthread_mutex_unlock(&lock);
    TRY(status);
    char *text = realloc(binary, size + 1);
    if (!text) {
        free(binary);
        return OUT_OF_MEMORY("a program's binary");
    }
    text[size] = '\0';
    status = check_ptx(gpu_name, text);
    if (status == CLHIST_OK)
        *ptx = text;
    else
        free(text);
    return status;
}
