apiVersion: v2
name: keelson-common
description: The templates that all Keelson charts share
type: library
version: 0.1.0
