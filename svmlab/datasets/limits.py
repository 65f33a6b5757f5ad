"""How large a table may be, and how much of it a message may quote."""

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
QUOTED_CHARACTERS = 40  # A message quotes this much of a cell.


def require_small(size: int, limit: int, unit: str) -> None:
    """Raise a ValueError if `size` is above `limit`. Both are counted in `unit`."""
    if size > limit:
        raise ValueError(
            f"This table is too large: read_table takes up to {limit:,} {unit}, and it has "
            f"{size:,} or more. Save a sample of its rows, or read it with pandas."
        )
