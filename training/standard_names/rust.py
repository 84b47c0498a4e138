"""Rust's preludes of all editions, its primitive types and its standard macros (without `!`).

One line has every word that the library defines, since any trait may add a method to any type.
"""

import re
from pathlib import Path

from .table import GLOBAL, OPEN, Table, new_table, words

NAMES = """
    AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default DoubleEndedIterator Drop
    Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoFuture
    IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Self Send Sized Some String
    Sync ToOwned ToString TryFrom TryInto Unpin Vec align_of align_of_val drop size_of size_of_val

    alloc core crate proc_macro self std super

    bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize

    assert assert_eq assert_ne cfg cfg_select column compile_error concat dbg debug_assert
    debug_assert_eq debug_assert_ne derive env eprint eprintln file format format_args
    global_allocator include include_bytes include_str is_x86_feature_detected line macro_rules
    matches module_path option_env panic print println stringify test thread_local todo try
    unimplemented unreachable vec write writeln
"""
DEFINITION = re.compile(
    r"\b(?:fn|struct|enum|trait|type|mod|const|static|union|macro|macro_rules!|as|pub) +(?=(\w+))"
    r"|(?m:^\s*([A-Z]\w*)\b)"
)
LIBRARY = "._words"
CRATES = ("core", "alloc", "std")


def build(folder: Path) -> Table:
    table = new_table()
    table[GLOBAL] = words(NAMES)
    for crate in CRATES:
        for path in folder.glob(f"rust-src/usr/src/*/library/{crate}/src/**/*.rs"):
            if not {"sys", "tests.rs"} & set(path.parts):
                code = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
                table[LIBRARY].update("".join(groups) for groups in DEFINITION.findall(code))
                # The arguments of the library's macros name much of what those define.
                for arguments in re.findall(r"(?ms)^ {0,4}\w+! ?[{(](.*?)[})];?$", code):
                    table[LIBRARY].update(re.findall(r"\b[A-Za-z]\w*", arguments))
    table[LIBRARY].add(OPEN)
    return table
