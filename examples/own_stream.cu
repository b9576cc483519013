// Bins samples that a CUDA kernel makes, on the program's own stream. The counts stay on the GPU
// until the program asks for them.
//
//     nvcc own_stream.cu $(pkg-config --cflags --libs clhist) -o own_stream
#include <clhist_cuda.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 1 << 20,
    BINS = 4
};

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static void check(clhist_status status) {
    if (status != CLHIST_OK) {
        fprintf(stderr, "%s\n", clhist_last_error());
        exit(1);
    }
}

__global__ void make_samples(float *samples) {
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    samples[row] = sqrtf((float)(row % 16));
}

int main() {
    cudaStream_t stream;
    float *samples;
    uint64_t *counts;
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&samples, ROWS * sizeof *samples));
    check(cudaMalloc(&counts, BINS * sizeof *counts));

    clhist_context *context;
    clhist_histogram *histogram;
    clhist_axis axis = {CLHIST_AXIS_REGULAR, BINS, 0, 4};
    clhist_histogram_options options = {sizeof options, 1, &axis};
    check(clhist_cuda_context_create(0, NULL, &context));
    check(clhist_histogram_create(context, &options, &histogram));

    // These three only enqueue.
    clhist_column column = {samples, CLHIST_F32};
    clhist_batch batch = {sizeof batch, ROWS, &column};
    make_samples<<<ROWS / 256, 256, 0, stream>>>(samples);
    check(clhist_cuda_histogram_fill(histogram, &batch, stream));
    check(clhist_cuda_histogram_read_counts(histogram, 0, counts, BINS, stream));

    uint64_t on_host[BINS];
    check(cudaMemcpyAsync(on_host, counts, sizeof on_host, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    for (int bin = 0; bin < BINS; bin++)
        printf("%llu%c", (unsigned long long)on_host[bin], bin + 1 < BINS ? ' ' : '\n');

    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    check(cudaFree(counts));
    check(cudaFree(samples));
    check(cudaStreamDestroy(stream));
}
