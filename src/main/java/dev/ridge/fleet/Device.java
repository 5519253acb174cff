package dev.ridge.fleet;

import dev.ridge.fleet.Figure.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device of the fleet. Each figure comes from the most trusted source that has it. */
public record Device(
        Hardware hardware,
        String node,
        DeviceState state,
        @Nullable Peaks peaks,
        @Nullable Card card) {

    public static Device of(Hardware hardware, String node, DeviceState state, @Nullable Peaks peaks) {
        return new Device(hardware, node, state, peaks, null).under(Catalog.builtIn());
    }

    /** A GPU that exists only as a name, and a data sheet if the catalog has one. */
    public static Device onPaper(String id, String model, String node, Catalog catalog) {
        Hardware hardware = new Hardware(
                id,
                Hardware.Kind.GPU,
                model,
                id,
                Hardware.Chip.UNKNOWN,
                new Hardware.Memory(null, null, null, null),
                Hardware.Setup.NONE);
        return new Device(hardware, node, DeviceState.READY, null, null).under(catalog);
    }

    /** With the data sheet that this catalog has for it. */
    public Device under(Catalog catalog) {
        return new Device(
                hardware,
                node,
                state,
                peaks,
                gpu() ? catalog.find(model(), hardware.memory().mib()).orElse(null) : null);
    }

    public Device in(DeviceState newState) {
        return new Device(hardware, node, newState, peaks, card);
    }

    public String id() {
        return hardware.id();
    }

    public String model() {
        return hardware.model();
    }

    public boolean gpu() {
        return hardware.kind() == Hardware.Kind.GPU;
    }

    /** Whether a job that asks for {@code wanted}, such as "H100" or "k40", means this device. */
    public boolean answersTo(String wanted) {
        return names().stream().anyMatch(name -> ModelNames.matches(wanted, name));
    }

    public List<String> names() {
        Stream<String> others = card == null ? Stream.of(gpu() ? model() : "CPU") : card.names().stream();
        return Stream.concat(Stream.of(model()), others).distinct().toList();
    }

    public Optional<Figure<Long>> memoryMib() {
        return figure(hardware.memory().mib(), Card::memoryMib);
    }

    public Optional<Figure<ComputeCapability>> computeCapability() {
        return figure(hardware.chip().computeCapability(), Card::computeCapability);
    }

    public Optional<Figure<Boolean>> ecc() {
        return figure(hardware.memory().ecc(), Card::ecc);
    }

    public Optional<Figure<Integer>> sms() {
        return figure(hardware.chip().sms(), Card::sms);
    }

    public Optional<Figure<Integer>> fp64Ratio() {
        return figure(hardware.chip().fp64Ratio(), Card::fp64Ratio);
    }

    public Optional<Figure<Double>> ratedBandwidthGbs() {
        return figure(hardware.memory().bandwidthGbs(), Card::bandwidthGbs);
    }

    public Optional<Figure<Double>> bandwidthGbs() {
        return measured(Peaks::copyGbs).or(this::ratedBandwidthGbs);
    }

    public Optional<Figure<Double>> fp32Gflops() {
        return measured(Peaks::fp32Gflops).or(() -> figure(ratedFp32Gflops(), Card::fp32Gflops));
    }

    public Optional<Figure<Double>> fp64Gflops() {
        return measured(Peaks::fp64Gflops)
                .or(() -> fp32Gflops()
                        .flatMap(fp32 ->
                                fp64Ratio().map(ratio -> new Figure<>(fp32.value() / ratio.value(), fp32.source()))));
    }

    /** Only a card that is known to predate FP64 lacks it. */
    public boolean supportsFp64() {
        return computeCapability()
                .map(capability -> capability.value().supportsFp64())
                .orElse(card == null);
    }

    private @Nullable Double ratedFp32Gflops() {
        Hardware.Chip chip = hardware.chip();
        if (chip.computeCapability() == null || chip.sms() == null || chip.clockMhz() == null) {
            return null;
        }
        return 2e-3 * chip.computeCapability().coresPerSm() * chip.sms() * chip.clockMhz();
    }

    private Optional<Figure<Double>> measured(Function<Peaks, Double> figure) {
        return Optional.ofNullable(peaks).map(figure).map(value -> new Figure<>(value, Source.MEASURED));
    }

    private <T> Optional<Figure<T>> figure(@Nullable T reported, Function<Card, @Nullable T> listed) {
        if (reported != null) {
            return Optional.of(new Figure<>(reported, hardware.declaredAs() == null ? Source.DRIVER : Source.DECLARED));
        }
        return Optional.ofNullable(card).map(listed).map(value -> new Figure<>(value, Source.CATALOG));
    }
}
