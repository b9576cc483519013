/* Finding OpenCL devices, describing them, and choosing among them by name. */
#ifndef CLHIST_DEVICE_DISCOVERY_H
#define CLHIST_DEVICE_DISCOVERY_H

#include "backend/device/opencl.h"
#include "plan/tuning.h"

enum {
    MAX_DEVICES = 32
};

typedef struct device_list {
    uint32_t count;
    cl_device_id ids[MAX_DEVICES];
} device_list;

/* With no loader or no platform, the list is empty. */
clhist_status discover_devices(device_list *found);
clhist_status check_device_number(const device_list *found, uint32_t number);

/* All but `tuned`. */
clhist_status describe_device(cl_device_id id, device_traits *traits);

typedef struct device_choice {
    uint32_t count;
    uint32_t numbers[MAX_DEVICES];
} device_choice;

/* `name` is as in clhist_context_options. "auto" is a GPU if there is one, else any device. */
clhist_status select_devices(const char *name, device_choice *choice);

/* Sets the message to why there is no such device and what to do. Kind 0 means any. */
void advise_on_missing_device(clhist_device_kind kind);

/* True if listing the platforms is yet to wake a GPU's driver, which is slow. */
bool gpu_driver_will_load(void);

#endif
