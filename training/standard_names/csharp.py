"""What every C# object has. `using` opens whole namespaces, so the global names stay open."""

from pathlib import Path

from .table import GLOBAL, OPEN, Table, new_table, words


def build(folder: Path) -> Table:
    table = new_table(
        Object="Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString"
    )
    table[GLOBAL] |= {OPEN, *words("_ args dynamic field nameof nint nuint value var")}
    return table
