"""One module a command. Its function `command` is registered under the module's name."""
