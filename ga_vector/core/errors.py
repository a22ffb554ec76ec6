"""The one error that users are meant to see."""


class InputError(ValueError):
    """A mistake in settings, flags or files. Its message names the cause and the fix."""
