#include "report/findings.h"

#include "report/figures.h"
#include "support/text.h"

#include <string.h>

const char *finding_sentence(Arena *arena, const Analysis *analysis, const Finding *finding) {
    Text text = {.arena = arena};
    text_append(&text, finding->message);
    if (finding->hint && *finding->hint)
        text_printf(&text, "; %s", finding->hint);
    if (finding->gpus.count > 0 && finding->gpus.count < analysis->gpus.count)
        text_printf(&text, " (on %s)", figure_gpus(arena, finding->gpus));
    return text_string(&text);
}

bool finding_is_new(Arena *arena, json_t *seen, const Finding *finding) {
    Text key = {.arena = arena};
    text_printf(&key, "%s\n%s\n%s\n%d\n", figure_location(arena, finding->location), finding->rule,
                finding->kernel ? finding->kernel : "", finding->severity);
    for (const char *character = finding->message; *character; character++)
        if (!strchr("0123456789.,", *character))
            text_append_char(&key, *character);
    if (json_object_get(seen, text_string(&key)))
        return false;
    json_object_set_new_nocheck(seen, text_string(&key), json_true());
    return true;
}

Severity message_severity(const Analysis *analysis, const Message *message) {
    return message_is_failure(analysis, message)            ? SEVERITY_ERROR
           : message->diagnostic.kind == DIAGNOSTIC_WARNING ? SEVERITY_WARNING
                                                            : SEVERITY_NOTE;
}
