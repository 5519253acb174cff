package dev.ridge.server.dashboard.jobs;

import dev.ridge.formats.Words;
import dev.ridge.server.dashboard.Address;
import dev.ridge.server.dashboard.forms.Field;
import dev.ridge.server.dashboard.forms.Notation;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Debayer;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import dev.ridge.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The form of each workload. No field is filled in beforehand, as an input file may decide it. */
public enum SubmitForm {
    FFT("FFT"),
    NBODY("N-body"),
    STENCIL("Heat diffusion"),
    DEBAYER("Debayer"),
    COMMAND("Command");

    static final List<Field> NEEDS = List.of(
            Field.of("requires.gpus", "GPUs", Notation.WHOLE).hinted("0 asks for the CPU."),
            Field.of("requires.maxGpus", "GPUs at most", Notation.WHOLE),
            Field.of("requires.minMemoryMib", "GPU memory", Notation.MEMORY).hinted("Such as 16G."),
            Field.of("requires.minComputeCapability", "Compute capability", Notation.TEXT)
                    .hinted("The least, such as 7.0."),
            Field.of("requires.cpus", "Cores", Notation.WHOLE),
            Field.of("requires.hostMemoryMib", "Host memory", Notation.MEMORY),
            Field.of("requires.models", "Models", Notation.NAMES).hinted("Any of these: H100, A100."),
            Field.of("requires.labels", "Labels", Notation.NAMES).hinted("All of these."),
            Field.of("requires.devices", "Devices", Notation.NAMES).hinted("Any of these ids."),
            Field.of("requires.ecc", "ECC", Notation.FLAG),
            Field.of("requires.fp64", "FP64 hardware", Notation.FLAG),
            Field.of("requires.mixedModels", "Models may mix", Notation.FLAG));

    private static final Field PRECISION =
            Field.choice("workload.precision", "Precision", Precision.class).like("fp64");
    private static final Field STEPS =
            Field.of("workload.steps", "Steps", Notation.WHOLE).like("1");
    private static final Field SEED =
            Field.of("workload.seed", "Seed", Notation.WHOLE).like("0").hinted("For generated data.");

    private final String label;

    SubmitForm(String label) {
        this.label = label;
    }

    static SubmitForm of(Workload workload) {
        return workload instanceof BuiltIn builtIn ? Words.parse(SubmitForm.class, builtIn.type()) : COMMAND;
    }

    public String label() {
        return label;
    }

    /** Values that make a small job. */
    public Map<String, String> sample() {
        return switch (this) {
            case FFT -> Map.of("workload.dims", "256x256", "workload.count", "2000");
            case NBODY -> Map.of("workload.bodies", "4096", "workload.steps", "50");
            case STENCIL -> Map.of("workload.dims", "2048x2048", "workload.steps", "1000");
            case DEBAYER -> Map.of("workload.width", "1920", "workload.height", "1080", "workload.frames", "24");
            case COMMAND -> Map.of();
        };
    }

    Address address() {
        return Address.of("/submit").with("type", Words.of(this));
    }

    /** Those that decide how long it runs. */
    public List<Field> size() {
        return switch (this) {
            case FFT ->
                List.of(
                        Field.of("workload.dims", "Shape", Notation.DIMS).hinted("Up to three lengths: 256x256."),
                        Field.of("workload.count", "Transforms", Notation.WHOLE).like("1"),
                        PRECISION,
                        Field.choice("workload.kind", "Kind", Fft.Kind.class).like("c2c"));
            case NBODY -> List.of(Field.of("workload.bodies", "Bodies", Notation.WHOLE), STEPS, PRECISION);
            case STENCIL ->
                List.of(
                        Field.of("workload.dims", "Grid", Notation.DIMS).hinted("Two or three lengths: 512x512."),
                        STEPS,
                        PRECISION);
            case DEBAYER ->
                List.of(
                        Field.of("workload.width", "Width", Notation.WHOLE),
                        Field.of("workload.height", "Height", Notation.WHOLE),
                        Field.of("workload.frames", "Frames", Notation.WHOLE).like("1"));
            case COMMAND ->
                List.of(
                        Field.of("workload.application", "Application", Notation.TEXT)
                                .hinted("Ridge learns its speed by this name."),
                        Field.of("workload.units", "Units", Notation.REAL)
                                .like("1")
                                .hinted("This job's amount of work."));
        };
    }

