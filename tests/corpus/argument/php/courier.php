<?php

function report($parcel, $days)
{
    echo sprintf('%1$s and %1$s', $parcel);
    return sprintf('%s is %d days late', $parcel); // expect
}
