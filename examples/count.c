#include <clhist.h>
#include <stdio.h>

int main(void) {
    float samples[] = {0.5, 1.5, 1.5, 2.5, 2.5, 2.5, 3.5, 3.5, 4.0, 9.0};
    clhist_column column = {samples, CLHIST_F32, 0};
    clhist_axis axis = {CLHIST_AXIS_REGULAR, 4, 0.0, 4.0, NULL}; /* 4 bins from 0 to 4 */
    uint64_t counts[4];
    clhist_context *context; /* all cores, or a GPU where that is faster */
    if (clhist_context_create(NULL, &context) != CLHIST_OK ||
        clhist_count(context, 1, &axis, &column, 10, counts) != CLHIST_OK)
        return fprintf(stderr, "%s\n", clhist_last_error()), 1;
    for (int bin = 0; bin < 4; bin++)
        printf("%d to %d: %llu\n", bin, bin + 1, (unsigned long long)counts[bin]);
    clhist_context_destroy(context);
}
