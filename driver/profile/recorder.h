// Answers the layer's questions, and keeps the tally of its notes.
#pragma once

#include "driver/profile/sources.h"
#include "report/profile/recording.h"

typedef struct RunRecorder RunRecorder;

// `interrupts` can be read when a signal should end a wait for the compiler. What can't be put down
// to a kernel goes to `diagnostics`.
RunRecorder *recorder_create(Arena *arena, const Options *options, Recording *recording,
                             int interrupts, Diagnostics *diagnostics);

// `file` came with the question. `text` may get some to send back.
LayerAnswer recorder_answer(RunRecorder *recorder, const LayerQuestion *question, int file,
                            const char **text);

void recorder_note(RunRecorder *recorder, const LayerNote *note);

// Ends the workers, puts the recording in order, and says what the user should know of it.
void recorder_finish(RunRecorder *recorder);

const ProgramSource *recorder_source_of(const RunRecorder *recorder, int kernel);
