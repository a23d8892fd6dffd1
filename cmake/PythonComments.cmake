# At each comment, Python's scanner looks ahead for the indentation of the next line of code, which
# is quadratic in a run of comments. These edits keep the answer, and stop early where it gives no
# token. The trees stay the same. The answer lasts as long as the parser, which gate uses only once.
set(scanner ${unpacked}/tree-sitter-python/package/src/scanner.c)
file(READ ${scanner} source)
if(source MATCHES "run_indent")
  return()
endif()

function(insert_after anchor text)
  string(FIND "${source}" "${anchor}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${scanner} lacks `${anchor}`; adapt ${CMAKE_CURRENT_FUNCTION_LIST_FILE}.")
  endif()
  string(REPLACE "${anchor}" "${anchor}\n${text}" source "${source}")
  set(source "${source}" PARENT_SCOPE)
endfunction()

insert_after([[#include "tree_sitter/array.h"]] [[
#include "lexer.h"
#define OFFSET (((Lexer *)lexer)->current_position.bytes)]])
insert_after("bool inside_interpolated_string;" "uint32_t run_start, run_end, run_indent;")
insert_after("first_comment_indent_length = (int32_t)indent_length;" [[
  if (OFFSET < scanner->run_start || OFFSET >= scanner->run_end) {
    scanner->run_start = scanner->run_end = OFFSET;
  } else if (scanner->indents.size > 0 && !valid_symbols[NEWLINE]) {
    uint16_t block = *array_back(&scanner->indents);
    bool indents = valid_symbols[INDENT] && scanner->run_indent > block;
    bool dedents = scanner->run_indent < block && indent_length < block;
    if (!indents && !dedents)
      return false;
  }]])
insert_after("if (found_end_of_line) {" [[
  if (first_comment_indent_length != -1) {
    scanner->run_end = OFFSET;
    scanner->run_indent = indent_length;
  }]])
file(WRITE ${scanner} "${source}")
