const AIO: usize = 1;

pub fn interest() -> mio::Interest {
    let mio: Vec<_> = Vec::with_capacity(AIO);
    drop(mio);
    mio::Interest::READABLE
}
