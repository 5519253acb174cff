package dev.ridge.capacity.demand;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The jobs that a source gave, in the order of their arrival.
 *
 * @param jobsRead all that it holds, and {@code gpuJobs} those of them that were given GPUs
 * @param notes how odd ones were treated
 */
public record JobHistory(
        String source, int jobsRead, int gpuJobs, List<PastJob> jobs, List<LeftOut> leftOut, List<String> notes) {
    /** Jobs that play no part, for one reason. At most a thousand are named. */
    public record LeftOut(String reason, int jobs, List<String> ids) {
        private static final int MAX_NAMED = 1000;

        /** From the ids by reason. */
        public static List<LeftOut> of(Map<String, List<String>> ids) {
            return ids.entrySet().stream()
                    .map(why -> new LeftOut(
                            why.getKey(),
                            why.getValue().size(),
                            why.getValue().stream().limit(MAX_NAMED).toList()))
                    .toList();
        }
    }

    /** Times count from the first arrival. */
    public JobHistory {
        double first = jobs.stream()
                .mapToDouble(job -> job.arrival().arrivalSeconds())
                .min()
                .orElse(0);
        jobs = jobs.stream()
                .map(job -> first == 0 ? job : new PastJob(job.arrival().shifted(-first), job.workload(), job.ran()))
                .sorted(Comparator.comparingDouble(job -> job.arrival().arrivalSeconds()))
                .toList();
    }
}
