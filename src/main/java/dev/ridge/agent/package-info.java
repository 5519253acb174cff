/** The node daemon: it finds the devices, takes attempts from the server, supervises them and reports back. */
@NullMarked
package dev.ridge.agent;

import org.jspecify.annotations.NullMarked;
