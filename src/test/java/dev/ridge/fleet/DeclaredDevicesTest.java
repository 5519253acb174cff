package dev.ridge.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.ridge.formats.BadInput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredDevicesTest {
    @TempDir
    Path directory;

    private List<Hardware> read(byte[] bytes) throws IOException {
        return DeclaredDevices.read(Files.write(directory.resolve("devices.csv"), bytes), "node");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,model,memory_mib\na,Tesla V100,16384\n",
                "\uFEFFID;Model;Memory (MiB)\r\na;Tesla V100;16.384\r\n;;\r\n",
                "Our GPUs\n\nmodel\tmemory_mib\tid\track\n Tesla  V100 \t16 GB\ta\t4\n",
                "\"id\",\"model\",\"memory_mib\"\n# spare\n\"a\",\"Tesla V100\",\"16,384\""
            })
    void everyWayOfSavingTheFileGivesTheSameDevice(String text) throws IOException {
        for (byte[] bytes :
                List.of(text.getBytes(UTF_8), text.replace("\uFEFF", "").getBytes(StandardCharsets.UTF_16))) {
            assertThat(read(bytes))
                    .extracting(
                            Hardware::id,
                            Hardware::model,
                            device -> device.memory().mib())
                    .containsExactly(tuple("node:a", "Tesla V100", 16_384L));
        }
    }

    @Test
    void aLineOutranksTheCatalogAndTheCatalogFillsTheRest() throws IOException {
        List<Device> devices =
                read("id,model,memory_mib,ecc\n0,k40,,off\n1,CPU,64G,\n2,Homebrew 9,,\n".getBytes(UTF_8)).stream()
                        .map(hardware -> Device.of(hardware, Host.named("node"), DeviceState.READY, null))
                        .toList();

        assertThat(devices.get(0).ecc()).contains(new Figure<>(false, Figure.Source.DECLARED));
        assertThat(devices.get(0).computeCapability())
                .contains(new Figure<>(new ComputeCapability(3, 5), Figure.Source.CATALOG));
        assertThat(devices.get(1).gpu()).isFalse();
        assertThat(devices.get(2).memoryMib()).isEmpty();
        assertThat(devices.get(2).bandwidthGbs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a,T4,1/a,T4,1|line 3: the id 'a' is used twice",
                "a,,1|line 2: model is empty",
                "a,T4,16,384|line 2: it has more cells",
                "a b,T4,1|line 2: id",
                "a,T4,0|line 2: memory_mib",
                "#|declares no device"
            })
    void aFaultIsNamedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> read(("id,model,memory_mib\n" + lines.replace('/', '\n')).getBytes(UTF_8)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message);
    }
}
