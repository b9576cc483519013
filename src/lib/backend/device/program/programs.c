#include "backend/device/program/programs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/device/cache/costs.h"
#include "backend/device/process.h"
#include "backend/device/program/sources.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"

typedef struct program {
    struct program *next;
    driver_program *built;
    bool has_passed;
    program_spec spec;
} program;

void programs_init(program_set *set, const connection *link) {
    *set = (program_set){.link = link};
    pthread_mutex_init(&set->lock, NULL);
}

void programs_free(program_set *set) {
    while (set->programs) {
        program *first = set->programs;
        set->programs = first->next;
        ON_LINK(release_program, set->link, first->built);
        free(first);
    }
    pthread_mutex_destroy(&set->lock);
}

/* ---- Kernels ---- */

void kernels_release(const connection *link, kernel_set *made) {
    for (int k = 0; k < MAX_KERNELS; k++) {
        if (made->kernels[k])
            ON_LINK(release_kernel, link, made->kernels[k]);
        made->kernels[k] = NULL;
    }
}

static clhist_status create_and_test(const connection *link, program *from,
                                     const kernel_request *request, kernel_set *made) {
    const kernel_spec *wanted = request->spec.kernels;
    for (int k = 0; k < MAX_KERNELS && wanted[k].name; k++) {
        uint64_t most;
        TRY(ON_LINK(create_kernel, link, from->built, wanted[k].name, &made->kernels[k], &most));
        if (wanted[k].group > MAX(most, 1)) {
            made->smaller_group = power_of_two_below(MAX(most, 1));
            return CLHIST_OK;
        }
    }
    if (!from->has_passed && request->test && link->traits.tuned.self_test)
        TRY(request->test(request->state, made));
    from->has_passed = true;
    return CLHIST_OK;
}

/* ---- Building ---- */

/* For studying a program, or for a report to a driver's makers. */
static void save_source(const char *source) {
    static _Atomic unsigned saved;
    const char *folder = secure_getenv("CLHIST_SAVE_KERNELS");
    char path[PATH_MAX];
    if (!folder || !*folder)
        return;
    snprintf(path, sizeof path, "%s/program-%u.cl", folder, saved++);
    FILE *file = fopen(path, "we");
    if (file) {
        fputs(source, file);
        fclose(file);
    }
}

static cache_key key_of_program(const connection *link, const char *source, const char *options) {
    cache_key key = key_of_device(link);
    key_add_text(&key, options);
    key_add_text(&key, source);
    return key;
}

/* A binary that does not load or pass is passed over, and then replaced. */
static bool load_and_test(const connection *link, cache_key key, program *added,
                          const kernel_request *request, kernel_set *made) {
    size_t size;
    void *binary = cache_read(key, &size);
    if (binary && size)
        ON_LINK(load, link, binary, size, added->spec.options, &added->built);
    free(binary);
    if (added->built && create_and_test(link, added, request, made) != CLHIST_OK) {
        kernels_release(link, made);
        ON_LINK(release_program, link, added->built);
        added->built = NULL;
    }
    return added->built;
}

static clhist_status build_and_test(const connection *link, const char *source, program *added,
                                    const kernel_request *request, kernel_set *made) {
    TRY(ON_LINK(build, link, source, added->spec.options, &added->built));
    return create_and_test(link, added, request, made);
}

/* If the driver has a cache of its own, the entry only says that the program is in it. */
static void put_in_cache(const connection *link, cache_key key, const program *added) {
    void *binary;
    size_t size;
    if (link->traits.tuned.driver_caches) {
        cache_write(key, "", 0);
    } else if (ON_LINK(save, link, added->built, &binary, &size) == CLHIST_OK) {
        cache_write(key, binary, size);
        free(binary);
    }
}

static void call_hook(const program_set *set, bool is_done) {
    if (set->hook.call)
        set->hook.call(set->hook.state, set->link->traits.info.name, is_done);
}

/* Some drivers do most of a build at the first launch, so the test counts as a part of it. */
static clhist_status load_or_build(const program_set *set, program *added, const char *source,
                                   const kernel_request *request, kernel_set *made) {
    static const cache_key no_job;
    const connection *link = set->link;
    double start = seconds_now();
    cache_key key = key_of_program(link, source, added->spec.options);
    bool is_cached = link->traits.tuned.driver_caches
                         ? cache_has(key)
                         : load_and_test(link, key, added, request, made);
    if (!added->built) {
        if (!is_cached)
            call_hook(set, false);
        clhist_status status = build_and_test(link, source, added, request, made);
        if (!is_cached)
            call_hook(set, true);
        TRY(status);
    }
    if (!is_cached)
        put_in_cache(link, key, added);
    if (memcmp(&request->job, &no_job, sizeof no_job) != 0)
        note_build(link, request->job, is_cached, seconds_now() - start);
    return CLHIST_OK;
}

static clhist_status add_program(program_set *set, const kernel_request *request,
                                 kernel_set *made) {
    char *source;
    TRY(drivers_check_room_to_build(&set->link->traits));
    TRY(assemble_source(&request->spec, &source));
    save_source(source);
    program *added = malloc(sizeof *added);
    clhist_status status = added ? CLHIST_OK : OUT_OF_MEMORY("a program");
    if (added) {
        *added = (program){.next = set->programs, .spec = request->spec};
        status = load_or_build(set, added, source, request, made);
    }
    if (added && added->built)
        set->programs = added;
    else
        free(added);
    free(source);
    return status;
}

static program *find_program(const program_set *set, const program_spec *spec) {
    program *each = set->programs;
    while (each && (strcmp(each->spec.files, spec->files) != 0 ||
                    strcmp(each->spec.preamble, spec->preamble) != 0))
        each = each->next;
    return each;
}

clhist_status kernels_create(program_set *set, const kernel_request *request, kernel_set *made) {
    *made = (kernel_set){0};
    pthread_mutex_lock(&set->lock);
    program *found = find_program(set, &request->spec);
    clhist_status status =
        found ? create_and_test(set->link, found, request, made)
        : request->may_build
            ? add_program(set, request, made)
            : FAIL(CLHIST_ERROR_UNSUPPORTED, "the work is too small to build a program for");
    pthread_mutex_unlock(&set->lock);
    if (status != CLHIST_OK || made->smaller_group)
        kernels_release(set->link, made);
    return status;
}
