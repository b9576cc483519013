/* Finding and describing OpenCL devices. */
#ifndef CLHIST_OPENCL_DISCOVERY_H
#define CLHIST_OPENCL_DISCOVERY_H

#include "backend/device/driver.h"
#include "backend/device/opencl/loader.h"

typedef struct opencl_devices {
    device_list list;
    cl_device_id ids[MAX_DEVICES];
    uint64_t addresses[MAX_DEVICES];
    /* The last device that was left out for a flaw, unless that is NULL. */
    const char *flaw;
    clhist_device_info flawed;
} opencl_devices;

/* As `list` and `advise` in the driver's table. */
clhist_status opencl_discover(opencl_devices *found);
void opencl_advise(clhist_device_kind kind);

/* All but `tuned`. */
clhist_status opencl_describe(cl_device_id id, device_traits *traits);

/* Why the device cannot run the kernels, as in "has no compiler", or NULL. */
clhist_status opencl_find_flaw(cl_device_id id, const char **flaw);

/* A number for a card's place on the PCI bus, or 0 if its driver does not tell. */
uint64_t opencl_card_address(cl_device_id id);

#endif
