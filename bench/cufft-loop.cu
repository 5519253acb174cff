// The yardstick for FFT jobs: cuFFT called in a loop with nothing else, on data that is already on the card.
//
//   cufft-loop fp32|fp64 c2c|r2c|c2r COUNT LENGTH...
//
// Prints the seconds that COUNT transforms take, in batches of 2 GiB or of 4 GiB, whichever is faster.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cufftXt.h>
#include <string>
#include <vector>

#define CHECK(call)                                                                                                    \
    if (int status = (call)) {                                                                                         \
        fprintf(stderr, "%s: error %d\n", #call, status);                                                              \
        exit(1);                                                                                                       \
    }

// Varied data: a card that transforms zeros draws less power, and may clock higher.
template <typename T> __global__ void fill(T *data, long long count) {
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        data[i] = (int)((unsigned)i * (unsigned)i * 2654435761u + i) / (T)2147483648.0;
    }
}

static double seconds(bool fp64, const std::string &kind, long long count, std::vector<long long> dims, double bytes) {
    long long points = 1;
    for (long long length : dims) {
        points *= length;
    }
    long long elements = kind == "c2c" ? points : points / dims.back() * (dims.back() / 2 + 1);
    long long item = elements * (fp64 ? 16 : 8);
    long long batch = std::max(1LL, std::min(count, (long long)(bytes / item)));
    cudaDataType real = fp64 ? CUDA_R_64F : CUDA_R_32F, complex = fp64 ? CUDA_C_64F : CUDA_C_32F;

    void *in, *out;
    cufftHandle plan;
    size_t work;
    CHECK(cudaMalloc(&in, batch * item));
    CHECK(cudaMalloc(&out, batch * item));
    CHECK(cufftCreate(&plan));
    CHECK(cufftXtMakePlanMany(plan, dims.size(), dims.data(), nullptr, 1, 0, kind == "r2c" ? real : complex, nullptr, 1,
                              0, kind == "c2r" ? real : complex, batch, &work, complex));
    if (fp64) {
        fill<<<4096, 256>>>((double *)in, 2 * batch * elements);
    } else {
        fill<<<4096, 256>>>((float *)in, 2 * batch * elements);
    }

    int direction = kind == "c2r" ? CUFFT_INVERSE : CUFFT_FORWARD;
    long long rounds = (count + batch - 1) / batch;
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cufftXtExec(plan, in, out, direction));
    CHECK(cudaEventRecord(start));
    for (long long round = 0; round < rounds; round++) {
        CHECK(cufftXtExec(plan, in, out, direction));
    }
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    float millis;
    CHECK(cudaEventElapsedTime(&millis, start, end));
    cufftDestroy(plan);
    cudaFree(in);
    cudaFree(out);
    return millis / 1000.0 * count / (rounds * batch);
}

int main(int argc, char **argv) {
    if (argc < 5) {
        fprintf(stderr, "usage: cufft-loop fp32|fp64 c2c|r2c|c2r COUNT LENGTH...\n");
        return 2;
    }
    std::vector<long long> dims;
    for (int i = 4; i < argc; i++) {
        dims.push_back(atoll(argv[i]));
    }
    bool fp64 = std::string(argv[1]) == "fp64";
    long long count = atoll(argv[3]);
    printf("%.6f\n",
           std::min(seconds(fp64, argv[2], count, dims, 0x1p31), seconds(fp64, argv[2], count, dims, 0x1p32)));
}
