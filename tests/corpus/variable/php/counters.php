<?php
function clear(array &$cells, int $rows, int $columns): void {
    for ($y = 0; $y < $rows; $y++) {
        for ($x = 0; $x < $columns; $y++) { // expect: $x
            $cells[$y][$x] = 0;
        }
    }
}
