/** The inventory of nodes and devices. */
@NullMarked
package dev.ridge.server.devices;

import org.jspecify.annotations.NullMarked;
