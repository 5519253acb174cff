// One explicit step of the heat equation, with zero beyond every edge. CpuStencil.java is the CPU's twin.
//
// Rows are padded with zeros to whole 16-byte packs. A thread takes one pack in each of DEPTH successive layers of the
// slowest axis, so that it loads each of those only once. A 2-D grid is one whose layers have a single row.

template <typename T> struct alignas(16) Pack {
    static constexpr int SIZE = 16 / sizeof(T);
    T at[SIZE];
};

template <typename T, int RANK, int DEPTH>
__device__ void step(const Pack<T> *__restrict__ from, Pack<T> *__restrict__ to, int layers, int rows, int length,
                     T alpha, int block_y, int block_z) {
    constexpr int SIZE = Pack<T>::SIZE;
    const int packs = (length - 1) / SIZE + 1;

    // A grid's second and third dimensions end at 65,535, so a large step takes several launches.
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int line = (block_y + blockIdx.y) * blockDim.y + threadIdx.y;
    const int y = RANK == 3 ? line : 0;
    const int first = (RANK == 3 ? block_z + blockIdx.z : line) * DEPTH;
    if (x >= packs || y >= rows || first >= layers) {
        return;
    }

    const long long layer = (long long)rows * packs;
    const long long start = first * layer + (long long)y * packs + x;
    Pack<T> own[DEPTH + 2];
#pragma unroll
    for (int k = -1; k <= DEPTH; k++) {
        own[k + 1] = first + k >= 0 && first + k < layers ? from[start + k * layer] : Pack<T>{};
    }
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        if (first + k < layers) {
            const Pack<T> *here = from + start + k * layer;
            const T left = x > 0 ? here[-1].at[SIZE - 1] : 0;
            const T right = x + 1 < packs ? here[1].at[0] : 0;
            const Pack<T> north = RANK == 3 && y > 0 ? here[-packs] : Pack<T>{};
            const Pack<T> south = RANK == 3 && y + 1 < rows ? here[packs] : Pack<T>{};
            const T *centre = own[k + 1].at;
            Pack<T> next;
#pragma unroll
            for (int i = 0; i < SIZE; i++) {
                T around = (i > 0 ? centre[i - 1] : left) + (i + 1 < SIZE ? centre[i + 1] : right) +
                           (own[k].at[i] + own[k + 2].at[i]);
                if (RANK == 3) {
                    around += north.at[i] + south.at[i];
                }
                next.at[i] = x * SIZE + i < length ? centre[i] + alpha * (around - 2 * RANK * centre[i]) : 0;
            }
            // Not read again in this step, so it need not displace what is.
            __stcs(reinterpret_cast<float4 *>(to + start + k * layer), reinterpret_cast<const float4 &>(next));
        }
    }
}

// Copies rows to another pitch, which adds the padding or takes it off.
template <typename T> __device__ void repitch(const T *from, T *to, long long count, int from_pitch, int to_pitch) {
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        const int column = i % to_pitch;
        to[i] = column < from_pitch ? from[i / to_pitch * from_pitch + column] : 0;
    }
}

#define STEP(RANK, PRECISION, T, DEPTH)                                                                                \
    extern "C" __global__ void stencil_##RANK##d_##PRECISION##_##DEPTH(                                                \
        const Pack<T> *__restrict__ from, Pack<T> *__restrict__ to, int layers, int rows, int length, double alpha,    \
        int block_y, int block_z) {                                                                                    \
        step<T, RANK, DEPTH>(from, to, layers, rows, length, alpha, block_y, block_z);                                 \
    }

#define STEPS(RANK, PRECISION, T) STEP(RANK, PRECISION, T, 1) STEP(RANK, PRECISION, T, 2) STEP(RANK, PRECISION, T, 4)

#define KERNELS(PRECISION, T)                                                                                          \
    STEPS(2, PRECISION, T)                                                                                             \
    STEPS(3, PRECISION, T)                                                                                             \
    extern "C" __global__ void repitch_##PRECISION(const T *from, T *to, long long count, int from_pitch,              \
                                                   int to_pitch) {                                                     \
        repitch(from, to, count, from_pitch, to_pitch);                                                                \
    }

KERNELS(fp32, float)
KERNELS(fp64, double)
