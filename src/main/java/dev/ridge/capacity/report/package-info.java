/** A plan for people: its tables, and a page of HTML with charts. */
@NullMarked
package dev.ridge.capacity.report;

import org.jspecify.annotations.NullMarked;
