def finish(keep_log, writer_log):
    if keep_log:
        writer_log.close()
