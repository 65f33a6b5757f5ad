"""Print the course's symbols on any console."""

import sys
import unicodedata

_PLAIN = dict(
    zip(
        "✓✗○−‖·×≥≤√′ᵢⱼ",
        ["OK", "X", "o", "-", "||", ".", "x", ">=", "<=", "sqrt", "'", "_i", "_j"],
        strict=True,
    )
)


def say(text: str) -> None:
    """Print, spelling out any character that the output's encoding lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print("".join(c if c.encode(encoding, "ignore") else _spelt(c) for c in text), flush=True)


def _spelt(character: str) -> str:
    return _PLAIN.get(character) or f"<{unicodedata.name(character, '?').split()[-1].lower()}>"
