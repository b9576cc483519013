/* What in the state of this process would make a driver hang or end it. */
#ifndef CLHIST_DEVICE_PROCESS_H
#define CLHIST_DEVICE_PROCESS_H

#include "plan/tuning.h"

/* A driver calls this once, when it has loaded its library. */
void drivers_note_start(void);
bool drivers_have_started(void);

/* True in a child of fork() whose parent had started a driver, where any call to it may hang. */
bool drivers_were_forked(void);
clhist_status drivers_check_fork(void);

/* Drivers abort when they run out of address space, and PoCL also when the disk of its cache is
 * full. These fail if they foresee that, and start no driver. */
clhist_status drivers_check_room_to_start(void);
clhist_status drivers_check_room_to_build(const device_traits *traits);

#endif
