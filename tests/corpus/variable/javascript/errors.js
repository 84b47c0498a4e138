export function copy(disk, done) {
  disk.read((readErr, text) => {
    if (readErr) return done(readErr);
    disk.write(text, (writeErr) => {
      if (writeErr) return done(readErr); // expect: writeErr
      done();
    });
  });
}
