#include "io/read/formats/netcdf/extent.h"

#include "io/bytes/file_view.h"
#include "io/read/bounds.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    MAX_HEADER_SIZE = 16 << 20,
    MAX_LIBRARY_NAME = 256, /* libnetcdf copies a name to so many bytes, however long it is */
    TAG_SIZE = 4
};

typedef struct header {
    const unsigned char *next, *end;
    size_t count_size, offset_size; /* they differ among the three versions */
    bool is_short, is_malformed;
    uint64_t records, dimension_count, *lengths;

    /* From the variables. Sums stop at UINT64_MAX. */
    uint64_t fixed_end, first_record_end, record_size, lone_record_size, record_variables;
} header;

static bool is_sound(const header *self) {
    return !self->is_short && !self->is_malformed;
}

static uint64_t add(uint64_t a, uint64_t b) {
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t multiply(uint64_t a, uint64_t b) {
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t padded(uint64_t size) {
    return add(size, 3) & ~UINT64_C(3);
}

static void skip(header *self, uint64_t size) {
    self->is_short |= size > (uint64_t)(self->end - self->next);
    self->next = self->is_short ? self->end : self->next + size;
}

static uint64_t take(header *self, size_t size) {
    const unsigned char *start = self->next;
    uint64_t value = 0;
    skip(self, size);
    for (; !self->is_short && start < self->next; start++)
        value = value << 8 | *start;
    return value;
}

static uint64_t take_count(header *self, uint64_t most) {
    uint64_t count = take(self, self->count_size);
    self->is_malformed |= count > most;
    return is_sound(self) ? count : 0;
}

static void skip_name(header *self) {
    skip(self, padded(take_count(self, MAX_LIBRARY_NAME)));
}

static uint64_t take_type_size(header *self) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    uint64_t type = take(self, TAG_SIZE);
    self->is_malformed |= !self->is_short && (type == 0 || type >= sizeof sizes);
    return is_sound(self) ? sizes[type] : 0;
}

static uint64_t start_list(header *self) {
    skip(self, TAG_SIZE);
    return take_count(self, MAX_FILE_COLUMNS);
}

static void skip_attributes(header *self) {
    for (uint64_t left = start_list(self); left > 0 && is_sound(self); left--) {
        skip_name(self);
        uint64_t size = take_type_size(self);
        skip(self, padded(size * take_count(self, MAX_HEADER_SIZE)));
    }
}

static void take_variable(header *self) {
    skip_name(self);
    uint64_t elements = 1, rank = take_count(self, CLHIST_MAX_RANK);
    bool has_records = false;
    for (uint64_t axis = 0; axis < rank && is_sound(self); axis++) {
        uint64_t dimension = take_count(self, UINT64_MAX);
        self->is_malformed |= !self->is_short && dimension >= self->dimension_count;
        uint64_t length = is_sound(self) ? self->lengths[dimension] : 1;
        has_records |= length == 0;
        elements = multiply(elements, length ? length : 1);
    }
    skip_attributes(self);
    uint64_t size = multiply(elements, take_type_size(self));
    skip(self, self->count_size);
    uint64_t end = add(take(self, self->offset_size), size);
    uint64_t *furthest = has_records ? &self->first_record_end : &self->fixed_end;
    *furthest = end > *furthest ? end : *furthest;
    if (has_records) {
        self->record_variables++;
        self->record_size = add(self->record_size, padded(size));
        self->lone_record_size = size;
    }
}

static bool take_header(header *self, failure *error) {
    uint64_t version = take(self, TAG_SIZE) & 0xFF;
    self->count_size = version == 5 ? 8 : 4;
    self->offset_size = version == 1 ? 4 : 8;
    self->records = take_count(self, UINT64_MAX);
    self->dimension_count = start_list(self);
    self->lengths = calloc(self->dimension_count + 1, sizeof *self->lengths);
    if (!self->lengths)
        return fail_memory(error);
    for (uint64_t i = 0; i < self->dimension_count; i++) {
        skip_name(self);
        self->lengths[i] = take_count(self, INT64_MAX);
    }
    skip_attributes(self);
    for (uint64_t left = start_list(self); left > 0 && is_sound(self); left--)
        take_variable(self);
    free(self->lengths);
    return true;
}

static uint64_t promised_size(const header *self) {
    if (self->records == 0 || self->record_variables == 0)
        return self->fixed_end;
    uint64_t step = self->record_variables == 1 ? self->lone_record_size : self->record_size;
    uint64_t end = add(self->first_record_end, multiply(self->records - 1, step));
    return end > self->fixed_end ? end : self->fixed_end;
}

bool netcdf_check_extent(int descriptor, const char *name, failure *error) {
    struct stat found;
    if (fstat(descriptor, &found) != 0)
        return fail_errno(error, "cannot read %s", name);
    uint64_t size = (uint64_t)found.st_size, seen = size < MAX_HEADER_SIZE ? size : MAX_HEADER_SIZE;
    file_view view = {0};
    header self = {0};
    bool ok = file_view_load(&view, descriptor, 0, seen, name, error);
    if (ok)
        self =
            (header){(const unsigned char *)view.bytes, (const unsigned char *)view.bytes + seen};
    ok = ok && take_header(&self, error);
    file_view_free(&view);
    if (!ok)
        return false;
    if (self.is_malformed || (self.is_short && seen < size))
        return fail_input(error,
                          "%s has a NetCDF header that is malformed, or past the limits of %d MiB, "
                          "%d variables and %d dimensions of one",
                          name, MAX_HEADER_SIZE >> 20, MAX_FILE_COLUMNS, CLHIST_MAX_RANK);
    if (self.is_short)
        return fail_input(error, "%s is truncated: it ends within its header", name);
    return promised_size(&self) <= size ||
           fail_input(error,
                      "%s is truncated: its header promises %" PRIu64 " bytes, and it has %" PRIu64,
                      name, promised_size(&self), size);
}
