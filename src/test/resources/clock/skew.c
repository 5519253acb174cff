// With LD_PRELOAD, shifts a process's time of day by the seconds that stand, as a native 64-bit number, in the file
// that SKEW_FILE names. The file may change at any moment.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *skew;
static int (*real_clock)(clockid_t, struct timespec *);

__attribute__((constructor)) static void start(void) {
    int file = open(getenv("SKEW_FILE"), O_RDONLY);
    skew = (const int64_t *)mmap(NULL, sizeof *skew, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    real_clock = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = real_clock(clock, time);
    if (clock == CLOCK_REALTIME) {
        time->tv_sec += *skew;
    }
    return result;
}
