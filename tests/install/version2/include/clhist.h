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