    List<Field> main() {
        List<Field> fields = new ArrayList<>();
        if (this == COMMAND) {
            fields.add(Field.of("workload.argv", "Command", Notation.COMMAND).hinted("A line, or a script for sh."));
        }
        fields.addAll(size());
        if (this == COMMAND) {
            fields.add(
                    Field.of("workload.workdir", "Directory", Notation.TEXT).hinted("An absolute path on the nodes."));
            fields.add(Field.of("workload.image", "Image", Notation.TEXT)
                    .hinted("With one, the command runs in Kubernetes."));
        } else {
            fields.add(
                    Field.of("workload.input", "Input", Notation.UPLOAD)
                            .hinted(
                                    "Upload a file, or give a path that the nodes share. It fills in the shape. Without one, data is generated."));
            fields.add(Field.of("workload.output", "Output", Notation.TEXT)
                    .hinted("A name such as out.npy, to download."));
        }
        fields.add(Field.of("name", "Name", Notation.TEXT));
        return fields;
    }

    List<Field> details() {
        return switch (this) {
            case FFT ->
                List.of(
                        Field.choice("workload.direction", "Direction", Fft.Direction.class)
                                .like("by its kind"),
                        SEED);
            case NBODY ->
                List.of(
                        Field.of("workload.dt", "Time step", Notation.REAL),
                        Field.of("workload.softening", "Softening", Notation.REAL),
                        SEED);
            case STENCIL -> List.of(Field.of("workload.alpha", "Alpha", Notation.REAL), SEED);
            case DEBAYER ->
                List.of(
                        Field.choice("workload.pattern", "Pattern", Debayer.Order.class)
                                .like("rggb"),
                        Field.of("workload.bits", "Bits", Notation.WHOLE),
                        Field.of("workload.whiteLevel", "White level", Notation.WHOLE),
                        Field.of("workload.gamma", "Gamma", Notation.REAL),
                        Field.of("workload.matrix", "Colour matrix", Notation.REALS)
                                .hinted("Nine numbers, row by row."),
                        SEED);
            case COMMAND ->
                List.of(
                        Field.of("workload.env", "Environment", Notation.VARIABLES)
                                .hinted("NAME=value, one on each line."),
                        Field.of("workload.gpuIndexes", "Give GPUs by index, not by UUID", Notation.FLAG));
        };
    }

    List<Field> queueing() {
        List<Field> fields = new ArrayList<>(List.of(
                Field.of("priority", "Priority", Notation.WHOLE).like("0").hinted("Higher goes first."),
                Field.of("timeLimitSeconds", "Time limit", Notation.DURATION).hinted("Such as 90s or 1h30m."),
                Field.of("deadline", "Deadline", Notation.DEADLINE).hinted("6h from now, or a time in UTC."),
                Field.of("retries", "Retries", Notation.WHOLE).like("0"),
                Field.of("array", "Array", Notation.ARRAY).hinted("1-100, or 1-100%4."),
                Field.of("after", "After jobs", Notation.DEPENDENCIES).hinted("41, or failure:41."),
                Field.of("webhook", "Webhook", Notation.TEXT),
                Field.of("held", "Hold it in the queue", Notation.FLAG),
                Field.of("preemptible", "Preemptible", Notation.FLAG)));
        if (this == COMMAND) {
            fields.add(Field.of("rerunnable", "Safe to run again", Notation.FLAG));
        } else if (this == FFT || this == DEBAYER) {
            fields.add(Field.of("split", "Split among devices", Notation.FLAG));
        }
        return fields;
    }
}
