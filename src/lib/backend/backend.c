#include "backend/backend.h"

#include "core/util.h"

void profile_add_name(clhist_profile *profile, const char *name) {
    append_text(profile->device, sizeof profile->device, "%s%s", profile->device[0] ? " + " : "",
                name);
}
