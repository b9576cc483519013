#include "cli/describe/counter.h"

#include "cli/selftest/check/compare.h"

bool counter_create(counter *self, const survey_setting *setting, const clhist_axis_options *axis,
                    failure *error) {
    clhist_histogram_options wanted = {sizeof wanted, 1, .axis_options = axis};
    return library_ok(clhist_histogram_create(setting->context, &wanted, &self->histogram),
                      error) &&
           (!setting->check || reference_create(&self->serial, &wanted, error));
}

bool counter_fill(counter *self, clhist_column values, uint64_t rows,
                  const clhist_labels *dictionary, failure *error) {
    if (!self->histogram || rows == 0)
        return true;
    clhist_encoding encoding = {sizeof encoding, dictionary ? *dictionary : (clhist_labels){0}};
    clhist_batch batch = {sizeof batch, rows, &values, .encodings = dictionary ? &encoding : NULL};
    return library_ok(clhist_histogram_fill(self->histogram, &batch), error) &&
           (!self->serial.expected || reference_fill(&self->serial, &batch, error));
}

bool counter_finish(counter *self, const survey_setting *setting, const char *name,
                    failure *error) {
    const team *members = setting->members;
    return !self->histogram ||
           ((!setting->check || compare_histogram(self->histogram, &self->serial, &name, error)) &&
            (!members || members->gather(members->state, self->histogram, error)));
}

clhist_histogram *counter_take(counter *self) {
    clhist_histogram *taken = self->histogram;
    self->histogram = NULL;
    return taken;
}

void counter_free(counter *self) {
    clhist_histogram_destroy(self->histogram);
    reference_free(&self->serial);
    *self = (counter){0};
}
