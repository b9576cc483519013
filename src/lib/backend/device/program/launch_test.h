/* For a driver that launches what another compiled: a test of all that the two must agree on. */
#ifndef CLHIST_DEVICE_LAUNCH_TEST_H
#define CLHIST_DEVICE_LAUNCH_TEST_H

#include "backend/device/program/programs.h"

/* The numbers of work-items and groups, arguments of each size, and local memory. */
clhist_status test_launching(program_set *programs, const work_queue *queue);

#endif
