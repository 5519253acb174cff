apiVersion: v2
name: ridge
description: A batch scheduler for clusters of unlike GPUs
type: application
version: 0.1.0
appVersion: 0.1.0
