/** What people type and save: CSV, durations, sizes and names; arrays and pictures. */
@NullMarked
package dev.ridge.formats;

import org.jspecify.annotations.NullMarked;
