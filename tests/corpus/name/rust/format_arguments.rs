fn describe(page: &Page) {
    let line_count = page.lines().count();
    let word_count = page.words().count();
    println!("{line_count} lines, {} words", word_count);
    record(word_count);
}
