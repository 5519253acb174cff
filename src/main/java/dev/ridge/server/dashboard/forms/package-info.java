/** Forms. A field is named by its path in the API's JSON, and its notation says how what people type becomes that JSON. */
@NullMarked
package dev.ridge.server.dashboard.forms;

import org.jspecify.annotations.NullMarked;
