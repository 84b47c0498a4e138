<?php
namespace Depot;

class Bin {
    public function weigh(): int { return 1; }
}

class Truck {
    private Bin $bin;
    private $spare;

    public function __construct(Bin $bin) {
        $this->bin = $bin;
        $this->spare = new Bin();
    }

    public function load(): int {
        $this->bin->compactContents(); // expect
        $this->spare->replaceLid(); // expect
        new Forklift(); // expect
        return $this->bin->weigh();
    }
}
