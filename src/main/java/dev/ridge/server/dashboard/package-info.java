/** The web dashboard. A {@link dev.ridge.server.dashboard.Screen} only reads; every change goes from the browser to the REST API, under that API's rules. */
@NullMarked
package dev.ridge.server.dashboard;

import org.jspecify.annotations.NullMarked;
