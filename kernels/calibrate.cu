// Kernels that measure what a card delivers. Each is limited by one thing only.

// Memory bandwidth: one 16-byte read and one 16-byte write per thread.
extern "C" __global__ void copy(const float4 *__restrict__ from, float4 *__restrict__ to, long long count) {
    long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        to[i] = from[i];
    }
}

// Fills a buffer with varied bits: some cards move zeros faster than data.
extern "C" __global__ void fill(unsigned *to, long long count) {
    long long step = (long long)gridDim.x * blockDim.x;
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
        to[i] = (unsigned)i * 2654435761u;
    }
}

// GpuPeaks.FMAS_PER_ROUND is CHAINS * DEPTH.
constexpr int CHAINS = 8;
constexpr int DEPTH = 32;

// Arithmetic: independent chains of fused multiply-adds hide the unit's latency.
template <typename T> __device__ void multiply_add(T *out, int rounds, T a, T b) {
    T x[CHAINS];
#pragma unroll
    for (int c = 0; c < CHAINS; c++) {
        x[c] = threadIdx.x + c;
    }
#pragma unroll 1
    for (int r = 0; r < rounds; r++) {
#pragma unroll
        for (int i = 0; i < CHAINS * DEPTH; i++) {
            x[i % CHAINS] = fma(x[i % CHAINS], a, b);
        }
    }
    T sum = 0;
#pragma unroll
    for (int c = 0; c < CHAINS; c++) {
        sum += x[c];
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void fma_fp32(float *out, int rounds, float a) { multiply_add<float>(out, rounds, a, 0.5f); }

extern "C" __global__ void fma_fp64(double *out, int rounds, float a) { multiply_add<double>(out, rounds, a, 0.5); }

// Launch latency.
extern "C" __global__ void nothing() {}
