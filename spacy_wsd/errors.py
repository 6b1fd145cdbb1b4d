"""The one exception that bad input raises."""


class WSDError(ValueError):
    """A problem that the user can fix. The message names the cause and the fix."""


def require_choice(setting: str, value: object, choices: tuple[str, ...]) -> None:
    """Refuse a setting whose value is not one of `choices`."""
    if value not in choices:
        raise WSDError(f"Unknown {setting} {value!r}. Use one of: {', '.join(choices)}.")
