/** What a job asks for. Every record here checks itself when it is made, so an invalid job cannot exist. */
@NullMarked
package dev.ridge.workload;

import org.jspecify.annotations.NullMarked;
