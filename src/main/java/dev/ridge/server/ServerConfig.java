package dev.ridge.server;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;

/** What the beans need to know of the installation. */
@ConfigMapping(prefix = "ridge.server")
public interface ServerConfig {
    Path data();
}
