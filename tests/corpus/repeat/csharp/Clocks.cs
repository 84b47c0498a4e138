class Clocks
{
    double Resolution() => (DateTime.UtcNow - DateTime.UtcNow).TotalSeconds;

    float Jitter() => Random.value - Random.value;
}
