struct sensor { volatile int status; double level; int low; int high; };

int is_ready(struct sensor *sensor, const float *samples, int spare) {
    spare = spare;
    sensor->status = sensor->status;
    if (sensor->status != sensor->status && sensor->low == 1)
        return 0;
    if (sensor->level - sensor->level != 0)
        return 0;
    if (samples[0] == samples[0])
        return sizeof(sensor->low - sensor->low);
    return sensor->low == sensor->low; // expect
}
