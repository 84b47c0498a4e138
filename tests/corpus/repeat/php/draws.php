<?php

function swing(array $stack, int $most): int
{
    $drift = mt_rand(0, $most) - mt_rand(0, $most);
    return $drift + (array_pop($stack) - array_pop($stack));
}
