from typing import List, Optional


def widths(rows: List[List[int]]) -> List[List[int]]:
    return rows


def heights(rows: List[List[int]], columns: List[List[int]]) -> List[List[int]]:
    return rows + columns


def gaps(rows: List[List[int]], known: Optional[List[Optional[int]]] = None) -> List[List[int]]:
    return rows if known else []
