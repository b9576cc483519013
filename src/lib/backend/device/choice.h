/* The numbered devices, which are OpenCL's, and choosing among them by name. */
#ifndef CLHIST_DEVICE_CHOICE_H
#define CLHIST_DEVICE_CHOICE_H

#include "backend/device/driver.h"

/* With no loader or no platform, the list is empty. */
clhist_status list_devices(device_list *found);
clhist_status check_device_number(const device_list *found, uint32_t number);

typedef struct device_choice {
    uint32_t count;
    uint32_t numbers[MAX_DEVICES];
} device_choice;

/* `name` is as in clhist_context_options. "auto" is a GPU if there is one, else any device. */
clhist_status select_devices(const char *name, device_choice *choice);

/* Sets the message to why there is no such device and what to do. Kind 0 means any. */
void advise_on_missing_device(clhist_device_kind kind);

#endif
