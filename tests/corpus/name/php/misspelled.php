<?php
class Mailer
{
    private function buildHeaders($sender)
    {
        return ['From' => $sender];
    }

    public function send($sender)
    {
        return $this->buildHeader($sender); // expect: buildHeaders
    }
}
