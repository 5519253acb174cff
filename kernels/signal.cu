// Generates a job's input and folds its output into a checksum. Signal.java is the CPU's twin of this file, and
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

template <typename T> __device__ void store(T *to, u64 h, float) { *to = sample(h >> 32); }

template <typename T> __device__ void store(Complex<T> *to, u64 h, float im_sign) {
    *to = Complex<T>{sample(h >> 32), im_sign * sample(h)};
}

template <typename E> __device__ void generate(E *data, long long count, u64 key, long long first, float im_sign) {
    long long start = (long long)blockIdx.x * BLOCK * UNROLL + threadIdx.x;
#pragma unroll
    for (int k = 0; k < UNROLL; k++) {
        long long i = start + k * BLOCK;
        if (i < count) {
            store(data + i, bits(key, first + i), im_sign);
        }
    }
}

// A half spectrum belongs to a real signal only if its first column, and its last where the length is even, mirror
// themselves. Of each mirrored pair the earlier element stays.
template <typename T>
__device__ void mirror(Complex<T> *data, long long items, long long planes, long long rows, long long length) {
    long long t = (long long)blockIdx.x * BLOCK + threadIdx.x;
    long long lines = planes * rows;
    if (t >= items * lines) {
        return;
    }
    long long columns = length / 2 + 1, line = t % lines;
    long long twin = (planes - line / rows) % planes * rows + (rows - line % rows) % rows;
    Complex<T> *item = data + t / lines * lines * columns;
    for (long long column = 0; column < columns; column += (length + 1) / 2) {
        Complex<T> *here = item + line * columns + column;
        if (twin == line) {
            here->im = 0;
        } else if (twin < line) {
            Complex<T> other = item[twin * columns + column];
            *here = Complex<T>{other.re, -other.im};
        }
    }
}

template <typename T> __device__ void fold(T x, u64 h, float, T &sum, T &squares) {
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

#define ELEMENT_KERNELS(NAME, T, E)                                                                                    \
    extern "C" __global__ void generate_##NAME(E *data, long long count, u64 key, long long first, float im_sign) {    \
        generate(data, count, key, first, im_sign);                                                                    \
    }                                                                                                                  \
    extern "C" __global__ void checksum_##NAME(const E *data, long long count, u64 key, long long first,               \
                                               float im_sign, double2 *totals) {                                       \
        checksum<T>(data, count, key, first, im_sign, totals);                                                         \
    }

#define KERNELS(PRECISION, T)                                                                                          \
    ELEMENT_KERNELS(real_##PRECISION, T, T)                                                                            \
    ELEMENT_KERNELS(complex_##PRECISION, T, Complex<T>)                                                                \
    extern "C" __global__ void mirror_##PRECISION(Complex<T> *data, long long items, long long planes, long long rows, \
                                                  long long length) {                                                  \
        mirror(data, items, planes, rows, length);                                                                     \
    }

KERNELS(fp32, float)
KERNELS(fp64, double)
