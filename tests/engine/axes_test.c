/* Each kind of axis with each accumulator, back end and operation, against a model. */
#include <stdlib.h>

#include "engine/host_context.h"
#include "engine/model.h"
#include "support/suite.h"

static uint64_t seed_of(uint64_t trial) {
    return test_seed() * 100000 + trial;
}

static clhist_status round_trip(clhist_histogram *histogram, clhist_histogram **restored) {
    uint64_t size = 0;
    *restored = NULL;
    clhist_status status = clhist_histogram_serialize(histogram, NULL, 0, &size);
    static _Alignas(8) char bytes[1 << 20];
    if (status == CLHIST_OK)
        status = clhist_histogram_serialize(histogram, bytes, sizeof bytes, &size);
    return status == CLHIST_OK ? clhist_histogram_deserialize(NULL, bytes, size, restored) : status;
}

/* Short batches come first, so that the labels arrive over many of them. */
static void check_fills(clhist_context *context, uint64_t seed, uint64_t most_rows) {
    model made;
    model_create(seed, most_rows, &made);
    clhist_histogram *histogram = create_histogram(context, made.options);
    for (uint64_t first = 0, end = 1; first < made.count; first = end, end = 3 * end + 1) {
        ASSERT_OK(model_fill(&made, histogram, first, MIN(end, made.count)));
        if (first == 4)
            ASSERT_OK(clhist_histogram_export(histogram, &(clhist_state){sizeof(clhist_state)}));
    }
    CU_ASSERT(matches_model(&made, NULL, histogram));
    ASSERT_OK(clhist_histogram_reset(histogram));
    ASSERT_OK(model_fill(&made, histogram, 0, made.count));
    CU_ASSERT(matches_model(&made, NULL, histogram));
    clhist_histogram_destroy(histogram);
    model_free(&made);
}

static void in_serial_c(void) {
    for (uint64_t trial = 0; trial < test_trials(600); trial++)
        check_fills(NULL, seed_of(trial), 1500);
}

static void on_the_host(void) {
    for (uint64_t trial = 0; trial < test_trials(600); trial++)
        check_fills(host_context((int)trial % INSTRUCTION_SETS), seed_of(trial),
                    trial % 50 ? 3000 : 900000 / (1 + trial % 100 / 10));
}

static void on_a_device(void) {
    for (uint64_t trial = 0; trial < test_trials(8); trial++)
        check_fills(test_context(trial % 2 ? AS_GPU : AS_IT_IS), seed_of(trial), test_rows(3000));
}

static void parts_merge_in_any_order(void) {
    for (uint64_t trial = 0; trial < test_trials(400); trial++) {
        model made;
        model_create(seed_of(trial), 40, &made);
        clhist_histogram *whole = create_histogram(host_context(0), made.options);
        for (uint64_t end = made.count, first; end > 0; end = first) {
            first = end - 1 - random_below(&made.random, MIN(end, 9));
            made.options.sparse = random_below(&made.random, 2);
            clhist_histogram *part = create_histogram(NULL, made.options);
            clhist_histogram *restored;
            bool is_filled_directly = first % 3 == 0;
            ASSERT_OK(model_fill(&made, is_filled_directly ? whole : part, first, end));
            ASSERT_OK(round_trip(part, &restored));
            ASSERT_OK(clhist_histogram_merge(whole, restored));
            clhist_histogram_destroy(part);
            clhist_histogram_destroy(restored);
        }
        CU_ASSERT(matches_model(&made, NULL, whole));
        clhist_histogram_destroy(whole);
        model_free(&made);
    }
}

/* ---- Selections ---- */

typedef struct drawn_selection {
    clhist_selection wanted[MODEL_AXES];
    model_move moves[MODEL_AXES];
    uint64_t lists[MODEL_AXES][MODEL_BINS + 1];
} drawn_selection;

static void draw_list(model *made, int64_t bins, bool has_labels, uint64_t *list,
                      clhist_selection *wanted, model_move *move) {
    *wanted = (clhist_selection){sizeof *wanted, .list = list};
    wanted->action = has_labels ? CLHIST_SELECT_LABELS : CLHIST_SELECT_EDGES;
    for (int64_t i = 0; i < bins + !has_labels; i++)
        if (random_below(&made->random, 2) ||
            (!has_labels && (int64_t)wanted->count < i - bins + 2))
            list[wanted->count++] = (uint64_t)(has_labels ? bins - 1 - i : i);
    move->bins = (int64_t)wanted->count - !has_labels;
    for (int64_t bin = -1; bin <= bins; bin++) {
        int64_t *target = &move->targets[bin + 1];
        *target = has_labels && bin >= 0 ? move->bins : -1;
        for (int64_t i = 0; i < (int64_t)wanted->count; i++)
            if (has_labels ? (int64_t)list[i] == bin : (int64_t)list[i] <= bin)
                *target = i;
    }
}

