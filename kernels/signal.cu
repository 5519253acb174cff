// Generates a job's input and folds its output into a checksum. CpuSignal.java is the CPU's twin of this file, and
// docs/workloads.md defines both. `first` is the position of the chunk's first element in the whole job.

typedef unsigned long long u64;

// Kernel.BLOCK on the host.
constexpr int BLOCK = 256;
constexpr int UNROLL = 4;

template <typename T> struct alignas(2 * sizeof(T)) Complex { T re, im; };

// SplitMix64's output for one position of the stream that `key` names.
__device__ u64 bits(u64 key, u64 position) {
    u64 z = key + position * 0x9e3779b97f4a7c15ull;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
    return z ^ (z >> 31);
}

// 24 bits in [-1, 1), so exact in either precision.
__device__ float sample(unsigned word) { return ((int)word >> 8) * (1.0f / (1 << 23)); }

// At least 1 in size, so that no output goes unchecked.
__device__ float weight(unsigned word) {
    float s = sample(word);
    return s + copysignf(1.0f, s);
}

template <typename T> __device__ void store(T *to, u64 h) { *to = sample(h >> 32); }

template <typename T> __device__ void store(Complex<T> *to, u64 h) { *to = Complex<T>{sample(h >> 32), sample(h)}; }

__device__ void store(unsigned char *to, u64 h) { *to = h >> 56; }

__device__ void store(unsigned short *to, u64 h) { *to = h >> 48; }

template <typename E> __device__ void generate(E *data, long long count, u64 key, long long first) {
    long long start = (long long)blockIdx.x * BLOCK * UNROLL + threadIdx.x;
#pragma unroll
    for (int k = 0; k < UNROLL; k++) {
        long long i = start + k * BLOCK;
        if (i < count) {
            store(data + i, bits(key, first + i));
        }
    }
}

// Multiplies the scalars at even places by one factor, and those at odd places by another.
template <typename T> __device__ void scale(T *data, long long count, T even, T odd) {
    for (long long i = (long long)blockIdx.x * BLOCK + threadIdx.x; i < count; i += gridDim.x * BLOCK) {
        data[i] *= i % 2 == 0 ? even : odd;
    }
}

// A half spectrum belongs to a real signal only if its first column, and its last where the length is even, mirror
// themselves. cuFFT leaves any other undefined. Averaging each mirrored pair gives what NumPy gives.
template <typename T>
__device__ void mirror(Complex<T> *data, long long items, long long planes, long long rows, long long length) {
    long long t = (long long)blockIdx.x * BLOCK + threadIdx.x;
    long long lines = planes * rows;
    long long columns = length / 2 + 1, line = t % lines;
    long long twin = (planes - line / rows) % planes * rows + (rows - line % rows) % rows;
    if (t >= items * lines || twin > line) {
        return;
    }
    Complex<T> *item = data + t / lines * lines * columns;
    for (long long column = 0; column < columns; column += (length + 1) / 2) {
        Complex<T> &here = item[line * columns + column], &there = item[twin * columns + column];
        const Complex<T> mean = {(here.re + there.re) / 2, (here.im - there.im) / 2};
        here = mean;
        there = {mean.re, -mean.im};
    }
}

template <typename T, typename E> __device__ void fold(E element, u64 h, float, T &sum, T &squares) {
    const T x = element;
    sum += weight(h >> 32) * x;
    squares += x * x;
}

template <typename T> __device__ void fold(Complex<T> x, u64 h, float im_sign, T &sum, T &squares) {
    sum += weight(h >> 32) * x.re + im_sign * weight(h) * x.im;
    squares += x.re * x.re + x.im * x.im;
}

// Adds to one pair of totals per block. With no atomics, a job gives the same bits each time on one card.
template <typename T, typename E>
__device__ void checksum(const E *data, long long count, u64 key, long long first, float im_sign, double2 *totals) {
    double2 own = {0, 0};
    long long step = (long long)gridDim.x * BLOCK * UNROLL;
    for (long long start = (long long)blockIdx.x * BLOCK * UNROLL + threadIdx.x; start < count; start += step) {
        E values[UNROLL];
#pragma unroll
        for (int k = 0; k < UNROLL; k++) {
            values[k] = start + k * BLOCK < count ? data[start + k * BLOCK] : E{};
        }
        T sum = 0, squares = 0;
#pragma unroll
        for (int k = 0; k < UNROLL; k++) {
            fold(values[k], bits(key, first + start + k * BLOCK), im_sign, sum, squares);
        }
        own.x += sum;
        own.y += squares;
    }
    __shared__ double2 block[BLOCK];
    block[threadIdx.x] = own;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            block[threadIdx.x].x += block[threadIdx.x + half].x;
            block[threadIdx.x].y += block[threadIdx.x + half].y;
        }
    }
    if (threadIdx.x == 0) {
        totals[blockIdx.x].x += block[0].x;
        totals[blockIdx.x].y += block[0].y;
    }
}

#define ELEMENT_KERNELS(DTYPE, T, E)                                                                                   \
    extern "C" __global__ void generate_##DTYPE(E *data, long long count, u64 key, long long first) {                  \
        generate(data, count, key, first);                                                                             \
    }                                                                                                                  \
    extern "C" __global__ void checksum_##DTYPE(const E *data, long long count, u64 key, long long first,              \
                                                float im_sign, double2 *totals) {                                      \
        checksum<T>(data, count, key, first, im_sign, totals);                                                         \
    }

ELEMENT_KERNELS(uint8, float, unsigned char)
ELEMENT_KERNELS(uint16, float, unsigned short)
ELEMENT_KERNELS(float32, float, float)
ELEMENT_KERNELS(float64, double, double)
ELEMENT_KERNELS(complex64, float, Complex<float>)
ELEMENT_KERNELS(complex128, double, Complex<double>)

#define FFT_KERNELS(PRECISION, T)                                                                                      \
    extern "C" __global__ void scale_##PRECISION(T *data, long long count, double even, double odd) {                  \
        scale<T>(data, count, even, odd);                                                                              \
    }                                                                                                                  \
    extern "C" __global__ void mirror_##PRECISION(Complex<T> *data, long long items, long long planes, long long rows, \
                                                  long long length) {                                                  \
        mirror(data, items, planes, rows, length);                                                                     \
    }

FFT_KERNELS(fp32, float)
FFT_KERNELS(fp64, double)
