void Queue::clear(std::mutex &mutex) {
    auto mutex_lock = std::unique_lock(mutex);
    notify(mutex);
}
