/* clhist-mpi: the commands that read columns, run by all the processes of an MPI job together. */
#include "cli/run.h"
#include "mpi/exchange.h"
#include "mpi/placement.h"

int main(int argc, char **argv) {
    world self;
    world_join(&self, &argc, &argv);
    placement_limit_cores(&self);
    team members = {.rank = (uint32_t)self.rank,
                    .size = (uint32_t)self.size,
                    .threads = self.cores,
                    .state = &self,
                    .choose_device = placement_choose_device,
                    .combine = exchange_items,
                    .gather = exchange_histograms,
                    .share_histogram = exchange_whole_histogram,
                    .share_search = exchange_search};
    failure error;
    bool ok = cli_run(argc, argv, &members, &error);
    return world_leave(&self, ok ? NULL : &error);
}
