/** What costs the fleet throughput, by how much, and what to do about it. */
@NullMarked
package dev.ridge.fleet.doctor;

import org.jspecify.annotations.NullMarked;
