/* clhist: exact histograms, on the host or any OpenCL device.
 *
 * Conventions
 * - A call that can fail returns a status; clhist_last_error() then explains it. The library never
 *   prints, exits or aborts. A failed call sets the handle or event that it would give to NULL.
 * - A struct whose first member is `size` may grow. Zero it, set `size` to its sizeof, and set what
 *   you need: zero means default. The other structs never change.
 * - A context may be shared by threads. A histogram belongs to one thread at a time.
 * - A NULL context means serial C on the host, with no OpenCL.
 *
 * clhist_cl.h and clhist_cuda.h add the calls for samples that are already on a device, and
 * clhist_io.h those for files.
 */
#ifndef CLHIST_H
#define CLHIST_H

#define CLHIST_VERSION "0.2.0"

#include "clhist/axes.h"
#include "clhist/context.h"
#include "clhist/histogram.h"
#include "clhist/quantiles.h"
#include "clhist/results.h"
#include "clhist/samples.h"
#include "clhist/status.h"
#include "clhist/summary.h"

#endif
