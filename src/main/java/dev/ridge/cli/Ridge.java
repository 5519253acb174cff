package dev.ridge.cli;

public final class Ridge {}
