// Takes the kernels' figures from the YAML of an assembly file's `.amdgpu_metadata`, line by line.
#pragma once

#include "isa/gcn/read/listed.h"

typedef struct {
    int key_column;   // of the keys that describe a kernel; 0 until the first
    StringList lines; // the current kernel's, from that column on
} YamlScan;

void yaml_read_line(Arena *arena, YamlScan *scan, const char *line, ListedKernels kernels);
void yaml_end(YamlScan *scan, ListedKernels kernels);
