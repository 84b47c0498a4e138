def reset(job):
    if job.state == "idle" or job.state == "done":
        return job.state == "idle"
    if job.state == "failed":
        job.state = "idle"
    return job.state == "idle"
