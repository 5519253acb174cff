package dev.ridge.workload;

import java.util.EnumSet;

/** How hard a length is to transform, by its largest prime factor. From easiest to hardest. */
public enum Factors {
    POWER_OF_TWO(2),
    SMALL(5),
    SEVEN(7),
    MEDIUM(31),
    AWKWARD(127),
    /** Libraries pad such a length to an easy one at least twice as long (Bluestein's algorithm). */
    LARGE_PRIME(Integer.MAX_VALUE);

    private final int largestPrime;

    Factors(int largestPrime) {
        this.largestPrime = largestPrime;
    }

    public static Factors of(long length) {
        long rest = length;
        int divisor = 2;
        for (Factors factors : EnumSet.range(POWER_OF_TWO, AWKWARD)) {
            for (; divisor <= factors.largestPrime; divisor++) {
                while (rest % divisor == 0) {
                    rest /= divisor;
                }
            }
            if (rest == 1) {
                return factors;
            }
        }
        return LARGE_PRIME;
    }
}
