/* Bins points that are already on a device, on the program's own OpenCL queue.
 *
 *     cc own_queue.c $(pkg-config --cflags --libs clhist) -lOpenCL -o own_queue
 */
#include <clhist_cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 60000,
    X_BINS = 2,
    Y_BINS = 3
};

static void check_opencl(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", status);
        exit(1);
    }
}

static void check(clhist_status status) {
    if (status != CLHIST_OK) {
        fprintf(stderr, "%s\n", clhist_last_error());
        exit(1);
    }
}

/* A platform may have no devices. */
static cl_device_id first_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    check_opencl(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count && i < 16 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    check_opencl(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
    return device;
}

/* `points` holds rows of x and y once `ready` has happened. */
static void count_points(cl_command_queue queue, cl_mem points, cl_event ready, uint64_t *counts) {
    clhist_context *context = NULL;
    check(clhist_cl_context_create(queue, NULL, &context));

    clhist_axis axes[] = {{CLHIST_AXIS_REGULAR, X_BINS, 0.0, 4.0, NULL},
                          {CLHIST_AXIS_REGULAR, Y_BINS, 0.0, 6.0, NULL}};
    clhist_histogram_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.rank = 2;
    options.axes = axes;
    clhist_histogram *histogram = NULL;
    check(clhist_histogram_create(context, &options, &histogram));

    /* Each column is a buffer, the offset of its first value, its type and its stride. */
    clhist_cl_column columns[] = {{points, 0, CLHIST_F32, 2 * sizeof(float)},
                                  {points, sizeof(float), CLHIST_F32, 2 * sizeof(float)}};
    clhist_cl_batch batch;
    memset(&batch, 0, sizeof batch);
    batch.size = sizeof batch;
    batch.rows = ROWS;
    batch.coordinates = columns;

    /* The fill only enqueues; reading waits for it. */
    check(clhist_cl_histogram_fill(histogram, &batch, 1, &ready, NULL));
    check(clhist_histogram_read_counts(histogram, 0, counts, X_BINS * Y_BINS));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
}

int main(void) {
    cl_int status = CL_SUCCESS;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check_opencl(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check_opencl(status);

    /* An upload stands in for the kernel that would make your points. */
    static float rows[ROWS][2];
    for (int i = 0; i < ROWS; i++) {
        rows[i][0] = (float)(i % 3);
        rows[i][1] = (float)(i % 5);
    }
    cl_mem points = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof rows, NULL, &status);
    check_opencl(status);
    cl_event ready = NULL;
    check_opencl(
        clEnqueueWriteBuffer(queue, points, CL_FALSE, 0, sizeof rows, rows, 0, NULL, &ready));

    uint64_t counts[X_BINS * Y_BINS];
    count_points(queue, points, ready, counts);
    for (int cell = 0; cell < X_BINS * Y_BINS; cell++)
        printf("%llu%c", (unsigned long long)counts[cell], (cell + 1) % Y_BINS ? ' ' : '\n');

    clReleaseEvent(ready);
    clReleaseMemObject(points);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
