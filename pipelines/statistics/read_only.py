"""Tell a query that only reads from one that would write, without running it."""

import re

import duckdb

_TYPES = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN, duckdb.StatementType.MULTI)  # a PIVOT is MULTI
# A query's words as `_outline` gives them. DuckDB cannot show us the tree of a PIVOT or an EXPLAIN, so we go by these.
_EXPLAIN = r"explain (analy[sz]e )?(verbose )?(\( (analy[sz]e|format|verbose)\b[^()]*\) )?"
_READS = r"select|from|with|values|table|pivot|unpivot|pivot_wider|pivot_longer|show|describe|desc|summarize"
_OPENING = re.compile(rf"({_EXPLAIN})?(\( )*({_READS}) ")
# The only tables are read-only, so what is left to fear is a COPY as a step of a WITH, and a few table functions.
_WRITING_WITHIN = re.compile(
    r"\b(as|materialized) (\( )+copy "
    r"|\b(enable_logging|enable_profiling|json_execute_serialized_sql|\w+_external_resource\w*) \("
)


def only_reads(connection: duckdb.DuckDBPyConnection, query: str) -> bool:
    """Whether every statement of a query only reads. A syntax error raises DuckDB's own error."""
    statements = connection.extract_statements(query)
    outlines = [_outline(each.query) for each in statements]
    return (
        bool(statements)
        and all(each.type in _TYPES for each in statements)
        and all(_OPENING.match(outline) and not _WRITING_WITHIN.search(outline) for outline in outlines)
    )


def _outline(statement: str) -> str:
    """Its tokens in lower case with a space after each: no comments, and one word for each text or quoted name."""
    data, tokens, words = statement.encode(), duckdb.tokenize(statement), list[str]()
    for (start, kind), end in zip(tokens, [*(start for start, _ in tokens[1:]), len(data)], strict=True):
        token = data[start:end].decode().strip().lower()
        if kind == duckdb.token_type.string_const:
            words.append("text")
        elif kind == duckdb.token_type.identifier:
            words.append(re.sub(r"\W", "_", token.strip('"')))
        elif kind != duckdb.token_type.comment and token:
            words.append(token)
    return " ".join(words) + " "
