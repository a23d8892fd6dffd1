#pragma once

#include "checks/tests/logic/source.h"

/* Judges a statement once those inside it have been judged. */
StatementKind statement_kind_of(const LogicSource *source, const Statement *statement);
/* Idle, and not even logging: a declaration, `pass` and the like. */
bool statement_is_filler(const LogicSource *source, const Statement *statement);
