/** The inputs and outputs that pass through the server. */
@NullMarked
package dev.ridge.server.files;

import org.jspecify.annotations.NullMarked;
