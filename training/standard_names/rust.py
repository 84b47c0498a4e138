"""Rust's preludes of all editions, its primitive types and its standard macros (without `!`)."""

from pathlib import Path

from .table import GLOBAL, Table, new_table, words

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


def build(folder: Path) -> Table:
    table = new_table()
    table[GLOBAL] = words(NAMES)
    return table
