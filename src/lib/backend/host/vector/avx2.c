/* The build gives this file the flags for AVX2. */
#include "backend/host/vector/code.h"

#ifdef __x86_64__
#include "backend/host/vector/across.h"
#include "backend/host/vector/cells.h"
#include "backend/host/vector/keys.h"
#include "backend/host/vector/summaries.h"

const vector_code avx2_code = {"AVX2",       find_cells,  find_range,
                               find_moments, add_weights, &code_for_keys};
#endif
