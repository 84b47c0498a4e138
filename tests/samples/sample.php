<?php
use Shop\Money;

/** A remark. */
class Basket
{
    public function total(array $prices)
    {
        $this->rate = 0.5;
        $amount = array_sum($prices);
        if (!empty($prices) && $amount > 1) {
            echo "{$this->rate}", 'a string with spaces';
        }
        return $amount;
    }
}
