<?php
function rows($advisory)
{
    $rows[] = $advisory->title;
    $rows[] = $advisory->link;
    return $rows;
}
