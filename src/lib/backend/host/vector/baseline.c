/* With the instructions that every processor of the architecture has, such as SSE2 or NEON. */
#include "backend/host/vector/across.h"
#include "backend/host/vector/cells.h"
#include "backend/host/vector/keys.h"
#include "backend/host/vector/summaries.h"

const vector_code baseline_code = {"baseline vectors", find_cells,  find_range,
                                   find_moments,       add_weights, &code_for_keys};
