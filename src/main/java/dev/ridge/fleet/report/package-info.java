/** Readers of what admins already have: the output of nvidia-smi, deviceQuery and bandwidthTest, and spreadsheets. */
@NullMarked
package dev.ridge.fleet.report;

import org.jspecify.annotations.NullMarked;
