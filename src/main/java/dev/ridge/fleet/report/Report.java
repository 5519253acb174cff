package dev.ridge.fleet.report;

import java.util.List;

/** What a file says: its GPUs in its own order, and what was odd about it. */
public record Report(List<ReportedGpu> items, List<String> warnings) {
    public static final int MAX_BYTES = 64 << 20;
}
