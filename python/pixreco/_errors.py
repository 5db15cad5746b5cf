class Error(RuntimeError):
    """A job failed, or a file is damaged. The message names the place and the cause."""


class ConfigurationError(Error):
    """The configuration, or an argument that goes into it, is wrong."""
