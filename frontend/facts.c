#include "frontend/facts.h"

#include "support/string_list.h"

static bool is_on_line(Location place, Location location) {
    return place.line == location.line && string_equal(place.file, location.file);
}

static bool is_at(Location place, Location location) {
    return is_on_line(place, location) &&
           (place.column == location.column || !place.column || !location.column);
}

bool source_range_holds(SourceRange range, Location location) {
    if (!range.file || location.line < range.line || location.line > range.end_line ||
        !string_equal(range.file, location.file))
        return false;
    if (!location.column || !range.column)
        return true;
    return (location.line > range.line || location.column >= range.column) &&
           (location.line < range.end_line || location.column < range.end_column);
}

typedef enum { MATCH_NONE, MATCH_LINE, MATCH_TEST, MATCH_KEYWORD } StatementMatch;

static StatementMatch match_statement(Location keyword, SourceRange test, Location location) {
    if (is_at(keyword, location))
        return MATCH_KEYWORD;
    if (source_range_holds(test, location))
        return MATCH_TEST;
    return is_on_line(keyword, location) ? MATCH_LINE : MATCH_NONE;
}

// A construct is listed before those within it, so of two tests the later is the inner.
static bool is_better(StatementMatch match, StatementMatch best) {
    return match > best || (match == best && match == MATCH_TEST);
}

const SourceCondition *source_condition_at(const SourceFacts *facts, Location location) {
    const SourceCondition *found = NULL;
    StatementMatch best = MATCH_NONE;
    for (int i = 0; i < facts->conditions.count; i++) {
        const SourceCondition *condition = &facts->conditions.items[i];
        StatementMatch match = match_statement(condition->location, condition->test, location);
        if (is_better(match, best)) {
            found = condition;
            best = match;
        }
    }
    return found;
}

const SourceLoop *source_loop_at(const SourceFacts *facts, Location location) {
    const SourceLoop *found = NULL;
    StatementMatch best = MATCH_NONE;
    for (int i = 0; i < facts->loops.count; i++) {
        const SourceLoop *loop = &facts->loops.items[i];
        StatementMatch match = match_statement(loop->location, loop->test, location);
        if (is_better(match, best)) {
            found = loop;
            best = match;
        }
    }
    return found;
}

bool source_operation_is_at(const SourceOperation *operation, Location location) {
    return is_at(operation->location, location);
}
