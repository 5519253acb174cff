package dev.ridge.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelNamesTest {
    @ParameterizedTest
    @CsvSource({
        "H100,NVIDIA H100 80GB HBM3,true",
        "rtx4090,NVIDIA GeForce RTX 4090,true",
        "v100,Tesla V100-SXM2-16GB,true",
        "A10,NVIDIA A100-PCIE-40GB,false",
        "Quadro 4000,Quadro FX 4000,false",
        "RTX 3080,NVIDIA GeForce RTX 3080 Ti,false",
        "H100,NVIDIA H200,false"
    })
    void aNameMatchesByWholeWords(String wanted, String name, boolean matches) {
        assertThat(ModelNames.matches(wanted, name)).isEqualTo(matches);
    }

    @Test
    void everyCardOfTheCatalogIsFoundByEachOfItsNames() {
        for (Card card : Catalog.builtIn().cards()) {
            assertThat(card.names())
                    .allSatisfy(name -> assertThat(Catalog.builtIn()
                                    .find(name, card.memoryMib())
                                    .orElseThrow()
                                    .computeCapability())
                            .isEqualTo(card.computeCapability()));
            assertThat(Catalog.builtIn().find(card.name(), card.memoryMib())).contains(card);
        }
    }
}
