<?php
class Passes
{
    private $early = [];

    public function add($stage, $pass)
    {
        $list = &$this->$stage;
        $list[] = $pass;
    }
}