static void draw_selection(model *made, uint32_t a, drawn_selection *drawn) {
    int64_t bins = made->axes[a].bins;
    bool has_labels = made->given[a].axis.kind == CLHIST_AXIS_CATEGORY;
    clhist_selection *wanted = &drawn->wanted[a];
    model_move *move = &drawn->moves[a];
    clhist_select_action action = (clhist_select_action)random_below(&made->random, 4);
    *move = (model_move){action == CLHIST_SELECT_SUM};
    if (action == CLHIST_SELECT_EDGES) {
        draw_list(made, bins, has_labels, drawn->lists[a], wanted, move);
        return;
    }
    int64_t flow = move->is_dropped;
    int64_t first = action ? (int64_t)random_below(&made->random, bins + 2 * flow) - flow : 0;
    int64_t length = action ? 1 + (int64_t)random_below(&made->random, bins + flow - first) : bins;
    int64_t factor = action && !has_labels ? 1 + (int64_t)random_below(&made->random, length) : 1;
    *wanted = (clhist_selection){sizeof *wanted, action, first, first + length, (uint64_t)factor};
    move->bins = move->is_dropped ? 1 : length / factor;
    for (int64_t bin = -1; bin <= bins; bin++)
        if (move->is_dropped)
            move->targets[bin + 1] = bin >= first && bin < first + length ? 0 : MISSING_BIN;
        else if (bin < first)
            move->targets[bin + 1] = has_labels && bin >= 0 ? move->bins : -1;
        else
            move->targets[bin + 1] = MIN((bin - first) / factor, move->bins);
}

static bool drops_no_axis(const model *made, const drawn_selection *drawn) {
    for (uint32_t a = 0; a < made->options.rank; a++)
        if (drawn->moves[a].is_dropped || a == made->across.axis)
            return false;
    return true;
}

/* Filling the new axes must give what cutting the old ones did, top edge and all. */
static void check_refill(const model *made, clhist_histogram *cut) {
    uint64_t cells, again;
    double *before = grid_of(cut, &cells);
    ASSERT_OK(clhist_histogram_reset(cut));
    ASSERT_OK(model_fill(made, cut, 0, made->count));
    double *after = grid_of(cut, &again);
    CU_ASSERT(cells == again && are_same_numbers(after, before, cells));
    free(before);
    free(after);
}

static void selections_move_the_cells(void) {
    for (uint64_t trial = 0; trial < test_trials(1500); trial++) {
        model made;
        model_create(seed_of(trial), 300, &made);
        clhist_histogram *histogram = create_histogram(host_context(0), made.options);
        ASSERT_OK(model_fill(&made, histogram, 0, made.count));
        drawn_selection drawn;
        for (uint32_t a = 0; a < made.options.rank; a++)
            draw_selection(&made, a, &drawn);
        clhist_histogram *cut, *restored;
        ASSERT_OK(clhist_histogram_select(histogram, drawn.wanted, &cut));
        ASSERT_OK(round_trip(cut, &restored));
        CU_ASSERT(matches_model(&made, drawn.moves, restored));
        if (drops_no_axis(&made, &drawn))
            check_refill(&made, restored);
        clhist_histogram_destroy(histogram);
        clhist_histogram_destroy(cut);
        clhist_histogram_destroy(restored);
        model_free(&made);
    }
}

/* ---- Damage ---- */

static void damaged_bytes_are_refused_or_sound(void) {
    for (uint64_t trial = 0; trial < test_trials(12); trial++) {
        model made;
        model_create(seed_of(trial), 1, &made);
        made.options.sparse = true;
        clhist_histogram *histogram = create_histogram(NULL, made.options);
        ASSERT_OK(model_fill(&made, histogram, 0, 3));
        uint64_t size;
        ASSERT_OK(clhist_histogram_serialize(histogram, NULL, 0, &size));
        char *bytes = allocate(size, 1);
        ASSERT_OK(clhist_histogram_serialize(histogram, bytes, size, &size));
        for (uint64_t bit = 0; bit < 8 * MIN(size, 1000); bit++) {
            clhist_histogram *found;
            bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
            clhist_status status = clhist_histogram_deserialize(NULL, bytes, size, &found);
            CU_ASSERT(status == CLHIST_OK
                          ? clhist_histogram_sum(found, true, &(double){0}, NULL) == CLHIST_OK
                          : !found);
            clhist_histogram_destroy(found);
            bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
        }
        free(bytes);
        clhist_histogram_destroy(histogram);
        model_free(&made);
    }
}

SUITE("axes", TEST(in_serial_c), TEST(on_the_host), TEST(on_a_device),
      TEST(parts_merge_in_any_order), TEST(selections_move_the_cells),
      TEST(damaged_bytes_are_refused_or_sound))
