#ifndef CLHIST_PLAN_PLAN_H
#define CLHIST_PLAN_PLAN_H
#include "clhist.h"
typedef struct strategy {
    const char *name, *summary;
} strategy;
enum {
    STRATEGY_COUNT = 9
};
extern const strategy strategies[STRATEGY_COUNT];
clhist_status strategy_named(const char *name, const strategy **found);
#endif
