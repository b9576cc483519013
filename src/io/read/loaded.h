/* Large libraries are opened when they are first needed. mk/features.mk says why. */
#ifndef IO_READ_LOADED_H
#define IO_READ_LOADED_H

#include <dlfcn.h>

/* From where the build found it, or else from wherever the system has it. */
static inline void *loaded_open(const char *path, const char *soname) {
    void *library = dlopen(path, RTLD_LAZY);
    return library ? library : dlopen(soname, RTLD_LAZY);
}

/* For a list of functions, LIST(X). `struct {LIST(LOADED_MEMBER)}` has a pointer to each, and
 * `library LIST(LOADED_FIND)` is whether all were found and put in `*functions`. A header may
 * rename functions, so quoting takes two steps. */
#define LOADED_MEMBER(name) __typeof__(name) *(name);
#define LOADED_QUOTE(name) #name
#define LOADED_FIND(name) &&(*(void **)&functions->name = dlsym(library, LOADED_QUOTE(name)))

#endif
