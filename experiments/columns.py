"""What a saved model remembers of how its training file was read."""

from collections.abc import Mapping
from typing import Any

#: New data may lack these columns.
OPTIONAL = ("id", "split")


def remembered(options: Mapping[str, Any]) -> dict[str, Any]:
    keys = ("text", "labels", "label_separator", *OPTIONAL)
    return {key: options[key] for key in keys if options.get(key)}
