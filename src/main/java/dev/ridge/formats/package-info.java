/** Text as people type and save it: CSV, durations, sizes and names. */
@NullMarked
package dev.ridge.formats;

import org.jspecify.annotations.NullMarked;
