package dev.ridge.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ridge.api.DeviceInfo;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.fleet.Figure;
import dev.ridge.testing.Cluster;
import dev.ridge.testing.NeedsGpu;
import dev.ridge.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The whole product on a real GPU. Speeds are the business of {@code bench/}. */
@ExtendWith(NeedsGpu.class)
class GpuIT {
    @TempDir
    static Path directory;

    private static Cluster cluster;
    private static DeviceInfo gpu;

    @BeforeAll
    static void start() {
        String id = NeedsGpu.gpu().id();
        cluster = new Cluster(directory).with("CUDA_VISIBLE_DEVICES", id);
        cluster.server();
        gpu = cluster.awaitAllReady().get(0);
        assertThat(gpu.id()).isEqualTo(id);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String nvidiaSmi(String query) throws IOException {
        Process process =
                new ProcessBuilder("nvidia-smi", "--id=" + gpu.id(), query, "--format=csv,noheader,nounits").start();
        return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    }

    @Test
    void theInventoryAgreesWithNvidiaSmi() throws IOException {
        String reported = nvidiaSmi(
                "--query-gpu=uuid,name,compute_cap,memory.total,driver_version,clocks.max.sm,clocks.max.memory,power.limit");

        assertThat(reported)
                .isEqualTo(String.format(
                        Locale.ROOT,
                        "%s, %s, %s, %d, %s, %d, %d, %.2f",
                        gpu.id(),
                        gpu.model(),
                        gpu.computeCapability(),
                        gpu.memoryMib(),
                        gpu.driver(),
                        gpu.clockMhz(),
                        gpu.memoryClockMhz(),
                        gpu.powerLimitWatts()));
        assertThat(gpu.ecc())
                .isEqualTo(nvidiaSmi("--query-gpu=ecc.mode.current").equals("Enabled"));
        assertThat(gpu.sms()).isPositive();
        assertThat(gpu.fp64Ratio()).isPositive();
        assertThat(gpu.notes()).isEmpty();
        assertThat(gpu.sources().get("bandwidthGbs")).isEqualTo(Figure.Source.MEASURED);
    }

    @Test
    void aLargeFftGoesToTheGpuAndGivesTheCpusResult() {
        String job = "{'workload':{'type':'fft','dims':[256,256],'precision':'fp64','count':5000}";
        Job onGpu = cluster.ended(cluster.submit(job + "}"));
        Job onCpu = cluster.ended(cluster.submit(job + ",'requires':{'gpus':0}}"));

        assertThat(onGpu.attempts().get(0).devices().get(0).id()).isEqualTo(gpu.id());
        assertThat(onGpu.result().chunks()).isGreaterThan(1);
        assertThat(onGpu.result().checksum())
                .isCloseTo(
                        onCpu.result().checksum(), within(1e-12 * onCpu.result().norm()));
    }

    @Test
    void everyKernelHasItsBestBlockStored() {
        assertThat(gpu.calibration().tunings()).hasSize(8).allMatch(tuning -> tuning.gain() >= 1);
        assertThat(cluster.ridge("device", gpu.id()).out())
                .containsPattern("stencil_2d_fp32 +\\d+x\\d+.* \\+\\d+% +16x16");
    }

    @Test
    void aJobSplitOverTheGpuAndTheCpuGivesTheUnsplitResult() {
        String job = "{'workload':{'type':'fft','dims':[256,256],'count':3000000}";
        Job whole = cluster.ended(cluster.submit(job + "}"));
        Job split = cluster.ended(cluster.submit(job + ",'split':true}"));

        assertThat(split.attempts())
                .extracting(attempt -> attempt.devices().get(0).id().equals(gpu.id()))
                .containsExactlyInAnyOrder(true, false);
        assertThat(split.result().checksum())
                .isCloseTo(
                        whole.result().checksum(), within(1e-12 * whole.result().norm()));
    }

    @Test
    void theWorkerLeavesTheCardToACommandAndComesBackAfterACancel() {
        long endless = cluster.submit("{'workload':{'type':'fft','dims':[4096],'count':100000000000}}");
        long command = cluster.shell(
                "echo $CUDA_VISIBLE_DEVICES; nvidia-smi --id=$CUDA_VISIBLE_DEVICES --query-compute-apps=pid --format=csv,noheader");
        Program.eventually(() -> cluster.job(endless).progress() != null);
        assertThat(cluster.client().cancel(endless).state()).isEqualTo(JobState.CANCELLED);
        cluster.ended(command);
        Job next = cluster.ended(cluster.submit("{'workload':{'type':'fft','dims':[8]},'requires':{'gpus':1}}"));
        long afterFft = cluster.ended(cluster.shell(
                        "nvidia-smi --id=$CUDA_VISIBLE_DEVICES --query-compute-apps=pid --format=csv,noheader"))
                .id();

        assertThat(cluster.log(command)).isEqualTo(gpu.id() + "\n");
        assertThat(next.state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(cluster.log(afterFft)).isEmpty();
    }
}
