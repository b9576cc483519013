// CUB's DeviceHistogram behind a C interface. Everything that can be prepared is, outside the run.

#include <cub/device/device_histogram.cuh>

enum Kind {
    BYTES,
    EVEN_F32,
    EVEN_F64,
    EDGES_F32
};

struct Problem {
    Kind kind;
    int rows, bins;
    double lo, hi;
    void *samples, *scratch;
    float *edges;
    unsigned *counts;
    size_t scratch_bytes;
};

namespace {

// With no scratch memory, CUB only says how much it needs.
cudaError_t launch(Problem &p) {
    using Histogram = cub::DeviceHistogram;
    switch (p.kind) {
    case BYTES:
        return Histogram::HistogramEven(p.scratch, p.scratch_bytes, (unsigned char *)p.samples,
                                        p.counts, p.bins + 1, 0, p.bins, p.rows);
    case EVEN_F32:
        return Histogram::HistogramEven(p.scratch, p.scratch_bytes, (float *)p.samples, p.counts,
                                        p.bins + 1, (float)p.lo, (float)p.hi, p.rows);
    case EVEN_F64:
        return Histogram::HistogramEven(p.scratch, p.scratch_bytes, (double *)p.samples, p.counts,
                                        p.bins + 1, p.lo, p.hi, p.rows);
    default:
        return Histogram::HistogramRange(p.scratch, p.scratch_bytes, (float *)p.samples, p.counts,
                                         p.bins + 1, p.edges, p.rows);
    }
}

template <typename T> cudaError_t copy_to_device(T **copy, const T *source, size_t bytes) {
    cudaError_t status = cudaMalloc(copy, bytes);
    return status ? status : cudaMemcpy(*copy, source, bytes, cudaMemcpyDefault);
}

const char *message(cudaError_t status) {
    return status ? cudaGetErrorString(status) : nullptr;
}

} // namespace

// Calls return NULL, or what went wrong. `samples` may be on the host or the device.
extern "C" {

const char *peer_create(int kind, const void *samples, size_t bytes, int rows, int bins, double lo,
                        double hi, const float *edges, Problem **problem) {
    Problem &p = *(*problem = new Problem{Kind(kind), rows, bins, lo, hi});
    cudaGetLastError();
    cudaError_t status = copy_to_device(&p.samples, samples, bytes);
    if (!status && p.kind == EDGES_F32)
        status = copy_to_device(&p.edges, edges, (bins + 1) * sizeof *edges);
    if (!status)
        status = cudaMalloc(&p.counts, bins * sizeof *p.counts);
    if (!status)
        status = launch(p);
    if (!status)
        status = cudaMalloc(&p.scratch, p.scratch_bytes + 1);
    return message(status);
}

const char *peer_run(Problem *p) {
    cudaError_t status = launch(*p);
    return message(status ? status : cudaStreamSynchronize(0));
}

const char *peer_read(Problem *p, unsigned *counts) {
    return message(cudaMemcpy(counts, p->counts, p->bins * sizeof *counts, cudaMemcpyDefault));
}

void peer_destroy(Problem *p) {
    cudaFree(p->samples);
    cudaFree(p->scratch);
    cudaFree(p->edges);
    cudaFree(p->counts);
    delete p;
}
}
