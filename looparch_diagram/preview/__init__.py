"""The live preview: a server on loopback, and a watcher of the inputs."""
