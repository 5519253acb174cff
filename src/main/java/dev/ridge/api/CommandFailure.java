package dev.ridge.api;

import java.util.regex.Pattern;

/** Why a command failed, in the same words whether an agent or a pod ran it. */
public final class CommandFailure {
    public static final String NO_KERNEL_IMAGE = "its program has no kernel image for this card";

    private static final Pattern MISSING_KERNELS =
            Pattern.compile("(?i)no kernel image is available|NoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU");
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;
    private static final int SIGNALLED = 128;

    private CommandFailure() {}

    /** Whether a program's output says that it was built for other architectures. */
    public static boolean lacksKernelImage(String output) {
        return MISSING_KERNELS.matcher(output).find();
    }

    /** With zero for {@code reservedMib}, it is the node that ran out. */
    public static String outOfMemory(long reservedMib) {
        return reservedMib == 0
                ? "it was killed for want of host memory"
                : "it used more than the " + reservedMib + " MiB of host memory that it reserved";
    }

    public static String ofStatus(int status) {
        String usually = switch (status) {
            case NOT_EXECUTABLE -> " (a program is not executable)";
            case NOT_FOUND -> " (a program was not found)";
            default -> status > SIGNALLED && status <= SIGNALLED + 64 ? " (signal " + (status - SIGNALLED) + ")" : "";
        };
        return "it exited with status " + status + usually;
    }
}
