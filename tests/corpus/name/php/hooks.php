<?php

class Survey
{
    public string $title { set => trim($value); }

    public function __construct(
        public array $values,
        final public string $topic { set { $this->topic = strtolower($value); } },
    ) {
    }

    public function origin(array $files): array
    {
        headers_sent($file);
        $alias = &$tally;
        return [$file, $files, $alias, $tally, Closure::getCurrent()];
    }

    public function accepts(string $response): bool
    {
        return in_array($respnose, $this->values, true); // expect: $response
    }
}
