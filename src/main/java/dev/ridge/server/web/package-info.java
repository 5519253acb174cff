/** What all routes share: errors, JSON, query parameters and long polls. */
@NullMarked
package dev.ridge.server.web;

import org.jspecify.annotations.NullMarked;
