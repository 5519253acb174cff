/** The service. {@link dev.ridge.server.Server} starts its database and Quarkus, and each feature has a package below. */
@NullMarked
package dev.ridge.server;

import org.jspecify.annotations.NullMarked;
