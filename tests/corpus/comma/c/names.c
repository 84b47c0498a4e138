const char *days[] = {
    "monday",
    "tuesday" // expect: "tuesday",
    "wednesday",
    "thursday",
};
const char *bytes[] = {"\x01" "abc", "def", "ghi"};
