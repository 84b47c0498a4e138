"""PHP's names, from the stubs of the interpreter and of its bundled extensions."""

from pathlib import Path

import tree_sitter_php
from tree_sitter import Language, Node, Parser

from .table import CLASS, GLOBAL, OPEN, Table, child, descendants, field, new_table, text, words

LANGUAGE = """
    $GLOBALS $_COOKIE $_ENV $_FILES $_GET $_POST $_REQUEST $_SERVER $_SESSION $argc $argv
    $http_response_header $php_errormsg $HTTP_RAW_POST_DATA $this __CLASS__ __DIR__ __FILE__
    __FUNCTION__ __LINE__ __METHOD__ __NAMESPACE__ __PROPERTY__ __TRAIT__ __COMPILER_HALT_OFFSET__
    __halt_compiler array die echo empty eval exit include include_once isset list print require
    require_once unset true false null self static parent STDIN STDOUT STDERR
"""
# What PHP 8.5 adds.
EXTRAS = {
    GLOBAL: """array_first array_last clone curl_multi_get_handles curl_share_init_persistent
    get_error_handler get_exception_handler grapheme_levenshtein locale_is_right_to_left NoDiscard
    DelayedTargetValidation PHP_BUILD_DATE FILTER_THROW_ON_FAILURE""",
    ".Attribute": "TARGET_CONSTANT",
    ".Closure": "__invoke getCurrent",
    ".Locale": "addLikelySubtags isRightToLeft minimizeSubtags",
    ".ReflectionConstant": "getAttributes getExtension getExtensionName getFileName",
    ".ReflectionProperty": "getMangledName",
    ".SQLite3Result": "fetchAll",
    ".SQLite3Stmt": "busy explain setExplain",
}
OPEN_CLASSES = words("stdClass SimpleXMLElement ArrayObject SoapClient PDO PDORow FFI com variant")
TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "trait_declaration")


def read(node: Node, key: str, table: Table) -> None:
    kinds = ("function_definition", "method_declaration", "const_element", "property_element")
    for inner in descendants(node, "namespace_definition", "enum_case", *TYPES, *kinds):
        name = field(inner, "name") or text(inner.named_children[0])
        if inner.type == "namespace_definition":
            scope = GLOBAL
            for part in filter(None, field(inner, "name").split("\\")):
                table[scope] |= {part, OPEN}
                scope = child(scope, part)
            table[scope].add(OPEN)
            if inner.child_by_field_name("body"):
                read(inner, scope, table)
            else:
                key = scope
            continue
        table[key].add(name.removeprefix("$"))
        if inner.type in TYPES:
            items = table[child(key, name)]
            items.add(CLASS)
            for clause in descendants(inner, "base_clause", "class_interface_clause"):
                for base in map(text, clause.named_children):
                    path = base.replace("\\", ".")
                    items.add(f"+{path if path[0] == '.' else child(key, path)}")
            read(inner, child(key, name), table)
            dynamic = name in OPEN_CLASSES or inner.type == "enum_declaration"
            if dynamic or items & {"__get", "__call", "__callStatic"}:
                items.add(OPEN)


def build(folder: Path) -> Table:
    table = new_table()
    parser = Parser(Language(tree_sitter_php.language_php()))
    for path in sorted((folder / "php8.4").rglob("*.stub.php")):
        if not {"zend_test", "dl_test", "skeleton"} & {*path.parts}:
            read(parser.parse(path.read_bytes()).root_node, GLOBAL, table)
    for key, extras in EXTRAS.items():
        table[key] |= words(extras)
    # Other extensions and other releases define more functions and classes.
    table[GLOBAL] |= {OPEN, *words(LANGUAGE)}
    return table
